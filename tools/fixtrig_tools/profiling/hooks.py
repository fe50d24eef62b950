"""Putting the hooks of on_board/timed.py wherever a function starts, stops or goes on."""

import ast
from collections.abc import Callable

from fixtrig_tools.building.aliases import Aliases
from fixtrig_tools.running import rewriting
from fixtrig_tools.running.rewriting import Definition, Rewritten, hook

# The numbers that on_board/timed.py has taken. Numbers are even, so that a hook can add IS_BUILT.
LOADING, BYTECODE_PROBE, BUILT_PROBE, SLEEPING, COLLECTING, SCHEDULER = range(0, 12, 2)
IS_BUILT = 1

_TIMED_CALLS = [
    ("time", ("sleep", "sleep_ms", "sleep_us"), SLEEPING),
    ("machine", ("idle", "lightsleep"), SLEEPING),
    ("gc", ("collect",), COLLECTING),
]


class _Hooks(ast.NodeTransformer):
    """`number_of` gives a function's number, or None if it is to have no hooks of its own."""

    def __init__(
        self, aliases: Aliases, number: int, number_of: Callable[[Definition], int | None]
    ) -> None:
        self._aliases = aliases
        self._number_of = number_of
        self._top_level = number
        self._number: int | None = number  # that of the code being visited

    def _statement(self, name: str) -> ast.stmt:
        return ast.Expr(hook(name, None, self._number))

    def add_to_body(self, node: ast.Module | Definition) -> None:
        self.generic_visit(node)
        if self._number is not None:
            node.body.insert(rewriting.body_start(node), self._statement("enter"))
            node.body.append(self._statement("leave"))

    def visit_FunctionDef(self, node: Definition) -> ast.AST:
        if rewriting.is_plain_python(node):
            outer, self._number = self._number, self._number_of(node)
            self.add_to_body(node)
            self._number = outer
        return node

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> ast.AST:
        return self.visit_FunctionDef(node)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> ast.AST | list[ast.stmt]:
        if self._number != self._top_level or getattr(node, "module", "") == "__future__":
            return node
        # A profile leaves out the loading of modules as the program starts.
        return [
            ast.Expr(hook("enter", None, LOADING)),
            node,
            ast.Expr(hook("leave", None, LOADING)),
        ]

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | list[ast.stmt]:
        return self.visit_Import(node)

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        return node  # it counts for its caller

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        if self._number is not None:
            node.value = hook("leave", node.value, self._number)
        return node

    def _suspended(self, node: ast.Yield | ast.YieldFrom | ast.Await) -> ast.expr:
        self.generic_visit(node)
        if self._number is None:
            return node
        node.value = hook("leave", node.value, self._number)
        return hook("enter", node, self._number)

    def visit_Yield(self, node: ast.Yield) -> ast.AST:
        return self._suspended(node)

    def visit_YieldFrom(self, node: ast.YieldFrom) -> ast.AST:
        return self._suspended(node)

    def visit_Await(self, node: ast.Await) -> ast.AST:
        return self._suspended(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        if not isinstance(node.value, ast.Yield) or self._number is None:
            return self.generic_visit(node)
        self._suspended(node.value)  # a generator that used its value would not be built
        return [node, self._statement("enter")]

    def visit_Try(self, node: ast.Try) -> ast.AST:
        self.generic_visit(node)
        if self._number is not None:
            for handler in node.handlers:
                handler.body.insert(0, self._statement("catch"))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        for module, names, number in _TIMED_CALLS:
            if self._aliases.member(node.func, module, names):
                number += (self._number or 0) & IS_BUILT
                node.func = hook("enter", node.func, number)
                return hook("leave", node, number)
        return node


def with_hooks(
    tree: ast.Module, number: int, number_of: Callable[[Definition], int | None]
) -> Rewritten:
    """A file with hooks. `number` is its top level's, and `number_of` gives a function's."""
    _Hooks(Aliases(tree), number, number_of).add_to_body(tree)
    return rewriting.finished(tree, "timed", ("enter", "leave", "catch"))
