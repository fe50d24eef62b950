"""An `int` argument of a viper function, as a 32-bit board receives it."""

import operator
import sys
import warnings
from collections.abc import Callable
from typing import Any

INT_MIN = -(1 << 31)
INT_MAX = (1 << 31) - 1

_ANGLES = {
    "sin": ("a",),
    "cos": ("a",),
    "tan": ("a",),
    "polar_x": ("a",),
    "polar_y": ("a",),
    "wrap": ("a",),
    "angle_diff": ("a", "b"),
}


def _only_low_bits_count(function: Callable[..., Any], name: str) -> bool:
    if function.__module__.startswith("fixtrig.doom."):
        return name != "i"  # DOOM wraps all but an index
    return name == "angle" or name in _ANGLES.get(function.__name__, ())


def _levels_to_the_user() -> int:
    """The `stacklevel` of the first frame outside the library."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("fixtrig."):
        level, frame = level + 1, frame.f_back
    return level


def as_word(value: Any, function: Callable[..., Any], name: str) -> int:
    """The signed low 32 bits of an argument, with a RuntimeWarning if that changes the result."""
    # A board asks for __int__, which its floats do not have. It knows nothing of __index__.
    is_whole = hasattr(value, "__index__")
    if not hasattr(value, "__int__") or (hasattr(value, "__float__") and not is_whole):
        raise TypeError(
            "argument %s must be an int, not %s; make angles with from_degrees() and fractions "
            "with fixtrig.fixed.div()" % (name, type(value).__name__)
        )
    whole = operator.index(value) if is_whole else int(value)
    word = (whole - INT_MIN) % (1 << 32) + INT_MIN
    if word != whole and not _only_low_bits_count(function, name):
        warnings.warn(
            "argument %s of %s() is past 32 bits, signed, so the result is wrong; use a coarser "
            "unit, or wrap() an angle" % (name, function.__name__.lstrip("_")),
            RuntimeWarning,
            stacklevel=_levels_to_the_user(),
        )
    return word
