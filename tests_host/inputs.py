"""Seeded inputs that reach every magnitude and both 32-bit extremes."""

import itertools
import random

from hypothesis import strategies

from fixtrig_tools.bench.kinds import word

INT_MIN = -(1 << 31)
INT_MAX = (1 << 31) - 1
EDGES = [
    value
    for size in (0, 1, 2, 511, 512, 1 << 15, 1 << 16, (1 << 30) - 1, 1 << 30, INT_MAX, 1 << 31)
    for value in sorted({size, -size})
    if value <= INT_MAX
]

words = strategies.sampled_from(EDGES) | strategies.integers(0, 31).flatmap(
    lambda bits: strategies.integers(-(1 << bits), (1 << bits) - 1)
)


def rows(arity, count=20_000):
    """Every combination of the edges, then `count` rows of seeded values."""
    rng = random.Random(arity)
    yield from itertools.product(EDGES, repeat=arity)
    for _ in range(count):
        yield tuple(word(rng) for _ in range(arity))
