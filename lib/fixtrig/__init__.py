"""Integer-only trigonometry for MicroPython boards with no FPU.

An angle is an int with TURN to the circle; only its low 24 bits count. A fixed is an int in
Q16.16, with ONE for 1.0, and saturates at ±MAX. No function here allocates.

    sin(from_degrees(30)) == ONE // 2
"""

from fixtrig._angles import (
    angle_diff,
    from_degrees,
    from_radians,
    from_steps,
    to_degrees,
    to_radians,
    to_steps,
    wrap,
)
from fixtrig._arcsine import acos, asin
from fixtrig._arctan import atan, atan2
from fixtrig._hypot import hypot
from fixtrig._sine import cos, polar_x, polar_y, sin, tan

TURN = 1 << 24
HALF_TURN = TURN >> 1
QUARTER_TURN = TURN >> 2
ONE = 1 << 16
MAX = (1 << 30) - 1  # the largest int that a 32-bit board keeps off the heap

__all__ = (
    "HALF_TURN",
    "MAX",
    "ONE",
    "QUARTER_TURN",
    "TURN",
    "acos",
    "angle_diff",
    "asin",
    "atan",
    "atan2",
    "cos",
    "from_degrees",
    "from_radians",
    "from_steps",
    "hypot",
    "polar_x",
    "polar_y",
    "sin",
    "tan",
    "to_degrees",
    "to_radians",
    "to_steps",
    "wrap",
)
