"""Gives loops and recursion their safepoints, where Ctrl-C, soft callbacks and threads get a turn.

Bytecode has one at each jump, and machine code has none of its own. So built code draws on a tank
of fuel, by the rough cycles that it spends, and polls when that is empty. The tank lasts from call
to call, so short loops add up. A poll reads the clock, and only now and then does more.

Expects:
- Every loop of the user's is there, so helpers are inlined, and counted loops are not yet lowered.
- A loop's limit is its `most_rounds`, or the `bounds` of its induction variable, which `simplify`
  finds. Without them a loop is taken to be long, which costs only speed.
- An `Unbox` on the usual path is quick. In a rare arm it is taken to be slow, as is an `Evaluate`.

Promises: each loop that may be long draws fuel for its rounds, and polls when there is none. So
does each nested call of a function that may recurse.

Leaves alone: a loop that is sure to be short, and low-level functions, whose loops all are. A
tuple that is made only to be returned stays next to its `Return`, where it may need no heap.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import Block, Function, Op, SideEffect
from fixtrig_compiler.ir.rewriter import Rewriter
from fixtrig_compiler.ir.values import I32, I64, Int, Value, Var, bounds
from fixtrig_compiler.operators import IntOperator, Predicate
from fixtrig_compiler.passes.counted_loops import current_stop, distance, has_ended
from fixtrig_compiler.ranges import INT32, Range

TANK = 1 << 16  # cycles: half a millisecond on a Pico
POLL_INTERVAL_US = 2500  # so a timer of 1 kHz fills neither a queue of 8 callbacks nor one of 4
CALL_CYCLES = TANK // 32  # what a callee may spend with no safepoint, give or take a few times
_LARGEST_DRAW = TANK + 1  # this empties even a full tank
_FREE_CYCLES = 4 * CALL_CYCLES  # a loop that is sure to take no more needs no safepoint

# Rough cycles, in LLVM's code on a Pico.
_WORD_CYCLES = 1
_WIDE_CYCLES = 4
_JUMP_CYCLES = 4
_DIVISION_CYCLES = 60
_KERNEL_CYCLES = 60
_WIDE_DIVISION_CYCLES = 300
_ALLOCATION_CYCLES = 1000

_HEAVIEST_STRIP_ROUND = 600  # cycles; beside a heavier round, a safepoint in each costs little
_INTERRUPTED_STRIP_CYCLES = TANK // 8  # it pays in full, even if a slow arm ends it at once
_LARGEST_STRIP_STEP = TANK // 2 - 1  # so that the length of a strip fits a word
_HEAVIEST_BATCHED_ROUND = 128  # cycles; beside a heavier round, a draw in each costs little
_ROUNDS_PER_BATCH = 16
_DIVISIONS = (IntOperator.DIV, IntOperator.BOUNDED_DIV, IntOperator.MOD)


class Costs(NamedTuple):
    """A back end's estimates of time.

    Its integer code takes `slowdown` times the cycles of LLVM's. `of_code` gives the cycles of an
    operation that may run any Python. Where that takes longer, the back end empties the tank.
    One that cannot do so sets `draws_for_formulas`, and each rare `Evaluate` in a loop draws fuel.
    """

    slowdown: int
    of_code: Callable[[Op], int]
    draws_for_formulas: bool = False


def _cycles(op: Op, costs: Costs) -> int:
    """The rough cycles of one operation, less those of any blocks within it."""
    if op.side_effect is SideEffect.RUNS_CODE:
        return costs.of_code(op)
    return costs.slowdown * _cycles_with_llvm(op)


def _cycles_with_llvm(op: Op) -> int:
    is_wide = any(arg.type is I64 for arg in op.args)
    if isinstance(op, ops.Arith) and op.operator in _DIVISIONS:
        return _WIDE_DIVISION_CYCLES if is_wide else _DIVISION_CYCLES
    if isinstance(op, ops.MakeTuple | ops.MakeList | ops.Append):
        return _ALLOCATION_CYCLES
    if isinstance(op, ops.CallDirect):
        return _KERNEL_CYCLES
    return _WIDE_CYCLES if is_wide else _WORD_CYCLES


def _runs_code(operations: Iterable[Op]) -> bool:
    return any(op.side_effect is SideEffect.RUNS_CODE for op in operations)


def _may_meet_long_ints(operations: Iterable[Op]) -> bool:
    return any(isinstance(op, ops.Unbox | ops.Evaluate) for op in operations)


def _slow_arms(body: Block) -> Iterator[Block]:
    """The rare arms of a loop's body that may take any time, and then go on with the loop."""
    for op in queries.walk_usual(body):
        if isinstance(op, ops.Guarded) and op.ends_loop:
            continue
        for arm in op.blocks:
            leaves = bool(arm) and isinstance(arm[-1], ops.Return | ops.Raise | ops.Fail)
            # A handler may end by raising again, after a jump back into the loop.
            if queries.is_rare_arm(op, arm) and (not leaves or isinstance(op, ops.Try)):
                inside = list(queries.walk(arm))
                if _runs_code(inside) or _may_meet_long_ints(inside):
                    yield arm


def _safepoint(code: Builder, cycles: Value) -> Block:
    """Build a draw of some fuel, and a poll if there is none. Returns the block that polls."""
    fuel = code.value(ops.DrawFuel(), I32, cycles)
    polling = code.branch(code.compare(Predicate.LT, fuel, 0), rare=True).then
    with code.into(polling):
        code.add(ops.Poll())
    return polling


class _LoopSafepoints(Rewriter):
    """Gives each loop its safepoints, and adds up the cycles that none of those pays for."""

    def __init__(self, costs: Costs) -> None:
        super().__init__()
        self._costs = costs
        self._loop_depth = 0
        self._unpaid_cycles = 0  # in the current block, so far

    def rewrite_and_measure(self, block: Block, is_rare: bool = False) -> int:
        """Rewrite a block. Returns the cycles of its usual path that no safepoint pays for."""
        outer = self._unpaid_cycles
        self._unpaid_cycles = 0
        self.rewrite(block, is_rare)
        cycles = self._unpaid_cycles
        self._unpaid_cycles = outer
        return cycles

    def default(self, op: Op) -> None:
        self.keep(op)
        slowest_block = 0
        for inner in op.blocks:
            is_rare = queries.is_rare_arm(op, inner)
            cycles = self.rewrite_and_measure(inner, is_rare)
            if not is_rare:
                slowest_block = max(slowest_block, cycles)
        self._unpaid_cycles += _cycles(op, self._costs) + slowest_block

    def visit_evaluate(self, op: ops.Evaluate) -> None:
        if self._costs.draws_for_formulas and self.is_rare and self._loop_depth:
            self.value(ops.DrawFuel(), I32, Int(I32, self._costs.of_code(op)))
        self.default(op)

    def visit_counted_loop(self, op: ops.CountedLoop) -> None:
        self.visit_loop(op)

    def visit_loop(self, op: ops.Loop) -> None:
        """Choose the cheapest kind of safepoint that serves a loop."""
        self._loop_depth += 1
        round_cycles = self.rewrite_and_measure(op.body) + _JUMP_CYCLES
        self._loop_depth -= 1
        if op.is_versioned:  # its fast version has safepoints of its own
            self.keep(op)
            self._unpaid_cycles += round_cycles
            with self.into(op.body), self.into(self.add(ops.Scope(rare=True)).body):
                _safepoint(self, Int(I32, min(round_cycles + CALL_CYCLES, _LARGEST_DRAW)))
            return
        slow_arms = list(_slow_arms(op.body))
        usual_time_is_known = self._usual_time_is_known(op.body)
        time_is_known = usual_time_is_known and not slow_arms
        rounds = queries.most_rounds(op)
        total_cycles = (rounds if rounds else INT32.high) * round_cycles
        if time_is_known and total_cycles <= _FREE_CYCLES:
            self.keep(op)
            self._unpaid_cycles += total_cycles
        elif time_is_known and total_cycles <= TANK:
            _safepoint(self, Int(I32, total_cycles))
            self.keep(op)
        elif (
            usual_time_is_known
            and round_cycles <= _HEAVIEST_STRIP_ROUND
            and isinstance(op, ops.CountedLoop)
            and abs(op.step) <= _LARGEST_STRIP_STEP
        ):
            _strip_mine(self, op, round_cycles, slow_arms)
        elif time_is_known and round_cycles <= _HEAVIEST_BATCHED_ROUND:
            self._draw_in_batches(op, round_cycles)
        else:
            self.keep(op)
            with self.into(op.body):
                _safepoint(self, Int(I32, min(round_cycles, _LARGEST_DRAW)))

    def _usual_time_is_known(self, body: Block) -> bool:
        usual = list(queries.walk_usual(body))
        has_long_inner_loop = any(isinstance(op, ops.DrawFuel) for op in usual)
        unboxes_slowly = self.is_rare and _may_meet_long_ints(usual)
        return not (_runs_code(usual) or has_long_inner_loop or unboxes_slowly)

    def _draw_in_batches(self, loop: ops.Loop, round_cycles: int) -> None:
        """Draw once for several rounds, and count those in a register: the fuel is in memory."""
        batch_cycles = _ROUNDS_PER_BATCH * round_cycles
        rounds_left = Var("rounds_left", I32)
        self.set(rounds_left, Int(I32, _ROUNDS_PER_BATCH))
        self.keep(loop)
        with self.into(loop.body):
            remaining = self.arith(IntOperator.SUB, self.get(rounds_left), 1)
            self.set(rounds_left, remaining)
            with self.into(self.branch(self.compare(Predicate.EQ, remaining, 0), rare=True).then):
                self.set(rounds_left, Int(I32, _ROUNDS_PER_BATCH))
                _safepoint(self, Int(I32, batch_cycles))
        self._unpaid_cycles += batch_cycles  # the loop may end in the middle of a batch


def _strip_mine(
    code: Builder, loop: ops.CountedLoop, round_cycles: int, slow_arms: list[Block]
) -> None:
    """Split a loop into an outer one that has the safepoint, and an inner one that has none.

    The inner loop runs one strip: as many rounds as some fuel pays for. Each of `slow_arms` makes
    its round the last of the strip.
    """
    start, _stop = loop.args
    strip_end = Var("strip_end", I32)
    for arm in slow_arms:
        ending: Block = []
        with code.into(ending):
            _end_strip_after_this_round(code, loop, strip_end)
        position = 1 if isinstance(arm[0], ops.Caught) else 0
        arm[position:position] = ending
    code.set(strip_end, start)
    outer = ops.Loop(loop.label)
    is_empty = has_ended(code, loop, start, current_stop(code, loop))
    code.branch(is_empty).otherwise.append(outer)
    with code.into(outer.body):
        budget = _INTERRUPTED_STRIP_CYCLES if slow_arms else TANK
        strip_start = _start_strip(code, loop, strip_end, round_cycles, budget)
        inner = ops.CountedLoop(
            body=loop.body,
            step=loop.step,
            until=strip_end if slow_arms else None,
            results=loop.results,
        )
        code.add(inner, strip_start, code.get(strip_end))
        # Most loops have one strip. Saying so keeps the registers for the inner loop.
        is_done = has_ended(code, loop, code.get(strip_end), current_stop(code, loop))
        code.branch(code.negated(is_done), rare=True).otherwise.append(ops.Break(outer.label))


def _start_strip(
    code: Builder, loop: ops.CountedLoop, strip_end: Var, round_cycles: int, budget: int
) -> Value:
    """Move `strip_end` on by a strip, and pay for that strip. Returns the count at its start."""
    stride = abs(loop.step)
    longest = budget // round_cycles * stride  # under 2^30, as a round takes 4 cycles or more
    stop = current_stop(code, loop)
    strip_start = code.get(strip_end, bounds(loop.results[0]))
    remaining = distance(code, loop, strip_start, stop)
    span = Var("span", I32)
    code.set(span, remaining)
    with code.into(code.branch(code.compare(Predicate.UGT, remaining, longest), rare=True).then):
        code.set(span, Int(I32, longest))
    length = code.get(span, Range(1, longest))
    onwards = IntOperator.ADD if loop.step > 0 else IntOperator.SUB
    code.set(strip_end, code.arith(onwards, strip_start, length))
    # The strip pays first, since it may leave by a `break` or a `return`.
    polling = _safepoint(code, code.arith(IntOperator.MUL, length, max(1, round_cycles // stride)))
    if loop.through is not None:  # a callback may shorten the buffer
        with code.into(polling):
            end = code.arith(IntOperator.MIN, code.get(strip_end), current_stop(code, loop))
            code.set(strip_end, end)
    return strip_start


def _end_strip_after_this_round(code: Builder, loop: ops.CountedLoop, strip_end: Var) -> None:
    (count,) = loop.results
    if abs(loop.step) == 1:  # so it cannot go past the end
        code.set(strip_end, code.arith(IntOperator.ADD, count, loop.step))
        return
    remaining = distance(code, loop, count, code.get(strip_end))
    has_more_rounds = code.compare(Predicate.UGT, remaining, abs(loop.step))
    with code.into(code.branch(has_more_rounds).then):
        code.set(strip_end, code.arith(IntOperator.ADD, count, loop.step))


class _RecursionSafepoints(Rewriter):
    """Counts a function's depth, and draws `cycles` as each nested call of it starts and ends."""

    def __init__(self, function: Function, cycles: int) -> None:
        super().__init__()
        self._function = function
        self._cycles = cycles
        self._returned_tuples = queries.consumed_at_once(function.body, ops.MakeTuple, ops.Return)

    def insert(self) -> None:
        """Add the safepoints at the function's entry and at each of its returns."""
        self.rewrite(self._function.body)
        entry = Builder([], self._function.line)
        self._safepoint_if_nested(entry, change=1, outermost_depth=1)
        self._function.body = entry.block + self._function.body

    def visit_return(self, op: ops.Return) -> None:
        self._safepoint_if_nested(self, change=-1, outermost_depth=0)
        self.keep(op)

    def visit_make_tuple(self, op: ops.MakeTuple) -> None:
        if op in self._returned_tuples:
            self._safepoint_if_nested(self, change=-1, outermost_depth=0)
            self.keep(op)
            self.keep(self.take_next())
        else:
            self.keep(op)

    def _safepoint_if_nested(self, code: Builder, change: int, outermost_depth: int) -> None:
        """`outermost_depth` is the depth after this `change`, if no other call is under way."""
        depth = code.value(ops.ChangeDepth(change), I32)
        is_nested = code.compare(Predicate.GT, depth, outermost_depth)
        with code.into(code.branch(is_nested, rare=True).then):
            _safepoint(code, Int(I32, self._cycles))


def insert_safepoints(function: Function, costs: Costs, may_recurse: bool) -> None:
    """Make every loop that may be long draw fuel, by a back end's `costs`, and poll if it is out.

    A function that `may_recurse` counts its depth, and has a safepoint as each nested call starts
    and ends. That finds recursion by any route, and a call that is not nested never polls.
    """
    unpaid_cycles = _LoopSafepoints(costs).rewrite_and_measure(function.body)
    if may_recurse:
        _RecursionSafepoints(function, min(unpaid_cycles, _LARGEST_DRAW)).insert()
