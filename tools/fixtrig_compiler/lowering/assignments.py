"""Lowering assignments of every shape, and `del`.

As in Python, the whole right side is evaluated first, and then each target from left to right.
"""

import ast
from typing import NamedTuple

from fixtrig_compiler.analysis.function import paired
from fixtrig_compiler.analysis.kinds import Kind
from fixtrig_compiler.analysis.scopes import plain_name
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.values import OBJECT, Temp, Value, literal
from fixtrig_compiler.lowering import integers, items
from fixtrig_compiler.lowering.calls import GLOBALS
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.frame import type_of
from fixtrig_compiler.lowering.python_operators import PYTHON_OPERATORS


class Rvalue(NamedTuple):
    """A value that is about to be assigned, with the kind that the analysis found for it."""

    value: Value
    kind: Kind


# The right side of an assignment. A list stands for a tuple, which is allocated only if a target
# takes it whole. So `a, b = b, a` allocates nothing.
Shape = Rvalue | list["Shape"]


def assignment(context: Context, node: ast.Assign) -> None:
    """Lower `a = value`, or a chain such as `a = b = value`."""
    if len(node.targets) == 1:
        shape = _shape(context, node.targets[0], node.value)
    else:
        shape = _rvalue(context, node.value)  # all of the targets must get the same object
    for target in node.targets:
        assign(context, target, shape)


def annotated_assignment(context: Context, node: ast.AnnAssign) -> None:
    """Lower `a: annotation = value`. An annotation with no value needs no code."""
    if node.value is not None:
        rvalue = _rvalue(context, node.value)
        rvalue = as_declared(context, plain_name(node.target), node.annotation, rvalue)
        assign(context, node.target, rvalue)


def augmented_assignment(context: Context, node: ast.AugAssign) -> None:
    """Lower `a += value` and the like. The target's owner and key are evaluated only once."""
    if isinstance(node.target, ast.Name):
        result = _augmented(context, node, context.expression(node.target))
        assign(context, node.target, Rvalue(result, context.function.kinds[node]))
    else:
        reference = items.reference(context, node.target)
        result = _augmented(context, node, reference.load(context.builder))
        reference.store(context.builder, result)


def delete(context: Context, targets: list[ast.expr]) -> None:
    """Lower a `del` of these targets."""
    builder = context.builder
    for target in targets:
        match target:
            case ast.Tuple(inner) | ast.List(inner):
                delete(context, inner)
            case ast.Attribute(owner, name):
                builder.add(ops.DelAttr(name), context.as_object(owner))
            case ast.Subscript(owner, key):
                builder.add(ops.DelItem(), context.as_object(owner), *items.key(context, key))
            case ast.Name(name) if name in context.function.local_names:
                context.frame.delete(name)
            case ast.Name(name):
                builder.add(ops.DelItem(), GLOBALS, literal(name))


def assign(context: Context, target: ast.expr, shape: Shape) -> None:
    """Assign a right side that has been lowered already to any target."""
    builder = context.builder
    if isinstance(target, ast.Tuple | ast.List):
        parts = _unpacked(builder, shape, len(target.elts))
        for item, part in zip(target.elts, parts, strict=True):
            assign(context, item, part)
        return
    value, kind = _packed(builder, shape)
    match target:
        case ast.Attribute() | ast.Subscript():
            items.reference(context, target).store(builder, value)
        case ast.Name(name) if name in context.function.local_names:
            context.frame.write(name, value, kind)
        case ast.Name(name):
            builder.add(ops.SetGlobal(name), builder.boxed(value))


def as_declared(
    context: Context, name: str | None, annotation: ast.expr | None, rvalue: Rvalue
) -> Rvalue:
    """Convert a value to the integer that an annotation declares, if it declares one.

    `name` is the annotated name, or None for an attribute or an item.
    """
    kind = context.function.declared_kind(name, annotation)
    if kind is None:
        return rvalue
    return Rvalue(context.builder.convert(rvalue.value, type_of(kind)), kind)


def _rvalue(context: Context, node: ast.expr) -> Rvalue:
    return Rvalue(context.expression(node), context.function.kinds[node])


def _shape(context: Context, target: ast.expr, value: ast.expr) -> Shape:
    """Lower a right side, and keep its items apart where the target would unpack them."""
    if pairs := paired(target, value):
        return [_shape(context, item, part) for item, part in pairs]
    return _rvalue(context, value)


def _packed(builder: Builder, shape: Shape) -> Rvalue:
    """A right side as one value, which allocates any tuple that it stands for."""
    if isinstance(shape, Rvalue):
        return shape
    values = [builder.boxed(_packed(builder, part).value) for part in shape]
    return Rvalue(builder.value(ops.MakeTuple(), OBJECT, *values), Kind.SEQUENCE)


def _unpacked(builder: Builder, shape: Shape, count: int) -> list[Shape]:
    """A right side as `count` items. The code raises if it has more or fewer."""
    if isinstance(shape, list) and len(shape) == count:
        return shape
    results = [Temp(OBJECT) for _ in range(count)]
    builder.add(ops.Unpack(results=results), builder.boxed(_packed(builder, shape).value))
    return [Rvalue(result, Kind.OBJECT) for result in results]


def _augmented(context: Context, node: ast.AugAssign, current: Value) -> Value:
    """Lower the operator of an augmented assignment, whose target has the value `current`."""
    if node not in context.function.object_operators:
        return integers.arithmetic(context, node, first=current)
    builder = context.builder
    operator = ops.BinaryOp(PYTHON_OPERATORS[type(node.op)], in_place=True)
    return builder.value(operator, OBJECT, builder.boxed(current), context.as_object(node.value))
