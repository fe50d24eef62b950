"""The kernel of points.rotate, which has checked the buffers and the count."""

import sys

from fixtrig._sine import polar_x, polar_y

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, ptr16, uint

try:
    from fixtrig._rotate_thumb import rotate as _thumb_kernel
except (ImportError, SyntaxError):  # not an ARM board: the file is absent or will not assemble
    _thumb_kernel = None

_TURN_MASK = const((1 << 24) - 1)
_HALF_TURN = const(1 << 23)
_MAX_GAIN = const(0x7FFF)
_THUMB_SHIFT_LIMIT = const(1 << 14)  # dx and dy have 15 bits of an argument each


@micropython.viper
def rotate(dst: object, src: object, count: int, angle: int, scale: int, dx: int, dy: int) -> int:
    """Rotate, scale and shift `count` points."""
    if count == 0:
        return 0
    if scale < 0:
        scale = -scale
        angle += _HALF_TURN
    # Write the scale as gain / 2^shift, with a gain of 15 bits: no radius passes 46341, so no sum
    # of products then passes 2^31. Error at a scaled radius of 4096: 0.13 from the gain, 0.18 from
    # rounding its two parts, 0.07 from the sine and 0.5 from rounding the result.
    if uint(scale) >> 13:
        drop = 0
        while drop < 16 and uint(scale) >> drop >> 15:
            drop += 1
        gain = int(uint(scale) + (1 << drop >> 1) >> drop)
        shift = 16 - drop
        if drop == 0 and gain >> 14 == 0:
            gain <<= 1
            shift = 17
    else:
        gain = scale << 2
        shift = 18
    if uint(gain) > uint(_MAX_GAIN):
        gain = _MAX_GAIN
    angle &= _TURN_MASK
    cosine = int(polar_x(gain, angle))
    sine = int(polar_y(gain, angle))

    out = ptr16(dst)
    points = ptr16(src)
    if (
        _thumb_kernel
        and shift
        and (dx + _THUMB_SHIFT_LIMIT | dy + _THUMB_SHIFT_LIMIT) >> 15 | count >> 24 == 0
    ):
        apart = int(uint(out) != uint(points))
        if apart:
            out[0] = int(points)
            out[1] = int(points) >> 16
        dx = dx << 16 | cosine & 0xFFFF
        dy = dy << 16 | sine & 0xFFFF
        return int(_thumb_kernel(dst, dx, dy, count << 6 | apart << 5 | shift))

    half = 1 << shift >> 1
    at = 0
    while at < count << 1:
        x = (points[at] ^ 0x8000) - 0x8000
        y = (points[at + 1] ^ 0x8000) - 0x8000
        value = x * cosine - y * sine
        by = dx
        while True:  # once for x and once for y
            value = 0 - (half - value >> shift) if value < 0 else value + half >> shift
            # The sum could overflow, so its half says first whether it is far out of range.
            rough = (value >> 1) + (by >> 1)
            value = rough if rough + 0x8000 >> 16 else value + by
            if value + 0x8000 >> 16:
                value = -0x8000 if value < 0 else 0x7FFF
            out[at] = value
            at += 1
            if at & 1 == 0:
                break
            value = x * sine + y * cosine
            by = dy
    return 0
