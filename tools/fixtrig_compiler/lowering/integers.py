"""The fast path of a term: its arithmetic on machine integers, in the body of a `Guarded`.

Each operator works in 64 bits behind a guard against overflow, or wraps if only its low bits are
demanded. A later pass narrows it to 32 bits where it can. `analysis/low_bits.py` explains demands.
Whatever would raise, or give a float, fails a guard and so is left to the firmware.
"""

from collections.abc import Iterable
from functools import partial, reduce

from fixtrig_compiler.analysis.low_bits import MOST_BITS, Demand
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import GUARDED, NEVER, WRAPS, Overflow
from fixtrig_compiler.ir.values import BITS, I32, I64, Int, Literal, Type, Value, Var, wrapped
from fixtrig_compiler.lowering.terms import Dual, Term, Tree, leaves
from fixtrig_compiler.operators import (
    COMPARISONS,
    Builtin,
    IntOperator,
    Operation,
    Predicate,
    PythonOperator,
    UnaryOperator,
)

_MAY_OVERFLOW: dict[Operation, IntOperator] = {
    PythonOperator.ADD: IntOperator.ADD,
    PythonOperator.SUBTRACT: IntOperator.SUB,
    PythonOperator.MULTIPLY: IntOperator.MUL,
}
_ALWAYS_FIT: dict[Operation, IntOperator] = {
    PythonOperator.AND: IntOperator.AND,
    PythonOperator.OR: IntOperator.OR,
    PythonOperator.XOR: IntOperator.XOR,
    Builtin.MIN: IntOperator.MIN,
    Builtin.MAX: IntOperator.MAX,
}
_LARGEST_UNROLLED_POWER = 16


def type_for(demand: Demand) -> Type:
    """The type that has the demanded bits. With no demand, that is I64."""
    return I32 if demand is not None and demand <= BITS[I32] else I64


def guard_leaves(builder: Builder, terms: Iterable[Term]) -> None:
    """Guard that no leaf of these terms is boxed."""
    duals = [leaf for term in terms for leaf in leaves(term) if isinstance(leaf, Dual)]
    # One instruction tests the tags of several objects, and another several flags, but none both.
    for is_operand in (False, True):
        if flags := [dual.is_boxed for dual in duals if dual.is_operand == is_operand]:
            builder.guard(builder.negated(reduce(partial(builder.arith, IntOperator.OR), flags)))


def fast_path(builder: Builder, term: Term, overflow: Overflow = GUARDED) -> Value:
    """A term as an integer or a bool, after `guard_leaves`.

    `overflow` is for its last operator. That may be CHECKED, if a larger result is an error.
    """
    if isinstance(term, Dual):
        return term.word
    if not isinstance(term, Tree):
        return term
    demands = term.demands
    values = [
        builder.convert(fast_path(builder, operand), type_for(demand), WRAPS)
        for operand, demand in zip(term.operands, (demands.left, demands.right), strict=False)
    ]
    if demands.left is not None:
        overflow = WRAPS
    if len(values) == 1:
        return _unary(builder, term.operator, values[0], overflow)
    left, right = values
    if demands.variable_mask:  # a negative mask would keep the high bits, which may have wrapped
        mask = left if demands.left is None else right
        builder.guard(builder.compare(Predicate.GE, mask, 0))
    elif term.operator in (PythonOperator.AND, PythonOperator.MODULO) and demands.left is not None:
        return _masked(builder, term, left, right)
    return _binary(builder, term.operator, left, right, overflow)


def _unary(builder: Builder, operator: Operation, value: Value, overflow: Overflow) -> Value:
    match operator:
        case UnaryOperator.NEGATIVE:
            return builder.arith(IntOperator.SUB, Int(value.type, 0), value, overflow)
        case UnaryOperator.INVERT:
            return builder.arith(IntOperator.XOR, value, -1)
        case Builtin.ABS:
            negated = _unary(builder, UnaryOperator.NEGATIVE, value, overflow)
            return builder.arith(IntOperator.MAX, value, negated)
    return value  # unary plus, or `int`


# Masks


def _constant(term: Term) -> int | None:
    match term:
        case Int(_, value) | Dual(whole=Literal(_, value)):
            return value
    return None


def _masked(builder: Builder, tree: Tree, left: Value, right: Value) -> Value:
    """An `&`, or a `%` by a power of two, whose operands may have wrapped."""
    left_constant, right_constant = map(_constant, tree.operands)
    if tree.operator is PythonOperator.MODULO:
        assert right_constant is not None
        return _and_with_constant(builder, left, right_constant - 1, tree.demand)
    if left_constant is not None:
        return _and_with_constant(builder, right, left_constant, tree.demand)
    if right_constant is not None:
        return _and_with_constant(builder, left, right_constant, tree.demand)
    return builder.arith(IntOperator.AND, left, right)


def _and_with_constant(builder: Builder, value: Value, mask: int, demand: Demand) -> Value:
    # Where the mask keeps a word's sign bit, the result needs a wider type.
    if mask.bit_length() >= BITS[I32] and type_for(demand) is I64:
        value = builder.convert(value, I64)
    result = builder.arith(IntOperator.AND, value, wrapped(mask, value.type))
    if demand is None and mask.bit_length() == MOST_BITS:
        builder.guard(builder.compare(Predicate.GE, result, 0))
    return result


# The other operators


def _binary(
    builder: Builder, operator: Operation, a: Value, b: Value, overflow: Overflow
) -> Value:
    match operator:
        case PythonOperator.FLOOR_DIVIDE:
            builder.guard(builder.compare(Predicate.NE, b, 0))
            return builder.arith(IntOperator.DIV, a, b, overflow)
        case PythonOperator.MODULO:
            builder.guard(builder.compare(Predicate.NE, b, 0))
            return builder.arith(IntOperator.MOD, a, b)
        case PythonOperator.POWER:
            builder.guard(builder.compare(Predicate.GE, b, 0))
            return _power(builder, a, b, overflow)
        case PythonOperator.LEFT_SHIFT | PythonOperator.RIGHT_SHIFT:
            builder.guard(builder.compare(Predicate.GE, b, 0))
            return _shift(builder, operator, a, b, overflow)
        case PythonOperator() if operator in COMPARISONS:
            return builder.compare(COMPARISONS[operator], a, b)
    if operator in _ALWAYS_FIT:
        return builder.arith(_ALWAYS_FIT[operator], a, b)
    return builder.arith(_MAY_OVERFLOW[operator], a, b, overflow)


def _shift(
    builder: Builder, operator: Operation, value: Value, count: Value, overflow: Overflow
) -> Value:
    """Shift by any count from 0 up, though the IR takes only those below the type's width."""
    largest = BITS[value.type] - 1
    clamped = builder.convert(builder.arith(IntOperator.MIN, count, largest), value.type, NEVER)
    if operator is PythonOperator.RIGHT_SHIFT:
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
