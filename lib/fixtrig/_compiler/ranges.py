"""What an operation on words can give, from what its operands can be.

A range says that a word has the low bits of some integer within it. So a sum may wrap and come
back, and the range is read as signed or unsigned only where an operation needs one or the other.
"""

import operator
from collections.abc import Callable
from itertools import product

from fixtrig._compiler.library import INT_MAX, INT_MIN, Range

_EXACT: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "<": operator.lt,
}
EITHER = (0, 1)
_FEW = 4  # values, for which trying each is quick
_LARGEST_COUNT = 31


def hull(*ranges: Range) -> Range:
    """The smallest range that holds all of these."""
    return min(low for low, _ in ranges), max(high for _, high in ranges)


def within(values: Range, low: int, high: int) -> bool:
    """Whether all of a range is from low to high."""
    return low <= values[0] and values[1] <= high


def _over(op: str, lefts: Range | range, rights: Range | range) -> Range:
    results = [int(_EXACT[op](left, right)) for left, right in product(lefts, rights)]
    return min(results), max(results)


class Words:
    """Words of 32 bits; or if `wide`, words that may have 32 bits or 64."""

    def __init__(self, wide: bool) -> None:
        self._wide = wide
        self._modulus = 1 << (64 if wide else 32)
        self.any = (-self._modulus // 2, self._modulus // 2 - 1)

    def wrap(self, value: int) -> int:
        """A constant as a signed word."""
        return (value - self.any[0]) % self._modulus + self.any[0]

    def signed(self, values: Range) -> Range:
        """The range of a word, read as signed."""
        return values if within(values, INT_MIN, INT_MAX) else self.any

    def unsigned(self, values: Range) -> Range:
        """The range of a word, read as unsigned."""
        if values[1] < 0 and not self._wide:
            values = (values[0] + self._modulus, values[1] + self._modulus)
        return values if within(values, 0, (1 << 32) - 1) else (0, self._modulus - 1)

    def truth(self, values: Range) -> bool | None:
        """Whether a word is other than 0, if that is certain."""
        if values == (0, 0):
            return False
        return True if within(values, 1, INT_MAX) or within(values, INT_MIN, -1) else None

    def apply(self, op: str, left: Range, right: Range) -> Range:
        """The range of an ir.Op."""
        low, high = self._apply(op, left, right)
        if low == high:
            return self.wrap(low), self.wrap(low)
        return (low, high) if high - low < self._modulus else self.any

    def _apply(self, op: str, left: Range, right: Range) -> Range:
        if op in ("+", "-", "*"):
            return _over(op, left, right)
        if op in ("&", "|", "^"):
            return self._bitwise(op, left, right)
        if op == "==":
            differs = self.truth(_over("-", left, right))
            return EITHER if differs is None else (int(not differs),) * 2
        if op == "byte":
            return 0, 0xFF
        view = self.unsigned if op.startswith("u") else self.signed
        op, right = op.lstrip("u"), view(right)
        if op == "<":
            return _over(op, view(left), right)
        if op in ("<<", ">>"):
            if not within(right, 0, _LARGEST_COUNT):
                return self.any
            return _over(op, left if op == "<<" else view(left), right)
        left = view(left)
        if op in ("//", "%") and right[0] > 0:
            if op == "%" and not (left[0] == left[1] and right[0] == right[1]):
                return 0, right[1] - 1
            if left[0] >= 0 or left[0] - right[1] >= INT_MIN:  # else viper's // overflows
                return _over(op, left, right)
        return self.any

    def _bitwise(self, op: str, left: Range, right: Range) -> Range:
        if left[1] - left[0] < _FEW and right[1] - right[0] < _FEW:
            return _over(op, range(left[0], left[1] + 1), range(right[0], right[1] + 1))
        tops = [high for low, high in (left, right) if low >= 0]
        if op == "&" and tops:
            return 0, min(tops)
        if len(tops) == 2:
            return 0, (1 << max(tops).bit_length()) - 1
        bound = 1 << max(max(-1 - low, high) for low, high in (left, right)).bit_length()
        return -bound, bound - 1
