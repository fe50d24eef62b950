"""A vector in the plane."""

from math import cos, radians, sin, sqrt


class Vector:
    def __init__(self, x: float, y: float) -> None:
        self.x = x
        self.y = y

    @classmethod
    def from_heading(cls, degrees: int) -> "Vector":
        angle = radians(degrees)
        return cls(cos(angle), sin(angle))

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.x + other.x, self.y + other.y)

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(self.x - other.x, self.y - other.y)

    def __mul__(self, scale: float) -> "Vector":
        return Vector(self.x * scale, self.y * scale)

    def __truediv__(self, scale: float) -> "Vector":
        return Vector(self.x / scale, self.y / scale)

    def dot(self, other: "Vector") -> float:
        return self.x * other.x + self.y * other.y

    def cross(self, other: "Vector") -> float:
        return self.x * other.y - self.y * other.x

    @property
    def length(self) -> float:
        return sqrt(self.x * self.x + self.y * self.y)

    def normalized(self) -> "Vector":
        length = self.length
        return self / length if length else self

    def limited(self, most: float) -> "Vector":
        if self.length > most:
            return self.normalized() * most
        return self
