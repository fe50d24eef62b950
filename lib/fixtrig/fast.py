"""`@fast`: any function, which `fixtrig build` turns into machine code."""

import sys

__all__ = (
    "Final",
    "Int8Array",
    "Int16Array",
    "Int32",
    "Int32Array",
    "Int64",
    "Uint8Array",
    "Uint16Array",
    "Uint32Array",
    "const",
    "fast",
)

# As typed, the function is ordinary Python, and the annotations do nothing.
Int8Array = Uint8Array = Int16Array = Uint16Array = Int32Array = Uint32Array = Final = object
Int32 = Int64 = int
const = fast = lambda unchanged: unchanged

if sys.implementation.name != "micropython":
    from typing import Final

    try:  # a plain copy of the library has no compiler beside it
        from fixtrig_compiler.checks.decorator import const, fast
    except ModuleNotFoundError as error:
        if error.name != "fixtrig_compiler":
            raise
