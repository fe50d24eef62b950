"""Turns each `CountedLoop` into a plain `Loop` with a variable to count in.

Expects: nothing more. If the induction variable has `bounds`, they may spare a test in each round.

Promises: no `CountedLoop` is left, so a back end need not write one. The count never overflows.

Leaves alone: each loop's label and body, and the temporary that the body reads the count from.
"""

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import WRAPS, Function
from fixtrig_compiler.ir.rewriter import Rewriter
from fixtrig_compiler.ir.values import I32, Value, Var, bounds
from fixtrig_compiler.operators import IntOperator, Predicate
from fixtrig_compiler.ranges import INT32, SMALL, Range


def current_stop(code: Builder, loop: ops.CountedLoop) -> Value:
    """Build with `code` the value at which a loop would stop, as things are at that point."""
    if loop.through is not None:
        return code.value(ops.Length(loop.through), I32, bounds=Range(0, SMALL.high))
    if loop.until is not None:
        return code.get(loop.until)
    _start, stop = loop.args
    return stop


def has_ended(code: Builder, loop: ops.CountedLoop, count: Value, stop: Value) -> Value:
    """Build the test of whether `count` has reached or passed `stop`, in a loop's direction."""
    return code.compare(Predicate.GE if loop.step > 0 else Predicate.LE, count, stop)


def distance(code: Builder, loop: ops.CountedLoop, count: Value, stop: Value) -> Value:
    """Build how far `count` is from `stop`, in a loop's direction. The result is unsigned."""
    if loop.step > 0:
        return code.arith(IntOperator.SUB, stop, count, WRAPS)
    return code.arith(IntOperator.SUB, count, stop, WRAPS)


def next_count(code: Builder, loop: ops.CountedLoop, count: Value, stop: Value) -> Value:
    """Build the count that follows `count`. Where that may overflow, first leave if it is done."""
    if not all(INT32.holds(end + loop.step) for end in bounds(count)):
        remaining = distance(code, loop, count, stop)
        code.leave_if(code.compare(Predicate.ULE, remaining, abs(loop.step)), loop)
    return code.arith(IntOperator.ADD, count, loop.step)


class _CountedLoopLowerer(Rewriter):
    def visit_counted_loop(self, op: ops.CountedLoop) -> None:
        self.rewrite_within(op)
        start, _stop = op.args
        (count,) = op.results
        counter = Var("counter", I32)
        self.set(counter, start)
        plain = self.add(ops.Loop(op.label))
        with self.into(plain.body):
            stop = current_stop(self, op)
            self.leave_if(has_ended(self, op, self.get(counter), stop), plain)
            self.add(ops.Get(counter, results=[count]))
            self.block.extend(op.body)
            self.set(counter, next_count(self, op, count, stop))


def lower_counted_loops(function: Function) -> None:
    """Leave no `CountedLoop` in a function."""
    _CountedLoopLowerer().rewrite(function.body)
