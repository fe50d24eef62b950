"""What a `for` goes through, and comprehensions as the loops that they stand for."""

import ast
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Source(NamedTuple):
    """An iterable. `form` is range, enumerate, zip or reversed; or "" for any other expression.

    Those builtins make no object here. Their `parts` are the sources within them.
    """

    form: str
    node: ast.expr
    parts: tuple["Source", ...] = ()
    start: ast.expr | None = None  # of an enumerate

    def builtin_calls(self) -> Iterator[ast.expr]:
        """Its calls of those builtins, at any depth."""
        if self.form:
            yield self.node
        for part in self.parts:
            yield from part.builtin_calls()


def source_of(node: ast.expr, path_of: Callable[[ast.expr], str]) -> Source:
    """The iterable that an expression is, where `path_of` says what a name stands for."""
    if not isinstance(node, ast.Call):
        return Source("", node)
    parts = tuple(source_of(argument, path_of) for argument in node.args)
    match path_of(node.func).removeprefix("builtins."), node.args, node.keywords:
        case "range", _, []:
            return Source("range", node)
        case "zip", [_, *_], []:
            return Source("zip", node, parts)
        case "reversed", [_], [] if parts[0].form in ("", "range"):
            return Source("reversed", node, parts)
        case "enumerate", [_], []:
            return Source("enumerate", node, parts)
        case ("enumerate", [_, start], []) | ("enumerate", [_], [ast.keyword("start", start)]):
            return Source("enumerate", node, parts[:1], start)
    return Source("", node)


class Collect(ast.stmt):
    """Hands an item to the comprehension or the builtin that it is in."""

    _fields = ("value",)
    value: ast.expr


def as_loops(node: ast.ListComp | ast.GeneratorExp) -> ast.stmt:
    """A comprehension as a statement, around its own expressions."""
    statement: ast.stmt = ast.copy_location(Collect(), node)
    statement.value = node.elt  # type: ignore[attr-defined]
    for loop in reversed(node.generators):
        for test in reversed(loop.ifs):
            statement = ast.copy_location(ast.If(test, [statement], []), node)
        statement = ast.copy_location(ast.For(loop.target, loop.iter, [statement], []), node)
    return statement
