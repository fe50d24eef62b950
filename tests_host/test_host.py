"""CPython's stand-ins for viper must predict what a 32-bit board does."""

import enum
import warnings
from array import array
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from fixtrig import ONE, QUARTER_TURN, TURN, angle_diff, doom, polar_x, sin, to_degrees, wrap
from fixtrig._host import micropython, ptr32, uint
from fixtrig.fixed import mul
from fixtrig.points import rotate
from fixtrig.wave import Oscillator
from tests_host.inputs import INT_MAX, INT_MIN
from tests_host.lanes import sweep


@micropython.viper
def signed_square(a: int) -> int:
    return a * a >> 16


@micropython.viper
def unsigned_square(a: int) -> int:
    return int(uint(a) * a >> 16)


@micropython.viper
def negated_is_positive(a: int) -> int:
    a = -a
    return int(a > 0)


@micropython.viper
def stepped(a: int) -> uint:
    word = uint(a)
    word += 1
    return word


@micropython.viper
def halved(a: int) -> int:
    return (a + a) // 2


@micropython.viper
def shifted(count: int) -> int:
    return 1 << count


@pytest.mark.parametrize(
    ("function", "argument", "result"),
    [
        (signed_square, 0xFFFF, -2),
        (unsigned_square, 0xFFFF, 0xFFFE),
        (negated_is_positive, INT_MIN, 0),
        (stepped, -1, 0),
        (stepped, -2, (1 << 32) - 1),
        (halved, INT_MAX, -1),
        (shifted, 31, INT_MIN),
    ],
)
def test_words_have_32_bits(function, argument, result):
    assert function(argument) == result
    assert list(sweep(function, [argument])) == [result]


def test_a_word_that_is_read_from_memory_is_signed():
    @micropython.viper
    def top_bits(words: object) -> int:
        return ptr32(words)[0] >> 30

    assert top_bits(array("I", [3 << 30])) == -1


@pytest.mark.parametrize(
    ("function", "argument"), [(shifted, 32), (shifted, -1), (halved, 1 << 30)]
)
def test_what_a_board_gets_wrong_in_silence_raises(function, argument):
    with pytest.raises(OverflowError):
        function(argument)


class OnlyIndex:
    def __index__(self):
        return QUARTER_TURN


class OnlyInt:
    def __int__(self):
        return QUARTER_TURN


@pytest.mark.parametrize("value", [OnlyIndex(), 1.0, np.float32(1), Fraction(1), Decimal(1), "1"])
def test_what_is_no_int(value):
    with pytest.raises(TypeError, match="argument a must be an int"):
        sin(value)


def test_what_passes_for_an_int():
    named = enum.IntEnum("Named", {"UP": QUARTER_TURN})
    assert [sin(value) for value in (OnlyInt(), np.int64(QUARTER_TURN), named.UP)] == [ONE] * 3


@pytest.mark.parametrize(
    ("call", "number"),
    [
        (lambda: to_degrees(128 * TURN), 1 << 31),
        (lambda: mul(40000 * ONE, ONE), 40000 * ONE),
        (lambda: mul(INT_MAX, INT_MIN - 1), INT_MIN - 1),
        (lambda: mul(INT_MIN, np.int64(1 << 40)), 1 << 40),
        (lambda: polar_x(1 << 31, 1 << 70), 1 << 31),
        (lambda: doom.finesine(1 << 32), 1 << 32),
        (lambda: rotate(array("h"), array("h"), 0, dx=1 << 32), 1 << 32),
    ],
)
def test_an_argument_past_32_bits_is_refused_by_its_own_number(call, number):
    with pytest.raises(OverflowError, match=f"^{number} is past 32 bits"):
        call()


def test_no_complaint_where_only_the_low_bits_count():
    huge = 1 << 70
    with warnings.catch_warnings(action="error"):
        assert mul(INT_MIN, 0) == mul(INT_MAX, 0) == 0
        assert sin(huge) == wrap(huge) == angle_diff(huge, -huge) == polar_x(0, huge) == 0
        assert doom.sin(3 << 30) == doom.sin(-1 << 30)
        assert doom.fixed_mul(huge, 1) == 0
        rotate(array("h"), array("h"), huge)
        Oscillator(1, 4).phase = huge
