"""What the steps of fixtrig._fft repeat. That module explains their formats."""

from fixtrig._host import Pointer
from fixtrig_compiler.kernels.units import _HALF

_PLACES = 14  # a part of a point is a sample with this many binary places
_ROUNDER = 1 << (_PLACES - 1)
_POWERS_OF_4 = 0x5555  # the sizes for which radix 4 leaves a radix-2 pass
_LIFT = 3 << 28  # more than any part, which is at most sqrt(2) * 2^29
_SIGNED = -1  # in place of the centre of unsigned samples
_CHANNEL = 0  # for `gather`, the places of these among the work space's spare words
_CHANNELS = 1


def twiddled(x: int, y: int, table: Pointer, entry: int, drop: int) -> tuple[int, int]:
    """The whole point x + iy times the table's c - is, in Q15 less `drop` places.

    The point is within 46,341 of 0 and the twiddle within 32,769, so each sum fits 31 bits.
    """
    c = (table[entry] ^ _HALF) - _HALF
    s = (table[entry + 1] ^ _HALF) - _HALF
    return (x * c + y * s) >> drop, (y * c - x * s) >> drop


def twiddled_point(words: Pointer, point: int, table: Pointer, entry: int) -> tuple[int, int]:
    """A quarter of a point of the work space, rounded to whole numbers, times a twiddle."""
    x = (words[point] >> _PLACES) - (_LIFT >> _PLACES)
    y = (words[point + 1] >> _PLACES) - (_LIFT >> _PLACES)
    return twiddled(x, y, table, entry, 3)
