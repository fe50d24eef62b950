"""Heading for the next waypoint, and round whatever is in the way."""

from math import cos, sin

from . import config
from .errors import Blocked
from .filters import clamp
from .odometry import Point, Pose
from .sensors import Sonar


class Navigator:
    def __init__(self, waypoints: list[tuple[float, float]]) -> None:
        self.waypoints = [Point(x, y) for x, y in waypoints]
        self.index = 0
        self.distance = 0.0
        self.bearing = 0.0

    @property
    def target(self) -> Point:
        return self.waypoints[self.index]

    def plan(self, pose: Pose, sonars: list[Sonar]) -> tuple[float, float]:
        """The speed to go at, and the rate to turn at."""
        if pose.distance_to(self.target) < config.ARRIVED:
            self.index = (self.index + 1) % len(self.waypoints)
        self.distance = pose.distance_to(self.target)
        self.bearing = pose.bearing_of(self.target)
        nearest = min(sonar.distance for sonar in sonars)
        if nearest < config.TOO_CLOSE:
            raise Blocked
        turn = config.TURN_GAIN * self.bearing
        for sonar in sonars:
            if sonar.distance < config.KEEP_CLEAR:
                urgency = 1 - sonar.distance / config.KEEP_CLEAR
                turn -= config.AVOID_GAIN * urgency * sin(sonar.bearing)
        caution = min(1.0, nearest / config.KEEP_CLEAR)
        speed = config.CRUISE * caution * max(0.0, cos(self.bearing))
        return speed, clamp(turn, -config.FASTEST_TURN, config.FASTEST_TURN)
