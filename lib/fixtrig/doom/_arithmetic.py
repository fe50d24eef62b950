"""The parts of DOOM's maths that need no table."""

# Each generated block comes from a kernel, which explains it: see tools/*/kernels.

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, uint

# generated: constants
_DIGIT_BITS = const(10)  # three of them make a result
_TURN_MASK = const((1 << 24) - 1)
_FRACTION_BITS = const(16)
_MAX_BITS = const(30)
_MAX = const((1 << 30) - 1)
_WHOLE_BITS = const(_MAX_BITS - _FRACTION_BITS)  # of a Q16.16 value that does not saturate
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_HALF_WORD = const(16)
_LOW_HALF = const(0xFFFF)
_SHORT_BIAS = const(0x8000)  # (item ^ _SHORT_BIAS) - _SHORT_BIAS is a ptr16's item with its sign
_BYTE = const(8)
# end of generated


@micropython.viper
def from_angle(a: int) -> uint:
    """A 24-bit fixtrig angle as a 32-bit one."""
    return uint(a & _TURN_MASK) << _BYTE


@micropython.viper
def to_angle(angle: int) -> int:
    """A 32-bit angle as a 24-bit fixtrig one, rounded down."""
    return (angle >> _BYTE) & _TURN_MASK


# generated: def fixed_mul, fixed_div
@micropython.viper
def fixed_mul(a: int, b: int) -> int:
    """The product of two fixed values, rounded down, and wrapped to 32 bits."""
    a_high = (((a >> _HALF_WORD) & _LOW_HALF) ^ _SHORT_BIAS) - _SHORT_BIAS
    b_high = (((b >> _HALF_WORD) & _LOW_HALF) ^ _SHORT_BIAS) - _SHORT_BIAS
    a &= _LOW_HALF
    b &= _LOW_HALF
    a = int(uint(a) * b >> _FRACTION_BITS) + ((a_high << _HALF_WORD) + a) * b_high + a_high * b
    sign = int(1) << _SIGN
    return ((a + sign) & (sign + sign - 1)) - sign


@micropython.viper
def fixed_div(a: int, b: int) -> int:
    """The ratio a / b in Q16.16, rounded towards zero; from about ±16384.0, a 32-bit extreme."""
    negative = ((a ^ b) >> _SIGN) & 1
    sign = int(1) << _SIGN
    a = (0 - a if a & sign else a) & (sign + sign - 1)
    b = (0 - b if b & sign else b) & (sign + sign - 1)
    if uint(a) >> _WHOLE_BITS >= uint(b):
        return 0 - sign if negative else sign - 1
    if uint(a | b) >> _MAX_BITS:
        tail = (a << _FRACTION_BITS) & _MAX
        a = int(uint(a) >> (_MAX_BITS - _FRACTION_BITS))
        quotient = 0
        place = _MAX_BITS
        while place:
            place -= _DIGIT_BITS
            wider = (a << _DIGIT_BITS) | ((tail >> place) & ((1 << _DIGIT_BITS) - 1))
            if uint(b) >> (_SIGN - _DIGIT_BITS):
                digit = int(uint(a) >> 1) // (int(uint(b) >> (_DIGIT_BITS + 1)) + 1)
            else:
                digit = wider // b
            a = wider - digit * b
            quotient = (quotient << _DIGIT_BITS) + digit
        while uint(a) >= uint(b):
            a -= b
            quotient += 1
    else:
        if b >> 15:
            top = (b >> 8) + 1
            quotient = a // top
            a = (a << 8) - quotient * b
            quotient <<= 8
            if ((b >> 9) + a) >> 23:
                top = a // top
                quotient += top
                a = (a << 8) - top * b
            else:
                a <<= 8
        else:
            quotient = a // b << _FRACTION_BITS
            a = (a << _FRACTION_BITS) - quotient * b
        quotient = (a + 0) // b + quotient
    return 0 - quotient if negative else quotient


# end of generated


@micropython.viper
def approx_distance(x: int, y: int) -> int:
    """A quick length of (x, y), up to 12% long: the two sizes, less half of the smaller."""
    sign = int(1) << _SIGN
    # generated: x = word_size(x, sign)
    x = (0 - x if x & sign else x) & (sign + sign - 1)
    # end of generated
    # generated: y = word_size(y, sign)
    y = (0 - y if y & sign else y) & (sign + sign - 1)
    # end of generated
    x += y - int(uint(x if uint(x) < uint(y) else y) >> 1)
    # generated: return signed_word(x, sign)
    return ((x + sign) & (sign + sign - 1)) - sign
    # end of generated
