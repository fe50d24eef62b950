"""The sine and its inverses.

The sine and the arctangent each have a table of 256 steps. A knot holds the bulge, which is the
curve less the straight line between its ends, so 16 bits hold more places than the curve would.
`table` is a table's address, as a uint.
"""

from fixtrig._host import Pointer, ptr8, uint
from fixtrig_compiler.kernels.arithmetic import (
    rough_root,
    saturated,
    short_product,
    times_fraction,
)
from fixtrig_compiler.kernels.tables import _R0, _R1, _R2, _R3, _R4
from fixtrig_compiler.kernels.units import (
    _BYTE,
    _FRACTION_BITS,
    _HALF,
    _HALF_TURN,
    _HALF_WORD,
    _LOW_HALF,
    _MAX,
    _MAX_BITS,
    _ONE,
    _QUARTER_TURN,
    _SIGN,
)

_QUADRANT_BITS = 22
_STEP_BITS = 14  # of those, the ones that say how far it is from a knot to the next
_STEP_MASK = (1 << _STEP_BITS) - 1
_BULGE_SHIFT = 4  # a bulge is in Q18, and the line that it stands on in Q22
_RISE_SHIFT = _STEP_BITS - _BULGE_SHIFT
_FINE_BITS = 8  # Q30 has this many more places than Q22
_SPARE_BITS = 2  # a table has this many more places than its function's result
_ROUND_Q22 = 1 << (_BULGE_SHIFT + _SPARE_BITS - 1)

_PHASE_SHIFT = 10  # of a 32-bit phase, a sample looks at the top 22 bits
_PHASE_MASK = (1 << 20) - 1  # those within a quadrant
_SAMPLE_PLACES = 17  # of the sine, so that it times an amplitude fits a uint

_SIDE_BITS = 20  # the most that octant_angle takes
_SHARE_BITS = 11  # what a signed word has left beside those


def knot_at(table: uint, step: int) -> tuple[Pointer, int]:
    """A knot, and its bulge. It is read by the byte: frozen bytes may sit at an odd address."""
    knot = ptr8((step << 1) + table)
    bulge = (knot[1] << _BYTE) | knot[0]
    return knot, bulge


def risen(knot: Pointer, bulge: int, way: int) -> int:
    """The rise to the next knot, under 2^11, times the low 14 bits of `way`: 25 bits, signed."""
    return (((knot[3] << _BYTE) | knot[2]) - bulge) * (way & _STEP_MASK)


def folded(a: int) -> int:
    """The angle from 0 to a quarter turn whose sine is as large: -a in the odd quadrants."""
    return (1 - ((a >> (_QUADRANT_BITS - 1)) & 2)) * a & (_HALF_TURN - 1)


def quadrant_sine(a: int, table: uint) -> int:
    """The sine of an angle from 0 to a quarter turn, in Q16.16.

    8 bits choose a knot, and 14 say how far it is to the next. Read as Q22, the angle is also the
    straight line. Error in LSB: 0.125 from the knots, 0.155 from the curve between them, and 0.5
    from rounding.
    """
    knot, bulge = knot_at(table, a >> _STEP_BITS)
    a = ((risen(knot, bulge, a) >> _RISE_SHIFT) + a + _ROUND_Q22) >> _BULGE_SHIFT
    return (a + bulge) >> _SPARE_BITS


def fine_sine(a: int, table: uint) -> int:
    """quadrant_sine before it is rounded, in Q30."""
    knot, bulge = knot_at(table, a >> _STEP_BITS)
    return (risen(knot, bulge, a) >> _SPARE_BITS) + (((bulge << _BULGE_SHIFT) + a) << _FINE_BITS)


def sine(a: int, table: uint) -> int:
    """The sine of any angle, in Q16.16."""
    sign = 1 - ((a >> _QUADRANT_BITS) & 2)
    a = folded(a)
    return quadrant_sine(a, table) * sign


def times_sine(r: int, a: int, table: uint) -> int:
    """r * sine(a) / ONE for a signed word r: rounded, ties away from zero, and held to ±MAX."""
    sign = 1 - (((a >> _QUADRANT_BITS) ^ (r >> (_SIGN - 1))) & 2)
    r *= (r >> _SIGN) | 1
    a = folded(a)
    a = quadrant_sine(a, table)
    r = int(times_fraction(r, a))
    r = saturated(r)
    return r * sign


def short_times_sine(r: int, a: int, table: uint) -> int:
    """times_sine for an r from 0 to 65535, where the whole product fits a uint."""
    sign = 1 - ((a >> _QUADRANT_BITS) & 2)
    a = folded(a)
    a = quadrant_sine(a, table)
    return int(short_product(r, a)) * sign


def wave_sample(phase: int, amplitude: int, table: uint) -> int:
    """amplitude * the sine of a 32-bit phase, rounded, for an amplitude from 0 to 32767.

    Odd quadrants fold by a complement, which with the 1 added is what the Thumb kernel does.
    Error in sample units: 0.14 from the table, 0.05 from the phase, 0.25 from cutting the sine to
    17 places, and 0.5 from rounding.
    """
    x = ((phase >> _PHASE_SHIFT) ^ (0 - ((phase >> (_SIGN - 1)) & 1))) & _PHASE_MASK
    x = (x + 1) << (_PHASE_SHIFT - _BYTE)
    x = fine_sine(x, table) >> (_MAX_BITS - _SAMPLE_PLACES)
    x = int((uint(x) * amplitude + (1 << (_SAMPLE_PLACES - 1))) >> _SAMPLE_PLACES)
    if (phase >> _SIGN) & 1:
        x = -x
    return x


def first_octant(x: int, y: int) -> tuple[int, int, int, int]:
    """A vector reflected into 0 <= y <= x, with an axis and a sense of ±1 that undo that.

    Its angle was axis + sense * the angle that it has now. Either part may now be 2^31.
    """
    axis = 0
    sense = 1
    if x >> _SIGN:
        x = -x
        axis = _HALF_TURN
        sense = -1
    if y >> _SIGN:
        y = -y
        axis = -axis
        sense = -sense
    if uint(y) > uint(x):
        x, y = y, x
        axis += sense * _QUARTER_TURN
        sense = -sense
    return x, y, axis, sense


def narrowed(x: int, y: int) -> tuple[int, int]:
    """Magnitudes with y <= x, both halved until x has at most 20 bits."""
    while uint(x) >> _SIDE_BITS:
        drop = 4 if uint(x) >> (_SIDE_BITS + 3) else 1
        x = int(uint(x) >> drop)
        y = int(uint(y) >> drop)
    return x, y


def octant_angle(x: int, y: int, table: uint) -> int:
    """The angle of a vector with 0 <= y <= x and 0 < x < 2^20.

    The slope y / x comes in Q30, from one division. The reciprocal falls short of 1 / x by its
    remainder, which is under 2^20; the top 11 bits of the slope say what share of that is owed.
    The lookup is then the sine's, and its sum is in quarters of an angle unit. Error in units, of
    the 11.6 allowed: 2 from the knots, 1.7 from the curve, 0.5 from rounding, and up to 6.4 from
    the slope when x has 20 bits.
    """
    reciprocal = _MAX // x
    y *= reciprocal
    y += (_MAX - reciprocal * x) * (y >> (_MAX_BITS - _SHARE_BITS)) >> _SHARE_BITS
    # x is done with, and its register takes the bulge.
    knot, x = knot_at(table, y >> (_STEP_BITS + _FINE_BITS), bulge=x)  # type: ignore[call-arg]
    x = (risen(knot, x, y >> _FINE_BITS) >> _RISE_SHIFT) + (x << _BULGE_SHIFT)
    return ((y >> (_FINE_BITS - 1)) + x + (1 << (_SPARE_BITS - 1))) >> _SPARE_BITS


def inverse_sine(v: int) -> int:
    """The angle whose sine is the fixed v. Anything beyond ±ONE is taken as ±ONE.

    acos(v) is vertical at v = 1, where no table or polynomial can follow it, but its square is
    smooth. In quarter turns, for 0 <= v <= 1,
        acos(v)² = (1 - v) - v * (1 - v) * R(v)
    which is exact at both ends whatever R is. Each partial sum of R is under 2^15, and `arch` is
    at most 2^30, in Q32. The square is from 2^13 to 2^30, in Q30, and its root is wanted in Q22.
    """
    root = 0  # named first, so that it gets a register if one is left
    sense = (v >> _SIGN) | 1
    v *= sense
    if not uint(v) >> _FRACTION_BITS:
        r = ((_R4 * v + _HALF) >> _FRACTION_BITS) + _R3
        r = ((r * v + _HALF) >> _FRACTION_BITS) + _R2
        r = ((r * v + _HALF) >> _FRACTION_BITS) + _R1
        r = ((r * v + _HALF) >> _FRACTION_BITS) + _R0
        arch = (_ONE - v) * v
        arch = (arch >> _HALF_WORD) * r + ((arch & _LOW_HALF) * r >> _HALF_WORD)
        v = ((_ONE - v) << (_MAX_BITS - _FRACTION_BITS)) - (arch >> 2)
        drop = 1
        root = rough_root(v, drop)
    return (_QUARTER_TURN - root) * sense
