"""Logarithms and exponentials in base 2, from which the other bases and pow are made.

A logarithm here is in Q24: a whole number of octaves, and the way through the next. Across an
octave each curve is near a straight line, so its table holds only the distance from that line.
"""

from fixtrig._host import ptr8, uint
from fixtrig_compiler.kernels.units import _LOW_HALF

_OCTAVE_BITS = 24
_OCTAVE = 1 << _OCTAVE_BITS
_TOP_OCTAVE = 14  # a Q16.16 value reaches 2^30, and so passes MAX, at 2^14
_LOWEST_OCTAVE = -18  # below this a Q16.16 value rounds to 0, and a shift would pass 31


def from_the_line(x: int, table: bytes) -> int:
    """A curve's distance from its line in Q24, at the fraction in the low 24 bits of x.

    The table has 257 knots of 16 bits, in Q19. The fraction's top 8 bits choose a pair, and the
    other 16 go between them. Neighbours differ by under 2^10, so the product has 26 bits.
    """
    knot = ptr8(uint(ptr8(table)) + ((x >> 15) & 0x1FE))
    height = knot[1] << 8 | knot[0]
    return (height << 5) + (((knot[3] << 8 | knot[2]) - height) * (x & _LOW_HALF) >> 11)


def octaves(a: int, table: bytes) -> int:
    """log2 of a, which is above 0, in Q24: from -16 to 15, so within ±2^28.

    Scale a by twos to 31 bits, and its top 25 are 1 + x. The result is within 2.4e-6: half of
    the sag between knots, and their rounding. It is exact where x is 0, and monotonic.
    """
    whole = _TOP_OCTAVE - 1  # less the 1 of 1 + x
    while not a >> 27:
        a <<= 4
        whole -= 4
    while not a >> 30:
        a <<= 1
        whole -= 1
    a >>= 30 - _OCTAVE_BITS
    return (whole << _OCTAVE_BITS) + a + from_the_line(a, table)


def in_base(a: int, factor: int, tail: int) -> int:
    """The fixed nearest to a logarithm in Q24 times a factor in Q16, with 16 more bits in `tail`.

    Split at bit 14, each half of a is within ±2^14, so its products are within ±2^30. Their sum
    is in Q26. No term falls as a rises, so neither does the result.
    """
    high = a >> 14
    return (high * factor + ((a & 0x3FFF) * factor >> 14) + (high * tail >> 16) + (1 << 9)) >> 10


def two_to_the(a: int, table: bytes) -> int:
    """2**a as a Q16.16 value, for a in Q24, from _LOWEST_OCTAVE to under _TOP_OCTAVE.

    The fraction gives a value from 1 to 2, within 1.5 parts in a million. In Q30 that has
    31 bits, and is twice the result in the highest octave, so a bit is always left to round by.
    """
    mantissa = _OCTAVE + (a & (_OCTAVE - 1)) - from_the_line(a, table)
    return ((mantissa << 6 >> (_TOP_OCTAVE - 1 - (a >> _OCTAVE_BITS))) + 1) >> 1
