"""References are in double precision, whose own error is under a millionth of these bounds."""

import math

import numpy as np
import pytest

from fixtrig import MAX, ONE, powers
from fixtrig.powers import exp, exp2, log, log2, log10, pow
from tests_host.exact import worst
from tests_host.inputs import EDGES, INT_MAX, INT_MIN
from tests_host.lanes import sweep

LOGS = [(log, np.log), (log2, np.log2), (log10, np.log10)]


def parts_per_million(got, true):
    """The error beyond the half LSB of rounding. The promises allow a whole one."""
    true = np.minimum(true * ONE, MAX)
    return np.maximum(np.abs(got - true) - 0.5, 0) / np.maximum(true, 0.01) * 1e6


@pytest.mark.parametrize(("function", "reference"), LOGS)
def test_logs_up_to_16_and_about_every_knot_beyond(function, reference):
    knots = np.arange(256, 512)[:, None] << np.arange(12, 23)
    beyond = np.random.default_rng(0).uniform(20, 31, 1 << 19)
    parts = [np.arange(1, 1 << 20), knots.reshape(-1, 1) + np.arange(-64, 65), 2**beyond, INT_MAX]
    a = np.sort(np.concatenate([np.ravel(part).astype(np.int64) for part in parts]))
    got = sweep(function, a)
    assert worst(f"{function.__name__}, LSB", got - reference(a / ONE) * ONE) <= 1
    assert np.diff(got).min() == 0


def test_log2_at_every_mantissa():
    """Only the top 25 bits of an argument are read, so this is every path through the table."""
    a = np.arange(1 << 24, 1 << 25)
    got = sweep(log2, a << 6)
    assert worst("log2 at every mantissa, LSB", got - (np.log2(a) - 10) * ONE) <= 1
    assert np.diff(got).min() == 0


def test_exact_values():
    for n in range(-16, 15):
        assert log2(1 << (16 + n)) == n * ONE
        assert exp2(n * ONE) == pow(2 * ONE, n * ONE) == min(1 << (16 + n), MAX)
    assert [log10(10**n * ONE) for n in range(5)] == [n * ONE for n in range(5)]
    assert (log(ONE), exp(0)) == (0, ONE)


@pytest.mark.parametrize("function", [log, log2, log10])
@pytest.mark.parametrize("a", [0, -1, -ONE, INT_MIN])
def test_logs_refuse_from_0_down(function, a):
    with pytest.raises(ValueError, match="0 or less"):
        function(a)


@pytest.mark.parametrize(("function", "reference"), [(exp, np.exp), (exp2, np.exp2)])
def test_exponentials_at_every_value_between_0_and_saturation(function, reference):
    a = np.sort(np.concatenate([np.arange(-20 * ONE, 16 * ONE), EDGES]))
    got = sweep(function, a)
    true = reference(np.minimum(a / ONE, 20))
    assert worst(f"{function.__name__}, ppm", parts_per_million(got, true)) <= 4
    assert np.diff(got).min() == 0
    assert set(got[true * ONE >= MAX]) == {MAX}
    assert set(got[true * ONE < 0.49]) == {0}


def test_pow():
    rng, count = np.random.default_rng(0), 1 << 17
    anywhere = 2 ** rng.uniform(0, 31, count)
    near_one = ONE + rng.choice([-1, 1], count) * 2 ** rng.uniform(0, 15, count)
    a = np.concatenate([anywhere, near_one, anywhere]).astype(np.int64)
    # Most exponents are chosen for a result near the range of a fixed, and the rest at any size.
    aimed = rng.uniform(-19, 15, 2 * count) / np.log2((a[: 2 * count] + 0.5) / ONE) * ONE
    any_size = rng.choice([-1, 1], count) * 2 ** rng.uniform(0, 31, count)
    b = np.concatenate([aimed, any_size]).clip(INT_MIN, INT_MAX).astype(np.int64)
    extremes = np.meshgrid([edge for edge in EDGES if edge > 0], EDGES)
    a, b = (np.append(column, more) for column, more in zip((a, b), extremes, strict=True))

    got = sweep(pow, a, b)
    true = np.exp2(np.minimum(np.log2(a / ONE) * b / ONE, 20))
    errors = parts_per_million(got, true) / (1 + np.abs(b) / ONE)
    assert worst("pow, ppm for each 1 + |b|", errors) <= 5
    assert set(got[true > 20_000]) == {MAX}
    assert set(got[true * ONE < 0.4]) == {0}


def test_pow_at_and_below_0():
    for edge in EDGES:
        assert pow(edge, 0) == pow(ONE, edge) == ONE
        if edge > 0:
            assert pow(0, edge) == 0
        for a, b in ((0, edge), (edge, 3 * ONE // 2), (edge, -1)) if edge < 0 else ():
            with pytest.raises(ValueError, match="negative"):
                pow(a, b)


def test_a_negative_base_with_a_whole_exponent():
    assert [pow(-2 * ONE, n * ONE) for n in (2, 3, -1)] == [4 * ONE, -8 * ONE, -ONE // 2]
    bases = np.append(-(2 ** np.linspace(0, 31, 2000)).astype(np.int64), -ONE)
    a, n = map(np.ravel, np.meshgrid(bases, [*range(-20, 21), -32768, 32767]))
    got = sweep(pow, a, n * ONE)
    sizes = np.exp2(np.minimum(np.log2(-a / ONE) * n, 20))
    assert (parts_per_million(got * (1 - n % 2 * 2), sizes) <= 5 * (1 + np.abs(n))).all()
    assert a.min() == INT_MIN and (got.min(), got.max()) == (-MAX, MAX)


@pytest.mark.parametrize("function", [log, log2, log10, exp, exp2, lambda b: pow(ONE, b)])
def test_a_float_is_refused(function):
    with pytest.raises(TypeError):
        function(math.e)


def test_tables_are_compact():
    assert 0 < sum(len(v) for v in vars(powers).values() if isinstance(v, bytes)) <= 1100
