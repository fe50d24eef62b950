"""A second built module, for the cases to call into."""

from fixtrig.fast import fast

LIMIT = 100
WHOSE = "the sibling's"


@fast
def clamp(value: int) -> int:
    return max(-LIMIT, min(LIMIT, value))


@fast
def whose():
    return WHOSE


@fast
def call(function, argument):
    return function(argument), WHOSE


@fast
def bounce(function, depth: int):
    return function(depth) + 0


class Base:
    def __init__(self):
        self.gain = 2

    @fast
    def scale(self, value: int) -> int:
        return clamp(value * self.gain)


class _Parts:
    @fast
    def split(self, value):
        return value, value, value


PARTS = _Parts()


@fast
def split(value):
    return value >> 8, value & 255, PARTS
