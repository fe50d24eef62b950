"""Python's integer operators in terms of viper's, which check nothing.

Each is written for any operands. Where their ranges are known, simplify.py drops the checks.
"""

import ast

from fixtrig._compiler import ir
from fixtrig._compiler.ir import PREFIX, Do, Expr, Op, Set, Var, Writer, negation

SYMBOLS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}
_SIGN_BIT = 31


def _on_objects(result: Var, symbol: str, left: Expr, right: Expr) -> Do:
    """The slow way, which gives Python's result or its exception."""
    text = "{} = int(%sint({}) %s %sint({}))" % (PREFIX, symbol, PREFIX)
    return Do(text, [result], [left, right], ir.RAISES)


def _divide(code: Writer, symbol: str, left: Var, right: Var) -> Expr:
    if symbol == "%":
        quick: Expr = Op("%", left, right)
    else:
        # Viper's // overflows for a large negative numerator. Flipping its bits makes it positive.
        sign = code.hold(Op(">>", left, _SIGN_BIT))
        quick = Op("^", Op("//", Op("^", left, sign), right), sign)
    result = Var()
    choice = code.branch(Op("<", 0, right))
    choice.then.append(Set(result, quick))
    choice.otherwise.append(_on_objects(result, symbol, left, right))
    return result


def _shift(code: Writer, symbol: str, left: Var, count: Var) -> Expr:
    result = Var()
    choice = code.branch(Op("u<", count, _SIGN_BIT + 1))
    choice.then.append(Set(result, Op(symbol, left, count)))
    with code.into(choice.otherwise):
        code.branch(Op("<", count, 0)).then.append(_on_objects(result, symbol, 0, count))
        code.add(Set(result, 0 if symbol == "<<" else Op(">>", left, _SIGN_BIT)))
    return result


def binary(code: Writer, op: ast.operator, left: Expr, right: Expr) -> Expr:
    """left `op` right."""
    symbol = SYMBOLS[type(op)]
    if symbol in ("//", "%"):
        if isinstance(right, int) and 0 < right <= 1 << _SIGN_BIT and right.bit_count() == 1:
            return (
                Op("&", left, right - 1)
                if symbol == "%"
                else Op(">>", left, right.bit_length() - 1)
            )
        return _divide(code, symbol, code.hold(left), code.hold(right))
    if symbol in ("<<", ">>") and not (isinstance(right, int) and 0 <= right <= _SIGN_BIT):
        return _shift(code, symbol, code.hold(left), code.hold(right))
    if symbol != "**":
        return Op(symbol, left, right)
    assert isinstance(right, int)
    base = code.hold(left)
    power: Expr = 1
    for _ in range(right):
        power = Op("*", power, base)
    return power


def unary(op: ast.unaryop, operand: Expr) -> Expr:
    """`op` operand. Viper's own - and ~ change a local that is in a register."""
    if isinstance(op, ast.Not):
        return negation(operand)
    if isinstance(op, ast.USub):
        return Op("-", 0, operand)
    return Op("^", operand, -1) if isinstance(op, ast.Invert) else operand


def compare(op: ast.cmpop, left: Expr, right: Expr, less: str = "<") -> Expr:
    """left `op` right, as 0 or 1."""
    if isinstance(op, (ast.Gt, ast.LtE)):
        left, right = right, left
    test = Op("==" if isinstance(op, (ast.Eq, ast.NotEq)) else less, left, right)
    return negation(test) if isinstance(op, (ast.NotEq, ast.LtE, ast.GtE)) else test


def builtin(code: Writer, name: str, arguments: list[Expr]) -> Expr:
    """abs, min or max, or int of what is an int already."""
    result = code.hold(arguments[0])
    if name == "abs":
        code.branch(Op("<", result, 0)).then.append(Set(result, Op("-", 0, result)))
    for argument in arguments[1:]:
        other = code.hold(argument)
        better = Op("<", other, result) if name == "min" else Op("<", result, other)
        code.branch(better).then.append(Set(result, other))
    return result
