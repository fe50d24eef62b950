"""Following a function backwards, to find which locals are still needed and drop the rest."""

from collections.abc import Callable

from fixtrig._compiler import ir
from fixtrig._compiler.ir import Assume, Do, If, Jump, Loop, Set, Var

Live = frozenset[Var]
Visitor = Callable[[ir.Statement, Live, int], None]


def prune(block: ir.Block, visit: Visitor | None = None) -> tuple[ir.Block, Live]:
    """The block without what is never used, and the locals that it may read before it sets them.

    `visit` is given each statement that stays, with what is live after it, and a guess at how
    often it runs.
    """
    pruner = _Pruner()
    pruned = pruner.block(block, frozenset())
    if visit:  # now that each loop is settled, this meets each statement once
        pruner.visit = visit
        pruner.block(block, frozenset())
    return pruned


def _is_needed(statement: ir.Statement, live: Live) -> bool:
    if isinstance(statement, Set):
        return statement.var in live and statement.value is not statement.var
    if isinstance(statement, Assume):
        return statement.var in live
    if isinstance(statement, Do) and statement.effect == ir.NOTHING:
        return not live.isdisjoint(statement.outputs)
    return not isinstance(statement, If) or bool(statement.then or statement.otherwise)


class _Pruner:
    def __init__(self) -> None:
        self.visit: Visitor | None = None
        self._targets: list[dict[str, Live]] = []  # what `break` and `continue` lead to
        self._weight = 1
        self._tops: dict[int, Live] = {}  # kept, or the time would grow as a power of the depth

    def block(self, block: ir.Block, live: Live) -> tuple[ir.Block, Live]:
        kept: ir.Block = []
        for statement in reversed(block):
            after = live
            if isinstance(statement, If):
                then, one = self.block(statement.then, after)
                otherwise, other = self.block(statement.otherwise, after)
                live = one | other
                statement = If(
                    statement.condition, then, otherwise, statement.is_access, after, live
                )
            elif isinstance(statement, Loop):
                statement = self._loop(statement, after)
                live = after = statement.live_at_top
            elif isinstance(statement, Jump):
                live = (self._targets[-1] if self._targets else {}).get(
                    statement.text, frozenset()
                )
            if _is_needed(statement, after):
                kept.append(statement)
                if not isinstance(statement, Loop):
                    live = live.difference(ir.writes(statement))
                live = live.union(ir.variables(*ir.reads(statement)))
                if self.visit:
                    self.visit(statement, after, self._weight)
        return kept[::-1], live

    def _loop(self, loop: Loop, after: Live) -> Loop:
        top = self._tops.get(id(loop), frozenset()) | (after if loop.each else frozenset())
        while True:
            self._targets.append({"break": after, "continue": top})
            self._weight *= loop.rounds
            body, live = self.block(loop.body, top)
            self._weight //= loop.rounds
            self._targets.pop()
            live = live.difference(ir.writes(loop))
            if live <= top:
                self._tops[id(loop)] = top
                return Loop(body, loop.each, loop.rounds, top, after)
            top |= live
