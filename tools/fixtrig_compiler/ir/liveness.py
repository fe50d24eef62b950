"""Liveness: what a function may still read, at each point where its registers are lost."""

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import Block, Function, Op
from fixtrig_compiler.ir.values import Buffer, Cursor, Label, Temp, Var

Holder = Temp | Var | Buffer | Cursor
Live = dict[Holder, None]  # a set that keeps its order, so that a build is always the same


def _reads(op: Op) -> list[Holder]:
    reads: list[Holder] = [arg for arg in op.args if isinstance(arg, Temp)]
    match op:
        case ops.Get(holder) | ops.Next(holder) | ops.Length(holder) | ops.BufferAccess(holder):
            reads.append(holder)
        case ops.Bind(like=Buffer() as like):
            reads.append(like)
    return reads


def _writes(op: Op) -> list[Holder]:
    match op:
        case ops.Set(holder) | ops.Iterate(holder) | ops.Bind(holder):
            return [holder]
    return list(op.results)


class _Analysis:
    """Goes backwards through a function, again and again until no loop's head changes."""

    def __init__(self) -> None:
        self.found: dict[Op, Live] = {}
        self.has_changed = True
        self._at_heads: dict[Label, Live] = {}
        self._at_ends: dict[Label, Live] = {}

    def before(self, block: Block, after: Live, in_handlers: Live) -> Live:
        """What is live before a block. Any operation may raise, and so reach `in_handlers`."""
        live = after
        for op in reversed(block):
            live = self._after(op, live, in_handlers)
            written = _writes(op)
            live = {holder: None for holder in live if holder not in written}
            live |= dict.fromkeys(_reads(op)) | in_handlers
        return live

    def _after(self, op: Op, live: Live, in_handlers: Live) -> Live:
        """What is live once an operation has read its arguments. `live` is so after all of it."""
        match op:
            case ops.Break():
                return self._at_ends[op.label]
            case ops.Jump():
                return {}
            case ops.Yield():
                self.found[op] = live | in_handlers
            case ops.Try():
                self.found[op] = self.before(op.handler, live, in_handlers)
                return self.before(op.body, live, in_handlers | self.found[op]) | self.found[op]
            case ops.Loop():
                self._at_ends[op.label] = live
                so_far = self._at_heads.get(op.label, {})
                at_head = so_far | self.before(op.body, so_far, in_handlers)
                self.has_changed = self.has_changed or len(at_head) > len(so_far)
                self._at_heads[op.label] = at_head
                return at_head
            case ops.Scope():
                self._at_ends[op.label] = live
                return self.before(op.body, live, in_handlers)
            case ops.If() | ops.Guarded():
                first, second = (self.before(arm, live, in_handlers) for arm in op.blocks)
                return first | second
        return live


def live_across(function: Function) -> dict[Op, list[Holder]]:
    """What may be read after each `Yield`, and from the handler of each `Try` on.

    The function may have no `CountedLoop`.
    """
    analysis = _Analysis()
    while analysis.has_changed:
        analysis.has_changed = False
        analysis.before(function.body, {}, {})
    return {op: list(live) for op, live in analysis.found.items()}
