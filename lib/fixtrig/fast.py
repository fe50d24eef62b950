"""`@fast`: ordinary integer Python that `fixtrig build` turns into viper."""

import sys

__all__ = ("Int16Array", "Int32Array", "Uint8Array", "Uint16Array", "fast")

if sys.implementation.name == "micropython":
    Uint8Array = Int16Array = Uint16Array = Int32Array = object

    def fast(function):
        """As typed, the function is ordinary Python."""
        return function

else:
    from fixtrig._compiler.decorator import Int16Array, Int32Array, Uint8Array, Uint16Array, fast
