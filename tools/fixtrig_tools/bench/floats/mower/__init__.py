"""A robot mower steers away from the edges of its lawn. Lengths are in metres."""

from .shapes import Polygon
from .vector import Vector

MARGIN = 4.0  # within which an edge pushes
CRUISE = 0.6  # metres a second
BRAKING = 2.5  # the room ahead at which it starts to slow


class Mower:
    def __init__(self, corners: list[tuple[int, int]]) -> None:
        """The corners are in centimetres."""
        self.lawn = Polygon([Vector(x, y) / 100 for x, y in corners])
        self.velocity = Vector(0.0, 0.0)
        self.room = 0.0

    def repulsion(self, position: Vector) -> Vector:
        push = Vector(0.0, 0.0)
        for edge in self.lawn:
            away = position - edge.closest_to(position)
            distance = away.length
            if distance < MARGIN:
                push += away.normalized() * (1 - distance / MARGIN)
        return push

    def steer(self, x: int, y: int, degrees: int) -> Vector:
        """The velocity to aim for, from a fix in centimetres and a heading."""
        position = Vector(x, y) / 100
        forward = Vector.from_heading(degrees)
        self.room = self.lawn.cast(position, forward)
        speed = CRUISE * min(1.0, self.room / BRAKING)
        wanted = (forward + self.repulsion(position)).limited(1.0) * speed
        self.velocity += (wanted - self.velocity) * 0.25
        return self.velocity
