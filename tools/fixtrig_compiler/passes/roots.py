"""Keeps each object that is held for long in the function's frame, as bytecode does.

A collection on one core of an RP2040 reads the other core's stack, but not its registers. An
object that was only in a register would be freed. One that is used at once is left alone: it is
then no more at risk than it is within the firmware's own functions.
"""

from bisect import bisect_right
from dataclasses import dataclass

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import Block, Function, Op
from fixtrig_compiler.ir.values import OBJECT, Temp, Value, Var

# These take long, or may overwrite the last other reference to an object.
_HAZARDS = (
    *(ops.Call, ops.CallDirect, ops.Sum, ops.MakeList, ops.MakeTuple),
    *(ops.SetAttr, ops.SetItem, ops.SetGlobal, ops.DelAttr, ops.DelItem, ops.Append),
)


def _is_hazard(op: Op) -> bool:
    if isinstance(op, ops.BinaryOp):  # a comparison is nearly always of small ints, and quick
        return op.operator not in ("<", "<=", ">", ">=", "==", "!=")
    return isinstance(op, _HAZARDS)


@dataclass
class _LiveRange:
    """From the position where an object is defined, to the last where it is needed."""

    start: int
    end: int


class _Liveness:
    """Numbers the operations in order, and finds each object's live range and each hazard."""

    def __init__(self) -> None:
        self.ranges: dict[Value, _LiveRange] = {}
        self.hazards: list[int] = []
        self._position = 0

    def block(self, block: Block, is_rare: bool) -> None:
        for op in block:
            self._position += 1
            if isinstance(op, ops.Loop) or (_is_hazard(op) and not is_rare):
                self.hazards.append(self._position)
            # What is only unboxed is an int, and nearly always a small one, with no memory.
            for arg in op.args:
                if arg in self.ranges and not isinstance(op, ops.Unbox | ops.IsInt):
                    self.ranges[arg].end = self._position
            for result in op.results:
                if result.type is OBJECT:
                    self.ranges[result] = _LiveRange(self._position, self._position)
            self._within(op, is_rare)

    def _within(self, op: Op, is_rare: bool) -> None:
        start = self._position
        for inner in op.blocks:
            is_usual = any(inner is usual for usual in queries.usual_blocks(op))
            self.block(inner, is_rare or not is_usual)
        if isinstance(op, ops.Loop):  # the next round needs what this one did
            for live in self.ranges.values():
                if live.start < start < live.end:
                    live.end = self._position

    def crosses_a_hazard(self, live: _LiveRange) -> bool:
        following = bisect_right(self.hazards, live.start)
        return following < len(self.hazards) and self.hazards[following] < live.end


def _slots(function: Function) -> dict[Value | Var, int]:
    """A slot for each variable of objects, and shared ones for the temporaries, by linear scan."""
    liveness = _Liveness()
    liveness.block(function.body, is_rare=False)
    stores = (op for op in queries.walk(function.body) if isinstance(op, ops.Set))
    variables = dict.fromkeys(op.var for op in stores if _needs_root(op, function))
    slots: dict[Value | Var, int] = {variable: slot for slot, variable in enumerate(variables)}
    busy_until: list[int] = []
    for temp, live in liveness.ranges.items():
        if liveness.crosses_a_hazard(live):
            free = (slot for slot, end in enumerate(busy_until) if end <= live.start)
            slot = next(free, len(busy_until))
            if slot == len(busy_until):
                busy_until.append(0)
            busy_until[slot] = live.end
            slots[temp] = len(variables) + slot
    return slots


def _needs_root(store: ops.Set, function: Function) -> bool:
    """The caller holds the arguments, and the module's state holds the constants."""
    (value,) = store.args
    is_held_elsewhere = not isinstance(value, Temp) or value in function.parameters
    return value.type is OBJECT and not is_held_elsewhere


def insert_roots(function: Function) -> None:
    """Add a `Root` for each object in a variable, and each temporary that outlives a hazard."""
    slots = _slots(function)
    for block in queries.every_block(function.body):
        old = block[:]
        block.clear()
        for op in old:
            block.append(op)
            if isinstance(op, ops.Set) and _needs_root(op, function):
                block.append(ops.Root(slots[op.var], args=op.args[:], line=op.line))
            for result in op.results:
                if result in slots:
                    block.append(ops.Root(slots[result], args=[result], line=op.line))
