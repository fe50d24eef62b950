"""Lowering assignments of every shape, and `del`.

As in Python, the whole right side is evaluated first, and then each target from left to right.
"""

import ast

from fixtrig_compiler.analysis.scopes import paired
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import I32, I64, NONE, OBJECT, literal
from fixtrig_compiler.lowering import arithmetic, items, numbers
from fixtrig_compiler.lowering.builder import FunctionBuilder
from fixtrig_compiler.lowering.calls import GLOBALS
from fixtrig_compiler.lowering.conditions import for_each_arm
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.outlines import call_outline
from fixtrig_compiler.lowering.storage import settled
from fixtrig_compiler.lowering.terms import Term, Tree
from fixtrig_compiler.ranges import INT32

# The right side of an assignment. A list stands for a tuple, which is allocated only if a target
# takes it whole. So `a, b = b, a` allocates nothing.
Shape = Term | list["Shape"]


def assignment(context: Context, targets: list[ast.expr], value: ast.expr) -> None:
    """Lower `a = value`, or a chain such as `a = b = value`."""
    match targets:
        case [ast.Name(name)] if isinstance(value, ast.IfExp):
            for_each_arm(context, value, lambda arm: assign_name(context, name, context.term(arm)))
            context.frame.note_set(name)
        case [target] if paired(target, value):
            assign(context, target, _shape(context, target, value))
        case [target]:
            assign(context, target, context.term(value))
        case _:
            term = settled(context.builder, context.term(value))
            for target in targets:
                assign(context, target, term)


def annotated_assignment(context: Context, node: ast.AnnAssign) -> None:
    """Lower `a: annotation = value`. An annotation with no value needs no code."""
    if node.value is None:
        return
    if limits := context.function.promised(node):
        type = I32 if limits == INT32 else I64
        value = numbers.as_integer(context.builder, context.term(node.value), type)
        assign(context, node.target, value)
    else:
        assignment(context, [node.target], node.value)


def augmented_assignment(context: Context, node: ast.AugAssign) -> None:
    """Lower `a += value` and the like. The target's owner and key are evaluated only once."""
    if isinstance(node.target, ast.Name):
        assign_name(context, node.target.id, arithmetic.operation(context, node))
    else:
        reference = items.reference(context, node.target)
        current = reference.load(context.builder)
        reference.store(context.builder, arithmetic.operation(context, node, first=current))


def named_expression(context: Context, node: ast.NamedExpr) -> Term:
    """Lower `name := value`."""
    term = settled(context.builder, context.term(node.value))
    with context.frame.may_not_run():
        assign_name(context, node.target.id, term)
    return term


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
            case ast.Name(name) if context.frame.has(name):
                context.frame.read(name)  # which raises if it has no value
                context.frame.unbind(name)
            case _:
                call_outline(context, target)


def unbind(context: Context, name: str) -> None:
    """Leave a variable or a global with no value, whether or not it has one."""
    if context.frame.has(name):
        context.frame.unbind(name)
    else:
        assign_name(context, name, NONE)
        context.builder.add(ops.DelItem(), GLOBALS, literal(name))


def assign_name(context: Context, name: str, term: Term) -> None:
    """Assign to a variable or a global."""
    if context.frame.has(name):
        context.frame.write(name, term)
    else:
        context.builder.add(ops.SetGlobal(name), numbers.as_object(context.builder, term))


def assign(context: Context, target: ast.expr, shape: Shape) -> None:
    """Assign a right side that has been lowered already to any target."""
    builder = context.builder
    match target:
        case ast.Tuple(parts) | ast.List(parts):
            for part, item in zip(parts, _unpacked(builder, shape, parts), strict=True):
                assign(context, part, item)
        case ast.Starred(inner):
            assign(context, inner, shape)
        case ast.Name(name):
            assign_name(context, name, _packed(builder, shape))
        case ast.Attribute() | ast.Subscript():
            term = _packed(builder, shape)
            if isinstance(term, Tree) and not _may_overtake(context, target):
                is_buffer = context.function.buffer_indexed(target)
                term = settled(builder, term) if is_buffer else numbers.as_object(builder, term)
            items.reference(context, target).store(builder, term)


def _may_overtake(context: Context, target: ast.Attribute | ast.Subscript) -> bool:
    """Whether a target's owner and key can be lowered before the right side's operators run."""
    parts = [target.value, target.slice] if isinstance(target, ast.Subscript) else [target.value]
    has_operator = any(isinstance(part, ast.BinOp | ast.UnaryOp | ast.Call) for part in parts)
    return not has_operator and all(map(context.may_overtake, parts))


def _shape(context: Context, target: ast.expr, value: ast.expr) -> Shape:
    """Lower a right side, and keep its items apart where the target would unpack them."""
    if pairs := paired(target, value):
        return [_shape(context, item, part) for item, part in pairs]
    term = context.term(value)
    if isinstance(term, Tree) and isinstance(target, ast.Name) and context.frame.has(target.id):
        storage = context.frame.storage_like(target.id)
        storage.store(term)
        return storage.load()
    return settled(context.builder, term)


def _packed(builder: FunctionBuilder, shape: Shape) -> Term:
    """A right side as one term, which allocates any tuple that it stands for."""
    if not isinstance(shape, list):
        return shape
    values = [numbers.as_object(builder, _packed(builder, part)) for part in shape]
    return builder.value(ops.MakeTuple(), OBJECT, *values)


def _unpacked(builder: FunctionBuilder, shape: Shape, targets: list[ast.expr]) -> list[Shape]:
    """A right side as an item for each target. The code raises if it has more or fewer."""
    stars = [at for at, target in enumerate(targets) if isinstance(target, ast.Starred)]
    if isinstance(shape, list) and len(shape) == len(targets) and not stars:
        return shape
    whole = numbers.as_object(builder, _packed(builder, shape))
    unpack = ops.Unpack(stars[0] if stars else None)
    return list(builder.values(unpack, [OBJECT for _ in targets], whole))
