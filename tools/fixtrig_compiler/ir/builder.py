"""Appending operations to a block."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import NEVER, Block, Op, Overflow
from fixtrig_compiler.ir.values import BOOL, I64, OBJECT, Int, Temp, Type, Value, Var
from fixtrig_compiler.operators import IntOperator, Predicate
from fixtrig_compiler.ranges import Range

_Op = TypeVar("_Op", bound=Op)
_WITH_OPERANDS_SWAPPED = {
    Predicate.GT: Predicate.LT,
    Predicate.GE: Predicate.LE,
    Predicate.UGT: Predicate.ULT,
    Predicate.UGE: Predicate.ULE,
}


class Builder:
    """Appends to `block`, and gives each operation the current `line`.

    Whatever is added after a jump could never run, so it is dropped.
    """

    def __init__(self, block: Block, line: int = ops.CALLERS_LINE) -> None:
        self.block = block
        self.line = line

    @property
    def has_jumped(self) -> bool:
        """Whether the block already ends in a jump."""
        return bool(self.block) and self.block[-1].is_jump

    def add(self, op: _Op, *args: Value) -> _Op:
        """Append an operation with these arguments, and return it."""
        op.args, op.line = list(args), self.line
        if not self.has_jumped:
            self.block.append(op)
        return op

    def value(self, op: Op, result: Type, *args: Value, bounds: Range | None = None) -> Value:
        """Append an operation that has one result of this type, and return that result."""
        op.results = [Temp(result, bounds)]
        return self.add(op, *args).results[0]

    @contextmanager
    def into(self, block: Block) -> Iterator[None]:
        """Append to another block, for the length of a `with` statement."""
        outer, self.block = self.block, block
        yield
        self.block = outer

    def get(self, var: Var, bounds: Range | None = None) -> Value:
        """Read a variable. `bounds` is a promise about its value here."""
        return self.value(ops.Get(var), var.type, bounds=bounds)

    def set(self, var: Var, value: Value) -> None:
        """Assign to a variable."""
        self.add(ops.Set(var), value)

    def branch(self, condition: Value, rare: bool = False) -> ops.If:
        """Append an `If`, whose arms the caller then fills."""
        return self.add(ops.If(rare=rare), condition)

    def leave_if(self, condition: Value, scope: ops.Scope) -> None:
        """Break out of a scope or a loop if a condition holds."""
        self.branch(condition).then.append(ops.Break(scope.label))

    def fail_if(self, condition: Value, failure: Failure) -> None:
        """Raise one of our own errors if a condition holds."""
        self.branch(condition, rare=True).then.append(ops.Fail(failure, line=self.line))

    def guard(self, condition: Value) -> None:
        """Go to the fallback of the enclosing `Guarded` unless a condition holds."""
        self.add(ops.Guard(), condition)

    def values(self, op: Op, results: Sequence[Type], *args: Value) -> list[Value]:
        """Append an operation that has results of these types, and return those results."""
        op.results = [Temp(result) for result in results]
        return list(self.add(op, *args).results)

    def arith(
        self, operator: IntOperator, a: Value, b: Value | int, overflow: Overflow = NEVER
    ) -> Value:
        """Apply an integer operator, in the type of `a`."""
        if isinstance(b, int):
            b = Int(a.type, b)
        return self.value(ops.Arith(overflow, operator), a.type, a, b)

    def compare(self, predicate: Predicate, a: Value, b: Value | int) -> Value:
        """Compare two integers of one type."""
        if isinstance(b, int):
            b = Int(a.type, b)
        if predicate in _WITH_OPERANDS_SWAPPED:
            predicate, a, b = _WITH_OPERANDS_SWAPPED[predicate], b, a
        return self.value(ops.Compare(predicate), BOOL, a, b)

    def negated(self, condition: Value) -> Value:
        """The opposite of a bool."""
        return self.arith(IntOperator.XOR, condition, 1)

    def convert(self, value: Value, wanted: Type, overflow: Overflow = ops.CHECKED) -> Value:
        """The same number or object in another type. `overflow` applies if it may not fit."""
        if value.type is wanted:
            return value
        if wanted is OBJECT:
            return self.value(ops.Box(), OBJECT, value)
        if value.type is OBJECT:
            return self.value(ops.Unbox(overflow), wanted, value)
        is_narrowing = value.type is I64
        return self.value(ops.Convert(overflow if is_narrowing else NEVER), wanted, value)

    def boxed(self, value: Value) -> Value:
        """A value of any type as an object."""
        return self.convert(value, OBJECT)
