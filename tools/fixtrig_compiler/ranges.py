"""Arithmetic on intervals: what an operator can give, for operands in known ranges."""

from typing import NamedTuple

from fixtrig_compiler.operators import IntOperator, Predicate


class Range(NamedTuple):
    """The integers from `low` to `high`, both included."""

    low: int
    high: int

    @property
    def size(self) -> int:
        """The largest magnitude."""
        return max(-self.low, self.high)

    @property
    def is_constant(self) -> bool:
        """Whether it holds only one value."""
        return self.low == self.high

    def within(self, other: "Range") -> bool:
        """Whether the other holds every value of this."""
        return other.low <= self.low and self.high <= other.high

    def holds(self, value: int) -> bool:
        """Whether a value is in it."""
        return self.low <= value <= self.high

    def join(self, other: "Range") -> "Range":
        """The smallest range that holds both."""
        return Range(min(self.low, other.low), max(self.high, other.high))

    def meet(self, other: "Range") -> "Range":
        """The values in both. If there are none, no code can get here, and any range will do."""
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Range(low, high) if low <= high else other


def signed(bits: int) -> Range:
    """What two's complement holds in so many bits."""
    return Range(-(1 << (bits - 1)), (1 << (bits - 1)) - 1)


SMALL = signed(31)  # what a 32-bit board keeps off the heap
INT32 = signed(32)
INT64 = signed(64)
# The range of a word whose high bits are unknown. Some ports have words of 64 bits, which may be
# taken as signed or as unsigned, so this is wider than any type, and no check is proved by it.
UNBOUNDED = signed(65)
_SHIFT_COUNTS = Range(0, 63)


def exactly(value: int) -> Range:
    """The range that holds only one value."""
    return Range(value, value)


def _around(*values: int) -> Range:
    return Range(min(values), max(values))


def magnitude_bits(value: int) -> int:
    """The bits that a value needs in two's complement, less the sign."""
    return value.bit_length() if value >= 0 else (~value).bit_length()


def in_whole_bits(span: Range) -> Range:
    """The smallest range that holds `span`, and is all that some number of bits can hold."""
    bits = max(magnitude_bits(span.low), magnitude_bits(span.high))
    return signed(bits + 1) if span.low < 0 else Range(0, (1 << bits) - 1)


def _bitwise(operator: IntOperator, a: Range, b: Range) -> Range:
    non_negative = [side for side in (a, b) if side.low >= 0]
    if operator == IntOperator.AND and non_negative:
        return Range(0, min(side.high for side in non_negative))
    bits = max(magnitude_bits(end) for end in (*a, *b))
    if a.low >= 0 and b.low >= 0:
        return Range(0, (1 << bits) - 1)
    return signed(bits + 1)


def _quotient(a: Range, b: Range) -> Range:
    # A quotient is at its extremes when the divisor is at an end of its range, or next to 0.
    divisors = [end for end in (b.low, b.high, -1, 1) if end != 0 and b.holds(end)]
    if not divisors:  # the divisor can only be 0, so this never runs, and any range will do
        return a
    return _around(*(end // divisor for end in a for divisor in divisors))


def _remainder(a: Range, b: Range) -> Range:
    highest = min(a.high, b.high - 1) if a.low >= 0 else b.high - 1
    return Range(min(0, b.low + 1), max(0, highest))


def result(operator: IntOperator, a: Range, b: Range) -> Range:
    """A range that holds the exact result of an operator, for any operands in `a` and `b`.

    The caller promises that a divisor is not 0, and that a shift's count is from 0 to 63.
    """
    counts = b.meet(_SHIFT_COUNTS)
    match operator:
        case IntOperator.ADD:
            return Range(a.low + b.low, a.high + b.high)
        case IntOperator.SUB:
            return Range(a.low - b.high, a.high - b.low)
        case IntOperator.MUL:
            return _around(*(x * y for x in a for y in b))
        case IntOperator.DIV | IntOperator.BOUNDED_DIV:
            return _quotient(a, b)
        case IntOperator.MOD:
            return _remainder(a, b)
        case IntOperator.SHL:
            return _around(*(x << count for x in a for count in counts))
        case IntOperator.SAR:
            return _around(*(x >> count for x in a for count in counts))
        case IntOperator.SHR:  # of a negative word, this depends on how wide the word is
            return result(IntOperator.SAR, a, b) if a.low >= 0 else UNBOUNDED
        case IntOperator.MIN:
            return Range(min(a.low, b.low), min(a.high, b.high))
        case IntOperator.MAX:
            return Range(max(a.low, b.low), max(a.high, b.high))
        case IntOperator.AND | IntOperator.OR | IntOperator.XOR:
            return _bitwise(operator, a, b)


def _are_equal(a: Range, b: Range) -> bool | None:
    if a.high < b.low or b.high < a.low:
        return False
    if a.is_constant and a == b:
        return True
    return None


def _is_less(a: Range, b: Range) -> bool | None:
    if a.high < b.low:
        return True
    if a.low >= b.high:
        return False
    return None


def _negated(outcome: bool | None) -> bool | None:
    return None if outcome is None else not outcome


def compared(predicate: Predicate, a: Range, b: Range) -> bool | None:
    """The outcome of a comparison if it is the same for all operands in `a` and `b`, or None."""
    is_unsigned = predicate in (Predicate.ULT, Predicate.ULE, Predicate.UGT, Predicate.UGE)
    if is_unsigned and (a.low < 0 or b.low < 0):
        return None
    match predicate:
        case Predicate.EQ:
            return _are_equal(a, b)
        case Predicate.NE:
            return _negated(_are_equal(a, b))
        case Predicate.LT | Predicate.ULT:
            return _is_less(a, b)
        case Predicate.GE | Predicate.UGE:
            return _negated(_is_less(a, b))
        case Predicate.GT | Predicate.UGT:
            return _is_less(b, a)
        case Predicate.LE | Predicate.ULE:
            return _negated(_is_less(b, a))
