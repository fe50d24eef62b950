"""Filters that take one sample at a time."""

from fixtrig import ONE, from_steps, to_radians
from fixtrig.fast import fast
from fixtrig.fixed import mul
from fixtrig.powers import exp


class Stage:
    def process(self, value: int) -> int:
        raise NotImplementedError


class Median(Stage):
    def __init__(self, size: int) -> None:
        self.window = [0] * size
        self.index = 0

    @fast
    def process(self, value: int) -> int:
        self.window[self.index] = value
        self.index = (self.index + 1) % len(self.window)
        return sorted(self.window)[len(self.window) // 2]


class DcBlocker(Stage):
    def __init__(self, pole: int) -> None:
        self.pole = pole
        self.last_in = self.last_out = 0

    @fast
    def process(self, value: int) -> int:
        self.last_out = value - self.last_in + mul(self.pole, self.last_out)
        self.last_in = value
        return self.last_out


class LowPass(Stage):
    def __init__(self, hz: int, sample_rate: int) -> None:
        self.alpha = ONE - exp(-to_radians(from_steps(hz, sample_rate)))
        self.value = 0

    @fast
    def process(self, value: int) -> int:
        self.value += mul(self.alpha, value - self.value)
        return self.value


class MovingAverage(Stage):
    def __init__(self, size: int) -> None:
        self.window = [0] * size
        self.index = 0
        self.total = 0

    @fast
    def process(self, value: int) -> int:
        self.total += value - self.window[self.index]
        self.window[self.index] = value
        self.index = (self.index + 1) % len(self.window)
        return self.total // len(self.window)
