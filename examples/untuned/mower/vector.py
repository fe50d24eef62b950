"""A vector in the plane."""

from fixtrig import cos, from_degrees, hypot, sin
from fixtrig.fast import fast
from fixtrig.fixed import div, mul


@fast
class Vector:
    def __init__(self, x: int, y: int) -> None:
        self.x = x
        self.y = y

    @classmethod
    def from_heading(cls, degrees: int) -> "Vector":
        angle = from_degrees(degrees)
        return cls(cos(angle), sin(angle))

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.x + other.x, self.y + other.y)

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(self.x - other.x, self.y - other.y)

    def __mul__(self, scale: int) -> "Vector":
        return Vector(mul(self.x, scale), mul(self.y, scale))

    def __truediv__(self, scale: int) -> "Vector":
        return Vector(div(self.x, scale), div(self.y, scale))

    def dot(self, other: "Vector") -> int:
        return mul(self.x, other.x) + mul(self.y, other.y)

    def cross(self, other: "Vector") -> int:
        return mul(self.x, other.y) - mul(self.y, other.x)

    @property
    def length(self) -> int:
        return hypot(self.x, self.y)

    def normalized(self) -> "Vector":
        length = self.length
        return self / length if length else self

    def limited(self, most: int) -> "Vector":
        if self.length > most:
            return self.normalized() * most
        return self
