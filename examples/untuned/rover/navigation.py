"""Heading for the next waypoint, and round whatever is in the way."""

from fixtrig import ONE, cos, polar_y, to_radians
from fixtrig.fast import fast
from fixtrig.fixed import div, mul

from . import config
from .errors import Blocked
from .filters import clamp
from .odometry import Point, Pose
from .sensors import Sonar


class Navigator:
    def __init__(self, waypoints: list[tuple[int, int]]) -> None:
        self.waypoints = [Point(x, y) for x, y in waypoints]
        self.index = 0
        self.distance = 0
        self.bearing = 0

    @property
    @fast
    def target(self) -> Point:
        return self.waypoints[self.index]

    @fast
    def plan(self, pose: Pose, sonars: list[Sonar]) -> tuple[int, int]:
        """The speed to go at, and the rate to turn at."""
        if pose.distance_to(self.target) < config.ARRIVED:
            self.index = (self.index + 1) % len(self.waypoints)
        self.distance = pose.distance_to(self.target)
        self.bearing = pose.bearing_of(self.target)
        nearest = min(sonar.distance for sonar in sonars)
        if nearest < config.TOO_CLOSE:
            raise Blocked
        turn = mul(config.TURN_GAIN, to_radians(self.bearing))
        for sonar in sonars:
            if sonar.distance < config.KEEP_CLEAR:
                urgency = ONE - div(sonar.distance, config.KEEP_CLEAR)
                turn -= polar_y(mul(config.AVOID_GAIN, urgency), sonar.bearing)
        caution = min(ONE, div(nearest, config.KEEP_CLEAR))
        speed = mul(mul(config.CRUISE, caution), max(0, cos(self.bearing)))
        return speed, clamp(turn, -config.FASTEST_TURN, config.FASTEST_TURN)
