"""Smoothing, and other small helpers."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def clamp(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))


def interpolate(curve: list[tuple[float, float]], x: float) -> float:
    """The height of a curve, which is flat beyond its ends."""
    x0, y0 = curve[0]
    if x <= x0:
        return y0
    for x1, y1 in curve:
        if x < x1:
            return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
        x0, y0 = x1, y1
    return y0


class LowPass:
    def __init__(self, weight: float, value: float = 0.0) -> None:
        self.weight = weight
        self.value = value

    def __call__(self, sample: float) -> float:
        self.value += (sample - self.value) * self.weight
        return self.value


class History:
    """The last few values, oldest first."""

    def __init__(self, size: int) -> None:
        self.items = [0.0] * size
        self.next = 0

    def append(self, value: float) -> None:
        self.items[self.next] = value
        self.next = (self.next + 1) % len(self.items)

    def __iter__(self) -> "Iterator[float]":
        size = len(self.items)
        for i in range(size):
            yield self.items[(self.next + i) % size]
