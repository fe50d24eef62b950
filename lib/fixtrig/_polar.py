"""The kernels of points.from_polar and to_polar, which have checked the buffers and the count."""

import sys

from fixtrig._inverse import ARCTAN_BULGE
from fixtrig._sine import SINE_BULGE

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, ptr8, ptr16, uint

_TURN = const(1 << 24)
_HALF_TURN = const(1 << 23)
_QUARTER_TURN = const(1 << 22)
_Q30_ONE = const((1 << 30) - 1)  # as near as a viper literal gets
_BAD_PER_TURN = const("per_turn must be from 1 to 65536")


@micropython.viper
def from_polar(count: int, per_turn: int, xy: object, radii: object, angles: object) -> int:
    """Convert `count` radii and angles to points."""
    if per_turn < 1 or per_turn > 65536:
        raise ValueError(_BAD_PER_TURN)
    out = ptr16(xy)
    lengths = ptr16(radii)
    steps = ptr16(angles)
    table = uint(ptr8(SINE_BULGE))
    # A step is `whole` + `part` / 2^15 angle units, which puts no angle out by more than 2.
    whole = _TURN // per_turn
    part = ((_TURN - whole * per_turn << 15) + (per_turn >> 1)) // per_turn
    at = 0
    while at < count << 1:
        radius = lengths[at >> 1]
        angle = steps[at >> 1]
        angle = (angle * part + 0x4000 >> 15) + angle * whole + _QUARTER_TURN
        while True:  # the cosine for x, then the sine for y
            # A copy of polar_y, to save the call. The product fits a uint.
            a = (0 - angle if angle & _QUARTER_TURN else angle) & _HALF_TURN - 1
            knot = ptr8(table + (a >> 14 << 1))
            bulge = knot[1] << 8 | knot[0]
            a += (((knot[3] << 8 | knot[2]) - bulge) * (a & 0x3FFF) >> 10) + (bulge << 4) + 32
            a = int(uint(a >> 6) * radius + 0x8000 >> 16)
            if angle & _HALF_TURN:
                out[at] = -0x8000 if a >> 15 else 0 - a
            else:
                out[at] = 0x7FFF if a >> 15 else a
            at += 1
            if at & 1 == 0:
                break
            angle -= _QUARTER_TURN
    return 0


@micropython.viper
def to_polar(count: int, per_turn: int, radii: object, angles: object, xy: object) -> int:
    """Convert `count` points to radii and angles."""
    if per_turn < 1 or per_turn > 65536:
        raise ValueError(_BAD_PER_TURN)
    lengths = ptr16(radii)
    steps = ptr16(angles)
    points = ptr16(xy)
    table = uint(ptr8(ARCTAN_BULGE))
    at = 0
    while at < count:
        # Copies of atan2 and hypot, to save the calls, less their work for more than 16 bits.
        x = points[at << 1]
        y = points[(at << 1) + 1]
        axis = 0
        sense = 1
        if x >> 15:
            x = 0x10000 - x
            axis = _HALF_TURN
            sense = -1
        if y >> 15:
            y = 0x10000 - y
            axis = _TURN - axis
            sense = -sense
        if y > x:
            x, y = y, x
            axis += sense * _QUARTER_TURN
            sense = -sense

        root = x
        if y:
            reciprocal = _Q30_ONE // x
            slope = y * reciprocal
            slope += (_Q30_ONE - reciprocal * x) * (slope >> 19) >> 11
            knot = ptr8(table + (slope >> 22 << 1))
            bulge = knot[1] << 8 | knot[0]
            rise = ((knot[3] << 8 | knot[2]) - bulge) * (slope >> 8 & 0x3FFF) >> 10
            axis += (rise + (bulge << 4) + (slope >> 7) + 2 >> 2) * sense

            if y >> 1 > x >> 3:
                root += (y >> 1) - (x >> 3)
            excess = x * x + y * y - root * root
            while excess > root or excess + root <= 0:
                step = (excess + root - 1) // (root + root)
                excess -= (root + root + step) * step
                root += step
        lengths[at] = root
        # axis * per_turn / 2^24, by halves of 12 bits. A whole turn is step 0.
        axis = ((axis & 0xFFF) * per_turn >> 12) + (axis >> 12) * per_turn + 0x800 >> 12
        steps[at] = axis if axis < per_turn else 0
        at += 1
    return 0
