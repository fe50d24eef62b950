"""Makes every loop serve Ctrl-C, USB and soft callbacks in time, and lowers `Count` to `Loop`.

A function has a tank of fuel, in rough cycles. Its loops draw on that, and poll when it is empty.
Native code is otherwise never interrupted by them, as bytecode is at each jump.
"""

from collections import defaultdict
from collections.abc import Sequence

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import WRAPS, Block, Effect, Function, Op
from fixtrig_compiler.ir.values import I32, I64, Int, Value, Var, bounds
from fixtrig_compiler.ranges import INT32

_CALLS_PER_POLL = 32
_KERNEL, _OBJECT, _WIDE, _WORD = 100, 60, 10, 2  # the rough cycles of an operation
_LIGHT = 100  # a loop that takes fewer cycles a round would feel the count, so it runs in strips
_HEAVY = 1000  # a loop that takes more cycles a round polls, even if a length bounds it
_MOST_ROUNDS = 1024  # of a strip, in case each takes a slow path
_MOST_SQUARINGS = 64  # the rounds of the loop of a power


class _Poller:
    def __init__(self, function: Function, tank: int) -> None:
        self._tank = tank
        self._made = ops.definitions(function.body)
        self.fuel = Var("fuel", I32)
        self.is_used = False

    def _cost(self, op: Op) -> int:
        if isinstance(op, ops.Call):
            return self._tank // _CALLS_PER_POLL
        if isinstance(op, ops.CallKernel) or getattr(op, "operator", "") in ("div", "mod"):
            return _KERNEL
        if op.effect is Effect.RUNS_CODE:
            return _OBJECT
        return _WIDE if any(arg.type is I64 for arg in op.args) else _WORD

    def block(self, block: Block, is_nested: bool) -> tuple[int, bool]:
        """The cycles that a block leaves its loop to pay for, and whether it pays some itself."""
        old, total, pays = block[:], 0, False
        block.clear()
        for op in old:
            if isinstance(op, ops.Loop):
                costs = [self._loop(Builder(block, op.line), op, is_nested)]
            else:
                block.append(op)
                costs = [self.block(inner, is_nested) for inner in op.blocks]
            usual = costs[isinstance(op, ops.If) and op.rare :]
            total += self._cost(op) + max((cost for cost, _ in usual), default=0)
            pays |= any(inner_pays for _, inner_pays in costs)
        return total, pays

    def _is_length(self, value: Value) -> bool:
        """Whether a value is a constant or a length, or is made from them with no product."""
        made = self._made.get(value)
        if isinstance(made, ops.Convert) or getattr(made, "operator", "") in ("add", "sub", "sar"):
            return made is not None and all(map(self._is_length, made.args))
        return isinstance(made, ops.Length) or bounds(value).size < _MOST_ROUNDS

    def _loop(self, code: Builder, loop: ops.Loop, is_nested: bool) -> tuple[int, bool]:
        cost, pays = self.block(loop.body, True)
        cost, rounds = max(cost, _WORD), _most_rounds(loop)  # even `pass` takes a jump
        is_light = not pays and cost < self._tank // _CALLS_PER_POLL
        if not pays and rounds * cost <= self._tank:
            _add_loop(code, loop)
            return rounds * cost, False
        is_bounded = all(map(self._is_length, loop.args)) if loop.args else loop.bounded
        if is_light and is_bounded and cost < _HEAVY:
            if is_nested:
                self._draw(code, code.arith("mul", self._rounds(code, loop, cost), cost))
            _add_loop(code, loop)
            return 0, is_nested
        if is_light and cost < _LIGHT and isinstance(loop, ops.Count) and abs(loop.step) == 1:
            self._in_strips(code, loop, cost)
        else:
            ending = Builder([], loop.line)
            self._draw_and_poll(ending, Int(I32, min(cost, self._tank)))
            loop.body += ending.block * (not loop.body or not loop.body[-1].jumps)
            _add_loop(code, loop)
        return 0, True

    def _rounds(self, code: Builder, loop: ops.Loop, cost: int) -> Value:
        """About how many a bounded loop will make, up to a tankful."""
        if loop.args:
            start, stop = (code.arith("sar", end, 1) for end in loop.args)  # so that it all fits
            half = _distance(code, start, stop, getattr(loop, "step", 1))
        else:
            length = next(
                op for op in ops.walk(loop.body) if isinstance(op, ops.Length | ops.Load)
            )
            half = code.arith("sar", code.value(ops.Length(length.buffer), I32), 1)
        half = code.arith("min", code.arith("max", half, 0), self._tank // cost // 2)
        return code.arith("add", half, half)

    def _draw(self, code: Builder, cycles: Value) -> Value:
        self.is_used = True
        code.set(self.fuel, left := code.arith("sub", code.get(self.fuel), cycles))
        return left

    def _draw_and_poll(self, code: Builder, cycles: Value) -> None:
        is_empty = code.compare("lt", self._draw(code, cycles), 0)
        with code.into(code.branch(is_empty, rare=True).then):
            code.add(ops.Poll())
            code.set(self.fuel, Int(I32, self._tank))

    def _in_strips(self, code: Builder, loop: ops.Count, cost: int) -> None:
        """The inner loop is as tight as if there were no polling."""
        (start, stop), counter, size = loop.args, Var("counter", I32), Var("strip", I32)
        toward, ends_at = ("add", "ge") if loop.step > 0 else ("sub", "le")
        code.set(counter, start)
        with code.into(code.add(outer := ops.Loop(loop.label)).body):
            first = code.get(counter)
            code.leave_if(code.compare(ends_at, first, stop), outer)
            left = _distance(code, first, stop, loop.step)
            code.set(size, left)
            with code.into(code.branch(code.compare("ugt", left, _MOST_ROUNDS)).then):
                code.set(size, Int(I32, _MOST_ROUNDS))
            rounds = code.get(size)
            end = code.arith(toward, first, rounds)
            with code.into(code.add(inner := ops.Loop()).body):
                code.add(ops.Get(counter, results=loop.results))
                code.block += loop.body
                code.set(counter, after := code.arith("add", loop.results[0], loop.step))
                code.leave_if(code.compare("eq", after, end), inner)
            self._draw_and_poll(code, code.arith("mul", rounds, cost))


def _distance(code: Builder, start: Value, stop: Value, step: int) -> Value:
    """How far there is to go. It may need all 32 bits, unsigned."""
    further, nearer = (stop, start) if step > 0 else (start, stop)
    return code.arith("sub", further, nearer, WRAPS)


def _most_rounds(loop: ops.Loop) -> int:
    if isinstance(loop, ops.Count):
        low, high = bounds(loop.results[0])
        return (high - low) // abs(loop.step) + 1
    has_buffer = any(isinstance(op, ops.Length | ops.Load) for op in ops.walk(loop.body))
    return _MOST_SQUARINGS if loop.bounded and not has_buffer else INT32.high


def _add_loop(code: Builder, loop: ops.Loop) -> None:
    if not isinstance(loop, ops.Count):
        code.block.append(loop)
        return
    (start, stop), counter, (value,) = loop.args, Var("counter", I32), loop.results
    code.set(counter, start)
    with code.into(code.add(plain := ops.Loop(loop.label)).body):
        code.leave_if(
            code.compare("ge" if loop.step > 0 else "le", code.get(counter), stop), plain
        )
        code.add(ops.Get(counter, results=[value]))
        code.block += loop.body
        if not all(INT32.holds(end + loop.step) for end in bounds(value)):
            left = _distance(code, value, stop, loop.step)
            code.leave_if(code.compare("ule", left, abs(loop.step)), plain)
        code.set(counter, code.arith("add", value, loop.step))


def _callees(function: Function) -> set[str]:
    """The names of the globals and the methods that it may call."""
    kinds = ops.GetGlobal, ops.GetMethod  # but not GetSuperMethod, which only ever goes up
    named = (op for op in ops.walk(function.body) if isinstance(op, ops.Named))
    return {op.name for op in named if type(op) in kinds}


def poll_recursion(functions: Sequence[Function]) -> None:
    """Poll on entry to each function that, to judge by names, may call itself again."""
    calls: defaultdict[str, set[str]] = defaultdict(set)
    for function in functions:
        calls[function.name] |= _callees(function)
    for function in functions:
        reached, latest = set[str](), _callees(function)
        while latest:
            reached |= latest
            latest = {name for caller in latest for name in calls[caller]} - reached
        if function.name in reached:
            function.body.insert(0, ops.Poll(on_entry=True, line=function.line))


def add_polling(function: Function, tank: int) -> None:
    """Poll after about `tank` cycles in loops, or 32 rounds of one that makes a call."""
    poller = _Poller(function, tank)
    poller.block(function.body, False)
    if poller.is_used:
        function.body.insert(0, ops.Set(poller.fuel, args=[Int(I32, tank)]))
