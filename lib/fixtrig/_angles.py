"""Angles in other units, and the arithmetic of the circle."""

# Each generated block comes from a kernel, which explains it: see tools/*/kernels.

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, uint

# generated: constants
_TURN_BITS = const(24)
_TURN = const(1 << 24)
_TURN_MASK = const((1 << 24) - 1)
_HALF_TURN = const(1 << 23)
_FRACTION_BITS = const(16)
_HALF = const(1 << 15)
_MAX_BITS = const(30)
_MAX = const((1 << 30) - 1)
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_HALF_WORD = const(16)
_LOW_HALF = const(0xFFFF)
_BYTE = const(8)
_TURNS_KEPT = const(64)  # an angle of this many turns is past MAX
_RADIANS_KEPT = const(26353589)  # the same in radians, as fixed, rounded down
_WIDE_DIGIT = const(12)  # two digits of this many bits make an angle
# end of generated


# generated: def wrap, angle_diff, from_degrees, to_degrees
@micropython.viper
def wrap(a: int) -> int:
    """The same direction as the angle a, in 0 <= a < TURN."""
    return a & _TURN_MASK


@micropython.viper
def angle_diff(a: int, b: int) -> int:
    """The short way from angle b to angle a, in -HALF_TURN < d <= HALF_TURN."""
    return _HALF_TURN - ((b - a + _HALF_TURN) & _TURN_MASK)


@micropython.viper
def from_degrees(d: int) -> int:
    """The angle nearest to d whole degrees. From 64 turns on, whole turns are dropped."""
    sign = (d >> _SIGN) | 1
    if uint(d * sign) >= uint(_TURNS_KEPT * 360):
        d %= 360 * sign
    return (d * 17 + 45 // 2) // 45 + d * (_TURN // 360)


@micropython.viper
def to_degrees(a: int) -> int:
    """The whole degrees nearest to a signed 32-bit angle, with its sign and whole turns."""
    a = (((a & _LOW_HALF) * 45 + (a >> _SIGN)) >> _HALF_WORD) + (a >> _HALF_WORD) * 45
    return (a + 16) >> 5


# end of generated


# generated: def from_steps, to_steps, from_radians, to_radians
@micropython.viper
def from_steps(n: int, per_turn: int) -> int:
    """The angle nearest to n steps, of per_turn to the circle; ValueError if that is below 1.

    From 64 turns on, whole turns are dropped.
    """
    if per_turn < 1:
        import builtins

        raise builtins.ValueError("per_turn must be 1 or more")
    sign = (n >> _SIGN) | 1
    turns = 0
    n *= sign
    if uint(n) >= uint(per_turn):
        n -= per_turn
        turns = n // per_turn
        n -= turns * per_turn
        turns += 1
    if per_turn >> (_MAX_BITS - _WIDE_DIGIT):
        quotient = 0
        place = _TURN_BITS
        while place:
            place -= _BYTE
            wider = (n << _BYTE) | ((0 >> place) & ((1 << _BYTE) - 1))
            if uint(per_turn) >> (_SIGN - _BYTE):
                digit = int(uint(n) >> 1) // (int(uint(per_turn) >> (_BYTE + 1)) + 1)
            else:
                digit = wider // per_turn
            n = wider - digit * per_turn
            quotient = (quotient << _BYTE) + digit
        while uint(n) >= uint(per_turn):
            n -= per_turn
            quotient += 1
        angle = quotient - ((per_turn - 1 - n - n) >> _SIGN)
    else:
        n <<= _WIDE_DIGIT
        digit = n // per_turn
        angle = (((n - digit * per_turn) << _WIDE_DIGIT) + (per_turn >> 1)) // per_turn + (
            digit << _WIDE_DIGIT
        )
    turns += angle >> _TURN_BITS
    angle &= _TURN_MASK
    if uint(turns) < uint(_TURNS_KEPT):
        angle += turns << _TURN_BITS
    return angle * sign


@micropython.viper
def to_steps(a: int, per_turn: int) -> int:
    """The steps nearest to a signed 32-bit angle, with its sign and whole turns. Saturates.

    There are per_turn steps to the circle; ValueError if that is below 1.
    """
    if per_turn < 1:
        import builtins

        raise builtins.ValueError("per_turn must be 1 or more")
    sign = (a >> _SIGN) | 1
    a *= sign
    low = uint(a & _LOW_HALF) * (per_turn & _LOW_HALF)
    middle = (uint(a) >> _HALF_WORD) * (per_turn & _LOW_HALF) + (low >> _HALF_WORD)
    middle += (uint(per_turn) >> _HALF_WORD) * (a & _LOW_HALF)
    top = (uint(a) >> _HALF_WORD) * (uint(per_turn) >> _HALF_WORD)
    a = int(((middle + (1 << (_BYTE - 1))) >> _BYTE) + (top << _BYTE))
    if (top >> (_MAX_BITS - _BYTE)) | (uint(a) >> _MAX_BITS):
        a = _MAX
    return a * sign


@micropython.viper
def from_radians(q: int) -> int:
    """The angle of q radians, a fixed, within 1. From 64 turns on, whole turns are dropped."""
    sign = (q >> _SIGN) | 1
    q *= sign
    high = int(uint(q) >> _HALF_WORD)
    low = q & _LOW_HALF
    angle = ((_HALF - low * 16799 - high * 9324) >> _FRACTION_BITS) + low * 41 + high * 2670177
    if uint(q) > uint(_RADIANS_KEPT):
        angle &= _TURN_MASK
    return angle * sign


@micropython.viper
def to_radians(a: int) -> int:
    """A signed 32-bit angle in radians, as fixed, within 1, with its sign and whole turns."""
    sign = (a >> _SIGN) | 1
    a *= sign
    high = int(uint(a) >> _HALF_WORD)
    a = (((a & _LOW_HALF) * 3217 >> 1) + high * 32469 + _HALF) >> _FRACTION_BITS
    return (high * 1608 + a) * sign


# end of generated
