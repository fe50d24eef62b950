"""Appending operations to a block."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import NEVER, Block, Op, Overflow
from fixtrig_compiler.ir.values import BOOL, OBJECT, Int, Temp, Type, Value, Var
from fixtrig_compiler.ranges import Range

_Op = TypeVar("_Op", bound=Op)
_SWAPPED = {"gt": "lt", "ge": "le", "ugt": "ult", "uge": "ule"}


class Builder:
    """Each operation gets the current `line`. What follows a jump in its block is dropped."""

    def __init__(self, block: Block, line: int = ops.CALLERS_LINE) -> None:
        self.block = block
        self.line = line

    def add(self, op: _Op, *args: Value) -> _Op:
        """Append an operation, with these arguments."""
        op.args, op.line = list(args), self.line
        if not (self.block and self.block[-1].jumps):
            self.block.append(op)
        return op

    def value(self, op: Op, result: Type, *args: Value, bounds: Range | None = None) -> Value:
        """Append an operation that has one result."""
        op.results = [Temp(result, bounds)]
        return self.add(op, *args).results[0]

    @contextmanager
    def into(self, block: Block) -> Iterator[None]:
        """Append to another block meanwhile."""
        outer, self.block = self.block, block
        yield
        self.block = outer

    def get(self, var: Var, bounds: Range | None = None) -> Value:
        """A variable's value."""
        return self.value(ops.Get(var), var.type, bounds=bounds)

    def set(self, var: Var, value: Value) -> None:
        """Assign to a variable."""
        self.add(ops.Set(var), value)

    def branch(self, condition: Value, rare: bool = False) -> ops.If:
        """An `If` whose arms are yet to be filled."""
        return self.add(ops.If(rare=rare), condition)

    def leave_if(self, condition: Value, scope: ops.Scope) -> None:
        """Break out of a scope or a loop, on a condition."""
        self.branch(condition).then.append(ops.Break(scope.label))

    def fail_if(self, condition: Value, failure: Failure) -> None:
        """Raise one of our own errors, on a condition."""
        self.branch(condition, rare=True).then.append(ops.Fail(failure, line=self.line))

    def arith(self, operator: str, a: Value, b: Value | int, overflow: Overflow = NEVER) -> Value:
        """An integer operation in the type of `a`."""
        b = Int(a.type, b) if isinstance(b, int) else b
        return self.value(ops.Arith(overflow, operator), a.type, a, b)

    def compare(self, predicate: str, a: Value, b: Value | int) -> Value:
        """A comparison of integers. It takes `gt`, `ge`, `ugt` and `uge` too."""
        b = Int(a.type, b) if isinstance(b, int) else b
        if predicate in _SWAPPED:
            predicate, a, b = _SWAPPED[predicate], b, a
        return self.value(ops.Compare(predicate), BOOL, a, b)

    def negated(self, condition: Value) -> Value:
        """The opposite of a bool."""
        return self.arith("xor", condition, 1)

    def convert(self, value: Value, wanted: Type, overflow: Overflow = ops.CHECKED) -> Value:
        """The same number or object in another type."""
        if value.type is wanted:
            return value
        if wanted is OBJECT:
            return self.value(ops.Box(), OBJECT, value)
        if value.type is OBJECT:
            return self.value(ops.Unbox(overflow), wanted, value)
        return self.value(
            ops.Convert(overflow if value.type is Type.I64 else NEVER), wanted, value
        )

    def boxed(self, value: Value) -> Value:
        """A value as an object."""
        return self.convert(value, OBJECT)
