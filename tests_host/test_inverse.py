import numpy as np
import pytest
from hypothesis import given

from fixtrig import HALF_TURN, ONE, QUARTER_TURN, TURN, acos, asin, atan, atan2
from tests_host.exact import worst
from tests_host.inputs import INT_MAX, INT_MIN, rows, words
from tests_host.lanes import sweep

ATAN2_DEGREES = 0.00025
ASIN_DEGREES = 0.001


def degrees_out(angle, true_radians):
    return np.abs((angle * (360 / TURN) - np.degrees(true_radians) + 180) % 360 - 180)


def check_atan2(y, x):
    got = sweep(atan2, y, x)
    assert worst("atan2, degrees", degrees_out(got, np.arctan2(y, x))) <= ATAN2_DEGREES
    assert -HALF_TURN < got.min() <= got.max() <= HALF_TURN


@pytest.mark.parametrize("bits", range(9, 32))
def test_atan2_at_every_scale(bits):
    check_atan2(*np.random.default_rng(bits).integers(-(1 << bits), 1 << bits, (2, 150_000)))


def test_atan2_for_every_small_vector():
    check_atan2(*np.mgrid[-300:301, -300:301].reshape(2, -1))


def test_atan2_at_every_slope_where_the_most_bits_are_dropped():
    for x in ((1 << 20) + 1, (1 << 20) - 1, (1 << 23) + 15):
        check_atan2(np.arange(1 << 20) * (x >> 19) // 2 | 1, x)


def test_atan2_with_sides_of_unlike_size():
    check_atan2(*np.array(list(rows(2))).T)


@given(words)
def test_atan2_is_exact_on_axes_and_diagonals(size):
    size = min(abs(size), INT_MAX) or 1
    around = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]
    assert [atan2(y * size, x * size) for y, x in around] == [TURN // 8 * n for n in range(-3, 5)]


@given(words, words)
def test_atan2_is_odd_short_of_a_half_turn(y, x):
    angle = atan2(y, x)
    if y != INT_MIN:
        assert atan2(-y, x) == (angle if angle == HALF_TURN else -angle)


def test_atan2_of_the_zero_vector():
    assert atan2(0, 0) == 0


def test_atan_is_atan2_over_one():
    for (tangent,) in rows(1):
        assert atan(tangent) == atan2(tangent, ONE)


@pytest.mark.parametrize(("function", "true"), [(asin, np.arcsin), (acos, np.arccos)])
def test_asin_and_acos_at_every_value(function, true):
    values = np.arange(-ONE, ONE + 1)
    errors = degrees_out(np.array([function(value) for value in values]), true(values / ONE))
    assert worst(f"{function.__name__}, degrees", errors) <= ASIN_DEGREES


def test_asin_is_odd_and_rises():
    angles = sweep(asin, np.arange(-ONE, ONE + 1))
    assert np.array_equal(angles, -angles[::-1])
    assert np.diff(angles).min() > 0


def test_asin_and_acos_are_exact_at_the_ends_and_clamp_beyond():
    assert (asin(0), acos(0)) == (0, QUARTER_TURN)
    for size in (ONE, ONE + 1, 1 << 30, INT_MAX):
        assert (asin(size), acos(size)) == (QUARTER_TURN, 0)
        assert (asin(-size), acos(-size)) == (-QUARTER_TURN, HALF_TURN)
