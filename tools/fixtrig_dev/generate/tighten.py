"""Rewrites a viper function's arithmetic so that its machine code is shorter, and no slower.

Viper does not optimise. It keeps the left operand in a register, which it must spill to work out
the right one, and it stores nearly every local on the stack. So this puts the longer operand on
the left, and drops a local that only carries a value to the next statement.
"""

import ast
from itertools import pairwise

from fixtrig_dev.generate.liveness import live_after, names_in

_COMMUTATIVE = (ast.Add, ast.Mult, ast.BitAnd, ast.BitOr, ast.BitXor)
_CASTS = ("int", "uint")


def _is_constant(value: ast.expr) -> bool:
    """Whether MicroPython's parser folds it. A hexadecimal number poses as a name here."""
    return all(name.startswith(("_", "0x")) for name in names_in(value, ast.Load))


def _is_compound(value: ast.expr) -> bool:
    """Whether working it out needs the left operand's register. A cast of a word is free."""
    if isinstance(value, ast.Call) and ast.unparse(value.func) in _CASTS:
        return _is_compound(value.args[0])
    return isinstance(value, ast.BinOp | ast.IfExp) and not _is_constant(value)


class _Swapper(ast.NodeTransformer):
    """A result has the type of its left operand, so only operands of one type change places."""

    def __init__(self) -> None:
        self.types: dict[str, str] = {}

    def type_of(self, value: ast.expr) -> str:
        if isinstance(value, ast.BinOp):
            return self.type_of(value.left)
        if isinstance(value, ast.UnaryOp):
            return self.type_of(value.operand)
        if isinstance(value, ast.IfExp):
            return self.type_of(value.orelse)
        if isinstance(value, ast.Call):
            return ast.unparse(value.func)
        return self.types.get(ast.unparse(value), "int")

    def gains(self, left: ast.expr, operator: ast.operator, right: ast.expr) -> bool:
        may_swap = isinstance(operator, _COMMUTATIVE) and self.type_of(left) == self.type_of(right)
        return may_swap and _is_compound(right) and not _is_compound(left)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if self.gains(node.left, node.op, node.right):
            node.left, node.right = node.right, node.left
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        target, value = node.targets[0], node.value
        pairs = [(target, value)]
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            pairs = list(zip(target.elts, value.elts, strict=True))
        for name, assigned in pairs:
            self.types.setdefault(ast.unparse(name), self.type_of(assigned))
        self.generic_visit(node)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        current = ast.Name(ast.unparse(node.target), ast.Load())
        if self.gains(current, node.op, node.value):
            return ast.Assign([node.target], ast.BinOp(node.value, node.op, current))
        return node


class _ZeroFolder(ast.NodeTransformer):
    """Drops the work that is left over where a kernel is given a 0."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if ast.unparse(node.left) == "0" and isinstance(node.op, ast.RShift | ast.BitAnd):
            return node.left
        if ast.unparse(node.right) == "0" and isinstance(node.op, ast.BitOr):
            return node.left
        return node


class _Substituter(ast.NodeTransformer):
    def __init__(self, name: str, value: ast.expr) -> None:
        self.name, self.value = name, value

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.value if node.id == self.name else node


def _merge_a_pair(module: ast.Module) -> bool:
    """Put one local's value in place of its only use, in the next statement. False if none can."""
    live = live_after(module.body)
    owners = (node for node in ast.walk(module) if isinstance(node, ast.Module | ast.If))
    for block in (block for node in owners for block in (node.body, getattr(node, "orelse", []))):
        for first, second in pairwise(block):
            if not (isinstance(first, ast.Assign) and isinstance(second, ast.Assign)):
                continue
            name = ast.unparse(first.targets[0])
            uses = [n for n in ast.walk(second.value) if isinstance(n, ast.Name) and n.id == name]
            is_needed_later = name in live[second] - names_in(second, ast.Store)
            if len(uses) == 1 and _is_compound(first.value) and not is_needed_later:
                second.value = _Substituter(name, first.value).visit(second.value)
                block.remove(first)
                return True
    return False


def tightened(body: list[ast.stmt]) -> list[ast.stmt]:
    """A function's statements, rewritten in place. Its expressions must have no side effects."""
    module = ast.Module(body, [])
    _ZeroFolder().visit(module)
    while _merge_a_pair(module):
        pass
    _Swapper().visit(module)
    return module.body
