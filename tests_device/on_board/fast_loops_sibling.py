"""Another built module, for fast_loops.py to call."""

from fixtrig.fast import fast


@fast
def total(samples):
    return sum(samples)


@fast
def call(function, argument):
    return function(argument)
