"""Putting a function's body in place of a call to it, by renaming."""

import ast
from collections.abc import Iterator, Mapping
from copy import deepcopy


def body_of(function: ast.FunctionDef) -> list[ast.stmt]:
    """A function's statements, less its docstring."""
    return function.body[1:] if ast.get_docstring(function) is not None else function.body


def _returns(statements: list[ast.stmt]) -> Iterator[ast.Return]:
    nodes = (node for statement in statements for node in ast.walk(statement))
    return (node for node in nodes if isinstance(node, ast.Return))


def can_expand(function: ast.FunctionDef) -> bool:
    """False if it returns from within a loop, which no `break` can stand for."""
    loops = [node for node in ast.walk(function) if isinstance(node, (ast.For, ast.While))]
    return not any(any(_returns(loop.body)) for loop in loops)


def leaves(block: list[ast.stmt]) -> bool:
    """Whether every path through a block plainly ends in a jump."""
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return leaves(last.body) and leaves(last.orelse)
    return isinstance(last, (ast.Return, ast.Raise, ast.Break, ast.Continue))


def _tail_returns(block: list[ast.stmt]) -> list[ast.Return]:
    """Move what follows an early return into an `else`; give the returns that then come last."""
    for at, statement in enumerate(block):
        if not (isinstance(statement, ast.If) and any(_returns([statement]))):
            continue
        if leaves(statement.body) or leaves(statement.orelse):
            going_on = statement.orelse if leaves(statement.body) else statement.body
            going_on += block[at + 1 :]
            del block[at + 1 :]
            break
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return _tail_returns(last.body) + _tail_returns(last.orelse)
    return [last] if isinstance(last, ast.Return) else []


class _Renamer(ast.NodeTransformer):
    def __init__(self, names: Mapping[str, ast.expr]) -> None:
        self.names = names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self.names:
            return node
        new = deepcopy(self.names[node.id])
        if isinstance(new, ast.Name):
            new.ctx = node.ctx
        return new


class _Assigner(ast.NodeTransformer):
    def __init__(self, target: ast.expr, then: list[ast.stmt]) -> None:
        self.target, self.then = target, then

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        value = node.value or ast.Constant(None)
        if ast.unparse(value) == ast.unparse(self.target):
            return deepcopy(self.then)
        assignment = ast.copy_location(ast.Assign([deepcopy(self.target)], value), node)
        return [assignment, *deepcopy(self.then)]


def expand(
    function: ast.FunctionDef, names: Mapping[str, ast.expr], target: ast.expr | None
) -> list[ast.stmt]:
    """The body with these names replaced, and with its result assigned to `target`.

    With no target, each `return` stays. Names that are not given stay too, and no temporary is
    made: the caller sees to it that nothing of its own is overwritten.
    """
    block = ast.Module(deepcopy(body_of(function)), [])
    _Renamer(names).visit(block)
    if target is None:
        return block.body
    if len(_tail_returns(block.body)) == len(list(_returns(block.body))):
        _Assigner(target, []).visit(block)
        return block.body
    _Assigner(target, [ast.Break()]).visit(block)
    ending: list[ast.stmt] = [] if leaves(block.body) else [ast.Break()]
    return [ast.While(ast.Constant(True), block.body + ending, [])]
