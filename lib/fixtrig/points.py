"""Whole buffers of points in one call.

Points are signed, interleaved x, y pairs, as framebuf.poly takes them. A buffer is an array('h'),
an array('H') or a memoryview of one. `count` is in points, by default all of the source, and the
rest of a longer destination is left alone. A destination may overlap no other buffer. Results
saturate, and nothing allocates.
"""

import sys

from fixtrig._polar import from_polar as _from_polar, to_polar as _to_polar
from fixtrig._rotate import rotate as _rotate

if sys.implementation.name != "micropython":
    from array import array

    from fixtrig._host import const, micropython

__all__ = ("from_polar", "rotate", "to_polar")

_ONE = const(1 << 16)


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
    """Rotate points about the origin, scale them (in Q16.16), then shift them. dst may be src.

    Results are within 1 while the scaled radius is under 4096, and in proportion beyond.
    """
    if count is None:
        _rotate(dst, src, angle, scale, dx, dy, 1, 0)
    else:
        _rotate(dst, src, angle, scale, dx, dy, 0, count)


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
    _from_polar(count is None, 0, 0 if count is None else count, per_turn, xy, radii, angles)


@micropython.native
def to_polar(
    radii: "array[int] | memoryview",
    angles: "array[int] | memoryview",
    xy: "array[int] | memoryview",
    per_turn: int = 65536,
    count: int | None = None,
) -> None:
    """Fill radii and angles from xy. Both are unsigned and within 1; angles are under per_turn."""
    _to_polar(count is None, 0, 0 if count is None else count, per_turn, radii, angles, xy)
