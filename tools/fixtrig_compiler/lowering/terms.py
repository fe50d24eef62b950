"""Terms: what an expression has been lowered to, before it is known what its user needs.

A plain value of the IR is one. It is an object, or else sure to be an int or a bool.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from fixtrig_compiler.analysis.low_bits import Demand, Demands
from fixtrig_compiler.ir.values import BOOL, UNDEFINED, Int, Value
from fixtrig_compiler.operators import COMPARISONS, Operation

MOST_LEAVES = 8  # of a tree, so that its slow path needs little stack
EXACT = Demands(None, None)


@dataclass(frozen=True)
class Dual:
    """A value that is most likely the int or the bool `word`, but is `object` if `is_boxed`.

    Where only its low bits are demanded, the word may have no more. `whole` then gives the value.
    """

    word: Value
    is_boxed: Value
    object: Value
    whole: Value | Tree | None = None
    is_operand: bool = False  # if it is an object that is split here, its tag is its flag

    @classmethod
    def of_word(cls, word: Value) -> Dual:
        """The dual for what is sure to be an int or a bool."""
        return cls(word, Int(BOOL, 0), UNDEFINED)

    @property
    def parts(self) -> list[Value]:
        """The three arguments by which an operation takes it."""
        return [self.word, self.is_boxed, self.object]


@dataclass(eq=False)
class Tree:
    """An operator that has yet to be applied. No leaf of it is a plain object.

    Its user applies it just once, before any other code that may have a side effect. `demand` is
    on its result, and `demands` are on its operands.
    """

    operator: Operation
    operands: list[Term]
    demand: Demand = None
    demands: Demands = EXACT
    in_place: bool = False

    @property
    def is_comparison(self) -> bool:
        """Whether it gives a bool, for ints."""
        return self.operator in COMPARISONS


Term = Value | Dual | Tree


def leaves(term: Term) -> Iterator[Value | Dual]:
    """The leaves of a tree from left to right, or any other term itself."""
    if isinstance(term, Tree):
        for operand in term.operands:
            yield from leaves(operand)
    else:
        yield term
