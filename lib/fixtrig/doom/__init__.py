"""DOOM's angle maths, bit for bit, quirks included. docs/doom.md explains it.

An angle here has 32 bits: any int goes in, modulo 2^32, and results are unsigned. Other values are
signed 32-bit, and wrap. Only a result beyond ±2^30 allocates.
"""

from fixtrig.doom._arithmetic import approx_distance, fixed_div, fixed_mul, from_angle, to_angle
from fixtrig.doom._direction import (
    point_to_angle,
    point_to_angle2,
    point_to_dist,
    point_to_fine,
    slope_div,
    tantoangle,
)
from fixtrig.doom._sine import cos, finecosine, finesine, sin
from fixtrig.doom._tangent import finetangent

FRACBITS = 16
FRACUNIT = 1 << FRACBITS
ANG45 = 1 << 29
ANG90 = 1 << 30
ANG180 = 1 << 31
ANG270 = 3 << 30
FINEANGLES = 8192
FINEMASK = FINEANGLES - 1
ANGLETOFINESHIFT = 19
SLOPEBITS = 11
SLOPERANGE = 1 << SLOPEBITS
DBITS = FRACBITS - SLOPEBITS

__all__ = (
    "ANG45",
    "ANG90",
    "ANG180",
    "ANG270",
    "ANGLETOFINESHIFT",
    "DBITS",
    "FINEANGLES",
    "FINEMASK",
    "FRACBITS",
    "FRACUNIT",
    "SLOPEBITS",
    "SLOPERANGE",
    "approx_distance",
    "cos",
    "finecosine",
    "finesine",
    "finetangent",
    "fixed_div",
    "fixed_mul",
    "from_angle",
    "point_to_angle",
    "point_to_angle2",
    "point_to_dist",
    "point_to_fine",
    "sin",
    "slope_div",
    "tantoangle",
    "to_angle",
)
