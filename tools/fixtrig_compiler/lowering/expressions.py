"""Choosing the code that lowers each class of expression."""

import ast

from fixtrig_compiler.analysis.low_bits import Demand
from fixtrig_compiler.errors import StaysBytecode
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import OBJECT
from fixtrig_compiler.lowering import (
    arithmetic,
    assignments,
    calls,
    comprehensions,
    conditions,
    displays,
    items,
)
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.outlines import call_outline
from fixtrig_compiler.lowering.terms import Term


def lower_expression(context: Context, node: ast.expr, demand: Demand) -> Term:
    """Lower an expression that is not constant, of which only the `demand` is needed.

    Other code calls `context.term`, which also folds constants and sets the line.
    """
    builder = context.builder
    match node:
        case _ if node in context.function.outlines:
            return call_outline(context, node)
        case ast.Name(name) if context.frame.has(name):
            return context.frame.read(name)
        case ast.Name(name):
            return builder.value(ops.GetGlobal(name), OBJECT)
        case ast.NamedExpr():
            return assignments.named_expression(context, node)
        case ast.Attribute() | ast.Subscript():
            return items.reference(context, node).load(builder)
        case ast.Slice():
            return items.slice_object(context, node)
        case ast.UnaryOp(ast.Not(), operand):
            return builder.negated(conditions.condition(context, operand))
        case ast.BinOp() | ast.UnaryOp():
            return arithmetic.operation(context, node, demand)
        case ast.BoolOp():
            return conditions.and_or(context, node)
        case ast.Compare():
            return conditions.comparison(context, node)
        case ast.IfExp():
            return conditions.conditional_expression(context, node)
        case ast.Call():
            return calls.call(context, node)
        case ast.Tuple():
            return displays.tuple_display(context, node)
        case ast.List():
            return displays.list_display(context, node)
        case ast.Set():
            return displays.set_display(context, node)
        case ast.Dict():
            return displays.dict_display(context, node)
        case ast.JoinedStr():
            return displays.f_string(context, node)
        case ast.ListComp() | ast.SetComp() | ast.DictComp():
            return comprehensions.container(context, node)
    raise StaysBytecode(f"it has a construct that fixtrig does not know ({type(node).__name__})")
