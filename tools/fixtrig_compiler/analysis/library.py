"""What the compiler knows of fixtrig's public names.

A path is a name with its module, such as "fixtrig.fixed.mul".
"""

import warnings
from collections.abc import Callable, Sequence
from importlib import import_module
from inspect import isfunction, ismodule
from typing import Any

from fixtrig_compiler.kernels.public import core, doom, fixed, powers
from fixtrig_compiler.kernels.units import Angle
from fixtrig_compiler.ranges import INT32

ANGLE_BITS = 24  # an angle wraps at a full turn, so only this many of its low bits count
_DOOM_BITS = 32
# For each of the library's modules, the module that has the kernels of its functions.
_KERNEL_MODULES = {
    "fixtrig": core,
    "fixtrig.fixed": fixed,
    "fixtrig.powers": powers,
    "fixtrig.doom": doom,
}


def _public_kernels() -> dict[str, Callable[..., int]]:
    kernels = {}
    for path, module in _KERNEL_MODULES.items():
        for name, value in vars(module).items():
            is_defined_here = isfunction(value) and value.__module__ == module.__name__
            if is_defined_here and not name.startswith("_"):
                kernels[f"{path}.{name}"] = value
    return kernels


# The kernel of each public function that built code has its own copy of, by the function's path.
KERNELS = _public_kernels()


def public_names(module: str) -> list[str]:
    """The names that `import *` takes from one of the library's public modules.

    The list is empty for any other module.
    """
    is_private = "._" in module
    if module.partition(".")[0] != "fixtrig" or is_private:
        return []
    try:
        members = vars(import_module(module))
    except ImportError:
        return []
    if "__all__" in members:
        return list(members["__all__"])
    return [
        name for name, value in members.items() if not name.startswith("_") and not ismodule(value)
    ]


def public(path: str) -> Any:
    """The object that a path such as "fixtrig.ONE" names, or None if it is not public."""
    module, _, name = path.rpartition(".")
    if name not in public_names(module):
        return None
    return getattr(import_module(module), name)


def argument_bits(path: str) -> list[int | None]:
    """How many low bits count in each argument of one of the `KERNELS`.

    That is `ANGLE_BITS` for an angle. DOOM's functions take the low bits of a word, as C would.
    For any other argument it is None, as that must be exact.
    """
    others = _DOOM_BITS if path.startswith("fixtrig.doom.") else None
    return [
        ANGLE_BITS if annotation is Angle else others
        for name, annotation in KERNELS[path].__annotations__.items()
        if name != "return"
    ]


def constant_result(path: str, arguments: Sequence[Any]) -> int | None:
    """What the function at a path returns for these arguments, for constant folding.

    It is None if the call would raise, since that must wait until the call runs.
    """
    if not all(INT32.holds(argument) for argument in arguments if isinstance(argument, int)):
        return None
    try:
        # A warning of saturation is for when the user's code runs on CPython, not for the build.
        with warnings.catch_warnings(action="ignore"):
            return int(public(path)(*arguments))
    except (ValueError, TypeError, ArithmeticError):
        return None
