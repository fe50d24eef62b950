"""Turns each `CountedLoop` into a plain `Loop` with an induction variable, which back ends can write."""

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import WRAPS, Function
from fixtrig_compiler.ir.values import I32, Value, Var, bounds
from fixtrig_compiler.ranges import INT32, SMALL, Range


def stop_of(code: Builder, loop: ops.CountedLoop) -> Value:
    """Where a loop would stop, as things are now."""
    if loop.through:
        return code.value(ops.Length(loop.through), I32, bounds=Range(0, SMALL.high))
    return code.get(loop.until) if loop.until else loop.args[1]


def has_ended(code: Builder, loop: ops.CountedLoop, counter: Value, stop: Value) -> Value:
    """Whether a counter has reached the stop, or passed it."""
    return code.compare("ge" if loop.step > 0 else "le", counter, stop)


def distance(code: Builder, loop: ops.CountedLoop, counter: Value, stop: Value) -> Value:
    """How far a counter has yet to go. That may need all 32 bits, unsigned."""
    further, nearer = (stop, counter) if loop.step > 0 else (counter, stop)
    return code.arith("sub", further, nearer, WRAPS)


def _lower(code: Builder, loop: ops.CountedLoop) -> None:
    counter, (value,) = Var("counter", I32), loop.results
    code.set(counter, loop.args[0])
    plain = code.add(ops.Loop(loop.label))
    with code.into(plain.body):
        stop = stop_of(code, loop)
        code.leave_if(has_ended(code, loop, code.get(counter), stop), plain)
        code.add(ops.Get(counter, results=[value]))
        code.block += loop.body
        if not all(INT32.holds(end + loop.step) for end in bounds(value)):
            is_last = code.compare("ule", distance(code, loop, value, stop), abs(loop.step))
            code.leave_if(is_last, plain)
        code.set(counter, code.arith("add", value, loop.step))


def lower_counted_loops(function: Function) -> None:
    """Leave no `CountedLoop` in a function."""
    for block in reversed(queries.every_block(function.body)):
        old = block[:]
        block.clear()
        for op in old:
            if isinstance(op, ops.CountedLoop):
                _lower(Builder(block, op.line), op)
            else:
                block.append(op)
