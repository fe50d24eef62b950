"""Recompiles a viper function so that CPython computes it in a board's 32-bit words.

Viper fixes the kind of each local where it is first assigned, and gives an operation the kind of
its left operand. Sums, products and bitwise operations give the same low bits however wide they
are, so a value is wrapped only where it is stored, compared, divided or shifted right.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable
from types import FunctionType
from typing import Any

from fixtrig._host.arguments import as_word

WORD_MASK = (1 << 32) - 1
_SIGN_BIT = 1 << 31
_WORDS = ("int", "uint")
_POINTERS = ("ptr8", "ptr16", "ptr32")
_ADDRESSES = ("ptr8", "ptr16", "ptr32", "address")  # any other kind is "object"


def _shift_count(count: int) -> int:
    if count >> 5:
        raise OverflowError("boards differ on a shift count outside 0..31")
    return count


def _floor_divide(dividend: int, divisor: int) -> int:
    # Where the signs differ, a board moves the dividend away from 0, and then truncates.
    moved = dividend + ((dividend ^ divisor) >> 31 & ((divisor >> 31 | 1) - divisor))
    if (moved + _SIGN_BIT) >> 32:
        raise OverflowError("a board's floor division overflows here")
    return dividend // divisor


def _call(function: Callable[..., int], *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(function.__name__, ast.Load()), list(arguments), [])


def _wrapped(value: ast.expr, kind: str) -> ast.expr:
    if kind == "uint":
        return ast.BinOp(value, ast.BitAnd(), ast.Constant(WORD_MASK))
    raised = _wrapped(ast.BinOp(value, ast.Add(), ast.Constant(_SIGN_BIT)), "uint")
    return ast.BinOp(raised, ast.Sub(), ast.Constant(_SIGN_BIT))


class _Narrower(ast.NodeTransformer):
    """Visiting an expression gives its value as a board holds it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.constants = {k: v for k, v in function.__globals__.items() if type(v) is int}
        self.kinds = dict.fromkeys(self.constants, "int")
        for name, annotation in function.__annotations__.items():
            kind = getattr(annotation, "__name__", "")
            self.kinds[name] = kind if kind in _WORDS + _POINTERS else "object"

    def kind(self, node: ast.expr) -> str:
        if isinstance(node, ast.Constant):
            return "int" if type(node.value) is int else "object"
        if isinstance(node, ast.Name):
            return self.kinds.get(node.id, "object")
        if isinstance(node, ast.BinOp):
            sides = [self.kind(node.left), self.kind(node.right)]
            addresses = sides.count("address")
            return ("address" if addresses == 1 else "uint") if addresses else sides[0]
        if isinstance(node, ast.UnaryOp) and not isinstance(node.op, ast.Not):
            return self.kind(node.operand)
        if isinstance(node, ast.IfExp):
            return self.kind(node.orelse)
        if isinstance(node, ast.Subscript) and self.kind(node.value) in _POINTERS:
            return "int"
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            if node.func.id in _WORDS:
                is_address = self.kind(node.args[0]) in _ADDRESSES
                return "address" if is_address else node.func.id
            return node.func.id if node.func.id in _POINTERS else "object"
        return "object"

    def low_bits(self, node: ast.expr) -> tuple[ast.expr, bool]:
        """An expression with a word's low 32 bits, and whether it needs no wrapping."""
        if isinstance(node, ast.Call) and self.kind(node.args[0]) in _WORDS:  # a cast
            value, fits = self.low_bits(node.args[0])
            return value, fits and self.kind(node.args[0]) == self.kind(node)
        if isinstance(node, ast.Call) and isinstance(node.args[0], ast.Name):  # of an object
            word = _call(as_word, node.args[0], ast.Constant(node.args[0].id))
            return word, self.kind(node) == "int"
        if isinstance(node, ast.IfExp) and self.kind(node.body) == "object":
            return ast.Constant(0), True  # its own bits: here each is on the heap, and so even
        if isinstance(node, ast.UnaryOp):
            return ast.UnaryOp(node.op, self.low_bits(node.operand)[0]), False
        if isinstance(node, ast.BinOp) and self.kind(node.left) in _WORDS:
            return self.operation(node)
        fits = isinstance(node, (ast.Name, ast.Constant, ast.IfExp)) or (
            isinstance(node, ast.Subscript) and self.kind(node.value) != "ptr32"
        )
        self.generic_visit(node)
        return node, fits

    def operation(self, node: ast.BinOp) -> tuple[ast.expr, bool]:
        if isinstance(node.op, ast.FloorDiv):
            return _call(_floor_divide, self.visit(node.left), self.visit(node.right)), False
        if isinstance(node.op, ast.Mod):
            return ast.BinOp(self.visit(node.left), node.op, self.visit(node.right)), True
        if isinstance(node.op, (ast.LShift, ast.RShift)):
            known = getattr(node.right, "value", self.constants.get(getattr(node.right, "id", "")))
            count = (
                node.right if known in range(32) else _call(_shift_count, self.visit(node.right))
            )
            if isinstance(node.op, ast.RShift):
                return ast.BinOp(self.visit(node.left), node.op, count), True
            return ast.BinOp(self.low_bits(node.left)[0], node.op, count), False
        alike = self.kind(node.left) == self.kind(node.right)
        (left, left_fits), (right, right_fits) = map(self.low_bits, (node.left, node.right))
        bitwise = isinstance(node.op, (ast.BitAnd, ast.BitOr, ast.BitXor))
        return ast.BinOp(left, node.op, right), bitwise and alike and left_fits and right_fits

    def visit(self, node: ast.AST) -> Any:
        kind = self.kind(node) if isinstance(node, ast.expr) else None
        is_target = isinstance(getattr(node, "ctx", None), ast.Store)
        if isinstance(node, ast.expr) and kind in _WORDS and not is_target:
            value, fits = self.low_bits(node)
            return value if fits else _wrapped(value, kind)
        return super().visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        for target in node.targets:
            pairs = [(target, node.value)]
            if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                pairs = list(zip(target.elts, node.value.elts, strict=True))
            for name, value in pairs:
                if isinstance(name, ast.Name):
                    self.kinds.setdefault(name.id, self.kind(value))
        return self.generic_visit(node)

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        is_a_cast = ast.unparse(node.test) == "1" and self.kind(node.body) in _WORDS
        if is_a_cast and self.kind(node) == "object":  # to the small int that has these bits
            return ast.BinOp(self.visit(node.body), ast.RShift(), ast.Constant(1))
        return self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        current = ast.parse(ast.unparse(node.target), mode="eval").body
        plain = ast.Assign([node.target], ast.BinOp(current, node.op, node.value))
        return self.visit(ast.copy_location(plain, node))

    def visit_For(self, node: ast.For) -> ast.AST:
        if isinstance(node.target, ast.Name) and ast.unparse(node.iter).startswith("range("):
            self.kinds.setdefault(node.target.id, "int")
        return self.generic_visit(node)


def in_32_bits(function: Callable[..., Any]) -> FunctionType:
    """A function that does what a 32-bit board does with this one's source."""
    assert isinstance(function, FunctionType)
    try:
        lines, first_line = inspect.getsourcelines(function)
    except OSError:  # a bundled program has no source; the library is right at any wider word too
        return function
    module = ast.increment_lineno(ast.parse(textwrap.dedent("".join(lines))), first_line - 1)
    definition = module.body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.decorator_list = []
    narrower = _Narrower(function)
    definition.body = [narrower.visit(statement) for statement in definition.body]
    # Each helper is a keyword's default, which leaves the module's own globals as they are.
    helpers = {helper.__name__: helper for helper in (_shift_count, _floor_divide, as_word)}
    definition.args.kwonlyargs = [ast.arg(name) for name in helpers]
    definition.args.kw_defaults = [ast.Name(name, ast.Load()) for name in helpers]
    made: dict[str, Any] = dict(helpers)
    code = compile(ast.fix_missing_locations(module), function.__code__.co_filename, "exec")
    exec(code, function.__globals__, made)
    narrowed: FunctionType = made[definition.name]
    return narrowed
