"""DOOM's tables, from the formulas and the single-precision floats that first made them."""

import math
import struct

from fixtrig_dev.tables import bytes_constant

_DOOM_PI = 3.141592657  # as DOOM's own generator had it, and the tables depend on the slip


def _single(value: float) -> float:
    return float(struct.unpack("f", struct.pack("f", value))[0])


def _doom_radians(fine_angle: int) -> float:
    return _single((fine_angle + 0.5) * _DOOM_PI * 2 / 8192)


def doom_sine() -> list[str]:
    """finesine, folded onto one quadrant, with a bit for each quadrant that is 1 larger."""
    sizes = [abs(int(65536 * math.sin(_doom_radians(i)))) for i in range(10240)]
    entries = []
    for i in range(2048):
        by_quadrant = [sizes[q * 2048 + (2047 - i if q % 2 else i)] for q in range(5)]
        least = min(by_quadrant)
        assert max(by_quadrant) - least <= 1
        entries.append(least | sum(size - least << 16 + q for q, size in enumerate(by_quadrant)))
    return bytes_constant("SINES", entries, 3)


def doom_tangent() -> list[str]:
    """The upper half of finetangent."""
    tangents = [int(_single(65536 * math.tan(_doom_radians(i)))) for i in range(2048)]
    tops = [tangent >> 24 for tangent in tangents if tangent >> 24]
    return [
        *bytes_constant("TANGENTS", (tangent & 0xFFFFFF for tangent in tangents), 3),
        f"_FIRST_STEEP = const({len(tangents) - len(tops)})",
        'STEEP_TOPS = const(b"' + "".join(f"\\x{top:02x}" for top in tops) + '")',
    ]


def doom_arctan() -> list[str]:
    """tantoangle."""
    angles = (int(2**32 * _single(math.atan(i / 2048) / (_DOOM_PI * 2))) for i in range(2049))
    return bytes_constant("ANGLES", angles, 4)
