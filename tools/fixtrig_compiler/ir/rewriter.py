"""The one way in which a pass rewrites a block."""

from collections import deque

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import Block, Op
from fixtrig_compiler.ir.visitor import PartialVisitor


class Rewriter(Builder, PartialVisitor[None]):
    """Empties a block, and visits each operation that was in it to fill it again.

    By default an operation is kept, and the blocks within it are rewritten in turn. A pass
    overrides the `visit_` methods of the operations that concern it. There it calls `keep`, or
    builds something else in the operation's place, or does neither and so removes it.

    While an operation is visited, what is built gets its line, and these describe its position:

    - `upcoming` has the operations that follow it in the same block. A pass may read that, and
      changes it through `take_next`, `visit_instead` and `drop_rest`.
    - `is_rare` says whether it is within a rare arm, at any depth.
    - `in_method_call` says whether it lies between a `GetMethod` and its `CallMethod`.
    """

    def __init__(self) -> None:
        super().__init__([])
        self.upcoming: deque[Op] = deque()
        self.is_rare = False
        self._open_method_calls = 0

    @property
    def in_method_call(self) -> bool:
        """Whether a method has been looked up, and is yet to be called."""
        return self._open_method_calls > 0

    def rewrite(self, block: Block, is_rare: bool = False) -> None:
        """Rewrite a block in place; `is_rare` if it is a rare arm. What follows a jump goes."""
        outer = self.upcoming, self.is_rare, self._open_method_calls, self.line
        self.upcoming = deque(block)
        self.is_rare = self.is_rare or is_rare
        block.clear()
        with self.into(block):
            while self.upcoming and not self.has_jumped:
                op = self.take_next()
                self.line = op.line
                self.visit(op)
        self.upcoming, self.is_rare, self._open_method_calls, self.line = outer

    def take_next(self) -> Op:
        """Remove the next operation from `upcoming` and return it, so that it is not visited."""
        op = self.upcoming.popleft()
        if isinstance(op, ops.GetMethod):
            self._open_method_calls += 1
        elif isinstance(op, ops.CallMethod):
            self._open_method_calls -= 1
        return op

    def visit_instead(self, operations: Block) -> None:
        """Visit these operations next, as if they stood where the current one does."""
        self.upcoming.extendleft(reversed(operations))

    def drop_rest(self) -> None:
        """Remove the operations that follow in this block, because none of them can run."""
        self.upcoming.clear()

    def visit(self, op: Op) -> None:
        """Dispatch on an operation's class. A pass overrides this to see every operation."""
        op.accept(self)

    def keep(self, op: Op) -> None:
        """Put an operation back as it is, with nothing rewritten within it."""
        self.block.append(op)

    def rewrite_within(self, op: Op) -> None:
        """Rewrite the blocks that are directly within an operation."""
        for inner in op.blocks:
            self.rewrite(inner, queries.is_rare_arm(op, inner))

    def default(self, op: Op) -> None:
        """Keep an operation, and rewrite the blocks within it."""
        self.keep(op)
        self.rewrite_within(op)
