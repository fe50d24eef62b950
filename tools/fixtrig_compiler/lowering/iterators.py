"""Lowering the source of a `for`: the code before the loop, and the code that gets each item.

A `range`, `enumerate`, `zip` or `reversed` there allocates nothing. Where it can, the loop is a
`CountedLoop`, whose induction variable the passes understand.
"""

import ast

from fixtrig_compiler.analysis.loops import (
    EnumerateSource,
    PlainSource,
    RangeSource,
    ReversedSource,
    Source,
    ZipSource,
)
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import CHECKED
from fixtrig_compiler.ir.values import BOOL, I32, OBJECT, Buffer, Cursor, Int, Temp, Value, Var
from fixtrig_compiler.lowering import ranges
from fixtrig_compiler.lowering.assignments import Shape
from fixtrig_compiler.lowering.builder import FunctionBuilder
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.items import LENGTHS, BufferItem, buffer_length
from fixtrig_compiler.lowering.ranges import Advance, Iteration
from fixtrig_compiler.operators import IntOperator, Predicate
from fixtrig_compiler.ranges import INT32, Range

_ITEM_COUNTS = Range(0, INT32.high)


def iterate(context: Context, source: Source) -> Iteration:
    """Lower the code that comes before a loop over a source, and choose the class of the loop.

    The leading source, which is the first that each iteration advances, decides the class.
    """
    builder = context.builder
    match source:
        case ZipSource(_, parts):
            loop, leader, _ = iterate(context, parts[0])
            followers = [_follower(context, part, loop) for part in parts[1:]]
            return Iteration(loop, _zipped([leader, *followers]))
        case EnumerateSource(_, inner, start):
            loop, advance, _ = iterate(context, inner)
            return Iteration(loop, _enumerated(context, advance, start, _iteration_number(loop)))
        case RangeSource(call, is_counted=True):
            return ranges.counted(context, call)
        case RangeSource(call) if step := ranges.constant_step(context, call):
            arguments = ranges.arguments(context, call)
            return ranges.counting(arguments.start, arguments.stop, step)
        case ReversedSource(_, RangeSource(call)) if len(call.args) == 1:
            length = builder.arith(IntOperator.MAX, ranges.arguments(context, call).stop, 0)
            return _countdown(builder, length)
        case PlainSource(node) if context.function.buffer_named(node):
            return _counted_buffer(builder, _bind_for_loop(context, node), reverse=False)
        case ReversedSource(_, PlainSource(node)) if context.function.buffer_named(node):
            return _counted_buffer(builder, _bind_for_loop(context, node), reverse=True)
    return Iteration(ops.Loop(), _iterator(context, source))


# Sources that use the induction variable of a counted loop


def _countdown(builder: FunctionBuilder, length: Value) -> Iteration:
    """A loop from `length - 1` down to 0."""
    return ranges.counting(builder.arith(IntOperator.SUB, length, 1), Int(I32, -1), step=-1)


def _iteration_number(loop: ops.Loop) -> Value | None:
    """A loop's induction variable, if that goes up by ones from 0."""
    if isinstance(loop, ops.CountedLoop) and loop.args[0] == Int(I32, 0) and loop.step == 1:
        return loop.results[0]
    return None


def _counted_buffer(builder: FunctionBuilder, buffer: Buffer, *, reverse: bool) -> Iteration:
    if reverse:
        loop = _countdown(builder, buffer_length(builder, buffer)).loop
    else:
        ends: list[Value] = [Int(I32, 0), Int(I32, LENGTHS.high)]
        loop = ops.CountedLoop(through=buffer, args=ends, results=[Temp(I32)])

    def advance(loop: ops.Loop) -> Shape:
        # The body may shrink the buffer, and only a forward loop reads the length each time.
        return BufferItem(buffer, loop.results[0], is_within=not reverse).load(builder)

    return Iteration(loop, advance)


def _follower(context: Context, source: Source, loop: ops.Loop) -> Advance:
    """Start a later part of a `zip`. A buffer shares the loop's induction variable if it can."""
    index = _iteration_number(loop)
    if index is None or not context.function.buffer_named(source.node):
        return _iterator(context, source)
    builder = context.builder
    buffer = _bind_for_loop(context, source.node)

    def advance(loop: ops.Loop) -> Shape:
        is_done = builder.compare(Predicate.GE, index, buffer_length(builder, buffer))
        builder.leave_if(is_done, loop)
        return BufferItem(buffer, index, is_within=True).load(builder)

    return advance


# Sources that keep their own position, and so work in any loop


def _iterator(context: Context, source: Source, *, reverse: bool = False) -> Advance:
    """Lower a source's arguments, and set up its position. With `reverse`, it goes backwards."""
    builder = context.builder
    match source:
        case RangeSource(call):
            return ranges.items(context, call, reverse=reverse)
        case ZipSource(_, parts):
            return _zipped([_iterator(context, part) for part in parts])
        case EnumerateSource(_, inner, start):
            return _enumerated(context, _iterator(context, inner), start)
        case ReversedSource(_, inner):
            return _iterator(context, inner, reverse=True)
        case PlainSource(node):
            if context.function.buffer_named(node):
                return _buffer_items(builder, _bind_for_loop(context, node), reverse=reverse)
            return _object_items(context, node, reverse=reverse)


def _zipped(parts: list[Advance]) -> Advance:
    return lambda loop: [advance(loop) for advance in parts]


def _enumerated(
    context: Context, inner: Advance, start: ast.expr | None, iteration_number: Value | None = None
) -> Advance:
    """Number the items of `inner` from `start`, by the loop's `iteration_number` if it has one."""
    builder = context.builder
    first: Value = Int(I32, 0)
    if start is not None:
        (first,) = ranges.words(context, [start])
    count = Var("count", I32)
    builder.set(count, Int(I32, 0))

    def advance(loop: ops.Loop) -> Shape:
        item = inner(loop)
        offset = iteration_number
        if offset is None:
            offset = builder.get(count, _ITEM_COUNTS)
            builder.set(count, builder.arith(IntOperator.ADD, offset, 1, CHECKED))
        number = builder.arith(IntOperator.ADD, first, offset, CHECKED)
        return [number, item]

    return advance


def _buffer_items(builder: FunctionBuilder, buffer: Buffer, *, reverse: bool) -> Advance:
    position = Var("at", I32)

    def forwards(loop: ops.Loop) -> Shape:
        index = builder.get(position, LENGTHS)
        is_done = builder.compare(Predicate.GE, index, buffer_length(builder, buffer))
        builder.leave_if(is_done, loop)
        builder.set(position, builder.arith(IntOperator.ADD, index, 1))
        return BufferItem(buffer, index).load(builder)

    def backwards(loop: ops.Loop) -> Shape:
        remaining = builder.get(position, LENGTHS)
        builder.leave_if(builder.compare(Predicate.LE, remaining, 0), loop)
        index = builder.arith(IntOperator.ADD, remaining, -1)
        builder.set(position, index)
        return BufferItem(buffer, index).load(builder)

    if reverse:
        builder.set(position, buffer_length(builder, buffer))
        return backwards
    builder.set(position, Int(I32, 0))
    return forwards


def _object_items(context: Context, node: ast.expr, *, reverse: bool) -> Advance:
    builder = context.builder
    cursor = Cursor(reverse, context.function.hints.of(node))
    builder.add(ops.Iterate(cursor), context.as_object(node))

    def advance(loop: ops.Loop) -> Shape:
        has_item, item = builder.values(ops.Next(cursor), [BOOL, OBJECT])
        builder.leave_if(builder.negated(has_item), loop)
        return item

    return advance


def _bind_for_loop(context: Context, node: ast.expr) -> Buffer:
    """Bind a loop's own buffer to the one that `node` names, in case the body rebinds the name."""
    assert isinstance(node, ast.Name)
    named = context.frame.buffers[node.id]
    buffer = Buffer(node.id, named.kind)
    context.builder.add(ops.Bind(buffer, writable=False, like=named), context.as_object(node))
    return buffer
