"""Lowering operators: to a tree where the operands may be ints, and else to the firmware's."""

import ast
from collections.abc import Sequence

from fixtrig_compiler.analysis.function import Operator, operands
from fixtrig_compiler.analysis.low_bits import Demand, Demands
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.formulas import Formula
from fixtrig_compiler.ir.values import BOOL, OBJECT, Value
from fixtrig_compiler.lowering import numbers
from fixtrig_compiler.lowering.builder import FunctionBuilder
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.python_operators import PYTHON_OPERATORS, UNARY_OPERATORS
from fixtrig_compiler.lowering.storage import settled
from fixtrig_compiler.lowering.terms import EXACT, MOST_LEAVES, Dual, Term, Tree, leaves
from fixtrig_compiler.operators import Builtin, Operation


def tree(
    builder: FunctionBuilder,
    operator: Operation,
    terms: Sequence[Term],
    demand: Demand = None,
    demands: Demands = EXACT,
    *,
    in_place: bool = False,
) -> Tree:
    """The tree for an operator on any terms. Those are settled first if it would be too large."""
    if sum(len(list(leaves(term))) for term in terms) > MOST_LEAVES:
        terms = [settled(builder, term) for term in terms]
    pairs = zip(terms, (demands.left, demands.right), strict=False)
    prepared = [numbers.as_operand(builder, term, bits) for term, bits in pairs]
    return Tree(operator, prepared, demand, demands, in_place)


def append_operand(
    context: Context, terms: list[Term], node: ast.expr, demand: Demand = None
) -> None:
    """Lower an operand of a tree, which comes after some `terms`, and add it to them."""
    context.append_term(terms, node, demand)
    # An object is split just after its own code, so that the two can merge if that is inlined.
    terms[-1] = numbers.as_operand(context.builder, terms[-1], demand)


def operation(
    context: Context, node: Operator, demand: Demand = None, first: Term | None = None
) -> Term:
    """Lower any operator but `not`. `first` is its first operand, if that is lowered already."""
    builder, function = context.builder, context.function
    if not function.is_arithmetic(node):
        return _on_objects(context, node, first)
    demands = function.demands(node, demand)
    nodes = operands(node)
    terms: list[Term] = []
    if first is None:
        append_operand(context, terms, nodes[0], demands.left)
    else:
        terms.append(numbers.as_operand(builder, first, demands.left))
    if isinstance(node, ast.UnaryOp):
        return tree(builder, UNARY_OPERATORS[type(node.op)], terms, demand, demands)
    append_operand(context, terms, nodes[1], demands.right)
    operator = PYTHON_OPERATORS[type(node.op)]
    return tree(
        builder, operator, terms, demand, demands, in_place=isinstance(node, ast.AugAssign)
    )


def _on_objects(context: Context, node: Operator, first: Term | None) -> Value:
    builder, nodes = context.builder, operands(node)
    left = context.as_object(nodes[0]) if first is None else numbers.as_object(builder, first)
    if isinstance(node, ast.UnaryOp):
        formula = Formula(UNARY_OPERATORS[type(node.op)], (None,))
        return builder.value(ops.Evaluate(formula, [1]), OBJECT, left)
    op = ops.BinaryOp(PYTHON_OPERATORS[type(node.op)], in_place=isinstance(node, ast.AugAssign))
    return builder.value(op, OBJECT, left, context.as_object(nodes[1]))


def extreme(builder: FunctionBuilder, which: Builtin, first: Term, second: Term) -> Tree:
    """The tree for `min` or `max` of two terms. That may be one of them, so a bool stays one."""
    terms = [first, second]
    if any(map(_is_bool, terms)):
        terms = [numbers.as_object(builder, term) for term in terms]
    return tree(builder, which, terms)


def _is_bool(term: Term) -> bool:
    if isinstance(term, Tree):
        return term.is_comparison
    return (term.word if isinstance(term, Dual) else term).type is BOOL
