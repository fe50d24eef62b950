"""Telling which quantities are angles, by the functions of `math` that they meet.

An angle's unit passes through a sum, a remainder, an assignment and an argument, but no product.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from enum import Enum

from fixtrig_tools.building.aliases import Aliases
from fixtrig_tools.ranges import expressions
from fixtrig_tools.ranges.scopes import Scope, own_nodes, parameters, scopes, without_items
from fixtrig_tools.running.rewriting import Definition


class Unit(Enum):
    """That of an angle."""

    RADIANS = "radians"
    DEGREES = "degrees"


_TAKES = dict.fromkeys(("sin", "cos", "tan", "degrees"), Unit.RADIANS) | {"radians": Unit.DEGREES}
_GIVES = dict.fromkeys(("asin", "acos", "atan", "atan2", "radians"), Unit.RADIANS)
_GIVES["degrees"] = Unit.DEGREES

# A variable is its file and its quantity's name. An attribute of any owner is its name.
Symbol = tuple[str, str] | str


class _Links:
    """For each symbol and each `Unit`, the symbols that have the same unit."""

    def __init__(self, trees: Mapping[str, ast.Module]) -> None:
        self.implied: defaultdict[Symbol | Unit, list[Symbol | Unit]] = defaultdict(list)
        everywhere = [(file, scope) for file in trees for scope in scopes(Scope(trees[file]))]
        functions = [(file, scope) for file, scope in everywhere if scope.is_function]
        counts = Counter(self._called_as(scope) for _, scope in functions)
        self._callees = {
            self._called_as(scope): (file, scope)
            for file, scope in functions
            if counts[self._called_as(scope)] == 1
        }
        aliases = {file: Aliases(tree) for file, tree in trees.items()}
        for self._file, self._scope in everywhere:
            self._aliases = aliases[self._file]
            for node in own_nodes(self._scope.node):
                self._link(node)

    @staticmethod
    def _called_as(scope: Scope) -> str:
        return scope.name.removesuffix(".__init__").rpartition(".")[2]

    def _carriers(self, node: ast.expr) -> Iterator[Symbol | Unit]:
        """What has the same unit as an expression."""
        for term in expressions.terms(node):
            match without_items(term):
                case ast.Name() as variable:
                    yield self._file, str(self._scope.quantity(variable))
                case ast.Attribute(_, attribute):
                    yield attribute
                case ast.UnaryOp(_, inner) | ast.BinOp(inner, ast.Mod(), _):
                    yield from self._carriers(inner)
                case ast.Call(function) if name := self._aliases.member(function, "math", _GIVES):
                    yield _GIVES[name]

    def _imply(self, sources: list[Symbol | Unit], node: ast.expr) -> None:
        for source in sources:
            self.implied[source] += self._carriers(node)

    def _link(self, node: ast.AST) -> None:
        match node:
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._imply(list(self._carriers(target)), value)
                self._imply(list(self._carriers(value)), target)
            case ast.AugAssign(target, _, value) if expressions.is_sum(node):
                self._imply(list(self._carriers(target)), value)
                self._imply(list(self._carriers(value)), target)
            case ast.Call(function, [first, *_]) if name := self._aliases.member(
                function, "math", _TAKES
            ):
                self._imply([_TAKES[name]], first)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments):
                self._link_arguments(name, arguments)

    def _link_arguments(self, name: str, arguments: list[ast.expr]) -> None:
        # It goes only from a parameter to its arguments, since a helper may take any unit.
        if name in self._callees:
            file, scope = self._callees[name]
            assert isinstance(scope.node, Definition)
            names = [
                each.arg for each in parameters(scope.node) if each.arg not in ("self", "cls")
            ]
            for parameter, argument in zip(names, arguments, strict=False):
                self._imply([(file, f"{scope.name}.{parameter}")], argument)


def units(trees: Mapping[str, ast.Module]) -> dict[Symbol, Unit]:
    """The unit of each angle in a program, whose files have these trees."""
    implied = _Links(trees).implied
    found: dict[Symbol, Unit] = {}
    for unit in Unit:
        waiting: list[Symbol | Unit] = [unit]
        while waiting:
            for symbol in implied[waiting.pop()]:
                if not isinstance(symbol, Unit) and symbol not in found:
                    found[symbol] = unit
                    waiting.append(symbol)
    return found
