"""Lowering the start of an `__init__`, whose first attributes can all be stored at once."""

import ast

from fixtrig_compiler.analysis.constructors import first_attributes
from fixtrig_compiler.analysis.scopes import parameters, plain_name
from fixtrig_compiler.ir import ops
from fixtrig_compiler.lowering import numbers
from fixtrig_compiler.lowering.context import Context

_MOST_VALUES = 12  # on the stack at once


def initialise(context: Context, body: list[ast.stmt]) -> list[ast.stmt]:
    """Lower the statements that only store a parameter or a constant. Return the rest."""
    names = first_attributes(context.function.node, context.group)
    if not names:
        return body
    instance = parameters(context.function.node)[0].arg
    values: list[ast.expr] = []
    rest = list(body)
    while rest:
        stored, value = _plain_stores(context, rest[0], instance)
        expected = names[len(values) : _MOST_VALUES][: len(stored)]
        if value is None or stored != expected:
            break
        values += [value for _ in stored]
        rest.pop(0)
    owner = numbers.as_object(context.builder, context.frame.read(instance))
    context.builder.add(ops.Initialise(tuple(names)), owner, *context.as_objects(values))
    return rest


def _plain_stores(
    context: Context, statement: ast.stmt, instance: str
) -> tuple[list[str], ast.expr | None]:
    """The attributes and the value, if a statement only assigns one that takes no code to get."""
    match statement:
        case ast.Assign(targets, value):
            pass
        case ast.AnnAssign(target, _, ast.expr() as value) if not context.function.promised(
            statement
        ):
            targets = [target]
        case _:
            return [], None
    names = [
        t.attr for t in targets if isinstance(t, ast.Attribute) and plain_name(t.value) == instance
    ]
    is_parameter = isinstance(value, ast.Name) and context.frame.is_surely_set(value.id)
    if len(names) == len(targets) and (is_parameter or value in context.function.constants):
        return names, value
    return [], None
