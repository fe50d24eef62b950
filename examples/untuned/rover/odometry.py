"""Where the rover is, from its wheels and its gyroscope."""

from fixtrig import angle_diff, atan2, from_radians, from_steps, hypot, polar_x, polar_y, wrap
from fixtrig.fast import fast
from fixtrig.fixed import div, lerp, mul

from .config import DT, GYRO_COUNTS, GYRO_TRUST, TICKS_PER_METRE, TRACK
from .filters import LowPass


@fast
class Point:
    def __init__(self, x: int, y: int) -> None:
        self.x = x
        self.y = y

    def distance_to(self, other: "Point") -> int:
        dx, dy = other.x - self.x, other.y - self.y
        return hypot(dx, dy)


@fast
class Pose(Point):
    def __init__(self, x: int, y: int, heading: int) -> None:
        super().__init__(x, y)
        self.heading = heading

    def ahead(self, distance: int, bearing: int = 0) -> Point:
        angle = self.heading + bearing
        return Point(self.x + polar_x(distance, angle), self.y + polar_y(distance, angle))

    def bearing_of(self, point: Point) -> int:
        """How far to turn left to face a point."""
        direction = atan2(point.y - self.y, point.x - self.x)
        return angle_diff(direction, self.heading)


class Odometry:
    def __init__(self) -> None:
        self.pose = Pose(0, 0, 0)
        self.left_speed = LowPass(div(5, 10))
        self.right_speed = LowPass(div(5, 10))
        self.travelled = 0

    @property
    @fast
    def speed(self) -> int:
        return (self.left_speed.value + self.right_speed.value) // 2

    @fast
    def update(self, left_ticks: int, right_ticks: int, gyro: int) -> None:
        left, right = div(left_ticks, TICKS_PER_METRE), div(right_ticks, TICKS_PER_METRE)
        self.left_speed(div(left, DT))
        self.right_speed(div(right, DT))
        by_wheels = from_radians(div(right - left, TRACK))
        by_gyro = mul(from_steps(gyro, 360 * GYRO_COUNTS), DT)
        turned = lerp(by_wheels, by_gyro, GYRO_TRUST)
        distance = (left + right) // 2
        place = self.pose.ahead(distance, turned // 2)
        self.pose = Pose(place.x, place.y, wrap(self.pose.heading + turned))
        self.travelled += abs(distance)
