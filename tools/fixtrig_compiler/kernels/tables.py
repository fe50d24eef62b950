"""The tables and the constants that the kernels read, computed from the curves themselves."""

import math
import struct
from collections.abc import Callable
from fractions import Fraction

_STEPS = 256
_R_TERMS = 5


def _bulges(curve: Callable[[float], float], places: int) -> bytes:
    """Knots for a concave curve from (0, 0) to (1, 1): its height above the diagonal, in 16 bits.

    A straight line between knots runs under the curve, so each inner knot is raised by half of
    that sag, which halves the worst error. The ends stay exact.
    """
    step = 1 / _STEPS

    def raised(x: float) -> float:
        sag = curve(x) - (curve(x - step / 2) + curve(x + step / 2)) / 2
        return curve(x) + sag / 2

    inner = (round((raised(i * step) - i * step) * 2**places) for i in range(1, _STEPS))
    return struct.pack(f"<{_STEPS + 1}H", 0, *inner, 0)


def _through(points: list[tuple[Fraction, Fraction]]) -> list[Fraction]:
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


def _arcsine_coefficients() -> list[int]:
    """Those of the polynomial R in the kernel `inverse_sine`, in Q16."""

    def r(v: float) -> float:
        return (1 - v - (math.acos(v) / (math.pi / 2)) ** 2) / (v * (1 - v))

    chebyshev_nodes = [(1 - math.cos((i + 0.5) * math.pi / _R_TERMS)) / 2 for i in range(_R_TERMS)]
    exact = _through([(Fraction(v), Fraction(r(v))) for v in chebyshev_nodes])
    return [round(coefficient * 2**16) for coefficient in exact]


def _split(value: float, places: int, more: int) -> tuple[int, int]:
    """A factor with so many places, and its next bits: two parts, so that products fit a word."""
    return divmod(round(math.ldexp(value, places + more)), 1 << more)


# The first quadrant of the sine, in Q18. A quarter turn exactly reads one knot past the last, and
# multiplies it by 0.
SINE_BULGE = _bulges(lambda x: math.sin(x * math.pi / 2), 18) + bytes(2)
# The angles of slopes from 0 to 1, in fours of angle units.
ARCTAN_BULGE = _bulges(lambda slope: math.atan(slope) / (math.pi / 4), 19)
# How far log2(1 + x) is above x, and 2**x below 1 + x. Each reaches 0.0861, so Q19 fills 16 bits.
LOG2_BULGE = _bulges(lambda x: math.log2(1 + x), 19)
EXP2_SAG = _bulges(lambda x: x + (1 + x - 2**x), 19)

_R0, _R1, _R2, _R3, _R4 = _arcsine_coefficients()
_LN_2, _LN_2_TAIL = _split(math.log(2), 16, 16)
_LOG10_2, _LOG10_2_TAIL = _split(math.log10(2), 16, 16)
_LOG2_E, _LOG2_E_TAIL = _split(math.log2(math.e), 8, 13)
_EXP_TOO_LARGE = math.ceil(math.log(2**14) * 2**16)  # from here on, exp is past MAX
