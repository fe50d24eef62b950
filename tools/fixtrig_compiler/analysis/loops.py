"""What a `for` goes through.

The iterable of a `for` is its source. Built code creates no object for a `range`, `zip`,
`enumerate` or `reversed` there, so each of those has a class. `node` is always its expression.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from fixtrig_compiler.analysis.constants import Constants
from fixtrig_compiler.ranges import SMALL


@dataclass(frozen=True)
class PlainSource:
    """An expression that is evaluated to an object, which the loop then iterates over."""

    node: ast.expr


@dataclass(frozen=True)
class RangeSource:
    """A call of `range`. One that `is_counted` makes no range, even as typed.

    MicroPython compiles that as a `while` that compares and adds, so it takes any numbers.
    """

    node: ast.Call
    is_counted: bool = False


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


def has_star(call: ast.Call) -> bool:
    """Whether a call has an argument with a `*`."""
    return any(isinstance(argument, ast.Starred) for argument in call.args)


def counted_range(loop: ast.For, consts: Constants) -> RangeSource | None:
    """A loop's source, if MicroPython counts through it. `consts` folds as its parser does.

    It goes by the spelling, so it does not matter what `range` names.
    """
    match loop.target, loop.iter:
        case ast.Name(), ast.Call(ast.Name("range"), arguments, []) as call if not has_star(call):
            step = consts[arguments[2]] if len(arguments) == 3 else 1
            has_small_step = type(step) is int and step != 0 and SMALL.holds(step)
            if has_small_step and 1 <= len(arguments) <= 3:
                return RangeSource(call, is_counted=True)
    return None


def source_of(node: ast.expr, path_of: Callable[[ast.expr], str]) -> Source:
    """Classify the iterable of a `for`. `path_of` gives the dotted path of a called name."""
    if not isinstance(node, ast.Call) or has_star(node):
        return PlainSource(node)
    match path_of(node.func), node.args, node.keywords:
        case "builtins.range", [_] | [_, _] | [_, _, _], []:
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
