"""The calls of fixtrig.wave and fixtrig.points, each with the float loop for the same job."""

import cmath
from collections.abc import Sequence
from math import atan2, cos, hypot, sin, tau
from typing import Any

from fixtrig import TURN
from fixtrig_tools.bench.cases import Block

# Runs before each block's set-up, on the board and on the host.
PRELUDE = """
from array import array
from fixtrig.points import from_polar, rotate, to_polar
from fixtrig.wave import Oscillator

def noise(code, count, low, high):
    varied = array(code, [low + (i * i * 1103 + i * 7919) % (high - low + 1) for i in range(121)])
    return array(code, bytes(varied) * (count // 121 + 1))[:count]
"""


def _tone(count: int, amplitude: int, hz: int = 440) -> list[float]:
    step = round(hz * 2**32 / 44100)
    return [amplitude * sin(i * step * tau / 2**32) for i in range(count)]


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
        setup="src = noise('h', 2 * n, -500, 500); dst = array('h', src)",
        call="rotate(dst, src, 2500000, 98304, 64, 32)",
        floats="""
def floats(dst, src, angle, scale, dx, dy, round=round):
    c = cos(angle) * scale
    s = sin(angle) * scale
    for i in range(0, len(src), 2):
        x = src[i]
        y = src[i + 1]
        dst[i] = round(x * c - y * s) + dx
        dst[i + 1] = round(x * s + y * c) + dy
""",
        float_arguments="dst, src, 0.93627, 1.5, 64, 32",
        result="dst",
        exact=_rotated,
        thumb_module="_rotate",
    )


BLOCKS = [
    Block(
        "wave.Oscillator.fill",
        256,
        setup="tone = Oscillator(440, 44100); buf = array('h', bytes(2 * n))",
        call="tone.fill(buf)",
        floats="""
def floats(buf, phase, step, amplitude, sin=sin, round=round):
    for i in range(len(buf)):
        buf[i] = round(amplitude * sin(phase))
        phase += step
    return phase % tau
""",
        float_arguments="buf, 0.0, 0.062689, 32767.0",
        result="buf",
        exact=lambda names: _tone(names["n"], 32767),
        thumb_module="wave",
    ),
    Block(
        "wave.Oscillator.mix",
        256,
        setup="tone = Oscillator(440, 44100, 2000); buf = noise('h', n, -8000, 8000)",
        call="tone.mix(buf)",
        floats="""
def floats(buf, phase, step, amplitude, sin=sin, round=round):
    for i in range(len(buf)):
        x = buf[i] + round(amplitude * sin(phase))
        buf[i] = 32767 if x > 32767 else -32768 if x < -32768 else x
        phase += step
    return phase % tau
""",
        float_arguments="buf, 0.0, 0.062689, 2000.0",
        result="buf",
        exact=lambda names: [
            was + added for was, added in zip(names["buf"], _tone(names["n"], 2000), strict=True)
        ],
        thumb_module="wave",
    ),
    Block(
        "wave.Oscillator.next",
        0,
        setup="tone = Oscillator(440, 44100)",
        call="tone.next()",
        floats="""
state = [0.0, 0.062689, 32767.0]
def floats(state):
    state[0] = (state[0] + state[1]) % tau
    return round(state[2] * sin(state[0]))
""",
        float_arguments="state",
        result="[tone.next() for _ in range(100)]",
        exact=lambda names: _tone(101, 32767)[1:],
    ),
    Block(
        "wave.Oscillator.tune",
        0,
        setup="tone = Oscillator(440, 44100)",
        call="tone.tune(660)",
        floats="""
state = [0.0, 0.062689, 32767.0]
def floats(state, hz):
    state[1] = hz * tau / 44100
""",
        float_arguments="state, 660",
        result="[tone.next() for _ in range(100)]",
        exact=lambda names: _tone(100, 32767, 660),
    ),
    _rotate(64),
    _rotate(4),
    Block(
        "points.from_polar",
        360,
        setup="radii = noise('H', n, 0, 12000); angles = noise('H', n, 0, 35999)\n"
        "xy = array('h', bytes(4 * n))",
        call="from_polar(xy, radii, angles, 36000)",
        floats="""
def floats(xy, radii, angles, per_turn, sin=sin, cos=cos, round=round):
    step = tau / per_turn
    for i in range(len(radii)):
        r = radii[i]
        a = angles[i] * step
        xy[2 * i] = round(r * cos(a))
        xy[2 * i + 1] = round(r * sin(a))
""",
        float_arguments="xy, radii, angles, 36000",
        result="xy",
        exact=_cartesian,
    ),
    Block(
        "points.to_polar",
        360,
        setup="xy = noise('h', 2 * n, -12000, 12000)\n"
        "radii = array('H', bytes(2 * n)); angles = array('H', radii)",
        call="to_polar(radii, angles, xy, 36000)",
        floats="""
def floats(radii, angles, xy, per_turn, sqrt=sqrt, atan2=atan2, round=round):
    steps = per_turn / tau
    for i in range(len(radii)):
        x = xy[2 * i]
        y = xy[2 * i + 1]
        radii[i] = round(sqrt(x * x + y * y))
        angles[i] = round(atan2(y, x) * steps) % per_turn
""",
        float_arguments="radii, angles, xy, 36000",
        result="radii + angles",
        exact=_polar,
    ),
]
