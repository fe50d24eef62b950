"""Constant folding: the values of the expressions that the file alone decides."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from fixtrig_compiler.analysis import library

# What a name stands for. It is a dotted path such as "fixtrig.fixed.mul" or "builtins.len", a
# function of the same file, or a constant. It is None if it may differ when the code runs.
Meaning = str | ast.FunctionDef | ast.Constant | None

# The function that applies each of Python's operators on integers.
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
MOST_BITS = 1 << 16  # in a constant; mpy-cross would never finish with far larger ones
UNKNOWN: Any = object()  # the value of an expression that is not constant, since None is one


def is_const_call(node: ast.AST) -> bool:
    """Whether a node is `const(x)`. MicroPython goes by the spelling, whatever was imported."""
    match node:
        case ast.Call(ast.Name("const"), [_], []):
            return True
    return False


def _result_bits(op: ast.operator, left: int, right: int) -> int:
    """Roughly how many bits `left op right` may have, found without computing it."""
    if isinstance(op, ast.Pow):
        return (abs(left).bit_length() - 1) * right
    if isinstance(op, ast.LShift):
        return left.bit_length() + right
    return left.bit_length() + right.bit_length()


class Constants:
    """A mapping from expressions to their constant values, which folds each one on demand.

    `meaning` says what a name or a dotted name stands for.
    """

    def __init__(self, meaning: Callable[[ast.expr], Meaning]) -> None:
        self._meaning = meaning
        self._values: dict[ast.AST, Any] = {}
        self.huge: list[ast.expr] = []  # the expressions of over MOST_BITS, which are not folded

    def __contains__(self, node: ast.AST) -> bool:
        """Whether an expression is constant."""
        return self[node] is not UNKNOWN

    def __getitem__(self, node: ast.AST) -> Any:
        """The value of an expression, or UNKNOWN if it is not constant."""
        if node not in self._values:
            self._values[node] = self._fold(node)
        return self._values[node]

    def integer(self, node: ast.AST) -> int | None:
        """The value of an expression if it is a constant int or bool, or else None."""
        value = self[node]
        return value if isinstance(value, int) else None

    def _fold(self, node: ast.AST) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()):
                return self._fold_name(self._meaning(node))
            case ast.Tuple(items, ast.Load()) if all(item in self for item in items):
                return tuple(self[item] for item in items)
            case ast.UnaryOp(ast.USub(), ast.Constant(float(value))) if value:
                return -value
            case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
                value = self.integer(operand)
                return UNKNOWN if value is None else OPERATORS[type(op)](int(value))
            case ast.BinOp(op=op) if type(op) in OPERATORS:
                return self._fold_binary(node)
            case ast.Call(args=[argument]) if is_const_call(node):
                return self[argument]
            case ast.Call(function, arguments, []):
                return self._fold_call(self._meaning(function), arguments)
        return UNKNOWN

    def _fold_name(self, meaning: Meaning) -> Any:
        """Fold one of the file's constants, or one of the library's, such as `ONE`."""
        if isinstance(meaning, ast.Constant):
            return meaning.value
        if isinstance(meaning, str):
            value = library.public(meaning)
            if isinstance(value, int):
                return value
        return UNKNOWN

    def _fold_binary(self, node: ast.BinOp) -> Any:
        left = self.integer(node.left)
        right = self.integer(node.right)
        if left is None or right is None:
            return UNKNOWN
        if isinstance(node.op, ast.Pow) and right < 0:
            return UNKNOWN  # the result would be a float
        if _result_bits(node.op, left, right) > MOST_BITS:
            self.huge.append(node)
            return UNKNOWN
        try:
            return OPERATORS[type(node.op)](int(left), int(right))  # no bool comes out, on a board
        except (ZeroDivisionError, ValueError):
            return UNKNOWN  # the error must be raised only if the line runs

    def _fold_call(self, path: Meaning, arguments: list[ast.expr]) -> Any:
        """Fold a call of one of the library's functions, if its arguments are constant."""
        if not isinstance(path, str) or path not in library.KERNELS:
            return UNKNOWN
        values = [value for value in map(self.integer, arguments) if value is not None]
        if len(values) != len(arguments) or len(values) != len(library.argument_bits(path)):
            return UNKNOWN
        result = library.constant_result(path, values)
        return UNKNOWN if result is None else result
