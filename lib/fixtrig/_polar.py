"""The work of points.from_polar and to_polar."""

# Each generated block comes from a kernel, which explains it: see tools/*/kernels.

import sys

from fixtrig import ARCTAN_BULGE, SINE_BULGE
from fixtrig._buffers import OVERLAP, count_items
from fixtrig._linker import link

if sys.implementation.name != "micropython":
    from fixtrig._host import Any as object, const, micropython, ptr8, ptr16, uint

# generated: link
_CHECK = const(b"check")  # a placeholder
link(globals(), lambda: {_CHECK: sys.modules["fixtrig"]._check})
del link
# end of generated

# generated: constants
_QUADRANT_BITS = const(22)
_STEP_BITS = const(14)  # of those, the ones that say how far it is from a knot to the next
_STEP_MASK = const((1 << _STEP_BITS) - 1)
_BULGE_SHIFT = const(4)  # a bulge is in Q18, and the line that it stands on in Q22
_RISE_SHIFT = const(_STEP_BITS - _BULGE_SHIFT)
_FINE_BITS = const(8)  # Q30 has this many more places than Q22
_SPARE_BITS = const(2)  # a table has this many more places than its function's result
_ROUND_Q22 = const(1 << (_BULGE_SHIFT + _SPARE_BITS - 1))
_SHARE_BITS = const(11)  # what a signed word has left beside those
_TURN_BITS = const(24)
_TURN = const(1 << 24)
_TURN_MASK = const((1 << 24) - 1)
_HALF_TURN = const(1 << 23)
_QUARTER_TURN = const(1 << 22)
_FRACTION_BITS = const(16)
_HALF = const(1 << 15)
_MAX_BITS = const(30)
_MAX = const((1 << 30) - 1)
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_HALF_WORD = const(16)
_SHORT_MAX = const(0x7FFF)
_SHORT_BIAS = const(0x8000)  # (item ^ _SHORT_BIAS) - _SHORT_BIAS is a ptr16's item with its sign
_BYTE = const(8)
# end of generated
_PART_BITS = const(15)  # the places of a step's fraction of an angle unit
_HALF_ANGLE_BITS = const(_TURN_BITS // 2)


@micropython.viper
def _check(count: int, source_items: int, room: int, per_turn: int) -> int:
    # generated: refuse_misfit(count, source_items, room)
    if source_items & 1:
        raise ValueError("the source ends in half a pair; give it an even length")
    if uint(count) > uint(source_items >> 1):
        raise ValueError("count must be from 0 to the number of points in the source")
    if count > room:
        raise ValueError("the destination is too short; make it longer, or pass a count")
    # end of generated
    if per_turn < 1 or per_turn > 65536:
        raise ValueError("per_turn must be from 1 to 65536")
    return 0


@micropython.viper
def from_polar(
    a: int,
    count: int,
    boxed_count: object,
    boxed_per_turn: object,
    xy: object,
    radii: object,
    angles: object,
) -> int:
    """Check the buffers, then convert `count` radii and angles, or all of them if `a` is not 0.

    That flag then lends its register to the sine. `count` is an argument only to get the other.
    """
    # generated: count, per_turn = unboxed(boxed_count, boxed_per_turn)
    count = boxed_count if 1 else 0
    per_turn = boxed_per_turn if 1 else 0
    if ((1 & count & per_turn) + 1) << _SIGN:  # unless all are small, in 32-bit words
        count = int(boxed_count)
        per_turn = int(boxed_per_turn)
        _CHECK(boxed_count, boxed_per_turn, 0)  # type: ignore[operator]
    else:
        count >>= 1
        per_turn >>= 1
    # end of generated
    pairs = int(count_items(radii))
    if int(count_items(angles)) < pairs:
        raise ValueError("there are fewer angles than radii; give each radius its angle")
    if a:
        count = pairs
    _check(count, pairs << 1, int(count_items(xy)) >> 1, per_turn)
    if count == 0:
        return 0
    out = ptr16(xy)
    lengths = ptr16(radii)
    steps = ptr16(angles)
    # generated: refuse_overlap(out, count << 1, lengths, count)
    gap = int(uint(out) - uint(lengths))
    if gap >> 1 < count and (0 - gap) >> 1 < count << 1:
        raise ValueError(OVERLAP)
    # end of generated
    # generated: refuse_overlap(out, count << 1, steps, count)
    gap = int(uint(out) - uint(steps))
    if gap >> 1 < count and (0 - gap) >> 1 < count << 1:
        raise ValueError(OVERLAP)
    # end of generated

    table = uint(ptr8(SINE_BULGE))
    # A step is `whole` + `part` / 2^15 angle units, which puts no angle out by more than 2.
    whole = _TURN // per_turn
    part = (((_TURN - whole * per_turn) << _PART_BITS) + (per_turn >> 1)) // per_turn
    at = 0
    while at < count << 1:
        radius = lengths[at >> 1]
        angle = steps[at >> 1]
        angle = ((angle * part + (1 << (_PART_BITS - 1))) >> _PART_BITS) + angle * whole
        angle += _QUARTER_TURN
        while True:  # the cosine for x, then the sine for y
            a = angle
            # generated: a = short_times_sine(radius, a, table)
            sign = 1 - ((a >> _QUADRANT_BITS) & 2)
            a = (1 - ((a >> (_QUADRANT_BITS - 1)) & 2)) * a & (_HALF_TURN - 1)
            knot = ptr8((a >> _STEP_BITS << 1) + table)
            bulge = (knot[1] << _BYTE) | knot[0]
            a = (
                ((((knot[3] << _BYTE) | knot[2]) - bulge) * (a & _STEP_MASK) >> _RISE_SHIFT)
                + a
                + _ROUND_Q22
            ) >> _BULGE_SHIFT
            a = (a + bulge) >> _SPARE_BITS
            a = int((uint(radius) * a + _HALF) >> _FRACTION_BITS) * sign
            # end of generated
            if (a + _SHORT_BIAS) >> _HALF_WORD:
                a = -_SHORT_BIAS if a < 0 else _SHORT_MAX
            out[at] = a
            at += 1
            if at & 1 == 0:
                break
            angle -= _QUARTER_TURN
    return 0


@micropython.viper
def to_polar(
    x: int,
    y: int,
    boxed_count: object,
    boxed_per_turn: object,
    radii: object,
    angles: object,
    xy: object,
) -> int:
    """Check the buffers, then convert so many points, or all of them if `x` is not 0.

    That flag then lends its register to each point. `y` is an argument only to get the other.
    """
    # generated: count, per_turn = unboxed(boxed_count, boxed_per_turn)
    count = boxed_count if 1 else 0
    per_turn = boxed_per_turn if 1 else 0
    if ((1 & count & per_turn) + 1) << _SIGN:  # unless all are small, in 32-bit words
        count = int(boxed_count)
        per_turn = int(boxed_per_turn)
        _CHECK(boxed_count, boxed_per_turn, 0)  # type: ignore[operator]
    else:
        count >>= 1
        per_turn >>= 1
    # end of generated
    items = int(count_items(xy))
    if x:
        count = items >> 1
    _check(count, items, min(count_items(radii), count_items(angles)), per_turn)
    if count == 0:
        return 0
    lengths = ptr16(radii)
    steps = ptr16(angles)
    points = ptr16(xy)
    # generated: refuse_overlap(lengths, count, points, count << 1)
    gap = int(uint(lengths) - uint(points))
    if gap >> 1 < count << 1 and (0 - gap) >> 1 < count:
        raise ValueError(OVERLAP)
    # end of generated
    # generated: refuse_overlap(steps, count, points, count << 1)
    gap = int(uint(steps) - uint(points))
    if gap >> 1 < count << 1 and (0 - gap) >> 1 < count:
        raise ValueError(OVERLAP)
    # end of generated
    # generated: refuse_overlap(lengths, count, steps, count)
    gap = int(uint(lengths) - uint(steps))
    if gap >> 1 < count and (0 - gap) >> 1 < count:
        raise ValueError(OVERLAP)
    # end of generated

    table = uint(ptr8(ARCTAN_BULGE))
    at = 0
    while at < count:
        x = (points[at << 1] ^ _SHORT_BIAS) - _SHORT_BIAS
        y = (points[(at << 1) + 1] ^ _SHORT_BIAS) - _SHORT_BIAS
        # generated: x, y, axis, sense = first_octant(x, y)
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
        # end of generated
        root = x
        if y:
            # generated: root, excess = nearest_length(x, y)
            root = (y >> 1) - (x >> 3)
            if root >> _SIGN:
                root = 0
            root += x
            excess = x * x + y * y - root * root
            while ((root - excess) | (excess + root - 1)) >> _SIGN:
                step = (excess + root - 1) // (root << 1)
                excess -= ((root << 1) + step) * step
                root += step
            # end of generated
            # generated: axis += octant_angle(x, y, table) * sense
            reciprocal = _MAX // x
            y *= reciprocal
            y += (_MAX - reciprocal * x) * (y >> (_MAX_BITS - _SHARE_BITS)) >> _SHARE_BITS
            knot = ptr8((y >> (_STEP_BITS + _FINE_BITS) << 1) + table)
            x = (knot[1] << _BYTE) | knot[0]
            x = (
                (((knot[3] << _BYTE) | knot[2]) - x) * ((y >> _FINE_BITS) & _STEP_MASK)
                >> _RISE_SHIFT
            ) + (x << _BULGE_SHIFT)
            axis += (
                ((y >> (_FINE_BITS - 1)) + x + (1 << (_SPARE_BITS - 1))) >> _SPARE_BITS
            ) * sense
            # end of generated
        lengths[at] = root
        # axis * per_turn / 2^24, by halves of 12 bits. A whole turn is step 0.
        x = axis & _TURN_MASK
        y = (x & ((1 << _HALF_ANGLE_BITS) - 1)) * per_turn >> _HALF_ANGLE_BITS
        x = (x >> _HALF_ANGLE_BITS) * per_turn + y
        x = (x + (1 << (_HALF_ANGLE_BITS - 1))) >> _HALF_ANGLE_BITS
        steps[at] = x if x < per_turn else 0
        at += 1
    return 0
