"""examples/steps/odometry.py with floats."""

from math import cos, pi, sin

TAU = 2 * pi
HALF_TICK = 70.0
RADIANS_PER_TICK = TAU / 6732


class Odometer:
    def __init__(self) -> None:
        self.x = self.y = self.heading = 0.0

    def update(self, left: int, right: int) -> None:
        distance = (left + right) * HALF_TICK
        turn = (right - left) * RADIANS_PER_TICK
        heading = self.heading
        midway = heading + turn * 0.5
        self.x += distance * cos(midway)
        self.y += distance * sin(midway)
        self.heading = (heading + turn) % TAU
