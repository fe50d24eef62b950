"""The calls of fixtrig.points, each with the float loop for the same job."""

import cmath
from collections.abc import Sequence
from math import atan2, cos, hypot, sin, tau
from random import Random
from typing import Any

from fixtrig import ONE, TURN
from fixtrig_tools.bench.cases import Block, Trial
from fixtrig_tools.bench.kinds import word

_IMPORT = "from fixtrig.points import from_polar, rotate, to_polar"


def _pairs(items: Sequence[int]) -> list[tuple[int, int]]:
    return list(zip(items[::2], items[1::2], strict=True))


def _rotated(names: dict[str, Any]) -> list[float]:
    turn = cmath.rect(1.5, 2500000 * tau / TURN)
    moved = (complex(x, y) * turn + complex(64, 32) for x, y in _pairs(names["src"]))
    return [part for point in moved for part in (point.real, point.imag)]


def _cartesian(names: dict[str, Any]) -> list[float]:
    sweep = zip(names["radii"], names["angles"], strict=True)
    return [r * part(steps * tau / 36000) for r, steps in sweep for part in (cos, sin)]


def _polar(names: dict[str, Any]) -> list[float]:
    points = _pairs(names["xy"])
    return [hypot(*p) for p in points] + [atan2(y, x) % tau * 36000 / tau for x, y in points]


def _rotate(points: int) -> Block:
    return Block(
        "points.rotate",
        points,
        setup=f"""{_IMPORT}
src = noise('h', 2 * n, -500, 500)
dst = array('h', src)
angle, scale, dx, dy = (1363968, 21312, 333, 7) if variant else (2500000, 98304, 64, 32)
""",
        call="rotate(dst, src, angle, scale, dx, dy)",
        floats="""
def floats(dst, src, angle, scale, dx, dy, int=int):
    c = cos(angle) * scale
    s = sin(angle) * scale
    for i in range(0, len(src), 2):
        x = src[i]
        y = src[i + 1]
        dst[i] = int(x * c - y * s) + dx
        dst[i + 1] = int(x * s + y * c) + dy
""",
        float_arguments="dst, src, 0.93627, 1.5, 64, 32",
        result="dst",
        exact=_rotated,
        thumb_module="_rotate",
    )


CASES = [
    _rotate(64),
    _rotate(4),
    Block(
        "points.from_polar",
        360,
        setup=f"""{_IMPORT}
radii, angles = noise('H', n, 0, 12000), noise('H', n, 0, 35999)
xy = array('h', bytes(4 * n))
per_turn = 333 if variant else 36000
""",
        call="from_polar(xy, radii, angles, per_turn)",
        floats="""
def floats(xy, radii, angles, per_turn, sin=sin, cos=cos, int=int):
    step = tau / per_turn
    for i in range(len(radii)):
        r = radii[i]
        a = angles[i] * step
        xy[2 * i] = int(r * cos(a))
        xy[2 * i + 1] = int(r * sin(a))
""",
        float_arguments="xy, radii, angles, 36000",
        result="xy",
        exact=_cartesian,
    ),
    Block(
        "points.to_polar",
        360,
        setup=f"""{_IMPORT}
xy = noise('h', 2 * n, -12000, 12000)
radii, angles = array('H', bytes(2 * n)), array('H', bytes(2 * n))
per_turn = 333 if variant else 36000
""",
        call="to_polar(radii, angles, xy, per_turn)",
        floats="""
def floats(radii, angles, xy, per_turn, sqrt=sqrt, atan2=atan2, int=int):
    steps = per_turn / tau
    for i in range(len(radii)):
        x = xy[2 * i]
        y = xy[2 * i + 1]
        radii[i] = int(sqrt(x * x + y * y))
        angles[i] = int(atan2(y, x) * steps) % per_turn
""",
        float_arguments="radii, angles, xy, 36000",
        result="radii + angles",
        exact=_polar,
    ),
]


def _draw_points(rng: Random) -> dict[str, Any]:
    length = rng.choice([0, 1, 2, *range(24)])
    count = rng.choice([None, None, rng.randint(0, length)])
    return {"length": length, "count": count, "shrink": rng.randrange(16)}


def _draw_rotation(rng: Random) -> dict[str, Any]:
    reach = rng.choice([100, 100, 16384, 40000])
    dx, dy = (rng.choice([word(rng), *rng.choices(range(-reach, reach + 1), k=5)]) for _ in "xy")
    return _draw_points(rng) | {
        "angle": rng.choice([word(rng), rng.randrange(TURN), rng.randrange(4) * TURN // 4]),
        "scale": rng.choice([ONE, ONE // 2, word(rng), word(rng), rng.randrange(4 * ONE)]),
        "dx": dx,
        "dy": dy,
    }


def _draw_polar(rng: Random) -> dict[str, Any]:
    per_turn = rng.choice([1, 360, 36000, 65536, rng.randrange(1, 65537)])
    return _draw_points(rng) | {"per_turn": per_turn}


TRIALS = [
    Trial(
        _draw_rotation,
        setup=f"""{_IMPORT}
src, dst = guarded('h', 2 * length, shrink), guarded('h', 2 * length + 1)
""",
        calls="""
rotate(dst, src, angle, scale, dx, dy, count)
rotate(src, src, angle, scale=scale, dx=dy, dy=dx)
""",
    ),
    Trial(
        _draw_polar,
        setup=f"""{_IMPORT}
radii, angles, xy = guarded('H', length), guarded('H', length), guarded('h', 2 * length)
src = guarded('h', 2 * length, shrink)
new_radii, new_angles = guarded('H', length), guarded('H', length)
""",
        calls="""
from_polar(xy, radii, angles, per_turn, count)
to_polar(new_radii, new_angles, src, per_turn=per_turn, count=count)
""",
    ),
]
