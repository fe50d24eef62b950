"""`@fast`: ordinary integer Python that `fixtrig build` turns into viper."""

import sys

__all__ = ("Int16Array", "Int32Array", "Uint8Array", "Uint16Array", "const", "fast")

if sys.implementation.name != "micropython":
    from fixtrig._compiler.decorator import Int16Array, Int32Array, Uint8Array, Uint16Array, fast
    from fixtrig._host import const
else:
    # As typed, a board ignores the annotations, and the function is ordinary Python.
    Uint8Array = Int16Array = Uint16Array = Int32Array = object  # type: ignore[assignment]
    const = fast = lambda unchanged: unchanged  # type: ignore[assignment]
