"""Removes what has no effect: unused results, unread variables, and needless scopes.

Expects: that each operation's `side_effect` is true.

Promises: no operation is left that has neither a side effect nor a use, and no assignment to a
variable that nothing reads. Each `Scope` that is left is rare, or has a `Break` out of it.

Leaves alone: loops, whatever may raise, and the order of all that it keeps.
"""

from collections import Counter

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import Block, Function, Op, SideEffect
from fixtrig_compiler.ir.rewriter import Rewriter
from fixtrig_compiler.ir.values import Label, Var


def _is_break_to(op: Op, label: Label) -> bool:
    return isinstance(op, ops.Break) and op.label is label


class _Marker:
    """Finds the `dead` operations of a function's body, and changes nothing."""

    def __init__(self, body: Block) -> None:
        self.dead: set[Op] = set()
        self.has_removed_last_read = (
            False  # of some variable, whose assignments may have been kept
        )
        self._uses = queries.use_counts(body)
        self._reads: Counter[Var] = Counter()
        for op in queries.walk(body):
            if isinstance(op, ops.Get):
                self._reads[op.var] += 1
            elif isinstance(op, ops.CountedLoop) and op.until is not None:
                self._reads[op.until] += 1
        self._mark(body)

    def _mark(self, block: Block) -> None:
        # From the end, so that a whole chain of unused results is found at once.
        for op in reversed(block):
            for inner in reversed(op.blocks):
                self._mark(inner)
            if not self._is_dead(op):
                continue
            self.dead.add(op)
            self._uses.subtract(op.args)
            if isinstance(op, ops.Get):
                self._reads[op.var] -= 1
                if self._reads[op.var] == 0:
                    self.has_removed_last_read = True

    def _is_dead(self, op: Op) -> bool:
        match op:
            case ops.Set():
                return self._reads[op.var] == 0
            case ops.If():
                return self.dead.issuperset(op.then) and self.dead.issuperset(op.otherwise)
            case ops.Loop() | ops.Try() | ops.Guarded():
                return False
            case ops.Scope():
                return all(each in self.dead or _is_break_to(each, op.label) for each in op.body)
        is_used = any(self._uses[result] > 0 for result in op.results)
        return op.side_effect is SideEffect.NONE and not is_used


class _ElseNester(Rewriter):
    """Moves what follows `if ...: break` into its `else`, so that the break comes last."""

    def __init__(self, label: Label) -> None:
        super().__init__()
        self._label = label

    def default(self, op: Op) -> None:
        self.keep(op)

    def visit_if(self, op: ops.If) -> None:
        self.keep(op)
        if op.then and _is_break_to(op.then[-1], self._label) and not op.otherwise:
            while self.upcoming:
                op.otherwise.append(self.take_next())
            self.rewrite(op.otherwise)


class _LastBreakRemover(Rewriter):
    """Removes each break to a label from where a scope's body would end anyway."""

    def __init__(self, label: Label) -> None:
        super().__init__()
        self._label = label

    def default(self, op: Op) -> None:
        self.keep(op)

    def visit_if(self, op: ops.If) -> None:
        self.keep(op)
        if not self.upcoming:
            self.rewrite_within(op)

    def visit_break(self, op: ops.Break) -> None:
        if op.label is not self._label:
            self.keep(op)


class _Sweeper(Rewriter):
    """Removes the `dead` operations, and replaces a scope by its body if it needs no break."""

    def __init__(self, dead: set[Op]) -> None:
        super().__init__()
        self._dead = dead

    def visit(self, op: Op) -> None:
        if op not in self._dead:
            super().visit(op)

    def visit_scope(self, op: ops.Scope) -> None:
        self.rewrite_within(op)
        branches = [inner for inner in op.body if isinstance(inner, ops.If)]
        if len(branches) <= ops.DEEPEST_CHAIN:
            _ElseNester(op.label).rewrite(op.body)
        _LastBreakRemover(op.label).rewrite(op.body)
        if op.rare or any(_is_break_to(inner, op.label) for inner in queries.walk(op.body)):
            self.keep(op)
        else:
            for inner in op.body:
                self.keep(inner)


def remove_dead_code(function: Function) -> None:
    """Remove a function's dead code in place, by mark and sweep."""
    while True:
        marker = _Marker(function.body)
        _Sweeper(marker.dead).rewrite(function.body)
        if not marker.has_removed_last_read:
            return
