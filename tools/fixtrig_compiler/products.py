"""What a build gives."""

from collections.abc import Iterable
from typing import NamedTuple

from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.module import Module, Place
from fixtrig_compiler.ir import ops, queries

RUNTIME_PREFIX = "_fast_"  # of the name of the module that several built ones share


class Span(NamedTuple):
    """The offsets that a function takes in some machine code, and the place of its `def`."""

    offsets: range
    place: Place


class CodeMap(NamedTuple):
    """A piece of machine code, which a board loads unchanged, and what each part of it is for.

    `lines` has, in order, each offset at which the code for a line starts, if they are known.
    `slow_path` has the offsets of the slow path for arithmetic, if this piece has that.
    """

    code: bytes
    functions: list[Span]
    lines: list[tuple[int, Place]]
    slow_path: range = range(0)


class Product(NamedTuple):
    """A .mpy, the name that a board imports it by, and each built function's bytes of code.

    `inlined` has a place in each function, of any file, that has a copy within another of these.
    LLVM gives `code_maps` only if it is asked to.
    """

    name: str
    mpy: bytes
    sizes: dict[Function, int]
    inlined: frozenset[Place] = frozenset()
    code_maps: tuple[CodeMap, ...] = ()


def inlined_places(module: Module, functions: Iterable[ops.Function]) -> frozenset[Place]:
    """The places of other functions' code within these functions of a module."""
    places = set()
    for function in functions:
        own = module.place(function.line)
        for line in {op.line for op in queries.walk(function.body)} - {ops.CALLERS_LINE}:
            place = module.place(line)
            if (place.filename, place.function) != (own.filename, own.function):
                places.add(place)
    return frozenset(places)
