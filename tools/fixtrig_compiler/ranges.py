"""Arithmetic on intervals: what an operator can give, for operands in known ranges."""

from typing import NamedTuple


class Range(NamedTuple):
    """The integers from `low` to `high`, both included."""

    low: int
    high: int

    @property
    def size(self) -> int:
        """The largest magnitude."""
        return max(-self.low, self.high)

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


def _around(*values: int) -> Range:
    return Range(min(values), max(values))


def _bitwise(operator: str, a: Range, b: Range) -> Range:
    naturals = [side.high for side in (a, b) if side.low >= 0]
    if operator == "and" and naturals:
        return Range(0, min(naturals))
    bits = max((end if end >= 0 else ~end).bit_length() for end in (*a, *b))
    return Range(0, (1 << bits) - 1) if len(naturals) == 2 else signed(bits + 1)


def _quotient(a: Range, b: Range) -> Range:
    divisors = [end for end in (*b, -1, 1) if end and b.holds(end)] or [1]
    return _around(*(end // divisor for end in a for divisor in divisors))


def result(operator: str, a: Range, b: Range) -> Range:
    """A range that holds the exact result. A divisor is not 0, and a count is from 0 to 63."""
    counts = b.meet(Range(0, 63))
    match operator:
        case "add":
            return Range(a.low + b.low, a.high + b.high)
        case "sub":
            return Range(a.low - b.high, a.high - b.low)
        case "mul":
            return _around(*(x * y for x in a for y in b))
        case "div" | "bounded_div":
            return _quotient(a, b)
        case "mod":
            highest = min(a.high, b.high - 1) if a.low >= 0 else b.high - 1
            return Range(min(0, b.low + 1), max(0, highest))
        case "shl":
            return _around(*(x << count for x in a for count in counts))
        case "sar":
            return _around(*(x >> count for x in a for count in counts))
        case "shr":  # of a negative word, this depends on how wide the word is
            return result("sar", a, b) if a.low >= 0 else signed(65)
        case "min":
            return Range(min(a.low, b.low), min(a.high, b.high))
        case "max":
            return Range(max(a.low, b.low), max(a.high, b.high))
    return _bitwise(operator, a, b)


def compared(predicate: str, a: Range, b: Range) -> bool | None:
    """The result of a comparison, if it is the same throughout the ranges."""
    if predicate in ("ult", "ule") and (a.low < 0 or b.low < 0):
        return None
    if predicate in ("eq", "ne"):
        is_apart = a.high < b.low or b.high < a.low
        is_same = a.low == a.high == b.low == b.high
        return is_same == (predicate == "eq") if is_apart or is_same else None
    slack = predicate.endswith("le")
    return True if a.high < b.low + slack else False if a.low >= b.high + slack else None
