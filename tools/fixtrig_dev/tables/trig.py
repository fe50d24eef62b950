"""The tables of the sine and its inverses."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise

from fixtrig_dev.tables import bytes_constant, thumb_words

_STEPS = 256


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


def sine() -> list[str]:
    """The first quadrant of the sine, as bulges in Q18."""
    # A quarter turn exactly reads one knot past the last, and multiplies it by 0.
    return bytes_constant("SINE_BULGE", [*_sine_bulges(), 0], 2)


def arctan() -> list[str]:
    """The angles of slopes from 0 to 1, as bulges in fours of angle units."""
    bulges = _bulges(lambda slope: math.atan(slope) / (math.pi / 4), 1 << 19)
    return bytes_constant("ARCTAN_BULGE", bulges, 2)


def thumb_sine() -> list[str]:
    """The same knots as `sine`, a word to a step: the sine in Q18, then 12 bits of its rise."""
    sines = [bulge + (i << 10) for i, bulge in enumerate(_sine_bulges())]
    return thumb_words(low << 12 | (high - low) for low, high in pairwise(sines))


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


def arcsine() -> list[str]:
    """The coefficients, in Q16, of the polynomial R in the kernel `arccosine`."""

    def r(v: float) -> float:
        return (1 - v - (math.acos(v) / (math.pi / 2)) ** 2) / (v * (1 - v))

    terms = 5
    chebyshev_nodes = [(1 - math.cos((i + 0.5) * math.pi / terms)) / 2 for i in range(terms)]
    coefficients = _through([(Fraction(v), Fraction(r(v))) for v in chebyshev_nodes])
    return [f"_R{i} = const({round(c * 65536)})" for i, c in enumerate(coefficients)]
