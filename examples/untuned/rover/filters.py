"""Smoothing, and other small helpers."""

from fixtrig.fast import fast
from fixtrig.fixed import mul, muldiv

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


@fast
def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(high, value))


@fast
def interpolate(curve: list[tuple[int, int]], x: int) -> int:
    """The height of a curve, which is flat beyond its ends."""
    x0, y0 = curve[0]
    if x <= x0:
        return y0
    for x1, y1 in curve:
        if x < x1:
            return y0 + muldiv(y1 - y0, x - x0, x1 - x0)
        x0, y0 = x1, y1
    return y0


class LowPass:
    def __init__(self, weight: int, value: int = 0) -> None:
        self.weight = weight
        self.value = value

    @fast
    def __call__(self, sample: int) -> int:
        self.value += mul(sample - self.value, self.weight)
        return self.value


class History:
    """The last few values, oldest first."""

    def __init__(self, size: int) -> None:
        self.items = [0] * size
        self.next = 0

    @fast
    def append(self, value: int) -> None:
        self.items[self.next] = value
        self.next = (self.next + 1) % len(self.items)

    @fast
    def __iter__(self) -> "Iterator[int]":
        size = len(self.items)
        for i in range(size):
            yield self.items[(self.next + i) % size]
