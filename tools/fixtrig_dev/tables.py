"""Generates every table in lib/. `make tables` rewrites them, and a test fails if one is stale.

A table stands in the module that reads it, between two marker comments, because a viper function
reaches a constant of its own module much faster than a global.
"""

import math
import re
import struct
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import pairwise

from fixtrig_tools import project

_STEPS = 256
_BYTES_PER_LINE = 22
_WORDS_PER_LINE = 7
_MARKED = re.compile(r"^( *)# generated: (\w+)\n.*?^ *# end of generated\n", re.M | re.S)


def _bytes_constant(name: str, values: Iterable[int], size: int) -> list[str]:
    data = b"".join(value.to_bytes(size, "little") for value in values)
    rows = (data[at : at + _BYTES_PER_LINE] for at in range(0, len(data), _BYTES_PER_LINE))
    literals = ['    b"' + "".join(f"\\x{byte:02x}" for byte in row) + '"' for row in rows]
    return [f"{name} = const(", *literals, ")"]


def _bulges(curve: Callable[[float], float], scale: int) -> list[int]:
    """Knots for a concave curve from (0, 0) to (1, 1): its height above the diagonal.

    A straight line between knots runs under the curve, so each inner knot is raised by half of
    that sag, which halves the worst error. The ends stay exact.
    """
    step = 1 / _STEPS

    def raised(x: float) -> float:
        sag = curve(x) - (curve(x - step / 2) + curve(x + step / 2)) / 2
        return curve(x) + sag / 2

    return [0, *(round((raised(i * step) - i * step) * scale) for i in range(1, _STEPS)), 0]


def _sine_bulges() -> list[int]:
    return _bulges(lambda x: math.sin(x * math.pi / 2), 1 << 18)


def _sine() -> list[str]:
    # A quarter turn exactly reads one knot past the last, and multiplies it by 0.
    return _bytes_constant("SINE_BULGE", [*_sine_bulges(), 0], 2)


def _arctan() -> list[str]:
    bulges = _bulges(lambda slope: math.atan(slope) / (math.pi / 4), 1 << 19)
    return _bytes_constant("ARCTAN_BULGE", bulges, 2)


def _thumb_sine() -> list[str]:
    sines = [bulge + (i << 10) for i, bulge in enumerate(_sine_bulges())]
    words = [f"0x{low << 12 | high - low:08X}" for low, high in pairwise(sines)]
    rows = (words[at : at + _WORDS_PER_LINE] for at in range(0, len(words), _WORDS_PER_LINE))
    return [f"data(4, {', '.join(row)})" for row in rows]


def _through(points: Sequence[tuple[Fraction, Fraction]]) -> list[Fraction]:
    """The coefficients, lowest first, of the polynomial through these points (Lagrange's form)."""
    total = [Fraction(0)] * len(points)
    for x, y in points:
        term = [y]
        for other, _ in points:
            if other != x:
                shifted = zip([Fraction(0), *term], [*term, Fraction(0)], strict=True)
                term = [(lower - other * same) / (x - other) for lower, same in shifted]
        total = [a + b for a, b in zip(total, term, strict=True)]
    return total


def _arcsine() -> list[str]:
    def r(v: float) -> float:
        return (1 - v - (math.acos(v) / (math.pi / 2)) ** 2) / (v * (1 - v))

    terms = 5
    chebyshev_nodes = [(1 - math.cos((i + 0.5) * math.pi / terms)) / 2 for i in range(terms)]
    coefficients = _through([(Fraction(v), Fraction(r(v))) for v in chebyshev_nodes])
    return [f"_R{i} = const({round(c * 65536)})" for i, c in enumerate(coefficients)]


_DOOM_PI = 3.141592657  # as DOOM's own generator had it, and the tables depend on the slip


def _single(value: float) -> float:
    return float(struct.unpack("f", struct.pack("f", value))[0])


def _doom_radians(fine_angle: int) -> float:
    return _single((fine_angle + 0.5) * _DOOM_PI * 2 / 8192)


def _doom_sine() -> list[str]:
    sizes = [abs(int(65536 * math.sin(_doom_radians(i)))) for i in range(10240)]
    entries = []
    for i in range(2048):
        by_quadrant = [sizes[q * 2048 + (2047 - i if q % 2 else i)] for q in range(5)]
        least = min(by_quadrant)
        assert max(by_quadrant) - least <= 1
        entries.append(least | sum(size - least << 16 + q for q, size in enumerate(by_quadrant)))
    return _bytes_constant("SINES", entries, 3)


def _doom_tangent() -> list[str]:
    tangents = [int(_single(65536 * math.tan(_doom_radians(i)))) for i in range(2048)]
    tops = [tangent >> 24 for tangent in tangents if tangent >> 24]
    return [
        *_bytes_constant("TANGENTS", (tangent & 0xFFFFFF for tangent in tangents), 3),
        f"_FIRST_STEEP = const({len(tangents) - len(tops)})",
        'STEEP_TOPS = const(b"' + "".join(f"\\x{top:02x}" for top in tops) + '")',
    ]


def _doom_arctan() -> list[str]:
    angles = (int(2**32 * _single(math.atan(i / 2048) / (_DOOM_PI * 2))) for i in range(2049))
    return _bytes_constant("ANGLES", angles, 4)


GENERATORS = {
    "sine": _sine,
    "arctan": _arctan,
    "arcsine": _arcsine,
    "thumb_sine": _thumb_sine,
    "doom_sine": _doom_sine,
    "doom_tangent": _doom_tangent,
    "doom_arctan": _doom_arctan,
}


def regenerate(source: str) -> str:
    """A module's source with each of its tables made afresh."""

    def block(match: re.Match[str]) -> str:
        indent, name = match.groups()
        lines = [f"# generated: {name}", *GENERATORS[name](), "# end of generated"]
        return "".join(f"{indent}{line}\n" for line in lines)

    return _MARKED.sub(block, source)


if __name__ == "__main__":
    for path in project.board_modules().values():
        path.write_text(regenerate(path.read_text(encoding="utf-8")), encoding="utf-8")
