"""A user's file: its `@fast` functions, and which of them are expanded into which."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from fixtrig._compiler import subset
from fixtrig._compiler.expand import body_of, can_expand, expand, leaves
from fixtrig._compiler.kinds import Function, parameters
from fixtrig._compiler.names import SCOPES, Names, bound_names, own_nodes
from fixtrig._compiler.subset import Refusal

# Sizes are in terms: names, numbers, operators and statements. One makes about 3 bytes of code.
LARGEST_HELPER = 400
LARGEST_FUNCTION = 100_000  # once expanded; more than a Pico can load
_LIBRARY_CALL = 50


def _terms(node: ast.AST) -> int:
    return sum(isinstance(part, (ast.expr, ast.stmt)) for part in ast.walk(node))


def _returns_tuples(node: ast.FunctionDef, length: int) -> bool:
    values = [part.value for part in ast.walk(node) if isinstance(part, ast.Return)]
    return leaves(node.body) and all(
        isinstance(value, ast.Tuple) and len(value.elts) == length for value in values
    )


class Module:
    """The analysis of one file. Each function is analysed when it is first asked for."""

    def __init__(self, source: str, filename: str) -> None:
        self.filename = filename
        self._lines = source.split("\n")
        self.tree = ast.parse(source, filename)
        self.names = Names(self.tree)
        # For every function, the classes and functions that it is within, from the outermost.
        self.scopes: dict[ast.FunctionDef | ast.AsyncFunctionDef, list[ast.AST]] = {}
        self._find_functions(self.tree, [])
        self._helpers: dict[tuple[ast.FunctionDef, int], Function | None] = {}
        self._sizes: dict[Function, int] = {}
        self._expanding: list[ast.FunctionDef] = []

    def _find_functions(self, scope: ast.AST, within: list[ast.AST]) -> None:
        for node in own_nodes(scope):
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                self.scopes[node] = within
            if isinstance(node, SCOPES):
                self._find_functions(node, within + [node])

    @contextmanager
    def working_on(self, node: ast.AST) -> Iterator[None]:
        """Give any refusal the file's name and the text of its line."""
        try:
            try:
                yield
            except RecursionError:
                raise Refusal(node, "code nested this deeply", "split it up") from None
        except Refusal as refusal:
            self._expanding.clear()
            refusal.filename = self.filename
            refusal.text = self._lines[(refusal.lineno or 1) - 1]
            raise refusal.with_traceback(None) from None

    def function(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> Function:
        """The facts about a `@fast` function, or a Refusal."""
        if isinstance(node, ast.AsyncFunctionDef):
            raise Refusal(node, "async def", "move the maths into a plain def, and call that")
        if any(map(self.names.is_fast, node.decorator_list[:-1])):
            raise Refusal(node, "another decorator below it", "put @fast next to the def")
        self._check(node)
        return self._analyse(node, node)

    def _check(self, node: ast.FunctionDef) -> None:
        outer = [scope for scope in self.scopes[node] if not isinstance(scope, ast.ClassDef)]
        enclosing = {name for scope in outer for name in bound_names(scope)}
        subset.check(node, self.names, bound_names(node), enclosing)

    def _analyse(self, node: ast.FunctionDef, as_written: ast.FunctionDef) -> Function:
        self._expanding.append(as_written)
        function = Function(node, self.names, self._helper)
        self._expanding.pop()
        size = _terms(node)
        for call, callee in function.callees.items():
            if isinstance(callee, Function):
                size += self._sizes[callee]
            elif callee.startswith("fixtrig") and call not in function.constants:
                size += _LIBRARY_CALL
        if size > LARGEST_FUNCTION:
            what = "a function that expands to over %d terms" % LARGEST_FUNCTION
            raise Refusal(node, what, "no board could load it, so write loops for what repeats")
        self._sizes[function] = size
        return function

    def _helper(self, node: ast.FunctionDef, count: int, results_wanted: int) -> Function | None:
        """A small `@fast` function as it is expanded, with its results in locals "0", "1"..."""
        if count != len(parameters(node)) or node.args.kwonlyargs:
            return None
        if (node, results_wanted) not in self._helpers:
            self._helpers[node, results_wanted] = self._make_helper(node, results_wanted)
        return self._helpers[node, results_wanted]

    def _make_helper(self, node: ast.FunctionDef, results_wanted: int) -> Function | None:
        is_fast = list(map(self.names.is_fast, node.decorator_list)) == [True]
        if not (is_fast and can_expand(node) and _terms(node) <= LARGEST_HELPER):
            return None
        if node in self._expanding:
            what = "recursion among small functions, which it expands: %s calls itself" % node.name
            raise Refusal(node, what, "write a loop, or take @fast off it")
        self._check(node)
        target: ast.expr = ast.Name("0", ast.Store())
        if results_wanted > 1 and _returns_tuples(node, results_wanted):
            items: list[ast.expr] = [
                ast.Name(str(at), ast.Store()) for at in range(results_wanted)
            ]
            target = ast.Tuple(items, ast.Store())
        expanded = copy(node)
        ending: list[ast.stmt] = [] if leaves(node.body) else [ast.Return(None)]
        expanded.body = body_of(node) + ending
        expanded.body = [ast.Pass()] + expand(expanded, {}, target)
        return self._analyse(expanded, node)
