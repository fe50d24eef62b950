"""The range of a formula's result, for operands that are ints of any size."""

from collections.abc import Iterable

from fixtrig_compiler import ranges
from fixtrig_compiler.ir.formulas import Formula
from fixtrig_compiler.operators import (
    COMPARISONS,
    Builtin,
    IntOperator,
    Operation,
    PythonOperator,
    UnaryOperator,
)
from fixtrig_compiler.ranges import Range, exactly

Span = Range | None  # None if there is no limit

_LONGEST_SHIFT = 63  # that `ranges.result` takes
_OPERATORS: dict[Operation, IntOperator] = {
    PythonOperator.ADD: IntOperator.ADD,
    PythonOperator.SUBTRACT: IntOperator.SUB,
    PythonOperator.MULTIPLY: IntOperator.MUL,
    PythonOperator.FLOOR_DIVIDE: IntOperator.DIV,
    PythonOperator.MODULO: IntOperator.MOD,
    PythonOperator.LEFT_SHIFT: IntOperator.SHL,
    PythonOperator.RIGHT_SHIFT: IntOperator.SAR,
    PythonOperator.AND: IntOperator.AND,
    PythonOperator.OR: IntOperator.OR,
    PythonOperator.XOR: IntOperator.XOR,
    Builtin.MIN: IntOperator.MIN,
    Builtin.MAX: IntOperator.MAX,
}


def _of_unary(operator: Operation, a: Range) -> Range:
    match operator:
        case UnaryOperator.NEGATIVE:
            return ranges.result(IntOperator.SUB, exactly(0), a)
        case UnaryOperator.INVERT:
            return ranges.result(IntOperator.SUB, exactly(-1), a)
        case Builtin.ABS:
            return Range(0, a.size)
    return a


def _of_binary(operator: Operation, a: Span, b: Span) -> Span:
    if operator in COMPARISONS:
        return Range(0, 1)
    if a and b:
        is_long_shift = operator is PythonOperator.LEFT_SHIFT and b.high > _LONGEST_SHIFT
        if is_long_shift or operator not in _OPERATORS:
            return None
        if operator is PythonOperator.RIGHT_SHIFT and b.high > _LONGEST_SHIFT:
            return a.join(exactly(0))
        return ranges.result(_OPERATORS[operator], a, b)
    if operator is PythonOperator.MODULO and b:
        return b.join(exactly(0))
    mask = a or b
    if operator is PythonOperator.AND and mask and mask.low >= 0:
        return Range(0, mask.high)
    return None


def _apply(formula: Formula, operands: list[Span]) -> Span:
    if len(operands) == 2:
        return _of_binary(formula.operator, *operands)
    return operands[0] and _of_unary(formula.operator, operands[0])


def formula_range(formula: Formula, leaves: Iterable[Span]) -> Span:
    """A range that holds a formula's result, for ints in these ranges, if that is an int."""
    return formula.fold(iter(leaves), _apply)
