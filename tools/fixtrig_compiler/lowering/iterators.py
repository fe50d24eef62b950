"""Lowering the source of a `for`: the code before the loop, and the code that gets each item.

A `range`, `enumerate`, `zip` or `reversed` there allocates nothing. Where it can, the loop is a
`CountedLoop`, whose induction variable the passes understand.
"""

import ast
from collections.abc import Callable
from typing import NamedTuple

from fixtrig_compiler import errors
from fixtrig_compiler.analysis import kinds
from fixtrig_compiler.analysis.kinds import Kind
from fixtrig_compiler.analysis.loops import (
    EnumerateSource,
    PlainSource,
    RangeSource,
    ReversedSource,
    Source,
    ZipSource,
)
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import CHECKED, NEVER
from fixtrig_compiler.ir.values import (
    BITS,
    BOOL,
    I32,
    I64,
    OBJECT,
    Buffer,
    Cursor,
    Int,
    Temp,
    Value,
    Var,
)
from fixtrig_compiler.lowering.assignments import Rvalue, Shape
from fixtrig_compiler.lowering.context import Context
from fixtrig_compiler.lowering.integers import as_integer, word_arguments
from fixtrig_compiler.lowering.items import LENGTHS, BufferItem, buffer_length
from fixtrig_compiler.operators import IntOperator, Predicate
from fixtrig_compiler.ranges import INT32, Range

# Lowers the code that gets the next item, at the top of a loop which it leaves if there is none.
Advance = Callable[[ops.Loop], Shape]

_ITEM_COUNTS = Range(0, INT32.high)
_RANGE_POSITIONS = Range(-(1 << 33), 1 << 33)  # a range's value, even a step beyond either end


class Iteration(NamedTuple):
    """A loop that has yet to be appended, and the way to get each of its items."""

    loop: ops.Loop
    advance: Advance


class _RangeArguments(NamedTuple):
    """The arguments of a `range` as I32s, with the defaults filled in."""

    start: Value
    stop: Value
    step: Value


def iterate(context: Context, source: Source) -> Iteration:
    """Lower the code that comes before a loop over a source, and choose the class of the loop.

    The leading source, which is the first that each iteration advances, decides the class.
    """
    builder = context.builder
    match source:
        case ZipSource(_, parts):
            loop, leader = iterate(context, parts[0])
            followers = [_follower(context, part, loop) for part in parts[1:]]
            return Iteration(loop, _zipped([leader, *followers]))
        case EnumerateSource(_, inner, start):
            loop, advance = iterate(context, inner)
            return Iteration(loop, _enumerated(context, advance, start, _iteration_number(loop)))
        case RangeSource(call) if step := _constant_step(context, call):
            arguments = _range_arguments(context, call)
            return _counting(_counted_loop(arguments.start, arguments.stop, step))
        case ReversedSource(_, RangeSource(call)) if len(call.args) == 1:
            length = builder.arith(IntOperator.MAX, _range_arguments(context, call).stop, 0)
            return _counting(_countdown_loop(builder, length))
        case PlainSource(node) if context.function.buffer_named(node):
            return _counted_buffer(builder, _bind_for_loop(context, node), reverse=False)
        case ReversedSource(_, PlainSource(node)) if context.function.buffer_named(node):
            return _counted_buffer(builder, _bind_for_loop(context, node), reverse=True)
    return Iteration(ops.Loop(), _iterator(context, source))


# Sources that use the induction variable of a counted loop


def _counted_loop(start: Value, stop: Value, step: int) -> ops.CountedLoop:
    return ops.CountedLoop(step=step, args=[start, stop], results=[Temp(I32)])


def _countdown_loop(builder: Builder, length: Value) -> ops.CountedLoop:
    """A loop from `length - 1` down to 0."""
    return _counted_loop(builder.arith(IntOperator.SUB, length, 1), Int(I32, -1), step=-1)


def _counting(loop: ops.CountedLoop) -> Iteration:
    """The iteration whose items are the values of a loop's induction variable."""
    return Iteration(loop, lambda loop: Rvalue(loop.results[0], Kind.INT))


def _iteration_number(loop: ops.Loop) -> Value | None:
    """A loop's induction variable, if that goes up by ones from 0."""
    if isinstance(loop, ops.CountedLoop) and loop.args[0] == Int(I32, 0) and loop.step == 1:
        return loop.results[0]
    return None


def _counted_buffer(builder: Builder, buffer: Buffer, *, reverse: bool) -> Iteration:
    if reverse:
        loop = _countdown_loop(builder, buffer_length(builder, buffer))
    else:
        ends: list[Value] = [Int(I32, 0), Int(I32, LENGTHS.high)]
        loop = ops.CountedLoop(through=buffer, args=ends, results=[Temp(I32)])

    def advance(loop: ops.Loop) -> Shape:
        # The body may shrink the buffer, and only a forward loop reads the length each time.
        return _load(builder, BufferItem(buffer, loop.results[0], is_within=not reverse))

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
        return _load(builder, BufferItem(buffer, index, is_within=True))

    return advance


# Sources that keep their own position, and so work in any loop


def _iterator(context: Context, source: Source, *, reverse: bool = False) -> Advance:
    """Lower a source's arguments, and set up its position. With `reverse`, it goes backwards."""
    builder = context.builder
    match source:
        case RangeSource(call):
            arguments = _range_arguments(context, call)
            step = _constant_step(context, call)
            if step is not None and abs(step) == 1:
                return _unit_range(builder, arguments, step, reverse=reverse)
            return _any_range(builder, arguments, reverse=reverse)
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
        (first,) = word_arguments(context, [start], [None])
    count = Var("count", I32)
    builder.set(count, Int(I32, 0))

    def advance(loop: ops.Loop) -> Shape:
        item = inner(loop)
        offset = iteration_number
        if offset is None:
            offset = builder.get(count, _ITEM_COUNTS)
            builder.set(count, builder.arith(IntOperator.ADD, offset, 1, CHECKED))
        number = builder.arith(IntOperator.ADD, first, offset, CHECKED)
        return [Rvalue(number, Kind.INT), item]

    return advance


def _unit_range(
    builder: Builder, arguments: _RangeArguments, step: int, *, reverse: bool
) -> Advance:
    """Go through a range whose `step` is 1 or -1. It stops at its end, so 32 bits are enough."""
    begin, end = arguments.start, arguments.stop
    if reverse:
        begin, end = end, begin
        step = -step
    has_reached = Predicate.GE if step > 0 else Predicate.LE
    position = Var("at", I32)
    builder.set(position, begin)

    def advance(loop: ops.Loop) -> Shape:
        current = builder.get(position)
        builder.leave_if(builder.compare(has_reached, current, end), loop)
        following = builder.arith(IntOperator.ADD, current, step)
        builder.set(position, following)
        # In reverse it begins at the stop, which is not an item, so it steps first.
        return Rvalue(following if reverse else current, Kind.INT)

    return advance


def _any_range(builder: Builder, arguments: _RangeArguments, *, reverse: bool) -> Advance:
    """Go through a range in 64 bits, since the step that passes its stop may overflow 32."""
    start, stop, step = (as_integer(builder, argument) for argument in arguments)
    builder.fail_if(builder.compare(Predicate.EQ, step, 0), errors.ZERO_STEP)
    sign_bits = builder.arith(IntOperator.SAR, step, BITS[I64] - 1)
    direction = builder.arith(IntOperator.OR, sign_bits, 1)  # 1 or -1
    if reverse:
        start, stop, step = _reversed_range(builder, start, stop, step, direction)
    position = Var("at", I64)
    builder.set(position, start)

    def advance(loop: ops.Loop) -> Shape:
        current = builder.get(position, _RANGE_POSITIONS)
        if_rising = builder.branch(builder.compare(Predicate.GT, step, 0))
        with builder.into(if_rising.then):
            builder.leave_if(builder.compare(Predicate.GE, current, stop), loop)
        with builder.into(if_rising.otherwise):
            builder.leave_if(builder.compare(Predicate.LE, current, stop), loop)
        builder.set(position, builder.arith(IntOperator.ADD, current, step))
        return Rvalue(builder.convert(current, I32, NEVER), Kind.INT)

    return advance


def _reversed_range(
    builder: Builder, start: Value, stop: Value, step: Value, direction: Value
) -> tuple[Value, Value, Value]:
    """The start, stop and step of a range backwards. `direction` is the sign of its step."""

    def subtract(a: Value, b: Value) -> Value:
        return builder.arith(IntOperator.SUB, a, b)

    # The last item is the value just short of the stop, less its distance past a whole step.
    span = subtract(subtract(stop, direction), start)
    last = subtract(subtract(stop, direction), builder.arith(IntOperator.MOD, span, step))
    return last, subtract(start, direction), subtract(Int(I64, 0), step)


def _buffer_items(builder: Builder, buffer: Buffer, *, reverse: bool) -> Advance:
    position = Var("at", I32)

    def forwards(loop: ops.Loop) -> Shape:
        index = builder.get(position, LENGTHS)
        is_done = builder.compare(Predicate.GE, index, buffer_length(builder, buffer))
        builder.leave_if(is_done, loop)
        builder.set(position, builder.arith(IntOperator.ADD, index, 1))
        return _load(builder, BufferItem(buffer, index))

    def backwards(loop: ops.Loop) -> Shape:
        remaining = builder.get(position, LENGTHS)
        builder.leave_if(builder.compare(Predicate.LE, remaining, 0), loop)
        index = builder.arith(IntOperator.ADD, remaining, -1)
        builder.set(position, index)
        return _load(builder, BufferItem(buffer, index))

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
        has_item, item = builder.add(ops.Next(cursor, results=[Temp(BOOL), Temp(OBJECT)])).results
        builder.leave_if(builder.negated(has_item), loop)
        return Rvalue(item, Kind.OBJECT)

    return advance


# The parts of ranges and of buffers


def _constant_step(context: Context, call: ast.Call) -> int | None:
    """The step of a call of `range`, if it is a constant that a `CountedLoop` can take."""
    match call.args:
        case [_, _, step_node]:
            step = context.function.constants.integer(step_node)
            if step is None or step == 0 or abs(step) > LENGTHS.high:
                return None
            return int(step)
    return 1


def _range_arguments(context: Context, call: ast.Call) -> _RangeArguments:
    values = word_arguments(context, call.args, [None] * len(call.args))
    match values:
        case [stop]:
            return _RangeArguments(Int(I32, 0), stop, Int(I32, 1))
        case [start, stop]:
            return _RangeArguments(start, stop, Int(I32, 1))
    start, stop, step = values
    return _RangeArguments(start, stop, step)


def _bind_for_loop(context: Context, node: ast.expr) -> Buffer:
    """Bind a loop's own buffer to the one that `node` names, in case the body rebinds the name."""
    assert isinstance(node, ast.Name)
    named = context.frame.buffers[node.id]
    buffer = Buffer(node.id, named.kind)
    context.builder.add(ops.Bind(buffer, writable=False, like=named), context.as_object(node))
    return buffer


def _load(builder: Builder, item: BufferItem) -> Rvalue:
    return Rvalue(item.load(builder), kinds.of_item(item.buffer.kind))
