"""Lowering conditions, comparisons, `and`, `or` and conditional expressions."""

import ast
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import pairwise

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import BOOL, I64, NONE, OBJECT, Int, Type, Value, Var
from fixtrig_compiler.lowering import arithmetic, numbers
from fixtrig_compiler.lowering.builder import FunctionBuilder
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.python_operators import PYTHON_OPERATORS
from fixtrig_compiler.lowering.storage import settled
from fixtrig_compiler.lowering.terms import Dual, Term
from fixtrig_compiler.operators import IntOperator, Predicate, PythonOperator
from fixtrig_compiler.ranges import INT32

_LONGEST_UNROLLED_TUPLE = 8  # `x in (1, 2)` becomes one comparison an item, up to this many

# Lowers one operand, into whichever block is current when it is called.
_LazyOperand = Callable[[], Term]


def condition(context: Context, node: ast.expr) -> Value:
    """Lower an expression of which only the truth is wanted, to a BOOL.

    This differs from the truth of its value: in `if a or b`, `a.__bool__` must run only once.
    """
    builder = context.builder
    if node in context.function.constants:
        return Int(BOOL, 1 if context.function.constants[node] else 0)
    with builder.at_line(node.lineno):
        match node:
            case ast.IfExp():
                result = Var("choice", BOOL)
                for_each_arm(
                    context, node, lambda arm: builder.set(result, condition(context, arm))
                )
                return builder.get(result)
            case ast.BoolOp(op, values):
                operands = [partial(condition, context, value) for value in values]
                return _first_truth(builder, operands, stops_at=isinstance(op, ast.Or))
            case ast.Compare():
                return _first_truth(builder, _links(context, node), stops_at=False)
        return numbers.truth(builder, context.term(node))


def for_each_arm(context: Context, node: ast.expr, lower: Callable[[ast.expr], None]) -> None:
    """Call `lower` in each arm of a conditional expression, or once for any other expression."""
    if not isinstance(node, ast.IfExp):
        lower(node)
        return
    branch = context.builder.branch(condition(context, node.test))
    for block, arm in ((branch.then, node.body), (branch.otherwise, node.orelse)):
        with context.builder.into(block), context.frame.may_not_run():
            for_each_arm(context, arm, lower)


def conditional_expression(context: Context, node: ast.IfExp) -> Term:
    """Lower `a if test else b` for its value."""
    result = context.storage_for(node)
    for_each_arm(context, node, lambda arm: result.store(context.term(arm)))
    return result.load()


def and_or(context: Context, node: ast.BoolOp) -> Term:
    """Lower `a and b` or `a or b` for its value."""
    operands = [partial(context.term, value) for value in node.values]
    return _first_value(context, node, operands, stops_at=isinstance(node.op, ast.Or))


def comparison(context: Context, node: ast.Compare) -> Term:
    """Lower a comparison, or a chain such as `a < b < c`, for its value."""
    return _first_value(context, node, _links(context, node), stops_at=False)


def _first_truth(
    builder: FunctionBuilder, operands: Sequence[_LazyOperand], *, stops_at: bool
) -> Value:
    """The truth of the first operand for which that is `stops_at`, or else of the last."""
    *leading, last = operands
    if not leading:
        return numbers.truth(builder, last())
    result = Var("choice", BOOL)
    scope = builder.add(ops.Scope())
    with builder.into(scope.body):
        for operand in leading:
            truth = numbers.truth(builder, operand())
            builder.set(result, truth)
            builder.leave_if(truth if stops_at else builder.negated(truth), scope)
        builder.set(result, numbers.truth(builder, last()))
    return builder.get(result)


def _first_value(
    context: Context, node: ast.expr, operands: Sequence[_LazyOperand], *, stops_at: bool
) -> Term:
    """The first operand whose truth is `stops_at`, or else the last. No later one is evaluated."""
    *leading, last = operands
    if not leading:
        return last()
    builder, result = context.builder, context.storage_for(node)
    scope = builder.add(ops.Scope())
    with builder.into(scope.body):
        for operand in leading:
            result.store(operand())
            truth = numbers.truth(builder, result.load())
            builder.leave_if(truth if stops_at else builder.negated(truth), scope)
        result.store(last())
    return result.load()


# Comparisons


def _links(context: Context, node: ast.Compare) -> list[_LazyOperand]:
    """Each comparison of a chain. They share their operands, so they must be lowered in order."""
    builder, function = context.builder, context.function
    earlier: dict[ast.expr, Term] = {}

    def link(left: ast.expr, op: ast.cmpop, right: ast.expr) -> Term:
        is_operator = type(op) in PYTHON_OPERATORS
        is_numeric = is_operator and function.may_be_int(left) and function.may_be_int(right)
        append = arithmetic.append_operand if is_numeric else Context.append_term
        terms = [earlier[left]] if left in earlier else []
        if not terms:
            append(context, terms, left)
        append(context, terms, right)
        if not is_numeric or right is not node.comparators[-1]:
            terms = [settled(builder, term) for term in terms]
        a, b = terms
        earlier[right] = b
        if is_numeric:
            return arithmetic.tree(builder, PYTHON_OPERATORS[type(op)], terms)
        if is_operator:
            return _on_objects(builder, ops.BinaryOp(PYTHON_OPERATORS[type(op)]), OBJECT, a, b)
        if isinstance(op, ast.Is | ast.IsNot):
            outcome = _is(builder, a, b)
        else:
            outcome = _contains(builder, a, b, function.constants[right])
        return builder.negated(outcome) if isinstance(op, ast.IsNot | ast.NotIn) else outcome

    pairs = pairwise([node.left, *node.comparators])
    return [partial(link, a, op, b) for op, (a, b) in zip(node.ops, pairs, strict=True)]


def _on_objects(builder: FunctionBuilder, op: ops.Op, result: Type, a: Term, b: Term) -> Value:
    return builder.value(op, result, numbers.as_object(builder, a), numbers.as_object(builder, b))


def _is(builder: FunctionBuilder, a: Term, b: Term) -> Value:
    if isinstance(a, Dual) and b == NONE:  # an int is never None, so it need not be boxed
        is_none = builder.value(ops.Is(), BOOL, a.object, NONE)
        return builder.arith(IntOperator.AND, a.is_boxed, is_none)
    return _on_objects(builder, ops.Is(), BOOL, a, b)


def _contains(builder: FunctionBuilder, item: Term, container: Term, constant: object) -> Value:
    """Lower `item in container`. `constant` is the container's value, if that is known."""
    if not isinstance(constant, tuple) or not _is_worth_unrolling(constant):
        return _on_objects(builder, ops.BinaryOp(PythonOperator.IN), BOOL, item, container)

    def test(value: Value) -> Value:
        if value.type is OBJECT:
            return _on_objects(builder, ops.BinaryOp(PythonOperator.IN), BOOL, value, container)
        wide = builder.convert(value, I64)
        tests = [builder.compare(Predicate.EQ, wide, choice) for choice in constant]
        return reduce(partial(builder.arith, IntOperator.OR), tests)

    return numbers.converted(builder, numbers.as_operand(builder, item), BOOL, test)


def _is_worth_unrolling(choices: tuple[object, ...]) -> bool:
    is_short = 0 < len(choices) <= _LONGEST_UNROLLED_TUPLE
    return is_short and all(type(choice) is int and INT32.holds(choice) for choice in choices)
