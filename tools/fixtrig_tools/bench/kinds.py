"""The kinds of argument, and the helpers, that several files in calls/ share."""

from math import tau
from random import Random

from fixtrig import MAX, ONE, TURN
from fixtrig_tools.bench.cases import Kind

RADIAN = TURN / tau  # in angle units


def within(limit: int) -> range:
    """From -limit to limit."""
    return range(-limit, limit + 1)


def held(value: float) -> float:
    """An exact result, saturated as the library's are."""
    return max(-MAX, min(MAX, value))


def word(rng: Random) -> int:
    """A signed 32-bit int, with every length as likely as any other."""
    return rng.randrange(-(1 << 31), 1 << 31) >> rng.randrange(32)


ANGLE = Kind(range(TURN), 1 / RADIAN)
PIXELS = Kind(within(1000))
FIXED = Kind(within(100 * ONE), 1 / ONE)
SMALL_FIXED = Kind(within(7 * ONE), 1 / ONE)
