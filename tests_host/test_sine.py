import numpy as np
import pytest
from hypothesis import given, strategies

from fixtrig import HALF_TURN, MAX, ONE, QUARTER_TURN, TURN, cos, polar_x, polar_y, sin, tan
from tests_host.exact import nearest, saturated, worst
from tests_host.inputs import rows
from tests_host.lanes import sweep


def radians(angles):
    return angles * (2 * np.pi / TURN)


def test_sine_and_cosine_at_every_angle():
    angles = np.arange(TURN)
    sines = sweep(sin, angles)
    assert worst("sin, LSB", sines - np.sin(radians(angles)) * ONE) < 0.8
    assert np.abs(sines).max() == ONE
    assert np.array_equal(sines[1:], -sines[:0:-1])

    cosines = sweep(cos, angles)
    assert np.array_equal(cosines, np.roll(sines, -QUARTER_TURN))
    # The cosine falls for half a turn and then rises, across every join of the table's pieces.
    rises = np.diff(cosines)
    assert set(np.unique(rises[:HALF_TURN])) == {-1, 0}
    assert set(np.unique(rises[HALF_TURN:])) == {0, 1}


def test_quarter_turns_are_exact():
    assert [sin(quarter * QUARTER_TURN) for quarter in range(-4, 5)] == [0, ONE, 0, -ONE] * 2 + [0]
    assert [cos(quarter * QUARTER_TURN) for quarter in range(4)] == [ONE, 0, -ONE, 0]


def test_tangent_at_every_angle():
    angles = np.arange(1 - QUARTER_TURN, QUARTER_TURN)
    got = sweep(tan, angles)
    true = np.tan(radians(angles))
    fits = np.abs(true * ONE) <= MAX
    allowed = 1 + 0.8 * (1 + true**2)
    assert worst("tan, share of the promise", ((got - true * ONE) / allowed)[fits]) <= 1
    assert np.array_equal(got[~fits], np.sign(true[~fits]) * MAX)
    assert np.abs(got).max() == MAX
    assert np.all(got * np.sign(true) >= 0)
    assert np.all(got[np.abs(true * ONE) >= 1] != 0)
    assert np.array_equal(got, -got[::-1])
    assert np.array_equal(got, sweep(tan, angles + HALF_TURN))


def test_tangent_at_the_poles():
    assert (tan(QUARTER_TURN), tan(-QUARTER_TURN)) == (MAX, -MAX)


@pytest.mark.parametrize("function", [sin, cos, tan])
@given(angle=strategies.integers(0, TURN - 1), turns=strategies.integers())
def test_only_the_low_24_bits_count(function, angle, turns):
    assert function(angle + turns * TURN) == function(angle)


def test_polar_is_the_rounded_product():
    for radius, angle in rows(2):
        assert polar_x(radius, angle) == saturated(nearest(radius * cos(angle), ONE))
        assert polar_y(radius, angle) == saturated(nearest(radius * sin(angle), ONE))
