"""Lowering a `for` over a `range`, which allocates nothing.

MicroPython makes no range for the usual `for i in range(...)`. It compares and adds, so the ends
may be any numbers. A real range, such as one in a comprehension, takes only words.
"""

import ast
from collections.abc import Callable
from typing import NamedTuple

from fixtrig_compiler import errors
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import NEVER
from fixtrig_compiler.ir.values import (
    BITS,
    BOOL,
    I32,
    I64,
    OBJECT,
    UNDEFINED,
    Int,
    Literal,
    Temp,
    Value,
    Var,
    bounds,
    literal,
)
from fixtrig_compiler.lowering import arithmetic, numbers
from fixtrig_compiler.lowering.assignments import Shape
from fixtrig_compiler.lowering.builder import FunctionBuilder
from fixtrig_compiler.lowering.context import Code, Context
from fixtrig_compiler.lowering.storage import DualStorage, settled
from fixtrig_compiler.lowering.terms import Dual, Term, Tree
from fixtrig_compiler.operators import IntOperator, Predicate, PythonOperator
from fixtrig_compiler.ranges import INT32, SMALL, Range

# Lowers the code that gets the next item, at the top of a loop which it leaves if there is none.
Advance = Callable[[ops.Loop], Shape]

_RANGE_POSITIONS = Range(-(1 << 33), 1 << 33)  # a range's value, even a step beyond either end
_LARGEST_SHORT_STEP = 16  # a word can count 2^27 steps of this size
# For a step of 1 and of -1: the word at which a count stops, for a stop that is any number.
_WORD_STOPS = {
    1: Literal("lambda n, m=0x7FFFFFFF: m if m <= n else -int(-n // 1) if ~m < n else ~m"),
    -1: Literal("lambda n, m=0x7FFFFFFF: ~m if ~m >= n else int(n // 1) if m > n else m"),
}


class Iteration(NamedTuple):
    """A loop that has yet to be appended, and the way to get each of its items.

    `finish` lowers any code for when it has ended with no `break`.
    """

    loop: ops.Loop
    advance: Advance
    finish: Code = lambda: None


class Arguments(NamedTuple):
    """The arguments of a real `range` as I32s, with the defaults filled in."""

    start: Value
    stop: Value
    step: Value


def counting(start: Value, stop: Value, step: int) -> Iteration:
    """A counted loop, whose items are the values of its induction variable."""
    loop = ops.CountedLoop(step=step, args=[start, stop], results=[Temp(I32)])
    return Iteration(loop, lambda loop: loop.results[0])


def constant_step(context: Context, call: ast.Call) -> int | None:
    """The step of a call of `range`, if it is a constant that a `CountedLoop` can take."""
    match call.args:
        case [_, _, step_node]:
            step = context.function.constants.integer(step_node)
            if step is None or step == 0 or not SMALL.holds(step):
                return None
            return int(step)
    return 1


# Where MicroPython makes no range


def counted(context: Context, call: ast.Call) -> Iteration:
    """Start a loop that MicroPython would count through. That evaluates the stop first."""
    builder = context.builder
    step = constant_step(context, call)
    assert step is not None
    stop = _end(builder, context.term(call.args[min(1, len(call.args) - 1)]))
    start = Int(I32, 0) if len(call.args) == 1 else _end(builder, context.term(call.args[0]))
    if not isinstance(start, Dual):
        if not isinstance(stop, Dual):
            return counting(start, stop, step)
        if step in _WORD_STOPS and bounds(start).within(SMALL):
            return _up_to_any_number(builder, start, stop, step)
    if abs(step) <= _LARGEST_SHORT_STEP:
        return _between_any_numbers(builder, _as_dual(start), _as_dual(stop), step)
    return _by_long_steps(builder, start, stop, step)


def _end(builder: FunctionBuilder, term: Term) -> Value | Dual:
    """One end of a range, as an I32 if it is sure to be one."""
    if not isinstance(term, Dual | Tree) and term.type is I32:
        return term
    storage = DualStorage(builder, "end", I32)
    storage.store(term)
    return storage.load()


def _as_dual(end: Value | Dual) -> Dual:
    return end if isinstance(end, Dual) else Dual.of_word(end)


def _last_word(step: int) -> Int:
    return Int(I32, INT32.high if step > 0 else INT32.low)


def _is_before(step: int) -> PythonOperator:
    return PythonOperator.LESS if step > 0 else PythonOperator.GREATER


def _up_to_any_number(builder: FunctionBuilder, start: Value, stop: Dual, step: int) -> Iteration:
    """Count by ones from a small int, so that each item is a word whatever the stop is."""
    word = Var("stop", I32)
    builder.set(word, stop.word)
    with builder.into(builder.branch(stop.is_boxed, rare=True).then):
        rounded = builder.value(ops.Call(), OBJECT, _WORD_STOPS[step], stop.object)
        builder.set(word, builder.convert(rounded, I32))
    end = builder.get(word)

    def finish() -> None:
        with builder.into(builder.branch(stop.is_boxed, rare=True).then):
            is_cut_short = builder.compare(Predicate.EQ, end, _last_word(step))
            builder.fail_if(is_cut_short, errors.ENDLESS_RANGE)

    return counting(start, end, step)._replace(finish=finish)


def _between_any_numbers(
    builder: FunctionBuilder, start: Dual, stop: Dual, step: int
) -> Iteration:
    """A counted loop. If either end is boxed, so is each item, and the count is only a limit."""
    first, end = Var("start", I32), Var("stop", I32)
    position, bound, item = Var("position", OBJECT), Var("bound", OBJECT), Var("item", OBJECT)
    is_boxed, is_unfinished = Var("is_boxed", BOOL, flag_of=item), Var("is_unfinished", BOOL)
    either = builder.arith(IntOperator.OR, start.is_boxed, stop.is_boxed)
    builder.set(is_boxed, either)
    builder.set(is_unfinished, either)
    builder.set(item, UNDEFINED)
    branch = builder.branch(either, rare=True)
    with builder.into(branch.then):
        builder.set(position, numbers.as_object(builder, start))
        builder.set(bound, numbers.as_object(builder, stop))
        builder.set(first, Int(I32, 0))
        builder.set(end, _last_word(step))
    with builder.into(branch.otherwise):
        builder.set(position, UNDEFINED)
        builder.set(bound, UNDEFINED)
        builder.set(first, start.word)
        builder.set(end, stop.word)

    def advance(loop: ops.Loop) -> Shape:
        flag = builder.get(is_boxed)
        guarded = builder.add(ops.Guarded())
        with builder.into(guarded.body):
            builder.guard(builder.negated(flag))
        with builder.into(guarded.fallback), builder.into(builder.branch(flag).then):
            current = builder.get(position)
            goes_on = builder.value(
                ops.BinaryOp(_is_before(step)), BOOL, current, builder.get(bound)
            )
            builder.set(is_unfinished, goes_on)
            builder.leave_if(builder.negated(goes_on), loop)
            builder.set(item, current)
            add = ops.BinaryOp(PythonOperator.ADD)
            builder.set(position, builder.value(add, OBJECT, current, literal(step)))
        return Dual(loop.results[0], flag, builder.get(item))

    def finish() -> None:
        builder.fail_if(builder.get(is_unfinished), errors.ENDLESS_RANGE)

    return Iteration(counting(builder.get(first), builder.get(end), step).loop, advance, finish)


def _by_long_steps(builder: FunctionBuilder, start: Term, stop: Term, step: int) -> Iteration:
    """Compare and add, just as MicroPython does."""
    position = DualStorage(builder, "position", builder.widest)
    position.store(start)

    def advance(loop: ops.Loop) -> Shape:
        current = position.load()
        goes_on = numbers.truth(
            builder, arithmetic.tree(builder, _is_before(step), [current, stop])
        )
        builder.leave_if(builder.negated(goes_on), loop)
        position.store(arithmetic.tree(builder, PythonOperator.ADD, [current, Int(I32, step)]))
        return current

    return Iteration(ops.Loop(), advance)


# Real ranges


def words(context: Context, nodes: list[ast.expr]) -> list[Value]:
    """Lower some arguments to I32s. As in Python, all are evaluated before any can raise."""
    builder = context.builder
    terms = [settled(builder, context.term(node)) for node in nodes]
    return [numbers.as_integer(builder, term, I32) for term in terms]


def arguments(context: Context, call: ast.Call) -> Arguments:
    """Lower the arguments of a real range."""
    values = words(context, call.args)
    match values:
        case [stop]:
            return Arguments(Int(I32, 0), stop, Int(I32, 1))
        case [start, stop]:
            return Arguments(start, stop, Int(I32, 1))
    start, stop, step = values
    return Arguments(start, stop, step)


def items(context: Context, call: ast.Call, *, reverse: bool) -> Advance:
    """Go through a real range with a position of its own, so that it works in any loop."""
    given = arguments(context, call)
    step = constant_step(context, call)
    if step is not None and abs(step) == 1:
        return _unit_range(context.builder, given, step, reverse=reverse)
    return _any_range(context.builder, given, reverse=reverse)


def _unit_range(builder: Builder, arguments: Arguments, step: int, *, reverse: bool) -> Advance:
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
        return following if reverse else current

    return advance


def _any_range(builder: Builder, arguments: Arguments, *, reverse: bool) -> Advance:
    """Go through a range in 64 bits, since the step that passes its stop may overflow 32."""
    start, stop, step = (builder.convert(argument, I64) for argument in arguments)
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
        return builder.convert(current, I32, NEVER)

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
