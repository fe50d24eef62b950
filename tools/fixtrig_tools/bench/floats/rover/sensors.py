"""The sonars and the battery."""

from math import radians

from .config import CELL_RESISTANCE, DISCHARGE_CURVE, FLAT_VOLTS, SONAR_REACH
from .errors import BatteryFlat
from .filters import LowPass, interpolate

ECHO_US_PER_METRE = 5831


class Sonar:
    def __init__(self, degrees: int) -> None:
        self.bearing = radians(degrees)
        self.smooth = LowPass(0.6, SONAR_REACH)

    @property
    def distance(self) -> float:
        return self.smooth.value

    def update(self, microseconds: int) -> None:
        """Take the time of an echo, which is 0 if none came."""
        metres = microseconds / ECHO_US_PER_METRE if microseconds else SONAR_REACH
        self.smooth(min(metres, SONAR_REACH))


class Battery:
    def __init__(self) -> None:
        self.resting = LowPass(0.1, 7.8)

    @property
    def volts(self) -> float:
        return self.resting.value

    @property
    def charge(self) -> float:
        return interpolate(DISCHARGE_CURVE, self.volts)

    def update(self, millivolts: int, milliamps: int) -> None:
        self.resting(millivolts / 1000 + milliamps / 1000 * CELL_RESISTANCE)

    def check(self) -> None:
        if self.volts < FLAT_VOLTS:
            raise BatteryFlat
