"""Where the rover is, from its wheels and its gyroscope."""

from math import atan2, cos, pi, radians, sin, sqrt

from .config import DT, GYRO_COUNTS, GYRO_TRUST, TICKS_PER_METRE, TRACK
from .filters import LowPass


class Point:
    def __init__(self, x: float, y: float) -> None:
        self.x = x
        self.y = y

    def distance_to(self, other: "Point") -> float:
        dx, dy = other.x - self.x, other.y - self.y
        return sqrt(dx * dx + dy * dy)


class Pose(Point):
    def __init__(self, x: float, y: float, heading: float) -> None:
        super().__init__(x, y)
        self.heading = heading

    def ahead(self, distance: float, bearing: float = 0.0) -> Point:
        angle = self.heading + bearing
        return Point(self.x + distance * cos(angle), self.y + distance * sin(angle))

    def bearing_of(self, point: Point) -> float:
        """How far to turn left to face a point."""
        direction = atan2(point.y - self.y, point.x - self.x)
        return (direction - self.heading + pi) % (2 * pi) - pi


class Odometry:
    def __init__(self) -> None:
        self.pose = Pose(0.0, 0.0, 0.0)
        self.left_speed = LowPass(0.5)
        self.right_speed = LowPass(0.5)
        self.travelled = 0.0

    @property
    def speed(self) -> float:
        return (self.left_speed.value + self.right_speed.value) / 2

    def update(self, left_ticks: int, right_ticks: int, gyro: int) -> None:
        left, right = left_ticks / TICKS_PER_METRE, right_ticks / TICKS_PER_METRE
        self.left_speed(left / DT)
        self.right_speed(right / DT)
        by_wheels = (right - left) / TRACK
        by_gyro = radians(gyro / GYRO_COUNTS) * DT
        turned = by_wheels + (by_gyro - by_wheels) * GYRO_TRUST
        distance = (left + right) / 2
        place = self.pose.ahead(distance, turned / 2)
        self.pose = Pose(place.x, place.y, (self.pose.heading + turned) % (2 * pi))
        self.travelled += abs(distance)
