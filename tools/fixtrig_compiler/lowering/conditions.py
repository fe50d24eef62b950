"""Lowering conditions, comparisons, `and`, `or` and conditional expressions."""

import ast
from collections.abc import Callable, Sequence
from functools import partial, reduce

from fixtrig_compiler.analysis import kinds
from fixtrig_compiler.analysis.kinds import Kind
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import BOOL, I32, Int, Type, Value, Var
from fixtrig_compiler.lowering.builder import FunctionBuilder
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.integers import as_integer
from fixtrig_compiler.lowering.python_operators import PYTHON_OPERATORS
from fixtrig_compiler.operators import COMPARISONS, IntOperator, Predicate, PythonOperator

_LONGEST_UNROLLED_TUPLE = 8  # `x in (1, 2)` becomes one comparison an item, up to this many

# Lowers one operand, into whichever block is current when it is called.
_LazyOperand = Callable[[], Value]


def condition(context: Context, node: ast.expr) -> Value:
    """Lower an expression of which only the truth is wanted, to a BOOL.

    This differs from the truth of its value: in `if a or b`, `a.__bool__` must run only once.
    """
    builder = context.builder
    if node in context.function.constants:
        return Int(BOOL, 1 if context.function.constants[node] else 0)
    match node:
        case ast.IfExp():
            return _choose(context, node, condition, BOOL)
        case ast.BoolOp():
            with builder.at_line(node.lineno):
                return _and_or(context, node, condition, BOOL)
        case ast.Compare():
            with builder.at_line(node.lineno):
                return comparison(context, node, BOOL)
    return builder.truth(context.expression(node))


def conditional_expression(context: Context, node: ast.IfExp) -> Value:
    """Lower `a if test else b` for its value."""
    return _choose(context, node, Context.expression, context.type_of(node))


def and_or(context: Context, node: ast.BoolOp) -> Value:
    """Lower `a and b` or `a or b` for its value."""
    return _and_or(context, node, Context.expression, context.type_of(node))


def comparison(context: Context, node: ast.Compare, wanted: Type) -> Value:
    """Lower a comparison, or a chain such as `a < b < c`, to a value of the `wanted` type."""
    nodes = [node.left, *node.comparators]
    values = {node.left: context.expression(node.left)}

    def link(left: ast.expr, op: ast.cmpop, right: ast.expr) -> Value:
        builder = context.builder
        values[right] = context.expression(right)
        a, b = values[left], values[right]
        if context.function.compares_words(left, op, right):
            predicate = COMPARISONS[PYTHON_OPERATORS[type(op)]]
            return builder.compare(predicate, as_integer(builder, a), as_integer(builder, b))
        if isinstance(op, ast.Is | ast.IsNot):
            is_same = builder.value(ops.Is(), BOOL, builder.boxed(a), builder.boxed(b))
            return is_same if isinstance(op, ast.Is) else builder.negated(is_same)
        if isinstance(op, ast.In | ast.NotIn):
            is_in = _contains(builder, a, b, context.function.constants[right])
            return is_in if isinstance(op, ast.In) else builder.negated(is_in)
        operator = ops.BinaryOp(PYTHON_OPERATORS[type(op)])
        return builder.value(operator, wanted, builder.boxed(a), builder.boxed(b))

    links = [
        partial(link, left, op, right)
        for left, op, right in zip(nodes, node.ops, node.comparators, strict=False)
    ]
    return _short_circuit(context.builder, links, wanted, stops_at=False)


def _contains(builder: FunctionBuilder, item: Value, container: Value, constant: object) -> Value:
    """Lower `item in container`. `constant` is the container's value, if that is known."""
    if item.type is I32 and isinstance(constant, tuple) and _is_worth_unrolling(constant):
        tests = [builder.compare(Predicate.EQ, item, choice) for choice in constant]
        return reduce(partial(builder.arith, IntOperator.OR), tests)
    operator = ops.BinaryOp(PythonOperator.IN)
    return builder.value(operator, BOOL, builder.boxed(item), builder.boxed(container))


def _is_worth_unrolling(choices: tuple[object, ...]) -> bool:
    is_short = 0 < len(choices) <= _LONGEST_UNROLLED_TUPLE
    return is_short and all(kinds.of_constant(choice) == Kind.INT for choice in choices)


def _choose(
    context: Context, node: ast.IfExp, lower: Callable[[Context, ast.expr], Value], wanted: Type
) -> Value:
    """Lower a conditional expression, with `lower` for each of its arms."""
    builder = context.builder
    result = Var("choice", wanted)
    branch = builder.branch(condition(context, node.test))
    for block, arm in ((branch.then, node.body), (branch.otherwise, node.orelse)):
        with builder.into(block):
            builder.set(result, builder.convert(lower(context, arm), wanted))
    return builder.get(result)


def _and_or(
    context: Context, node: ast.BoolOp, lower: Callable[[Context, ast.expr], Value], wanted: Type
) -> Value:
    """Lower `and` or `or`, with `lower` for each of its operands."""
    operands = [partial(lower, context, value) for value in node.values]
    return _short_circuit(context.builder, operands, wanted, stops_at=isinstance(node.op, ast.Or))


def _short_circuit(
    builder: FunctionBuilder, operands: Sequence[_LazyOperand], wanted: Type, *, stops_at: bool
) -> Value:
    """The first operand whose truth is `stops_at`, or else the last. No later one is evaluated."""
    *leading, last = operands
    if not leading:
        return last()
    result = Var("choice", wanted)
    scope = builder.add(ops.Scope())
    with builder.into(scope.body):
        for operand in leading:
            value = operand()
            builder.set(result, builder.convert(value, wanted))
            truth = builder.truth(value)
            builder.leave_if(truth if stops_at else builder.negated(truth), scope)
        builder.set(result, builder.convert(last(), wanted))
    return builder.get(result)
