"""What the constructs take from another module."""

from fixtrig.fast import const, fast

GAIN = const(300)
BRIGHTEST = const(255)
KNEE = const(1000)


@fast
def plus_one(value: int) -> int:
    return value + 1


@fast
def clamp(level: int) -> int:
    return min(level, BRIGHTEST)


@fast
def compress(level: int) -> int:
    """A soft limiter, which is too large to be worth inlining. Most levels return early."""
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
