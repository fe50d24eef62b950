"""What a build gives."""

from typing import NamedTuple

from fixtrig_compiler.analysis.function import Function

RUNTIME_PREFIX = "_fast_"  # of the name of the module that several built ones share


class Product(NamedTuple):
    """A .mpy, the name that a board imports it by, and each built function's bytes of code."""

    name: str
    mpy: bytes
    sizes: dict[Function, int]
