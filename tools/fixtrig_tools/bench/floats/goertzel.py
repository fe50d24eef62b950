"""examples/steps/goertzel.py with floats."""

from array import array
from math import cos, pi, sin, sqrt


class Goertzel:
    def __init__(self, hz: int, sample_rate: int) -> None:
        step = 2 * pi * hz / sample_rate
        self.cos = cos(step)
        self.sin = sin(step)

    def amplitude(self, samples: "array[int]") -> float:
        coefficient = 2 * self.cos
        last = before = 0.0
        for sample in samples:
            last, before = sample + coefficient * last - before, last
        real, imaginary = last - before * self.cos, before * self.sin
        return 2 * sqrt(real * real + imaginary * imaginary) / len(samples)
