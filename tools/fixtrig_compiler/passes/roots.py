"""Keeps each object that is held for long in the function's frame, as bytecode does.

A collection on one core of an RP2040 reads the other core's stack, but not its registers. An
object that was only in a register would be freed. One that is used at once is left alone: it is
then no more at risk than it is within the firmware's own functions.

Expects: that no later pass adds code, or makes a value live for longer.

Promises: a `Root` follows each assignment of an object to a variable, and the definition of each
temporary that is live across a hazard. A hazard is a loop, or an operation outside the rare arms
that takes long or may overwrite the last other reference to an object.

Leaves alone: parameters and constants, which the caller and the module's state hold. It puts
nothing between a temporary's definition and an only use just after it.
"""

from bisect import bisect_right
from dataclasses import dataclass

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import Block, Function, Op
from fixtrig_compiler.ir.rewriter import Rewriter
from fixtrig_compiler.ir.values import OBJECT, Temp, Value, Var
from fixtrig_compiler.operators import COMPARISONS

_SLOW = (
    ops.MakeCell,
    ops.Call,
    ops.CallDirect,
    ops.CallBuiltin,
    ops.Initialise,
    ops.MakeList,
    ops.MakeTuple,
    ops.Append,
    ops.Evaluate,
)
_OVERWRITING = (
    ops.SetAttr,
    ops.SetItem,
    ops.SetGlobal,
    ops.DelAttr,
    ops.DelItem,
    ops.SetCell,
    ops.StoreSlot,
)


def _is_hazard(op: Op) -> bool:
    if isinstance(op, ops.BinaryOp):  # a comparison is nearly always of small ints, and quick
        return op.operator not in COMPARISONS
    return isinstance(op, _SLOW + _OVERWRITING)


def _is_guarded_store(op: Op) -> bool:
    """Whether an operation is just a store with its fast path, as `find_slots` makes."""
    match op:
        case ops.Guarded(body=[*_, last], fallback=[ops.SetAttr() | ops.SetGlobal(), *_]):
            return isinstance(last, ops.StoreSlot)
    return False


@dataclass
class _LiveRange:
    """From the position where an object is defined, to the last where it is needed."""

    start: int
    end: int


class _Liveness:
    """Numbers a body's operations in order, and finds each object's live range and each hazard."""

    def __init__(self, body: Block) -> None:
        self.ranges: dict[Value | Var, _LiveRange] = {}
        self._hazards: list[int] = []
        self._position = 0
        self._scan(body, is_rare=False)

    def _scan(self, block: Block, is_rare: bool) -> None:
        for op in block:
            self._position += 1
            position = self._position
            if isinstance(op, ops.Loop) or (_is_hazard(op) and not is_rare):
                self._hazards.append(position)
            # What is only unboxed is an int, and nearly always a small one, with no memory.
            if not isinstance(op, ops.Unbox):
                for arg in op.args:
                    if arg in self.ranges:
                        self.ranges[arg].end = position
            if isinstance(op, ops.Get | ops.Set) and op.var.type is OBJECT:
                self.ranges.setdefault(op.var, _LiveRange(position, position)).end = position
            for result in op.results:
                if result.type is OBJECT:
                    self.ranges[result] = _LiveRange(position, position)
            for inner in op.blocks:
                if _is_guarded_store(op) and inner is op.blocks[0]:
                    continue  # its fallback has the same operands, and stands for it
                is_rare_arm = queries.is_rare_arm(op, inner) and not _is_guarded_store(op)
                self._scan(inner, is_rare or is_rare_arm)
            if isinstance(op, ops.Loop):
                self._extend_through_loop(position)

    def _extend_through_loop(self, loop_start: int) -> None:
        """What one round needs from before a loop, the next needs too."""
        for live in self.ranges.values():
            if live.start < loop_start < live.end:
                live.end = self._position

    def next_hazard(self, position: int) -> int:
        """The position of the first hazard after a position, or else of the function's end."""
        following = bisect_right(self._hazards, position)
        return self._hazards[following] if following < len(self._hazards) else self._position

    def crosses_a_hazard(self, live: _LiveRange) -> bool:
        """Whether a hazard lies strictly within a live range."""
        return self.next_hazard(live.start) < live.end


def _held_by_caller(function: Function) -> set[Value]:
    """The parameters, and the objects of the duals that they are split into."""
    held: set[Value] = set(function.parameters)
    for op in queries.walk(function.body):
        if isinstance(op, ops.Split) and op.args[0] in held:
            held.add(op.results[-1])
    return held


def _needs_root(assignment: ops.Set, held: set[Value]) -> bool:
    (value,) = assignment.args
    if assignment.var.is_transient:  # what reads it gets a root, if it needs one
        return False
    return value.type is OBJECT and isinstance(value, Temp) and value not in held


def _slots(function: Function, held: set[Value]) -> dict[Value | Var, int]:
    """A slot for each variable and each temporary that needs one. They share, by linear scan."""
    liveness = _Liveness(function.body)
    assignments = (op for op in queries.walk(function.body) if isinstance(op, ops.Set))
    variables = {op.var for op in assignments if _needs_root(op, held)}
    slots: dict[Value | Var, int] = {}
    busy_until: dict[int, int] = {}
    for holder, live in liveness.ranges.items():
        if isinstance(holder, Var):
            is_needed = holder in variables
        else:
            is_needed = holder not in held and liveness.crosses_a_hazard(live)
        if is_needed:
            free = [slot for slot, end in busy_until.items() if end <= live.start]
            slot = free[0] if free else len(busy_until)
            # What a variable's last read gave may be used for a while, with no root of its own.
            busy_until[slot] = liveness.next_hazard(live.end) if holder in variables else live.end
            slots[holder] = slot
    return slots


class _RootInserter(Rewriter):
    def __init__(self, function: Function) -> None:
        super().__init__()
        self._held = _held_by_caller(function)
        self._slots = _slots(function, self._held)

    def visit_set(self, op: ops.Set) -> None:
        self.keep(op)
        if _needs_root(op, self._held):
            self.add(ops.Root(self._slots[op.var]), *op.args)

    def default(self, op: Op) -> None:
        super().default(op)
        for result in op.results:
            if result in self._slots:
                self.add(ops.Root(self._slots[result]), result)


def insert_roots(function: Function) -> None:
    """Add a `Root` for each object in a variable, and each temporary that outlives a hazard."""
    _RootInserter(function).rewrite(function.body)
