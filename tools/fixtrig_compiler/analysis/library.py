"""What the compiler knows of fixtrig's public names."""

import warnings
from collections.abc import Callable, Sequence
from importlib import import_module
from inspect import isfunction, ismodule
from typing import Any

from fixtrig_compiler.kernels.public import core, doom, fixed, powers
from fixtrig_compiler.kernels.units import Angle
from fixtrig_compiler.ranges import INT32

ANGLE_BITS = 24
_MODULES = {
    "fixtrig": core,
    "fixtrig.fixed": fixed,
    "fixtrig.powers": powers,
    "fixtrig.doom": doom,
}
# The functions that built code has a copy of, by their dotted paths.
KERNELS: dict[str, Callable[..., int]] = {
    f"{path}.{name}": function
    for path, module in _MODULES.items()
    for name, function in vars(module).items()
    if isfunction(function) and function.__module__ == module.__name__ and name[0] != "_"
}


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


def public(path: str) -> Any:
    """What a dotted path such as "fixtrig.ONE" names, or None if it is not public."""
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name) if name in public_names(module) else None


def argument_bits(path: str) -> list[int | None]:
    """For each argument of a kernel, the low bits that count if it is an angle, or else None."""
    notes = KERNELS[path].__annotations__
    return [ANGLE_BITS if notes[name] is Angle else None for name in notes if name != "return"]


def constant_result(path: str, arguments: Sequence[int]) -> int | None:
    """A function's result for these arguments, or None if that must wait until it runs."""
    if not all(map(INT32.holds, arguments)):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # of saturation, which a test will show
            return int(public(path)(*arguments))
    except (ValueError, ZeroDivisionError):
        return None
