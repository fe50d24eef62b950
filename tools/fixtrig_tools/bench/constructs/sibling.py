"""What the constructs take from another module."""

from fixtrig.fast import const, fast

GAIN = const(300)
BRIGHTEST = const(255)


@fast
def plus_one(value: int) -> int:
    return value + 1


@fast
def clamp(level: int) -> int:
    return min(level, BRIGHTEST)
