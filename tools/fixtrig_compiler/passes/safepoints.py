"""Gives loops and recursion their safepoints, where Ctrl-C, soft callbacks and threads get a turn.

Bytecode has one at each jump, and machine code has none of its own. So built code draws on a tank
of fuel, by the rough cycles that it spends, and polls when that is empty. The tank lasts from call
to call, so short loops add up. A poll reads the clock, and only now and then does more.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import Block, Function, Op, SideEffect
from fixtrig_compiler.ir.values import I32, I64, Int, Value, Var, bounds
from fixtrig_compiler.passes.counted_loops import distance, has_ended, stop_of
from fixtrig_compiler.ranges import INT32, Range

TANK = 1 << 16  # cycles: half a millisecond on a Pico
POLL_INTERVAL_US = 2500  # so a timer of 1 kHz fills neither a queue of 8 callbacks nor one of 4
CALL_CYCLES = TANK // 32  # what a callee may spend with no safepoint, give or take a few times
_FREE_CYCLES = 4 * CALL_CYCLES  # a loop that is sure to take no more needs no safepoint
_KERNEL_CYCLES, _LONG_DIVISION_CYCLES, _WIDE_CYCLES, _WORD_CYCLES = 60, 300, 4, 1
_JUMP_CYCLES, _ALLOCATION_CYCLES = 4, 1000
_HEAVIEST_STRIP_ROUND = 600  # a loop with heavier rounds hardly feels a safepoint in each
_TINY_CYCLES, _ROUNDS_PER_DRAW = 128, 16  # of a loop with no counter, which would feel each draw


class Costs(NamedTuple):
    """A back end's estimates.

    Its integer code takes `slowdown` times the cycles of LLVM's. `of_code` gives the cycles of an
    operation that may run any Python. Where that takes longer, the back end empties the tank.
    """

    slowdown: int
    of_code: Callable[[Op], int]


def _fixed_cycles(op: Op) -> int:
    is_wide = any(arg.type is I64 for arg in op.args)
    if isinstance(op, ops.Arith) and op.operator in ("div", "bounded_div", "mod"):
        return _LONG_DIVISION_CYCLES if is_wide else _KERNEL_CYCLES
    if isinstance(op, ops.MakeTuple | ops.MakeList | ops.Append):
        return _ALLOCATION_CYCLES
    if isinstance(op, ops.CallDirect):
        return _KERNEL_CYCLES
    return _WIDE_CYCLES if is_wide else _WORD_CYCLES


def _runs_code(operations: Iterable[Op]) -> bool:
    return any(op.side_effect is SideEffect.RUNS_CODE for op in operations)


def _is_slow_unbox(op: Op) -> bool:
    return isinstance(op, ops.Unbox) and op.overflow is not ops.NEVER


def _slow_arms(block: Block) -> Iterator[Block]:
    """The rare arms that may take any time, and then go on with the loop."""
    for op in queries.walk_usual(block):
        if isinstance(op, ops.If) and op.rare and op.then and not op.then[-1].is_jump:
            inside = list(queries.walk(op.then))
            if _runs_code(inside) or any(map(_is_slow_unbox, inside)):
                yield op.then


def _safepoint(code: Builder, cycles: Value) -> Block:
    """Draw some fuel, and poll if there is none. Gives the block that polls."""
    left = code.value(ops.DrawFuel(), I32, cycles)
    polling = code.branch(code.compare("lt", left, 0), rare=True).then
    with code.into(polling):
        code.add(ops.Poll())
    return polling


class _Inserter:
    def __init__(self, costs: Costs) -> None:
        self._costs = costs

    def block(self, block: Block, is_rare: bool) -> int:
        """Give each loop its safepoints. Returns the cycles that none of those draws."""
        old, total = block[:], 0
        block.clear()
        for op in old:
            if isinstance(op, ops.Loop):
                total += self._loop(Builder(block, op.line), op, is_rare)
                continue
            block.append(op)
            if isinstance(op, ops.If) and op.rare:
                self.block(op.then, is_rare=True)
            total += max((self.block(arm, is_rare) for arm in queries.usual_blocks(op)), default=0)
            if op.side_effect is SideEffect.RUNS_CODE:
                total += self._costs.of_code(op)
            else:
                total += self._costs.slowdown * _fixed_cycles(op)
        return total

    def _loop(self, code: Builder, loop: ops.Loop, is_rare: bool) -> int:
        """Choose the cheapest kind of safepoint that serves a loop.

        A loop is steady if its usual path takes a known time, and pure if every path does.
        """
        cycles = self.block(loop.body, is_rare) + _JUMP_CYCLES
        usual, slow_arms = list(queries.walk_usual(loop.body)), list(_slow_arms(loop.body))
        has_inner_safepoint = any(isinstance(op, ops.DrawFuel) for op in usual)
        # The rare version of a loop is the one for long ints, which are slow to unbox.
        unboxes_slowly = is_rare and any(map(_is_slow_unbox, usual))
        is_steady = not (_runs_code(usual) or has_inner_safepoint or unboxes_slowly)
        is_light = is_steady and cycles <= _HEAVIEST_STRIP_ROUND
        is_pure = is_steady and not slow_arms
        total = (queries.most_rounds(loop) or INT32.high) * cycles
        if is_pure and total <= _FREE_CYCLES:
            code.block.append(loop)
            return total
        if is_pure and total <= TANK:
            _safepoint(code, Int(I32, total))
            code.block.append(loop)
        elif is_light and isinstance(loop, ops.CountedLoop) and abs(loop.step) < TANK // 2:
            _strip_mine(code, loop, cycles, slow_arms)
        elif is_pure and cycles <= _TINY_CYCLES:
            _draw_now_and_then(code, loop, cycles)
            return _ROUNDS_PER_DRAW * cycles
        else:
            with code.into(loop.body):
                _safepoint(code, Int(I32, min(cycles, TANK + 1)))
            code.block.append(loop)
        return 0


def _strip_mine(code: Builder, loop: ops.CountedLoop, cycles: int, slow_arms: list[Block]) -> None:
    """Split a loop into an outer one that has the safepoint, and an inner one that has none.

    Each of `slow_arms` makes its round the last of the strip.
    """
    strip_end, span = Var("strip_end", I32), Var("span", I32)
    size, counter = abs(loop.step), loop.results[0]
    longest = TANK // cycles * size  # under 2^30, as a round takes 4 cycles or more
    for arm in slow_arms:
        with code.into(arm):
            left = distance(code, loop, counter, code.get(strip_end))
            with code.into(code.branch(code.compare("ugt", left, size)).then):
                code.set(strip_end, code.arith("add", counter, loop.step))
    code.set(strip_end, loop.args[0])
    outer = ops.Loop(loop.label)
    is_empty = has_ended(code, loop, loop.args[0], stop_of(code, loop))
    code.branch(is_empty).otherwise.append(outer)
    with code.into(outer.body):
        stop = stop_of(code, loop)
        first = code.get(strip_end, bounds(counter))
        left = distance(code, loop, first, stop)
        code.set(span, left)
        with code.into(code.branch(code.compare("ugt", left, longest), rare=True).then):
            code.set(span, Int(I32, longest))
        strip = code.get(span, Range(1, longest))
        code.set(strip_end, code.arith("add" if loop.step > 0 else "sub", first, strip))
        # The strip pays first, since it may leave by a `break` or a `return`.
        polling = _safepoint(code, code.arith("mul", strip, max(1, cycles // size)))
        if loop.through:  # a callback may shorten it
            with code.into(polling):
                code.set(strip_end, code.arith("min", code.get(strip_end), stop_of(code, loop)))
        inner = ops.CountedLoop(body=loop.body, step=loop.step, results=loop.results)
        if slow_arms:
            inner.until = strip_end
        code.add(inner, first, code.get(strip_end))
        # Most loops have one strip. Saying so keeps the registers for the inner loop.
        is_done = has_ended(code, loop, code.get(strip_end), stop_of(code, loop))
        code.branch(code.negated(is_done), rare=True).otherwise.append(ops.Break(outer.label))


def _draw_now_and_then(code: Builder, loop: ops.Loop, cycles: int) -> None:
    """Count the rounds in a register, since the fuel is in memory."""
    rounds_left = Var("rounds_left", I32)
    code.set(rounds_left, Int(I32, _ROUNDS_PER_DRAW))
    code.block.append(loop)
    with code.into(loop.body):
        left = code.arith("sub", code.get(rounds_left), 1)
        code.set(rounds_left, left)
        with code.into(code.branch(code.compare("eq", left, 0), rare=True).then):
            code.set(rounds_left, Int(I32, _ROUNDS_PER_DRAW))
            _safepoint(code, Int(I32, _ROUNDS_PER_DRAW * cycles))


def _safepoint_if_nested(code: Builder, change: int, cycles: int) -> None:
    """Count an entry or a return, and have a safepoint if another call is under way too."""
    depth = code.value(ops.ChangeDepth(change), I32)
    with code.into(code.branch(code.compare("gt", depth, max(change, 0)), rare=True).then):
        _safepoint(code, Int(I32, cycles))


def insert_safepoints(function: Function, costs: Costs, may_recurse: bool) -> None:
    """Make every loop that may be long draw fuel, and poll when there is none.

    A function that `may_recurse` counts its depth, and has a safepoint as each nested call starts
    and ends. That finds recursion by any route, and a call that is not nested never polls.
    """
    cycles = min(_Inserter(costs).block(function.body, is_rare=False), TANK + 1)
    if not may_recurse:
        return
    for block in queries.every_block(function.body):
        if block and isinstance(block[-1], ops.Return):
            ending = [block.pop()]
            if block and isinstance(block[-1], ops.MakeTuple):
                ending.insert(0, block.pop())  # next to the return, it may need no heap
            _safepoint_if_nested(Builder(block, ending[0].line), -1, cycles)
            block += ending
    entry = Builder([], function.line)
    _safepoint_if_nested(entry, 1, cycles)
    function.body[:0] = entry.block
