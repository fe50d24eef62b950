"""Folding the expressions whose values the file alone decides."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from fixtrig_compiler.analysis import library

# A dotted path such as "fixtrig.fixed.mul" or "builtins.len"; a function of the file; a constant;
# or None for whatever may differ when the code runs.
Meaning = str | ast.FunctionDef | ast.Constant | None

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
MOST_BITS = 1 << 16  # in a constant; far larger ones would take mpy-cross for ever
UNKNOWN: Any = object()


def is_const_call(node: ast.AST) -> bool:
    """MicroPython knows `const` by its spelling."""
    match node:
        case ast.Call(ast.Name("const"), [_], []):
            return True
    return False


def _result_bits(op: ast.operator, left: int, right: int) -> int:
    if isinstance(op, ast.Pow):
        return (abs(left).bit_length() - 1) * right
    return left.bit_length() + (right if isinstance(op, ast.LShift) else right.bit_length())


class Constants:
    """The values of expressions, where `meaning` tells what each name stands for."""

    def __init__(self, meaning: Callable[[ast.expr], Meaning]) -> None:
        self._meaning = meaning
        self._values: dict[ast.AST, Any] = {}
        self.huge: list[ast.expr] = []  # those of over MOST_BITS, which are left unknown

    def __contains__(self, node: ast.AST) -> bool:
        return self[node] is not UNKNOWN

    def __getitem__(self, node: ast.AST) -> Any:
        if node not in self._values:
            self._values[node] = self._fold(node)
        return self._values[node]

    def integer(self, node: ast.AST) -> int | None:
        """The value of an expression, if it is a constant int or bool."""
        value = self[node]
        return value if isinstance(value, int) else None

    def _fold(self, node: ast.AST) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(ctx=ast.Load()) | ast.Attribute(ctx=ast.Load()):
                return self._named(self._meaning(node))
            case ast.Tuple(items, ast.Load()) if all(item in self for item in items):
                return tuple(self[item] for item in items)
            case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
                value = self.integer(operand)
                return UNKNOWN if value is None else OPERATORS[type(op)](int(value))
            case ast.BinOp(op=op) if type(op) in OPERATORS:
                return self._binary(node)
            case ast.Call(args=[argument]) if is_const_call(node):
                return self[argument]
            case ast.Call(function, arguments, []):
                return self._call(self._meaning(function), arguments)
        return UNKNOWN

    def _named(self, meaning: Meaning) -> Any:
        if isinstance(meaning, str) and isinstance(value := library.public(meaning), int):
            return value
        return meaning.value if isinstance(meaning, ast.Constant) else UNKNOWN

    def _binary(self, node: ast.BinOp) -> Any:
        left, right = self.integer(node.left), self.integer(node.right)
        if left is None or right is None or (isinstance(node.op, ast.Pow) and right < 0):
            return UNKNOWN
        if _result_bits(node.op, left, right) > MOST_BITS:
            self.huge.append(node)
            return UNKNOWN
        try:
            return OPERATORS[type(node.op)](left, right)
        except (ZeroDivisionError, ValueError):  # that must wait until the line runs
            return UNKNOWN

    def _call(self, path: Meaning, arguments: list[ast.expr]) -> Any:
        if not isinstance(path, str) or path not in library.KERNELS:
            return UNKNOWN
        values = [value for value in map(self.integer, arguments) if value is not None]
        if not len(values) == len(arguments) == len(library.argument_bits(path)):
            return UNKNOWN
        result = library.constant_result(path, values)
        return UNKNOWN if result is None else result
