"""Removes what has no effect: unused results, unread variables, and needless scopes."""

from collections import Counter

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import Block, Function, Op, SideEffect
from fixtrig_compiler.ir.values import Label, Var


def _drop_last_breaks(block: Block, label: Label) -> None:
    """Those that go where the block would go anyway."""
    match block[-1:]:
        case [ops.Break(target)] if target is label:
            block.pop()
        case [ops.If() as choice]:
            for arm in choice.blocks:
                _drop_last_breaks(arm, label)


def _nest_after_breaks(block: Block, label: Label) -> None:
    """Put what follows `if ...: break` in its `else`, so that the break can go."""
    for at, op in enumerate(block[:-1]):
        if isinstance(op, ops.If) and not op.otherwise:
            match op.then[-1:]:
                case [ops.Break(target)] if target is label:
                    op.otherwise, block[at + 1 :] = block[at + 1 :], []
                    _nest_after_breaks(op.otherwise, label)
                    return


class _Sweeper:
    def __init__(self, body: Block) -> None:
        self._uses = queries.use_counts(body)
        self._reads: Counter[Var] = Counter(
            o.var for o in queries.walk(body) if isinstance(o, ops.Get)
        )
        self._reads.update(
            o.until for o in queries.walk(body) if isinstance(o, ops.CountedLoop) and o.until
        )
        self.changed = False

    def _is_dead(self, op: Op) -> bool:
        if isinstance(op, ops.Set):
            return not self._reads[op.var]
        if isinstance(op, ops.If):
            return not (op.then or op.otherwise)
        return op.side_effect is SideEffect.NONE and not any(
            self._uses[result] for result in op.results
        )

    def sweep(self, block: Block) -> None:
        """From the end, so that a whole chain goes at once."""
        kept: Block = []
        for op in reversed(block):
            for inner in reversed(op.blocks):
                self.sweep(inner)
            if self._is_dead(op):
                self._uses.subtract(op.args)
                if isinstance(op, ops.Get):
                    self._reads[op.var] -= 1
                    self.changed |= not self._reads[op.var]
            else:
                kept += self._contents(op)[::-1]
        block[:] = kept[::-1]

    def _contents(self, op: Op) -> Block:
        if type(op) is not ops.Scope:
            return [op]
        if sum(isinstance(inner, ops.If) for inner in op.body) <= ops.DEEPEST_CHAIN:
            _nest_after_breaks(op.body, op.label)
        _drop_last_breaks(op.body, op.label)
        is_left = any(
            isinstance(o, ops.Break) and o.label is op.label for o in queries.walk(op.body)
        )
        return [op] if is_left else op.body


def remove_dead_code(function: Function) -> None:
    """Until there is no more."""
    while True:
        sweeper = _Sweeper(function.body)
        sweeper.sweep(function.body)
        if not sweeper.changed:
            return
