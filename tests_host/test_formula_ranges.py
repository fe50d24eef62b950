"""The range that the compiler assumes of a formula, against Python's own arithmetic."""

import operator
import random

import pytest

from fixtrig_compiler.ir.formulas import Formula
from fixtrig_compiler.operators import Builtin, PythonOperator, UnaryOperator
from fixtrig_compiler.passes.formula_ranges import formula_range
from fixtrig_compiler.ranges import Range

UNARY = {
    UnaryOperator.POSITIVE: operator.pos,
    UnaryOperator.NEGATIVE: operator.neg,
    UnaryOperator.INVERT: operator.invert,
    Builtin.ABS: abs,
    Builtin.INT: int,
}
BINARY = {
    PythonOperator.ADD: operator.add,
    PythonOperator.SUBTRACT: operator.sub,
    PythonOperator.MULTIPLY: operator.mul,
    PythonOperator.FLOOR_DIVIDE: operator.floordiv,
    PythonOperator.MODULO: operator.mod,
    PythonOperator.LEFT_SHIFT: operator.lshift,
    PythonOperator.RIGHT_SHIFT: operator.rshift,
    PythonOperator.AND: operator.and_,
    PythonOperator.OR: operator.or_,
    PythonOperator.XOR: operator.xor,
    PythonOperator.LESS: operator.lt,
    PythonOperator.NOT_EQUAL: operator.ne,
    Builtin.MIN: min,
    Builtin.MAX: max,
}
EXACT = UNARY | BINARY
LONGEST_SHIFT = 1000  # past which a result would only take up memory


def number(rng):
    bits = rng.choice([0, 1, 2, 4, 6, 7, 31, 32, 63, 64, 90])
    return rng.choice([1, 1, -1]) * rng.choice([rng.getrandbits(bits), (1 << bits) - 1, 1 << bits])


def leaf(rng):
    """A value, and a range that holds it, or None for no limit."""
    low, middle, high = sorted(number(rng) for _ in range(3))
    value = rng.choice([low, middle, high])
    return value, rng.choice([Range(low, high), Range(low, high), Range(value, value), None])


def formula(rng, operation, depth):
    """A formula, its exact result, and the ranges of its leaves."""
    operands, values, spans = [], [], []
    for _ in range(1 if operation in UNARY else 2):
        if depth and rng.random() < 0.3:
            operand, value, inner = formula(rng, rng.choice(list(EXACT)), depth - 1)
        else:
            value, span = leaf(rng)
            operand, inner = None, [span]
        operands.append(operand)
        values.append(value)
        spans += inner
    if operation is PythonOperator.LEFT_SHIFT and values[1] > LONGEST_SHIFT:
        raise OverflowError
    return Formula(operation, tuple(operands)), EXACT[operation](*values), spans


@pytest.mark.parametrize("operation", EXACT, ids=lambda operation: operation.name)
def test_the_range_holds_the_exact_result(operation):
    rng, limited = random.Random(0), 0
    for _ in range(2000):
        try:
            tree, result, spans = formula(rng, operation, depth=2)
        except (ZeroDivisionError, ValueError, OverflowError):
            continue
        if span := formula_range(tree, spans):
            assert span.holds(result), (str(tree), spans, result)
            limited += 1
    assert limited > 100


@pytest.mark.parametrize(
    ("operation", "spans", "expected"),
    [
        (PythonOperator.MULTIPLY, [Range(-2, 3), Range(0, 1 << 70)], Range(-2 << 70, 3 << 70)),
        (PythonOperator.AND, [None, Range(255, 255)], Range(0, 255)),
        (PythonOperator.AND, [None, Range(-1, 255)], None),
        (PythonOperator.LESS, [None, None], Range(0, 1)),
        (PythonOperator.ADD, [None, Range(1, 1)], None),
        (PythonOperator.LEFT_SHIFT, [Range(1, 1), Range(0, 1 << 40)], None),
        (PythonOperator.POWER, [Range(2, 2), Range(-1, 1 << 40)], None),
    ],
)
def test_what_gives_a_limit(operation, spans, expected):
    assert formula_range(Formula(operation, (None, None)), spans) == expected
