"""One straight move, and its trapezoid of speed."""

from math import sqrt

from .machine import ACCELERATION, DEVIATION, STEPS_PER_MM, STRAIGHT


def ramp_length(slow: float, quick: float) -> float:
    return (quick * quick - slow * slow) / (2 * ACCELERATION)


class Segment:
    def __init__(self, start: list[float], end: list[float], feed: int) -> None:
        delta = [b - a for a, b in zip(start, end)]
        self.length = sqrt(delta[0] * delta[0] + delta[1] * delta[1])
        self.direction = [d / self.length for d in delta]
        self.cruise = float(feed)
        self.entry = self.fastest_entry = 0.0
        self.accelerate_steps = self.brake_steps = 0

    def limit_corner(self, before: "Segment") -> None:
        cosine = sum(a * b for a, b in zip(before.direction, self.direction))
        half_sine = sqrt(max(0, (1 + cosine) / 2))
        self.fastest_entry = min(self.cruise, before.cruise)
        if half_sine < STRAIGHT:
            radius = DEVIATION * half_sine / (1 - half_sine)
            self.fastest_entry = min(self.fastest_entry, sqrt(ACCELERATION * radius))

    def reachable(self, speed: float) -> float:
        """The speed at one end, after accelerating all the way from `speed` at the other."""
        return sqrt(speed * speed + 2 * ACCELERATION * self.length)

    def shape(self, leaving: float) -> None:
        up = ramp_length(self.entry, self.cruise)
        down = ramp_length(leaving, self.cruise)
        if up + down > self.length:
            up = max(0, min(self.length, (self.length + up - down) / 2))
            down = self.length - up
        self.accelerate_steps = round(up * STEPS_PER_MM)
        self.brake_steps = round(down * STEPS_PER_MM)
