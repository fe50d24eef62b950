"""What a back end may ask of lowering."""

from typing import NamedTuple

from fixtrig_compiler.ir.values import I64, Type


class Options(NamedTuple):
    """`widest` is the largest type for the word of a dual.

    A function that calls the library more than `most_kernels` times outside its loops is compact:
    outside its loops it has no fast paths, and really calls the library. None is no limit.
    A back end that `reads_objects` knows their layout, so it can bind methods and reserve room.
    """

    widest: Type = I64
    most_kernels: int | None = None
    reads_objects: bool = False
