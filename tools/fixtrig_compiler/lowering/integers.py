"""Arithmetic. It is all checked in 64 bits, or wraps under a mask; a later pass narrows it."""

import ast

from fixtrig_compiler import errors
from fixtrig_compiler.analysis import kinds
from fixtrig_compiler.analysis.function import Function, Operator, operands
from fixtrig_compiler.analysis.low_bits import MOST_BITS, Demand
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import CHECKED, NEVER, WRAPS, Overflow
from fixtrig_compiler.ir.values import BITS, BOOL, I32, I64, Int, Type, Value, Var
from fixtrig_compiler.lowering.frame import Frame

_OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
}
_LARGEST_UNROLLED_POWER = 16


def _type_for(demand: Demand) -> Type:
    return I32 if demand is not None and demand <= BITS[I32] else I64


def _wrapped(value: int, type: Type) -> Int:
    half = 1 << (BITS[type] - 1)
    return Int(type, (value + half) % (2 * half) - half)


class Integers(Frame):
    """Lowers the operators on integers."""

    def __init__(self, function: Function) -> None:
        super().__init__(function)
        self._operands: dict[ast.AST, Value] = {}  # a variable mask may need them again

    def operand(self, node: ast.expr, demand: Demand) -> Value:
        """An operand's value, which `integer` converts once the other operands have theirs."""
        if node in self._operands:
            return self._operands[node]
        if demand is not None and isinstance(node, Operator) and self.function.is_arithmetic(node):
            return self.arithmetic(node, demand)
        self._operands[node] = self.expression(node)
        return self._operands[node]

    def integer(self, value: Value, demand: Demand = None) -> Value:
        """A value in the type that has the bits which are demanded."""
        return self.convert(value, _type_for(demand), CHECKED if demand is None else WRAPS)

    def arithmetic(self, node: Operator, demand: Demand, first: Value | None = None) -> Value:
        """An operator's result. `first` is its first operand, if that has been read already."""
        sides, demands = operands(node), self.function.demands(node, demand)
        if first:
            self._operands[sides[0]] = first
        given = list(map(self.operand, sides, demands[:2]))
        if self.function.kinds[node] == kinds.BOOL:
            left, right = (self.compare("ne", self.integer(value, 1), 0) for value in given)
            return self.arith(_OPERATORS[type(node.op)], left, right)
        values = list(map(self.integer, given, demands[:2]))
        if demands.variable_mask:
            masked = int(demands.left is None)
            with self.into(self.branch(self.compare("lt", values[1 - masked], 0), True).then):
                inputs = dict(self._operands)
                self.integer(self.operand(sides[masked], None))
                self._operands = inputs
            return self.arith("and", values[0], values[1])
        overflow = CHECKED if demands.left is None else WRAPS
        if isinstance(node, ast.UnaryOp):
            return self._unary(node.op, values[0], overflow)
        if isinstance(node.op, ast.BitAnd | ast.Mod) and demands.left is not None:
            return self._masked(node, values, demand)
        return self._binary(node.op, values[0], values[1], overflow)

    def _unary(self, op: ast.unaryop, value: Value, overflow: Overflow) -> Value:
        if isinstance(op, ast.USub):
            return self.arith("sub", Int(value.type, 0), value, overflow)
        return self.arith("xor", value, -1) if isinstance(op, ast.Invert) else value

    def _masked(
        self, node: ast.BinOp | ast.AugAssign, values: list[Value], demand: Demand
    ) -> Value:
        constants = list(map(self.function.constants.integer, operands(node)))
        if isinstance(node.op, ast.Mod):
            constants = [None, (constants[1] or 0) - 1]
        for side, mask in enumerate(constants):
            if mask is None:
                continue
            # Where the mask keeps a word's sign bit, the result needs a wider type.
            is_wide = mask.bit_length() >= BITS[I32] and _type_for(demand) is I64
            value = self.convert(values[1 - side], I64) if is_wide else values[1 - side]
            result = self.arith("and", value, _wrapped(mask, value.type))
            if demand is None and mask.bit_length() == MOST_BITS:
                self.fail_if(self.compare("lt", result, 0), errors.PAST_64_BITS)
            return result
        return self.arith("and", values[0], values[1])

    def _binary(self, op: ast.operator, a: Value, b: Value, overflow: Overflow) -> Value:
        if isinstance(op, ast.FloorDiv | ast.Mod):
            self.fail_if(self.compare("eq", b, 0), errors.ZERO_DIVISOR)
            is_quotient = isinstance(op, ast.FloorDiv)
            return self.arith("div", a, b, CHECKED) if is_quotient else self.arith("mod", a, b)
        if isinstance(op, ast.Pow):
            self.fail_if(self.compare("lt", b, 0), errors.NEGATIVE_POWER)
            return self._power(a, b, overflow)
        if isinstance(op, ast.LShift | ast.RShift):
            self.fail_if(self.compare("lt", b, 0), errors.NEGATIVE_SHIFT)
            return self._shift(op, a, b, overflow)
        operator = _OPERATORS[type(op)]
        return self.arith(operator, a, b, NEVER if operator in ("and", "or", "xor") else overflow)

    def _shift(self, op: ast.operator, a: Value, b: Value, overflow: Overflow) -> Value:
        most = BITS[a.type] - 1
        count = self.convert(self.arith("min", b, most), a.type, NEVER)
        if isinstance(op, ast.RShift):
            return self.arith("sar", a, count)
        # One more place loses every bit that is left, as any further ones would.
        further = self.convert(self.compare("gt", b, most), a.type)
        return self.arith("shl", self.arith("shl", a, count, overflow), further, overflow)

    def _power(self, base: Value, exponent: Value, overflow: Overflow) -> Value:
        """By squaring. It makes no square that is not needed, so none overflows first."""
        if isinstance(exponent, Int) and 0 <= exponent.value <= _LARGEST_UNROLLED_POWER:
            product: Value = Int(base.type, 1)
            for _ in range(exponent.value):
                product = self.arith("mul", product, base, overflow)
            return product
        result, square = (Var(name, base.type, overflow is WRAPS) for name in ("power", "square"))
        rest = Var("exponent", I64)
        for var, value in ((result, Int(base.type, 1)), (square, base), (rest, exponent)):
            self.set(var, value)
        loop = self.add(ops.Loop(most_rounds=BITS[I64]))
        with self.into(loop.body):
            factor, bits = self.get(square), self.get(rest)
            with self.into(self.branch(self.compare("ne", self.arith("and", bits, 1), 0)).then):
                self.set(result, self.arith("mul", self.get(result), factor, overflow))
            self.leave_if(self.compare("le", bits, 1), loop)
            self.set(rest, self.arith("sar", bits, 1))
            self.set(square, self.arith("mul", factor, factor, overflow))
        return self.get(result)

    def truth(self, value: Value) -> Value:
        """What `if` makes of a value."""
        if value.type in (I32, I64):
            return self.compare("ne", value, 0)
        return value if value.type is BOOL else self.value(ops.Truth(), BOOL, value)

    def convert(self, value: Value, wanted: Type, overflow: Overflow = CHECKED) -> Value:
        """A constant stays one, so that a power can see it."""
        if isinstance(value, Int) and wanted is I64:
            return Int(I64, value.value)
        return super().convert(value, wanted, overflow)
