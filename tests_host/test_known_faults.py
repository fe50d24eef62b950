"""Kinds of fault that users have met in other fixed-point libraries, tried across ours.

Steps where table pieces meet are covered by the sweeps in test_sine.py and test_inverse.py, and a
period cut to whole samples by test_wave.py.
"""

import itertools
import math

import pytest

from fixtrig import (
    HALF_TURN,
    MAX,
    ONE,
    QUARTER_TURN,
    TURN,
    acos,
    asin,
    atan,
    atan2,
    fixed,
    from_degrees,
    from_radians,
    from_steps,
    hypot,
    polar_x,
    polar_y,
    sin,
    tan,
    text,
    to_degrees,
    to_radians,
    to_steps,
)
from fixtrig_tools.bench.calls import SCALARS
from fixtrig_tools.bench.measure_calls import host_function
from tests_host.inputs import EDGES, INT_MAX, INT_MIN, rows


def degrees(angle):
    return pytest.approx(angle * 360 / TURN, abs=0.00025)


def test_the_end_of_a_domain():
    assert asin(ONE) == QUARTER_TURN
    assert acos(-ONE) == HALF_TURN
    assert tan(QUARTER_TURN) == MAX
    assert (fixed.sqrt(0), fixed.sqrt(INT_MAX)) == (0, round(math.sqrt(INT_MAX * ONE)))
    assert from_steps(MAX, MAX) == TURN


def test_rounding_below_zero():
    assert fixed.div(-ONE, 2 * ONE) == -32768
    assert fixed.mul(-1, ONE // 2) == fixed.muldiv(-1, 1, 2) == fixed.to_int(-ONE // 2) == -1
    assert fixed.lerp(0, -1, ONE // 2) == to_steps(-HALF_TURN, 1) == -1


ODD_IN_THE_FIRST_ARGUMENT = [
    *((f, 1) for f in (sin, tan, asin, atan, from_degrees, to_degrees, from_radians, to_radians)),
    *((f, 1) for f in (fixed.from_int, fixed.to_int)),
    *((f, 2) for f in (polar_x, polar_y, from_steps, to_steps, fixed.mul, fixed.div)),
    (fixed.muldiv, 3),
]


@pytest.mark.parametrize(("function", "arity"), ODD_IN_THE_FIRST_ARGUMENT)
def test_odd_functions_round_alike_on_both_sides_of_zero(function, arity):
    for first, *rest in rows(arity, 1500):
        rest = [min(abs(value), MAX) or 1 for value in rest]
        if first != INT_MIN:
            assert function(-first, *rest) == -function(first, *rest)


def test_a_step_where_table_pieces_meet():
    through = [sin(HALF_TURN + step) for step in range(-20_000, 20_001, 50)]
    assert {high - low for high, low in itertools.pairwise(through)} <= {1, 2}


def test_the_most_negative_input():
    assert fixed.to_int(INT_MIN) == -32768
    assert text.to_str(INT_MIN, 1) == "-32768.0"
    assert fixed.div(INT_MIN, INT_MIN) == ONE
    assert fixed.muldiv(INT_MIN, INT_MIN, INT_MIN) == fixed.mul(INT_MIN, ONE) == -MAX
    assert (hypot(INT_MIN, 0), atan2(INT_MIN, INT_MIN)) == (MAX, -3 * TURN // 8)
    assert (asin(INT_MIN), acos(INT_MIN)) == (-QUARTER_TURN, HALF_TURN)
    assert to_degrees(INT_MIN) == -128 * 360


@pytest.mark.parametrize(
    "case", [c for c in SCALARS if not c.name.startswith(("doom", "text"))], ids=lambda c: c.name
)
def test_no_extreme_gives_a_result_that_needs_the_heap(case):
    function = host_function(case.name)
    for row in itertools.product(*(filter(kind.allows, EDGES) for kind in case.kinds)):
        assert abs(function(*row)) <= MAX


def test_a_slope_that_overflows():
    assert degrees(atan2(ONE, 1)) == 89.99913
    assert degrees(atan(INT_MAX)) == math.degrees(math.atan(32768))
    assert fixed.div(ONE, 1) == tan(QUARTER_TURN - 1) == MAX


def test_the_zero_vector():
    assert atan2(0, 0) == hypot(0, 0) == polar_x(0, 0) == polar_y(0, QUARTER_TURN) == 0


def test_map_sized_coordinates():
    assert degrees(atan2(8192 << 16, 16384 << 16)) == 26.56505
    assert hypot(6000 << 16, 8000 << 16) == 10000 << 16
    assert polar_y(16384 << 16, from_degrees(30)) == 8192 << 16
    assert fixed.lerp(-16384 << 16, 16384 << 16, ONE // 4) == -8192 << 16


def test_a_negative_angle_in_another_unit():
    assert to_steps(from_steps(-200, 3600), 3600) % 3600 == 3400
    assert to_degrees(from_degrees(-20)) % 360 == 340
    assert to_radians(from_radians(-ONE)) == -ONE


def test_squares_that_overflow():
    assert text.to_str(hypot(200 * ONE, 200 * ONE)) == "282.84271"
    assert fixed.muldiv(200 * ONE, 200 * ONE, 100 * ONE) == 400 * ONE
    assert fixed.mul(200 * ONE, 200 * ONE) == MAX
