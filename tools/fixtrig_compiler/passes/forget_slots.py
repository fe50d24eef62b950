"""Sets every slot that may still be used to 0, after each operation that may run any Python.

That Python may grow a map, delete a name or rebind it. An access whose slot is 0 takes its
fallback, which is always right.

Expects: that no later pass adds such an operation, so the safepoints are in place.
Promises: no slot is used after any Python has run since it was found.
Leaves alone: the variables that are not `is_slot`.
"""

from dataclasses import dataclass

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import Block, Function, Op, SideEffect
from fixtrig_compiler.ir.rewriter import Rewriter
from fixtrig_compiler.ir.values import I32, Int, Var

_PRODUCERS = ops.Call, ops.Evaluate
_CONSUMERS = ops.Unpack, ops.Split, ops.Unbox, ops.Truth  # none of which uses a slot


@dataclass
class _LiveRange:
    """From the position where a slot is first set, to the last where it is needed."""

    start: int
    end: int


class _Forgetter(Rewriter):
    def __init__(self, body: Block) -> None:
        super().__init__()
        self._positions: dict[Op, int] = {}
        self._ranges: dict[Var, _LiveRange] = {}
        self._number(body)
        # A back end allocates less for a result that is consumed at once, so nothing goes between.
        self._consumers = {
            producer: consumer
            for kind in _CONSUMERS
            for producer, consumer in queries.consumed_at_once(body, _PRODUCERS, kind).items()
        }
        self._postponed = set(self._consumers.values())

    def _number(self, block: Block) -> None:
        for op in block:
            position = self._positions[op] = len(self._positions)
            if isinstance(op, ops.Get | ops.Set) and op.var.is_slot:
                self._ranges.setdefault(op.var, _LiveRange(position, position)).end = position
            for inner in op.blocks:
                self._number(inner)
            if isinstance(op, ops.Loop):  # what one round needs from before it, the next needs too
                for live in self._ranges.values():
                    if live.start < position < live.end:
                        live.end = len(self._positions)

    def default(self, op: Op) -> None:
        super().default(op)
        is_due = op.side_effect is SideEffect.RUNS_CODE or op in self._postponed
        if is_due and op not in self._consumers:
            for slot, live in self._ranges.items():
                if live.start < self._positions[op] < live.end:
                    self.set(slot, Int(I32, 0))


def forget_slots(function: Function) -> None:
    """Make a function's slots safe to use."""
    _Forgetter(function.body).rewrite(function.body)
