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

    Meanwhile `upcoming` has the operations that follow in the same block, which a pass may take.
    `is_rare` says whether the block is in a rare arm, and `in_method_call` whether the operation
    lies between a `GetMethod` and its `CallMethod`.
    """

    def __init__(self) -> None:
        super().__init__([])
        self.upcoming: deque[Op] = deque()
        self.is_rare = False
        self._open_method_calls = 0

    @property
    def in_method_call(self) -> bool:
        return self._open_method_calls > 0

    def rewrite(self, block: Block, is_rare: bool = False) -> None:
        """Rewrite a block in place. Whatever follows a jump is dropped."""
        outer = self.upcoming, self.is_rare, self._open_method_calls, self.line
        self.upcoming, self.is_rare = deque(block), self.is_rare or is_rare
        block.clear()
        with self.into(block):
            while self.upcoming and not self.has_jumped:
                op = self.upcoming.popleft()
                self.line = op.line
                if isinstance(op, ops.GetMethod):
                    self._open_method_calls += 1
                elif isinstance(op, ops.CallMethod):
                    self._open_method_calls -= 1
                self.visit(op)
        self.upcoming, self.is_rare, self._open_method_calls, self.line = outer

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
        self.keep(op)
        self.rewrite_within(op)
