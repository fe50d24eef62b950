"""A built module that is small enough to inline. Its callers have globals of the same names."""

from fixtrig.fast import fast

GAIN = 3
calls = 0


@fast
def offset(value):
    return value + 1


@fast
def scale(value):
    return offset(value) * GAIN


@fast
def count():
    global calls
    calls += 1
    return calls


@fast
def share(value, parts=2):
    return value // parts + only_in_the_caller if parts < 0 else value // parts  # noqa: F821


class Gauge:
    def __init__(self):
        self.level = 2

    @fast
    def read(self, value):
        return value * self.level + GAIN

    @property
    @fast
    def peak(self):
        return self.level * GAIN
