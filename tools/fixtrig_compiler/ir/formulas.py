"""Formulas: the expressions that an `Evaluate` computes, with Python's own meaning."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from fixtrig_compiler.operators import Builtin, Operation

T = TypeVar("T")


@dataclass(frozen=True)
class Formula:
    """An operator and its operands, in which each None stands for the next of the leaves.

    One that is `in_place` is an augmented assignment's, such as `+=`.
    """

    operator: Operation
    operands: tuple[Formula | None, ...]
    in_place: bool = False

    def fold(self, leaves: Iterator[T], apply: Callable[[Formula, list[T]], T]) -> T:
        """Compute bottom up, from left to right. `apply` is given a formula and its operands."""
        operands = [
            next(leaves) if operand is None else operand.fold(leaves, apply)
            for operand in self.operands
        ]
        return apply(self, operands)

    def walk(self) -> Iterator[Formula]:
        """This formula, and each within it."""
        yield self
        for operand in self.operands:
            if operand is not None:
                yield from operand.walk()

    def spelled(self, operands: Sequence[str], builtin_prefix: str = "") -> str:
        """The Python for this one operator, given that of its operands."""
        symbol = self.operator.value
        if isinstance(self.operator, Builtin):
            return f"{builtin_prefix}{symbol}({', '.join(operands)})"
        if len(operands) == 1:
            return f"({symbol}{operands[0]})"
        return f"({operands[0]} {symbol} {operands[1]})"

    def __str__(self) -> str:
        return self.fold(iter(lambda: "_", None), Formula.spelled)
