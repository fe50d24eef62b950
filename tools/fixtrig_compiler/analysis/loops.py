"""What a `for` goes through, and comprehensions as the loops that they stand for.

The iterable of a `for` is its source. Built code creates no object for a `range`, `zip`,
`enumerate` or `reversed` there, so each of those has a class. `node` is always its expression.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class PlainSource:
    """An expression that is evaluated to an object, which the loop then iterates over."""

    node: ast.expr


@dataclass(frozen=True)
class RangeSource:
    """A call of `range`."""

    node: ast.Call


@dataclass(frozen=True)
class ZipSource:
    """A call of `zip`, with a source in `parts` for each of its one or more arguments."""

    node: ast.Call
    parts: tuple[Source, ...]


@dataclass(frozen=True)
class EnumerateSource:
    """A call of `enumerate` on the source `inner`. `start` is its second argument, if any."""

    node: ast.Call
    inner: Source
    start: ast.expr | None = None


@dataclass(frozen=True)
class ReversedSource:
    """A call of `reversed` on the source `inner`."""

    node: ast.Call
    inner: PlainSource | RangeSource


Source = PlainSource | RangeSource | ZipSource | EnumerateSource | ReversedSource


def source_of(node: ast.expr, path_of: Callable[[ast.expr], str]) -> Source:
    """Classify the iterable of a `for`. `path_of` gives the dotted path of a called name."""
    if not isinstance(node, ast.Call):
        return PlainSource(node)
    match path_of(node.func), node.args, node.keywords:
        case "builtins.range", _, []:
            return RangeSource(node)
        case "builtins.zip", [_, *_], []:
            return ZipSource(node, tuple(source_of(part, path_of) for part in node.args))
        case "builtins.reversed", [argument], []:
            inner = source_of(argument, path_of)
            if isinstance(inner, PlainSource | RangeSource):
                return ReversedSource(node, inner)
        case "builtins.enumerate", [argument], []:
            return EnumerateSource(node, source_of(argument, path_of))
        case "builtins.enumerate", [argument, start], []:
            return EnumerateSource(node, source_of(argument, path_of), start)
        case "builtins.enumerate", [argument], [ast.keyword("start", start)]:
            return EnumerateSource(node, source_of(argument, path_of), start)
    return PlainSource(node)


def builtin_calls(source: Source) -> Iterator[ast.Call]:
    """The calls within a source, at any depth, that built code does not really make."""
    match source:
        case RangeSource():
            yield source.node
        case EnumerateSource() | ReversedSource():
            yield source.node
            yield from builtin_calls(source.inner)
        case ZipSource():
            yield source.node
            for part in source.parts:
                yield from builtin_calls(part)


class Collect(ast.stmt):
    """A statement of our own, which is the innermost body of a comprehension's loops.

    It passes the item `value` to the list that is being built, or to a builtin such as `sum`.
    """

    _fields = ("value",)

    def __init__(self, value: ast.expr) -> None:
        self.value = value


def as_loops(node: ast.ListComp | ast.GeneratorExp) -> ast.stmt:
    """A comprehension as nested `for` and `if` statements, which share its expressions."""
    statement: ast.stmt = ast.copy_location(Collect(node.elt), node)
    for clause in reversed(node.generators):
        for test in reversed(clause.ifs):
            statement = ast.copy_location(ast.If(test, [statement], []), node)
        statement = ast.copy_location(ast.For(clause.target, clause.iter, [statement], []), node)
    return statement
