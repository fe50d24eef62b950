"""Choosing the code that lowers each class of expression."""

import ast

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import OBJECT, Value
from fixtrig_compiler.lowering import calls, comprehensions, conditions, displays, integers, items
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.python_operators import PYTHON_OPERATORS


def lower_expression(context: Context, node: ast.expr) -> Value:
    """Lower an expression that is not constant, to a value of whichever type is handiest.

    Other code calls `context.expression`, which also folds constants and converts the result.
    """
    builder = context.builder
    match node:
        case ast.Name(name) if name in context.function.local_names:
            return context.frame.read(name)
        case ast.Name(name):
            return builder.value(ops.GetGlobal(name), OBJECT)
        case ast.Attribute() | ast.Subscript():
            return items.reference(context, node).load(builder)
        case ast.BinOp(left, op, right) if node in context.function.object_operators:
            operator = ops.BinaryOp(PYTHON_OPERATORS[type(op)])
            return builder.value(operator, OBJECT, *context.as_objects([left, right]))
        case ast.UnaryOp(ast.Not(), operand):
            return builder.negated(conditions.condition(context, operand))
        case ast.BinOp() | ast.UnaryOp():
            return integers.arithmetic(context, node)
        case ast.BoolOp():
            return conditions.and_or(context, node)
        case ast.Compare():
            return conditions.comparison(context, node, context.type_of(node))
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
        case ast.ListComp() | ast.GeneratorExp():
            return comprehensions.as_list(context, node)
    raise AssertionError(f"lowering/expressions.py has no case for {type(node).__name__}")
