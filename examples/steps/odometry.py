"""Where a two-wheeled robot is, from its wheels' encoders."""

from fixtrig import from_steps, polar_x, polar_y, wrap
from fixtrig.fast import const, fast

TICK = const(140)  # how far a wheel rolls for each, in micrometres
TICKS_PER_TURN = const(6732)  # of one wheel more than the other, with the wheels 150 mm apart


class Odometer:
    """`x` and `y` are in micrometres, up to a kilometre, and `heading` is an angle."""

    def __init__(self) -> None:
        self.x = self.y = self.heading = 0

    @fast
    def update(self, left: int, right: int) -> None:
        """Move on by the ticks that each wheel has made since the last update."""
        distance = (left + right) * (TICK // 2)
        turn = from_steps(right - left, TICKS_PER_TURN)
        heading = self.heading
        midway = heading + turn // 2
        self.x += polar_x(distance, midway)
        self.y += polar_y(distance, midway)
        self.heading = wrap(heading + turn)
