"""Turning statements back into text that viper takes and that people can read."""

import ast
from copy import deepcopy

_SUMS = (ast.Add, ast.Sub)
_SHIFTS = (ast.LShift, ast.RShift)
_BITWISE = (ast.BitAnd, ast.BitOr, ast.BitXor)


def _verbatim(text: str) -> ast.expr:
    return ast.Name(text, ast.Load())


def _needs_brackets(outer: ast.operator, inner: ast.expr) -> bool:
    """Python needs none here, but few readers know its order for shifts and bitwise operators."""
    if not isinstance(inner, ast.BinOp) or type(inner.op) is type(outer):
        return False
    if isinstance(outer, _BITWISE):
        return isinstance(inner.op, _SUMS + _SHIFTS + _BITWISE)
    return isinstance(outer, _SHIFTS) and isinstance(inner.op, _SUMS)


class _Tidier(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        bracketed = [_needs_brackets(node.op, side) for side in (node.left, node.right)]
        self.generic_visit(node)
        if bracketed[0]:
            node.left = _verbatim(f"({ast.unparse(node.left)})")
        if bracketed[1]:
            node.right = _verbatim(f"({ast.unparse(node.right)})")
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        self.generic_visit(node)
        # Python writes a swap as `x, y = (y, x)`, for which viper would build a tuple.
        swap = isinstance(node.targets[0], ast.Tuple)
        if swap and isinstance(node.value, ast.Tuple) and len(node.value.elts) > 1:
            node.value = _verbatim(", ".join(map(ast.unparse, node.value.elts)))
        return node

    def visit_If(self, node: ast.If) -> ast.stmt:
        self.generic_visit(node)
        node.body = node.body or [ast.Pass()]
        return node


def unparse(statements: list[ast.stmt]) -> str:
    """The source of some statements."""
    module = _Tidier().visit(ast.Module(deepcopy(statements), []))
    return ast.unparse(ast.fix_missing_locations(module))
