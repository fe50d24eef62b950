"""The parts of DOOM's maths that need no table."""

# The original wraps at 32 bits. So does a board, but not CPython or the unix port. With `sign` as
# bit 31, `x & sign + sign - 1` is the unsigned low word on all three, and
# `(x + sign & sign + sign - 1) - sign` the signed one. Bit 31 is made by a shift at run time,
# because a literal of 2^30 or more is no viper int.

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, uint

_TURN_MASK = const((1 << 24) - 1)


@micropython.viper
def from_angle(a: int) -> uint:
    """A 24-bit fixtrig angle as a 32-bit one."""
    return uint(a & _TURN_MASK) << 8


@micropython.viper
def to_angle(angle: int) -> int:
    """A 32-bit angle as a 24-bit fixtrig one, rounded down."""
    return angle >> 8 & _TURN_MASK


@micropython.viper
def fixed_mul(a: int, b: int) -> int:
    """The product of two fixed values, rounded down, and wrapped to 32 bits."""
    # A wide multiply, as in fixed.mul, but with signed high halves: they round down, as DOOM does.
    a_high = (a >> 16 & 0xFFFF ^ 0x8000) - 0x8000
    b_high = (b >> 16 & 0xFFFF ^ 0x8000) - 0x8000
    a &= 0xFFFF
    b &= 0xFFFF
    a = int(uint(a) * b >> 16) + ((a_high << 16) + a) * b_high + a_high * b
    sign = int(1) << 31
    return (a + sign & sign + sign - 1) - sign


@micropython.viper
def fixed_div(a: int, b: int) -> int:
    """The ratio a / b as fixed, rounded towards zero; from about ±16384.0, a 32-bit extreme."""
    negative = (a ^ b) >> 31 & 1
    sign = int(1) << 31
    a = (0 - a if a & sign else a) & sign + sign - 1
    b = (0 - b if b & sign else b) & sign + sign - 1
    if uint(a) >> 14 >= uint(b):
        return 0 - sign if negative else sign - 1
    # Long division, as in fixed.muldiv. The quotient is under 2^30.
    if uint(a >> 8 | b) >> 23 == uint(0):
        quotient = a // b
        a = a - quotient * b << 8
        digit = a // b
        quotient = (a - digit * b << 8) // b + (digit << 8) + (quotient << 16)
    else:
        tail = a & 0x3FFF
        a = int(uint(a) >> 14)
        quotient = 0
        place = 30
        while place:
            place -= 1
            a = a << 1 | tail << 16 >> place & 1
            quotient <<= 1
            if uint(a) >= uint(b):
                a -= b
                quotient += 1
    return 0 - quotient if negative else quotient


@micropython.viper
def approx_distance(x: int, y: int) -> int:
    """A quick length of (x, y), up to 12% long: the two sizes, less half of the smaller."""
    sign = int(1) << 31
    x = (0 - x if x & sign else x) & sign + sign - 1
    y = (0 - y if y & sign else y) & sign + sign - 1
    x += y - int(uint(x if uint(x) < uint(y) else y) >> 1)
    return (x + sign & sign + sign - 1) - sign
