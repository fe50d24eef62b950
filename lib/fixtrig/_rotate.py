"""The work of points.rotate."""

# Each generated block comes from a kernel, which explains it: see tools/*/kernels.

import sys

from fixtrig import SINE_BULGE
from fixtrig._buffers import OVERLAP, TOOLS, count_items
from fixtrig._linker import link

if sys.implementation.name != "micropython":
    from fixtrig._host import Any as object, const, micropython, ptr8, ptr16, ptr32, uint

try:
    from fixtrig._frames_thumb import FRAMES
    from fixtrig._rotate_thumb import rotate as _thumb_kernel
except (ImportError, SyntaxError):  # not an ARM board: the files are absent or will not assemble
    FRAMES = _thumb_kernel = None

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
_SPARE_BITS = const(2)  # a table has this many more places than its function's result
_ROUND_Q22 = const(1 << (_BULGE_SHIFT + _SPARE_BITS - 1))
_HALF_TURN = const(1 << 23)
_QUARTER_TURN = const(1 << 22)
_FRACTION_BITS = const(16)
_HALF = const(1 << 15)
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_HALF_WORD = const(16)
_SHORT_MAX = const(0x7FFF)
_SHORT_BIAS = const(0x8000)  # (item ^ _SHORT_BIAS) - _SHORT_BIAS is a ptr16's item with its sign
_BYTE = const(8)
_CORE_ID = const(0)  # the places of the words that come before the frames
_NEXT_FRAME = const(1)
_FRAME_WORDS = const(8)
_FIRST_FRAME = const(3)
_FRAMES_END = const(
    _FIRST_FRAME + 6 * _FRAME_WORDS
)  # for each core: a call, and two that interrupt
# end of generated
_GAIN_BITS = const(15)
_FINEST_SHIFT = const(18)
_THUMB_OFFSET_BITS = const(28)  # a product that is shifted at all has room for an offset this wide
_TOOLS = TOOLS + (SINE_BULGE, FRAMES)  # noqa: RUF005


@micropython.viper
def rotate(
    dst: object,
    src: object,
    angle: int,
    boxed_scale: object,
    boxed_dx: object,
    boxed_dy: object,
    whole: int,
    boxed_count: object,
) -> int:
    """Check the buffers, then move `count` points, or the `whole` of the source."""
    # generated: scale, dx, dy = unboxed(boxed_scale, boxed_dx, boxed_dy)
    scale = boxed_scale if 1 else 0
    dx = boxed_dx if 1 else 0
    dy = boxed_dy if 1 else 0
    if ((1 & scale & dx & dy) + 1) << _SIGN:  # unless all are small, in 32-bit words
        scale = int(boxed_scale)
        dx = int(boxed_dx)
        dy = int(boxed_dy)
        _CHECK(boxed_scale, boxed_dx, boxed_dy)  # type: ignore[operator]
    else:
        scale >>= 1
        dx >>= 1
        dy >>= 1
    # end of generated
    # generated: count = unboxed(boxed_count)
    count = boxed_count if 1 else 0
    if ((1 & count) + 1) << _SIGN:  # unless all are small, in 32-bit words
        count = int(boxed_count)
        _CHECK(boxed_count, 0, 0)  # type: ignore[operator]
    else:
        count >>= 1
    # end of generated
    type_of, length_of, plain_array, past_the_end, no_items, sines, frames = _TOOLS
    # generated: length = item_count(src, count_items)
    if type_of(src) is not plain_array:
        length = count_items(src)
    else:
        try:
            src[past_the_end] = no_items
        except ValueError:
            count_items(src)
        length = length_of(src)
    # end of generated
    items = room = int(length)
    if dst is not src:
        # generated: length = item_count(dst, count_items)
        if type_of(dst) is not plain_array:
            length = count_items(dst)
        else:
            try:
                dst[past_the_end] = no_items
            except ValueError:
                count_items(dst)
            length = length_of(dst)
        # end of generated
        room = int(length)
    if whole:
        count = items >> 1
    # generated: refuse_misfit(count, items, room >> 1)
    if items & 1:
        raise ValueError("the source ends in half a pair; give it an even length")
    if uint(count) > uint(items >> 1):
        raise ValueError("count must be from 0 to the number of points in the source")
    if count > room >> 1:
        raise ValueError("the destination is too short; make it longer, or pass a count")
    # end of generated
    if count == 0:
        return 0
    out = ptr16(dst)
    points = ptr16(src)
    if int(uint(out) - uint(points)):  # it can work in place
        # generated: refuse_overlap(out, count << 1, points, count << 1)
        gap = int(uint(out) - uint(points))
        if gap >> 1 < count << 1 and (0 - gap) >> 1 < count << 1:
            raise ValueError(OVERLAP)
        # end of generated

    if scale < 0:
        scale = -scale
        angle += _HALF_TURN
    # Write the scale as gain / 2^shift, with a gain of 15 bits: no radius passes 46341, so no sum
    # of products then passes 2^31. Error at a scaled radius of 4096: 0.13 from the gain, 0.18 from
    # rounding its two parts, 0.07 from the sine and 0.5 from rounding the result.
    if uint(scale) >> (_GAIN_BITS + _FRACTION_BITS - _FINEST_SHIFT):
        drop = 0
        while drop < _FRACTION_BITS and uint(scale) >> drop >> _GAIN_BITS:
            drop += 1
        gain = int((uint(scale) + (1 << drop >> 1)) >> drop)
        shift = _FRACTION_BITS - drop
        if drop == 0 and gain >> (_GAIN_BITS - 1) == 0:
            gain <<= 1
            shift += 1
    else:
        gain = scale << (_FINEST_SHIFT - _FRACTION_BITS)
        shift = _FINEST_SHIFT
    if uint(gain) >> _GAIN_BITS:
        gain = _SHORT_MAX
    table = uint(ptr8(sines))
    ahead = angle + _QUARTER_TURN
    # generated: cosine = short_times_sine(gain, ahead, table)
    sign = 1 - ((ahead >> _QUADRANT_BITS) & 2)
    ahead = (1 - ((ahead >> (_QUADRANT_BITS - 1)) & 2)) * ahead & (_HALF_TURN - 1)
    knot = ptr8((ahead >> _STEP_BITS << 1) + table)
    bulge = (knot[1] << _BYTE) | knot[0]
    ahead = (
        ((((knot[3] << _BYTE) | knot[2]) - bulge) * (ahead & _STEP_MASK) >> _RISE_SHIFT)
        + ahead
        + _ROUND_Q22
    ) >> _BULGE_SHIFT
    ahead = (ahead + bulge) >> _SPARE_BITS
    cosine = int((uint(gain) * ahead + _HALF) >> _FRACTION_BITS) * sign
    # end of generated
    # generated: sine = short_times_sine(gain, angle, table)
    sign = 1 - ((angle >> _QUADRANT_BITS) & 2)
    angle = (1 - ((angle >> (_QUADRANT_BITS - 1)) & 2)) * angle & (_HALF_TURN - 1)
    knot = ptr8((angle >> _STEP_BITS << 1) + table)
    bulge = (knot[1] << _BYTE) | knot[0]
    angle = (
        ((((knot[3] << _BYTE) | knot[2]) - bulge) * (angle & _STEP_MASK) >> _RISE_SHIFT)
        + angle
        + _ROUND_Q22
    ) >> _BULGE_SHIFT
    angle = (angle + bulge) >> _SPARE_BITS
    sine = int((uint(gain) * angle + _HALF) >> _FRACTION_BITS) * sign
    # end of generated

    kernel = _thumb_kernel
    offsets = (dx ^ (dx >> _SIGN)) | (dy ^ (dy >> _SIGN))
    if kernel and shift and offsets >> _THUMB_OFFSET_BITS == 0:
        words = ptr32(frames)
        # generated: frame, mark = take_frame(words)
        mark = _NEXT_FRAME
        if words[_CORE_ID]:
            mark += ptr32(words[_CORE_ID])[0]
        frame = words[mark]
        words[mark] = frame + 2 * _FRAME_WORDS
        # end of generated
        if frame < _FRAMES_END:
            words[frame] = int(out)
            words[frame + 1] = int(points)
            words[frame + 2] = shift
            words[frame + 3] = cosine
            words[frame + 4] = sine
            words[frame + 5] = dx
            words[frame + 6] = dy
            words[frame + 7] = count
            kernel(frames, frame)
            count = 0  # which leaves the loop below with nothing to do
        words[mark] = frame

    half = 1 << shift >> 1
    at = 0
    while at < count << 1:
        x = (points[at] ^ _SHORT_BIAS) - _SHORT_BIAS
        y = (points[at + 1] ^ _SHORT_BIAS) - _SHORT_BIAS
        value = x * cosine - y * sine
        by = dx
        while True:  # once for x and once for y
            value = 0 - ((half - value) >> shift) if value < 0 else (value + half) >> shift
            # The sum could overflow, so its half says first whether it is far out of range.
            rough = (value >> 1) + (by >> 1)
            value = rough if (rough + _SHORT_BIAS) >> _HALF_WORD else value + by
            if (value + _SHORT_BIAS) >> _HALF_WORD:
                value = -_SHORT_BIAS if value < 0 else _SHORT_MAX
            out[at] = value
            at += 1
            if at & 1 == 0:
                break
            value = x * sine + y * cosine
            by = dy
    return 0
