"""Lowering arithmetic.

Each operator is checked in 64 bits, or wraps if only its low bits are demanded. A later pass
narrows it to 32 bits where it can. `analysis/low_bits.py` explains demands.
"""

import ast
from collections.abc import Sequence

from fixtrig_compiler import errors
from fixtrig_compiler.analysis.function import Operator, operands
from fixtrig_compiler.analysis.kinds import Kind
from fixtrig_compiler.analysis.low_bits import MOST_BITS, Demand, Demands
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import CHECKED, NEVER, WRAPS, Overflow
from fixtrig_compiler.ir.values import BITS, I32, I64, Int, Type, Value, Var
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.operators import IntOperator, Predicate

_MAY_OVERFLOW: dict[type, IntOperator] = {
    ast.Add: IntOperator.ADD,
    ast.Sub: IntOperator.SUB,
    ast.Mult: IntOperator.MUL,
}
_BITWISE: dict[type, IntOperator] = {
    ast.BitAnd: IntOperator.AND,
    ast.BitOr: IntOperator.OR,
    ast.BitXor: IntOperator.XOR,
}
_LARGEST_UNROLLED_POWER = 16


def as_integer(builder: Builder, value: Value, demand: Demand = None) -> Value:
    """Convert a value to the type that has the demanded bits. With no demand, that is I64."""
    return builder.convert(value, _type_for(demand), _overflow_for(demand))


def word_arguments(
    context: Context, nodes: Sequence[ast.expr], demands: Sequence[Demand]
) -> list[Value]:
    """Lower the arguments of a kernel or of `range` to I32s. Each has one of the `demands`."""
    values = [_operand(context, node, demand) for node, demand in zip(nodes, demands, strict=True)]
    return [
        context.builder.convert(value, I32, _overflow_for(demand))
        for value, demand in zip(values, demands, strict=True)
    ]


def arithmetic(
    context: Context, node: Operator, demand: Demand = None, first: Value | None = None
) -> Value:
    """Lower an operator on integers, of whose result `demand` says how much is needed.

    `first` is the value of its first operand, if that has been lowered already.
    """
    builder = context.builder
    demands = context.function.demands(node, demand)
    overflow = _overflow_for(demands.left)
    if isinstance(node, ast.UnaryOp):
        value = as_integer(builder, _operand(context, node.operand, demand), demand)
        return _unary(builder, node.op, value, overflow)

    # As in Python, both operands are evaluated before either can raise for not being an int.
    left_node, right_node = operands(node)
    if first is not None:
        context.operand_values[left_node] = first
    left = _operand(context, left_node, demands.left)
    right = _operand(context, right_node, demands.right)
    if context.function.kinds[node] == Kind.BOOL:
        left = _low_bit_as_bool(builder, left)
        right = _low_bit_as_bool(builder, right)
        return builder.arith(_BITWISE[type(node.op)], left, right)

    left = as_integer(builder, left, demands.left)
    right = as_integer(builder, right, demands.right)
    if demands.variable_mask:
        return _and_with_variable_mask(context, node, left, right, demands)
    if isinstance(node.op, ast.BitAnd | ast.Mod) and demands.left is not None:
        return _masked(context, node, left, right, demand)
    return _binary(builder, node.op, left, right, overflow)


def _type_for(demand: Demand) -> Type:
    return I32 if demand is not None and demand <= BITS[I32] else I64


def _overflow_for(demand: Demand) -> Overflow:
    return CHECKED if demand is None else WRAPS


def _operand(context: Context, node: ast.expr, demand: Demand) -> Value:
    """Lower an operand, without converting it. No part of it is ever evaluated twice."""
    if node in context.operand_values:
        return context.operand_values[node]
    if demand is not None and isinstance(node, Operator) and context.function.is_arithmetic(node):
        return arithmetic(context, node, demand)
    value = context.expression(node)
    context.operand_values[node] = value
    return value


def _low_bit_as_bool(builder: Builder, value: Value) -> Value:
    return builder.compare(Predicate.NE, as_integer(builder, value, demand=1), 0)


def _unary(builder: Builder, op: ast.unaryop, value: Value, overflow: Overflow) -> Value:
    match op:
        case ast.USub():
            return builder.arith(IntOperator.SUB, Int(value.type, 0), value, overflow)
        case ast.Invert():
            return builder.arith(IntOperator.XOR, value, -1)
    return value  # unary plus


# Masks


def _and_with_variable_mask(
    context: Context, node: Operator, left: Value, right: Value, demands: Demands
) -> Value:
    """Lower an `&` of which one operand may have wrapped, and the other is the mask.

    A negative mask keeps the high bits. The wrapped operand is then computed again with checks,
    only so that it raises if it overflowed.
    """
    builder = context.builder
    left_node, right_node = operands(node)
    if demands.left is None:
        mask, wrapped_node = left, right_node
    else:
        mask, wrapped_node = right, left_node
    if_negative = builder.branch(builder.compare(Predicate.LT, mask, 0), rare=True)
    known_before = set(context.operand_values)
    with builder.into(if_negative.then):
        as_integer(builder, _operand(context, wrapped_node, None))
    # What the branch computed does not exist outside it.
    for computed in context.operand_values.keys() - known_before:
        del context.operand_values[computed]
    return builder.arith(IntOperator.AND, left, right)


def _masked(
    context: Context, node: ast.BinOp | ast.AugAssign, left: Value, right: Value, demand: Demand
) -> Value:
    """Lower an `&`, or a `%` by a power of two, whose operands may have wrapped."""
    builder = context.builder
    left_constant, right_constant = map(context.function.constants.integer, operands(node))
    if isinstance(node.op, ast.Mod):
        assert right_constant is not None
        return _and_with_constant(builder, left, right_constant - 1, demand)
    if left_constant is not None:
        return _and_with_constant(builder, right, left_constant, demand)
    if right_constant is not None:
        return _and_with_constant(builder, left, right_constant, demand)
    return builder.arith(IntOperator.AND, left, right)


def _and_with_constant(builder: Builder, value: Value, mask: int, demand: Demand) -> Value:
    # Where the mask keeps a word's sign bit, the result needs a wider type.
    if mask.bit_length() >= BITS[I32] and _type_for(demand) is I64:
        value = builder.convert(value, I64)
    result = builder.arith(IntOperator.AND, value, _wrapped(mask, value.type))
    if demand is None and mask.bit_length() == MOST_BITS:
        builder.fail_if(builder.compare(Predicate.LT, result, 0), errors.PAST_64_BITS)
    return result


def _wrapped(value: int, type: Type) -> Int:
    """The constant of a type that has the same low bits as an int."""
    half = 1 << (BITS[type] - 1)
    return Int(type, (value + half) % (2 * half) - half)


# The other operators


def _binary(builder: Builder, op: ast.operator, a: Value, b: Value, overflow: Overflow) -> Value:
    match op:
        case ast.FloorDiv():
            builder.fail_if(builder.compare(Predicate.EQ, b, 0), errors.ZERO_DIVISOR)
            return builder.arith(IntOperator.DIV, a, b, CHECKED)
        case ast.Mod():
            builder.fail_if(builder.compare(Predicate.EQ, b, 0), errors.ZERO_DIVISOR)
            return builder.arith(IntOperator.MOD, a, b)
        case ast.Pow():
            builder.fail_if(builder.compare(Predicate.LT, b, 0), errors.NEGATIVE_POWER)
            return _power(builder, a, b, overflow)
        case ast.LShift() | ast.RShift():
            builder.fail_if(builder.compare(Predicate.LT, b, 0), errors.NEGATIVE_SHIFT)
            return _shift(builder, op, a, b, overflow)
        case ast.BitAnd() | ast.BitOr() | ast.BitXor():
            return builder.arith(_BITWISE[type(op)], a, b)
    return builder.arith(_MAY_OVERFLOW[type(op)], a, b, overflow)


def _shift(
    builder: Builder, op: ast.operator, value: Value, count: Value, overflow: Overflow
) -> Value:
    """Shift by any count from 0 up, though the IR takes only those below the type's width."""
    largest = BITS[value.type] - 1
    clamped = builder.convert(builder.arith(IntOperator.MIN, count, largest), value.type, NEVER)
    if isinstance(op, ast.RShift):
        return builder.arith(IntOperator.SAR, value, clamped)
    # For a larger count, one more bit of shift loses all that is left, as any further ones would.
    extra = builder.convert(builder.compare(Predicate.GT, count, largest), value.type)
    shifted = builder.arith(IntOperator.SHL, value, clamped, overflow)
    return builder.arith(IntOperator.SHL, shifted, extra, overflow)


def _power(builder: Builder, base: Value, exponent: Value, overflow: Overflow) -> Value:
    if isinstance(exponent, Int) and 0 <= exponent.value <= _LARGEST_UNROLLED_POWER:
        product: Value = Int(base.type, 1)
        for _ in range(exponent.value):
            product = builder.arith(IntOperator.MUL, product, base, overflow)
        return product
    return _power_by_squaring(builder, base, exponent, overflow)


def _power_by_squaring(
    builder: Builder, base: Value, exponent: Value, overflow: Overflow
) -> Value:
    """The loop ends before a square that is not needed, since that might overflow."""
    result = Var("power", base.type, may_wrap=overflow is WRAPS)
    square = Var("square", base.type, may_wrap=overflow is WRAPS)
    remaining = Var("exponent", I64)
    builder.set(result, Int(base.type, 1))
    builder.set(square, base)
    builder.set(remaining, exponent)
    loop = builder.add(ops.Loop(most_rounds=BITS[I64]))
    with builder.into(loop.body):
        factor = builder.get(square)
        bits = builder.get(remaining)
        is_odd = builder.compare(Predicate.NE, builder.arith(IntOperator.AND, bits, 1), 0)
        with builder.into(builder.branch(is_odd).then):
            product = builder.arith(IntOperator.MUL, builder.get(result), factor, overflow)
            builder.set(result, product)
        builder.leave_if(builder.compare(Predicate.LE, bits, 1), loop)
        builder.set(remaining, builder.arith(IntOperator.SAR, bits, 1))
        builder.set(square, builder.arith(IntOperator.MUL, factor, factor, overflow))
    return builder.get(result)
