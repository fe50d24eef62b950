"""The operations on annotated buffers.

A buffer has four stack slots: its owner; its start, in bytes into the owner's memory; and the
address and the length that were last fetched from the owner.
"""

from itertools import pairwise

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.values import Buffer, Value, bounds
from fixtrig_compiler.llvm.emitter import Memory
from fixtrig_compiler.llvm.function import STATE, FunctionBuilder
from fixtrig_compiler.llvm.runtime import buffers as runtime
from fixtrig_compiler.operators import IntOperator


def _is_index_sum(op: ops.Op, following: ops.Op) -> bool:
    """Whether an operation is a checked sum such as `i + 1`, by which the next one indexes."""
    match op, following:
        case ops.Arith(ops.Overflow.CHECKED, IntOperator.ADD), ops.BufferAccess(is_within=False):
            only_rises = any(bounds(arg).low >= 0 for arg in op.args)
            return only_rises and following.args[0] is op.results[0]
    return False


class Buffers:
    """Writes the operations on the annotated buffers of `function`."""

    def __init__(self, code: FunctionBuilder, function: ops.Function) -> None:
        self._code = code
        self._text = code.text
        self._body = function.body
        self._bound: list[Buffer] = []
        self._index_sums = {
            op
            for block in queries.every_block(function.body)
            for op, following in pairwise(block)
            if _is_index_sum(op, following)
        }
        self._has_wrapped: dict[Value, str] = {}  # for the result of each index sum

    def initialise(self) -> None:
        """Give each buffer the state as its first owner, from which a fetch does no harm."""
        for op in queries.walk(self._body):
            if isinstance(op, ops.Bind):
                self._text.set_slot((op.buffer, "owner"), STATE)
                self._text.set_slot((op.buffer, "start"), "0")

    def _fetch(self, buffer: Buffer) -> None:
        owner = self._text.get_slot((buffer, "owner"))
        start = self._text.get_slot((buffer, "start"))
        address, length = self._code.call(runtime.fetch, owner, start)
        self._text.set_slot((buffer, "address"), address)
        self._text.set_slot((buffer, "length"), length)

    def fetch_all(self) -> None:
        """Fetch each buffer's address and length again, after code that may have resized it.

        LLVM drops each fetch that nothing reads before the next.
        """
        for buffer in self._bound:
            self._fetch(buffer)

    def bind(self, op: ops.Bind) -> None:
        """Check an object's type, and make it a buffer's owner."""
        owner = self._code.operand(op.args[0])
        if op.like:
            start = self._text.get_slot((op.like, "start"))
        else:
            type_code = ord(op.buffer.kind.codes[0])
            start = self._code.result_of(runtime.check_buffer, owner, type_code, op.writable)
        self._text.set_slot((op.buffer, "start"), start)
        self._text.set_slot((op.buffer, "owner"), owner)
        # LLVM may keep only an address within the buffer, which the collector would not count.
        self._text.root(op.buffer, owner)
        if op.buffer not in self._bound:
            self._bound.append(op.buffer)
        self._fetch(op.buffer)

    def length(self, buffer: Buffer) -> str:
        """The number of items that a buffer has."""
        return self._text.get_slot((buffer, "length"))

    def is_index_sum(self, op: ops.Arith) -> bool:
        """Whether an operation is a sum whose overflow the next bounds check can catch."""
        return op in self._index_sums

    def index_sum(self, op: ops.Arith) -> str:
        """Write a sum that `is_index_sum`, and leave its check to the bounds check's slow path."""
        a, b = self._code.operands(op.args)
        total = self._text.let(f"add i32 {a}, {b}")
        # One term is not negative, so the total is below the other only if it has wrapped.
        other = a if bounds(op.args[1]).low >= 0 else b
        self._has_wrapped[op.results[0]] = self._text.let(f"icmp slt i32 {total}, {other}")
        return total

    def _item_address(self, op: ops.BufferAccess) -> str:
        value = op.args[0]
        index = self._code.operand(value)
        if not op.is_within:
            length = self.length(op.buffer)
            may_be_negative = bounds(value).low < 0 or value in self._has_wrapped
            has_wrapped = self._has_wrapped.get(value, "false")
            index = self._code.result_of(
                runtime.checked_index, index, length, may_be_negative, has_wrapped
            )
        offset = self._text.let(f"mul i32 {index}, {op.buffer.kind.bits // 8}")
        first = self._text.get_slot((op.buffer, "address"))
        return self._text.let(f"add i32 {first}, {offset}")

    def load(self, op: ops.Load) -> str:
        """Load an item, as a word."""
        kind = op.buffer.kind
        return self._text.load(kind.bits, self._item_address(op), Memory.ITEM, kind.is_signed)

    def store(self, op: ops.Store) -> None:
        """Store an item."""
        address = self._item_address(op)
        item = self._code.operand(op.args[1])
        self._text.store(op.buffer.kind.bits, address, item, Memory.ITEM)
