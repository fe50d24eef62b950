"""One straight move, and its trapezoid of speed."""

from fixtrig import ONE, hypot
from fixtrig.fast import fast
from fixtrig.fixed import div, mul, muldiv, sqrt

from .machine import ACCELERATION, DEVIATION, STEPS_PER_MM, STRAIGHT


@fast
def ramp_length(slow: int, quick: int) -> int:
    return div(mul(quick, quick) - mul(slow, slow), 2 * ACCELERATION)


class Segment:
    @fast
    def __init__(self, start: list[int], end: list[int], feed: int) -> None:
        delta = [b - a for a, b in zip(start, end)]
        self.length = hypot(delta[0], delta[1])
        self.direction = [div(d, self.length) for d in delta]
        self.cruise = feed * ONE
        self.entry = self.fastest_entry = 0
        self.accelerate_steps = self.brake_steps = 0

    @fast
    def limit_corner(self, before: "Segment") -> None:
        cosine = sum(mul(a, b) for a, b in zip(before.direction, self.direction))
        half_sine = sqrt(max(0, (ONE + cosine) // 2))
        self.fastest_entry = min(self.cruise, before.cruise)
        if half_sine < STRAIGHT:
            radius = muldiv(DEVIATION, half_sine, ONE - half_sine)
            self.fastest_entry = min(self.fastest_entry, sqrt(mul(ACCELERATION, radius)))

    @fast
    def reachable(self, speed: int) -> int:
        """The speed at one end, after accelerating all the way from `speed` at the other."""
        return sqrt(mul(speed, speed) + mul(2 * ACCELERATION, self.length))

    @fast
    def shape(self, leaving: int) -> None:
        up = ramp_length(self.entry, self.cruise)
        down = ramp_length(leaving, self.cruise)
        if up + down > self.length:
            up = max(0, min(self.length, (self.length + up - down) // 2))
            down = self.length - up
        self.accelerate_steps = mul(up, STEPS_PER_MM)
        self.brake_steps = mul(down, STEPS_PER_MM)
