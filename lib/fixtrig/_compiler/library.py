"""What the compiler knows of fixtrig's own functions, beyond their source."""

from collections.abc import Sequence
from importlib import import_module
from inspect import ismodule
from typing import Any

from fixtrig import HALF_TURN, MAX, ONE, QUARTER_TURN, TURN

Range = tuple[int, int]  # both ends are in it

INT_MIN, INT_MAX = -(1 << 31), (1 << 31) - 1
_EXPANDED_MODULES = ("fixtrig", "fixtrig.fixed", "fixtrig.powers")
_EXPANDED_FROM_DOOM = ("fixtrig.doom.fixed_mul", "fixtrig.doom.fixed_div")
# The positions of arguments of which only the low 24 bits count.
ANGLE_ARGUMENTS = {
    "fixtrig.sin": [0],
    "fixtrig.cos": [0],
    "fixtrig.tan": [0],
    "fixtrig.wrap": [0],
    "fixtrig.angle_diff": [0, 1],
    "fixtrig.polar_x": [1],
    "fixtrig.polar_y": [1],
}
_RESULTS = {
    "sin": (-ONE, ONE),
    "cos": (-ONE, ONE),
    "atan2": (1 - HALF_TURN, HALF_TURN),
    "atan": (-QUARTER_TURN, QUARTER_TURN),
    "asin": (-QUARTER_TURN, QUARTER_TURN),
    "acos": (0, HALF_TURN),
    "wrap": (0, TURN - 1),
    "angle_diff": (1 - HALF_TURN, HALF_TURN),
    "to_degrees": (-128 * 360, 128 * 360),
    "to_int": (-ONE // 2, ONE // 2),
    "sqrt": (0, 182 * ONE),
    "fixed_mul": (INT_MIN, INT_MAX),
    "fixed_div": (INT_MIN, INT_MAX),
}


def public(path: str) -> Any:
    """What a dotted path such as "fixtrig.fixed.mul" names, or None if it is not public."""
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name) if name in public_names(module) else None


def public_names(module: str) -> list[str]:
    """The names that `import *` takes from one of our modules; none for any other."""
    if module.partition(".")[0] != "fixtrig" or "._" in module:
        return []
    try:
        names = vars(import_module(module))
    except ImportError:
        return []
    plain = [name for name, value in names.items() if name[0] != "_" and not ismodule(value)]
    return list(names.get("__all__", plain))


def is_expanded(path: str, argument_count: int) -> bool:
    """Whether a call to this, with so many arguments, is expanded in place."""
    if path.rpartition(".")[0] not in _EXPANDED_MODULES and path not in _EXPANDED_FROM_DOOM:
        return False
    source = getattr(public(path), "__wrapped__", None)
    return source is not None and source.__code__.co_argcount == argument_count


def constant_result(path: str, arguments: Sequence[int]) -> int | None:
    """A function's result for these arguments, or None if that must wait until it runs."""
    if not all(INT_MIN <= argument <= INT_MAX for argument in arguments):
        return None
    try:
        return int(public(path)(*arguments))
    except (ValueError, ZeroDivisionError):
        return None


def size(values: Range) -> int:
    """The largest magnitude in a range."""
    return max(-values[0], values[1])


def result_range(path: str, arguments: Sequence[Range]) -> Range:
    """A range that holds a function's result, for any arguments in these ranges."""
    name = path.rpartition(".")[2]
    sizes = [size(argument) for argument in arguments]
    if name in _RESULTS:
        return _RESULTS[name]
    if name == "hypot":
        return 0, min(MAX, sum(sizes))
    limit = MAX
    if name in ("polar_x", "polar_y"):
        limit = sizes[0]
    elif name in ("mul", "mulq"):
        shift = 16 if name == "mul" else max(0, min(arguments[2][0], 30))
        limit = ((sizes[0] * sizes[1]) >> shift) + 1
    return -min(MAX, limit), min(MAX, limit)
