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
    """A signed 32-bit value. Each width is as likely, and many sit where carries and ties do."""
    bits = rng.randrange(32)
    shape = rng.randrange(8)
    size = rng.getrandbits(bits)
    if shape == 0:
        size = (1 << bits) + rng.randint(-2, 2)
    elif shape == 1:
        size &= -1 << rng.randint(0, bits)
    return max(-(1 << 31), min((1 << 31) - 1, rng.choice((size, -size))))


ANGLE = Kind(range(TURN), 1 / RADIAN)
PIXELS = Kind(within(1000))
FIXED = Kind(within(100 * ONE), 1 / ONE)
SMALL_FIXED = Kind(within(7 * ONE), 1 / ONE)
