"""On CPython a result that saturates comes with a warning, and no other does."""

import linecache
import math
import warnings
from array import array
from fractions import Fraction

import pytest

from fixtrig import MAX, ONE, QUARTER_TURN, hypot, tan
from fixtrig.fast import fast
from fixtrig.fixed import div, lerp, mul, muldiv, mulq
from fixtrig.points import rotate
from fixtrig.powers import exp, exp2, pow
from tests_host.inputs import rows


def caught(function, *arguments):
    with warnings.catch_warnings(record=True, action="always") as found:
        result = function(*arguments)
    return result, found


@pytest.mark.parametrize(
    ("function", "fitting", "too_large"),
    [
        (mul, (MAX, ONE), (MAX + 1, ONE)),
        (mul, (2 * MAX - 1, -ONE // 2), (2 * MAX + 1, -ONE // 2)),
        (mulq, (MAX, 2, 1), (MAX, 3, 1)),
        (div, (MAX, -ONE), (16384, -1)),
        (muldiv, (MAX, 3, 3), (MAX, 4, 3)),
        (lerp, (0, MAX, ONE), (0, MAX, ONE + 1)),
        (hypot, (MAX, 32767), (MAX, 32768)),
        (exp, (9 * ONE,), (10 * ONE,)),
        (exp2, (14 * ONE - 1,), (14 * ONE,)),
        (pow, (-25 * ONE, 3 * ONE), (-26 * ONE, 3 * ONE)),
    ],
)
def test_it_warns_only_past_max(function, fitting, too_large):
    assert not caught(function, *fitting)[1]
    result, (warning,) = caught(function, *too_large)
    assert abs(result) == MAX
    assert (warning.category, warning.filename) == (RuntimeWarning, __file__)
    assert str(warning.message).startswith(f"{function.__name__}() saturated")


@pytest.mark.parametrize(
    ("function", "exact"),
    [
        (mul, lambda a, b, _: Fraction(a * b, ONE)),
        (div, lambda a, b, _: Fraction(a * ONE, b)),
        (muldiv, lambda a, b, c: Fraction(a * b, c)),
        (lerp, lambda a, b, t: a + Fraction((b - a) * t, ONE)),
        (hypot, lambda x, y, _: math.hypot(x, y)),
    ],
)
def test_it_warns_whenever_the_exact_result_is_too_large(function, exact):
    count = 3 if function in (muldiv, lerp) else 2
    for row in filter(all, rows(3, 500)):
        assert len(caught(function, *row[:count])[1]) == (abs(exact(*row)) >= MAX + 0.5), row


def test_poles_and_clipping_are_quiet():
    assert caught(tan, QUARTER_TURN) == (MAX, [])
    points = array("h", [30000, 0])
    assert not caught(rotate, points, points, 0, 2 * ONE)[1]
    assert points[0] == 32767


@fast
def braking_distance(speed: int) -> int:
    half = speed >> 1
    return mul(speed, half)


def test_in_a_fast_function_it_names_the_line_of_the_call():
    result, (warning,) = caught(braking_distance, 200 * ONE)
    line = linecache.getline(warning.filename, warning.lineno)
    assert (result, line.strip()) == (MAX, "return mul(speed, half)")


def test_a_loop_warns_once():
    with warnings.catch_warnings(record=True, action="default") as found:
        for a in range(200, 210):
            mul(a * ONE, a * ONE)
    assert len(found) == 1
