"""A robot mower steers away from the edges of its lawn. Lengths are in fixed metres."""

from fixtrig import ONE
from fixtrig.fast import fast
from fixtrig.fixed import div, mul

from .shapes import Polygon
from .vector import Vector

MARGIN = 4 * ONE  # within which an edge pushes
CRUISE = div(6, 10)  # metres a second
BRAKING = div(25, 10)  # the room ahead at which it starts to slow


class Mower:
    def __init__(self, corners: list[tuple[int, int]]) -> None:
        """The corners are in centimetres."""
        self.lawn = Polygon([Vector(x, y) / 100 for x, y in corners])
        self.velocity = Vector(0, 0)
        self.room = 0

    @fast
    def repulsion(self, position: Vector) -> Vector:
        push = Vector(0, 0)
        for edge in self.lawn:
            away = position - edge.closest_to(position)
            distance = away.length
            if distance < MARGIN:
                push += away.normalized() * (ONE - div(distance, MARGIN))
        return push

    @fast
    def steer(self, x: int, y: int, degrees: int) -> Vector:
        """The velocity to aim for, from a fix in centimetres and a heading."""
        position = Vector(x, y) / 100
        forward = Vector.from_heading(degrees)
        self.room = self.lawn.cast(position, forward)
        speed = mul(CRUISE, min(ONE, div(self.room, BRAKING)))
        wanted = (forward + self.repulsion(position)).limited(ONE) * speed
        self.velocity += (wanted - self.velocity) * div(25, 100)
        return self.velocity
