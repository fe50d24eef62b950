"""What the form of an expression says of its value."""

import ast
from collections.abc import Container, Iterator

_BITWISE = ast.LShift | ast.RShift | ast.BitAnd | ast.BitOr | ast.BitXor
_GIVE_NO_FLOAT = {"bool", "bytearray", "bytes", "chr", "int", "len", "ord", "range", "str"}
_OWN_SCOPES = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def may_hold_float(node: ast.expr) -> bool:
    """False only if its value is surely no float, and has none in it."""
    match node:
        case ast.Constant(value):
            return isinstance(value, float)
        case ast.BinOp(_, operator, _):
            return not isinstance(operator, _BITWISE)
        case ast.Call(ast.Name(name)):
            return name not in _GIVE_NO_FLOAT
    return not isinstance(node, ast.Compare | ast.JoinedStr | ast.Lambda)


def may_widen_range(node: ast.expr) -> bool:
    """Whether to store it says anything of a float's range, as the int in `duty = 65535` does."""
    match node:
        case ast.Constant(int(value)):
            return value > 1
    return may_hold_float(node)


def is_sum(node: ast.AST) -> bool:
    """Whether it is a `+` or a `-` of two operands, or a `+=` or a `-=`."""
    return isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Add | ast.Sub)


def terms(node: ast.expr) -> Iterator[ast.expr]:
    """The `a`, `b` and `c` of `a + b - c`."""
    if isinstance(node, ast.BinOp) and is_sum(node):
        yield from terms(node.left)
        yield from terms(node.right)
    else:
        yield node


def steps(target: ast.expr, value: ast.expr) -> Iterator[ast.expr]:
    """What an assignment adds to its own target, as `v * dt` in `x = min(x + v * dt, 9)`."""
    parts = list(terms(value))
    others = [part for part in parts if ast.unparse(part) != ast.unparse(target)]
    if len(others) < len(parts):
        yield from others
        return
    for part in parts:
        if not isinstance(part, _OWN_SCOPES | ast.JoinedStr):
            for child in ast.iter_child_nodes(part):
                if isinstance(child, ast.expr):
                    yield from steps(target, child)


def is_difference(node: ast.expr, differences: Container[str]) -> bool:
    """Whether it is one value less another, or a multiple of that, or of one of these variables.

    A difference is no more exact than its operands. So more bits do not help one that is small.
    """
    match node:
        case ast.Name(name):
            return name in differences
        case ast.BinOp(left, ast.Sub(), _):
            return not isinstance(left, ast.Constant)  # `1 - gain` is a factor
        case ast.BinOp(left, ast.Mult(), right):
            return is_difference(left, differences) or is_difference(right, differences)
        case ast.BinOp(inner, ast.Div(), _) | ast.UnaryOp(_, inner):
            return is_difference(inner, differences)
        case ast.Call(ast.Name("abs"), [inner]):
            return is_difference(inner, differences)
    return False
