"""Calls, and the same loops with the callee's work written in place."""

from fixtrig.fast import Int16Array, const, fast

from .sibling import compress

KNEE = const(1000)


@fast
def plus_one_in_place(count: int) -> int:
    """The twin of the package's `call_function` and `Holder.call_method`."""
    total = 0
    for _ in range(count):
        total = total + 1
    return total


@fast
def call_large_function(levels: Int16Array) -> int:
    total = 0
    for level in levels:
        total += compress(level)
    return total


@fast
def early_return_in_place(levels: Int16Array) -> int:
    """What `compress` does for levels that are all below its knee."""
    total = 0
    for level in levels:
        if level <= KNEE:
            total += level
    return total


@fast
class Limiter:
    def compress(self, level: int) -> int:
        """The same as the function of that name."""
        if level <= KNEE:
            return level
        excess = level - KNEE
        if excess > 4 * KNEE:
            excess = 4 * KNEE
        squeezed = 0
        share = 1
        while excess > 0:
            part = min(excess, KNEE // 2)
            squeezed += part >> share
            excess -= part
            share += 1
        if squeezed > KNEE // 3:
            squeezed = KNEE // 3
        return KNEE + squeezed

    def call_large_method(self, levels: Int16Array) -> int:
        total = 0
        for level in levels:
            total += self.compress(level)
        return total
