import random
from fractions import Fraction

import pytest
from hypothesis import given, strategies

from fixtrig import (
    HALF_TURN,
    MAX,
    ONE,
    TURN,
    angle_diff,
    from_degrees,
    from_radians,
    from_steps,
    to_degrees,
    to_radians,
    to_steps,
    wrap,
)
from tests_host.exact import nearest, saturated
from tests_host.inputs import INT_MIN, rows

TAU = Fraction("6.283185307179586476925286766559")


def kept(angle):
    """From 64 turns on, the remainder of a turn, with its sign."""
    if abs(angle) < 64 * TURN:
        return angle
    return angle % (TURN if angle > 0 else -TURN)


def steps_and_turns():
    yield from ((n, min(abs(per_turn), MAX) or 1) for n, per_turn in rows(2))
    rng = random.Random(0)
    for per_turn in (1, 7, 60, 360, 4096, 36000, (1 << 18) - 1, 1 << 18, 1 << 24, 30_000_001):
        for turns in (1, 63, 64, 65):
            yield from ((turns * per_turn + near, per_turn) for near in (-1, 0, 1))
        yield from ((rng.randint(-per_turn, per_turn), per_turn) for _ in range(300))


def test_from_degrees():
    for degrees in [*range(-65 * 360, 65 * 360), *(d for (d,) in rows(1))]:
        assert from_degrees(degrees) == kept(nearest(degrees * TURN, 360))


def test_to_degrees():
    ties = [odd * (1 << 20) + near for odd in range(-2047, 2048, 2) for near in (-1, 0, 1)]
    for angle in [*ties, *(a for (a,) in rows(1))]:
        assert to_degrees(angle) == nearest(angle * 360, TURN)


def test_from_steps():
    for n, per_turn in steps_and_turns():
        assert from_steps(n, per_turn) == kept(nearest(n * TURN, per_turn))


def test_to_steps():
    for angle, per_turn in steps_and_turns():
        assert to_steps(angle, per_turn) == saturated(nearest(angle * per_turn, TURN))


@pytest.mark.parametrize("function", [from_steps, to_steps])
@pytest.mark.parametrize("per_turn", [0, -1, INT_MIN])
def test_per_turn_below_1(function, per_turn):
    with pytest.raises(ValueError, match="per_turn"):
        function(5, per_turn)


def test_from_radians():
    edge = int(64 * TAU * ONE)
    for q in [*range(edge - 3, edge + 4), *range(-edge - 3, 4 - edge), *(q for (q,) in rows(1))]:
        got, true = from_radians(q), Fraction(q * TURN, ONE) / TAU
        if abs(true) < 64 * TURN:
            assert abs(got - true) <= 1
        else:
            assert abs((got - true + HALF_TURN) % TURN - HALF_TURN) <= 1
            assert abs(got) < TURN
        assert got * q >= 0
        assert abs(got) <= MAX


def test_to_radians():
    for (angle,) in rows(1):
        assert abs(to_radians(angle) - angle * TAU * ONE / TURN) <= 1


def test_conversions_keep_sign_and_whole_turns():
    assert to_degrees(from_degrees(-30)) == -30
    assert from_degrees(360) == from_steps(60, 60) == TURN


@given(strategies.integers())
def test_wrap(angle):
    assert wrap(angle) == angle % TURN


@given(strategies.integers(), strategies.integers(1 - HALF_TURN, HALF_TURN), strategies.integers())
def test_angle_diff(start, way, turns):
    assert angle_diff(start + way + turns * TURN, start) == way


def test_opposite_angles_are_plus_a_half_turn_apart():
    assert angle_diff(0, HALF_TURN) == angle_diff(HALF_TURN, 0) == HALF_TURN
