"""Whole buffers of points in one call.

Points are signed, interleaved x, y pairs, as framebuf.poly takes them. A buffer is an array('h'),
an array('H') or a memoryview of one. `count` is in points, by default all of the source, and the
rest of a longer destination is left alone. Results saturate, and nothing allocates.
"""

import sys

from fixtrig._buffers import count_items
from fixtrig._polar import from_polar as _from_polar, to_polar as _to_polar
from fixtrig._rotate import rotate as _rotate

if sys.implementation.name != "micropython":
    from array import array

    from fixtrig._host import const, micropython

__all__ = ("from_polar", "rotate", "to_polar")

_ONE = const(1 << 16)


@micropython.viper
def _checked(count: int, source_items: int, room: int) -> int:
    """A count of points, once it is known to fit a source of pairs and a destination."""
    if source_items & 1:
        raise ValueError("the source ends in half a pair; give it an even length")
    if count < 0 or count > source_items >> 1:
        raise ValueError("count must be from 0 to the number of points in the source")
    if count > room:
        raise ValueError("the destination is too short; make it longer, or pass a count")
    return count


@micropython.native
def rotate(
    dst: "array[int] | memoryview",
    src: "array[int] | memoryview",
    angle: int,
    scale: int = _ONE,
    dx: int = 0,
    dy: int = 0,
    count: int | None = None,
) -> None:
    """Rotate points about the origin, scale them by a fixed, then shift them. dst may be src.

    Results are within 1 while the scaled radius is under 4096, and in proportion beyond.
    """
    items = count_items(src)
    room = (items if dst is src else count_items(dst)) >> 1
    count = _checked(items >> 1 if count is None else count, items, room)
    _rotate(dst, src, count, angle, scale, dx, dy)


@micropython.native
def from_polar(
    xy: "array[int] | memoryview",
    radii: "array[int] | memoryview",
    angles: "array[int] | memoryview",
    per_turn: int = 65536,
    count: int | None = None,
) -> None:
    """Fill xy from unsigned radii, and unsigned angles in steps of per_turn to the circle.

    Results are within 1, or 2 for radii past 32767.
    """
    points = count_items(radii)
    if count_items(angles) < points:
        raise ValueError("there are fewer angles than radii; give each radius its angle")
    count = _checked(points if count is None else count, 2 * points, count_items(xy) >> 1)
    _from_polar(count, per_turn, xy, radii, angles)


@micropython.native
def to_polar(
    radii: "array[int] | memoryview",
    angles: "array[int] | memoryview",
    xy: "array[int] | memoryview",
    per_turn: int = 65536,
    count: int | None = None,
) -> None:
    """Fill radii and angles from xy. Both are unsigned and within 1; angles are under per_turn."""
    items = count_items(xy)
    room = min(count_items(radii), count_items(angles))
    count = _checked(items >> 1 if count is None else count, items, room)
    _to_polar(count, per_turn, radii, angles, xy)
