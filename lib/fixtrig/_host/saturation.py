"""The warning that a result has saturated, which a board has no time to give."""

import sys
import warnings
from collections.abc import Callable
from types import FrameType

MAX = (1 << 30) - 1
_ONE = 1 << 16
_OURS = ("fixtrig.", "fixtrig_compiler.")


def _rounds_past_max(dividend: int, divisor: int) -> bool:
    return 2 * abs(dividend) >= (2 * MAX + 1) * abs(divisor)


# For each function that warns: whether arguments that gave ±MAX should have given more. The powers
# step by more than an LSB near MAX, and reach it only by saturating.
HAS_SATURATED: dict[str, Callable[..., bool]] = {
    "mul": lambda a, b: _rounds_past_max(a * b, _ONE),
    "mulq": lambda a, b, q: _rounds_past_max(a * b, 1 << q),
    "div": lambda a, b: _rounds_past_max(a * _ONE, b),
    "muldiv": lambda a, b, c: _rounds_past_max(a * b, c),
    "lerp": lambda a, b, t: _rounds_past_max(a * _ONE + (b - a) * t, _ONE),
    "hypot": lambda x, y: x * x + y * y > MAX * (MAX + 1),
    "exp": lambda a: True,
    "exp2": lambda a: True,
    "pow": lambda a, b: True,
}


def users_frame() -> "tuple[int, FrameType]":
    """The first frame outside fixtrig, and its `stacklevel` for our caller's warning."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_OURS):
        level, frame = level + 1, frame.f_back
    return level, frame


def warn_of_saturation(name: str) -> None:
    """Warn at the first line outside fixtrig.

    The text has no numbers in it, so that Python shows it once for each line, even in a loop.
    """
    level, _ = users_frame()
    warnings.warn(
        "%s() saturated at MAX, as it will in silence on a board; use a coarser unit, or limit "
        "the arguments" % name,
        RuntimeWarning,
        stacklevel=level,
    )
