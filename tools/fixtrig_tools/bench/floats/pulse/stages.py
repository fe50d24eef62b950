"""Filters that take one sample at a time."""

from math import exp, pi


class Stage:
    def process(self, value: float) -> float:
        raise NotImplementedError


class Median(Stage):
    def __init__(self, size: int) -> None:
        self.window = [0.0] * size
        self.index = 0

    def process(self, value: float) -> float:
        self.window[self.index] = value
        self.index = (self.index + 1) % len(self.window)
        return sorted(self.window)[len(self.window) // 2]


class DcBlocker(Stage):
    def __init__(self, pole: float) -> None:
        self.pole = pole
        self.last_in = self.last_out = 0.0

    def process(self, value: float) -> float:
        self.last_out = value - self.last_in + self.pole * self.last_out
        self.last_in = value
        return self.last_out


class LowPass(Stage):
    def __init__(self, hz: int, sample_rate: int) -> None:
        self.alpha = 1 - exp(-2 * pi * hz / sample_rate)
        self.value = 0.0

    def process(self, value: float) -> float:
        self.value += self.alpha * (value - self.value)
        return self.value


class MovingAverage(Stage):
    def __init__(self, size: int) -> None:
        self.window = [0.0] * size
        self.index = 0
        self.total = 0.0

    def process(self, value: float) -> float:
        self.total += value - self.window[self.index]
        self.window[self.index] = value
        self.index = (self.index + 1) % len(self.window)
        return self.total / len(self.window)
