import math
import random

import numpy as np
import pytest
from hypothesis import given

from fixtrig import MAX, ONE
from fixtrig.fixed import div, from_int, lerp, mul, muldiv, mulq, sqrt, to_int
from tests_host.exact import nearest, saturated
from tests_host.inputs import INT_MAX, INT_MIN, rows, words
from tests_host.lanes import sweep


def test_mul():
    for a, b in rows(2):
        assert mul(a, b) == saturated(nearest(a * b, ONE))


@pytest.mark.parametrize("q", range(31))
def test_mulq(q):
    rng = random.Random(q)
    factors = [rng.randrange(1 << q, 1 << 31) for _ in range(100)]
    at_max = [((MAX << q) // b + near, b) for b in factors for near in (-1, 0, 1)]
    ties = [(odd * sign, 1 << q >> 1) for odd in (1, 3, MAX) for sign in (1, -1)]
    for a, b in [*rows(2, 1500), *at_max, *ties]:
        assert mulq(a, b, q) == saturated(nearest(a * b, 1 << q))


@pytest.mark.parametrize("q", [-1, 31, 32, INT_MIN, INT_MAX])
def test_mulq_refuses_any_other_q(q):
    with pytest.raises(ValueError, match="from 0 to 30"):
        mulq(1, 1, q)


def divisors_of(bits, rng, count):
    """Half are random. Half lose the most when only their top bits are used, rounded up."""
    divisors = rng.integers(1 << bits >> 1, 1 << bits, count)
    divisors[::2] = (1 << bits >> 1) + (rng.integers(0, 3, count // 2) << bits >> 8)
    return divisors


@pytest.mark.parametrize("bits", range(1, 32))
def test_div_and_muldiv_by_each_width_of_divisor(bits):
    rng, count = np.random.default_rng(bits), 30_000
    c = divisors_of(bits, rng, count)
    a = np.minimum(c << 14, INT_MAX) - rng.integers(0, np.minimum(c << 14, INT_MAX))
    assert np.array_equal(sweep(div, a, c), np.minimum((a * ONE + c // 2) // c, MAX))
    a, b = rng.integers(0, 1 << 31, count), rng.integers(0, c + 1)
    assert np.array_equal(sweep(muldiv, a, b, c), np.minimum((a * b + c // 2) // c, MAX))


def test_div():
    rng = random.Random(0)
    # The estimate is at its worst when it has the fewest bits of the divisor.
    hard = [(rng.getrandbits(30), rng.randrange(1 << 14, 1 << 17)) for _ in range(5000)]
    for a, b in [*rows(2), *hard]:
        if b:
            assert div(a, b) == saturated(nearest(a * ONE, b))


def test_muldiv():
    for a, b, c in rows(3):
        if c:
            assert muldiv(a, b, c) == saturated(nearest(a * b, c))


def test_lerp():
    for a, b, t in rows(3):
        assert lerp(a, b, t) == saturated(nearest(a * ONE + (b - a) * t, ONE))


def test_results_on_each_side_of_saturation():
    for a, b in rows(2, 2000):
        if abs(b) > ONE:
            for near in (-1, 0, 1):
                factor = MAX * ONE // b + near
                assert mul(factor, b) == saturated(nearest(factor * b, ONE))
                if abs(a) < abs(b):
                    factor = MAX * a // b + near
                    assert not a or muldiv(factor, b, a) == saturated(nearest(factor * b, a))


@given(words, words)
def test_lerp_meets_its_ends(a, b):
    assert (lerp(a, b, 0), lerp(a, b, ONE)) == (saturated(a), saturated(b))


def test_sqrt():
    for (a,) in rows(1):
        if a >= 0:
            assert sqrt(a) == (math.isqrt(4 * a * ONE) + 1) // 2


def test_sqrt_densely():
    a = np.concatenate([np.arange(1, 1 << 19), np.arange(1 << 19, 1 << 31, 2039)])
    root = sweep(sqrt, a)
    assert np.all(((2 * root - 1) ** 2 <= 4 * a * ONE) & (4 * a * ONE < (2 * root + 1) ** 2))


def test_to_and_from_int():
    for (value,) in [*rows(1), (16383,), (16384,), (-16383,), (-16384,)]:
        assert from_int(value) == saturated(value * ONE)
        assert to_int(value) == nearest(value, ONE)


@pytest.mark.parametrize("a", [0, 1, INT_MIN, INT_MAX])
def test_dividing_by_zero(a):
    with pytest.raises(ZeroDivisionError):
        div(a, 0)
    with pytest.raises(ZeroDivisionError):
        muldiv(a, a, 0)


@pytest.mark.parametrize("a", [-1, INT_MIN])
def test_sqrt_below_zero(a):
    with pytest.raises(ValueError, match="negative"):
        sqrt(a)
