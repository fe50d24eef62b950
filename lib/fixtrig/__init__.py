"""Integer-only trigonometry for MicroPython boards with no FPU.

An angle is an int with TURN to the circle; only its low 24 bits count. A fixed is an int in
Q16.16, with ONE for 1.0, and saturates at ±MAX. No function here allocates.

    sin(from_degrees(30)) == ONE // 2
"""

if "ESP32C2" in getattr(__import__("sys").implementation, "_machine", ""):
    raise ImportError("an ESP32-C2 cannot run native code; use a C3 or C6")

if ".frozen" in __path__:  # the check has a module to itself, so that other copies keep no heap
    __import__("fixtrig._frozen")

# "as" tells type checkers that these are public, and takes no heap, which __all__ would.
from fixtrig._angles import (
    angle_diff as angle_diff,
    from_degrees as from_degrees,
    from_radians as from_radians,
    from_steps as from_steps,
    to_degrees as to_degrees,
    to_radians as to_radians,
    to_steps as to_steps,
    wrap as wrap,
)
from fixtrig._inverse import (
    acos as acos,
    asin as asin,
    atan as atan,
    atan2 as atan2,
    hypot as hypot,
)
from fixtrig._sine import (
    cos as cos,
    polar_x as polar_x,
    polar_y as polar_y,
    sin as sin,
    tan as tan,
)

TURN = 1 << 24
HALF_TURN = TURN >> 1
QUARTER_TURN = TURN >> 2
ONE = 1 << 16
MAX = (1 << 30) - 1  # the largest int that a 32-bit board keeps off the heap


def _refuse_wide(a: int, b: int = 0, c: int = 0) -> None:
    """OverflowError unless all fit 32 bits. Each function calls this if one is no small int."""
    a = int(a)
    if not -0x80000000 <= a <= 0x7FFFFFFF:
        raise OverflowError("%d is past 32 bits; use a coarser unit, or wrap() an angle" % a)
    if b or c:  # a loop would allocate its tuple
        _refuse_wide(b, c)
