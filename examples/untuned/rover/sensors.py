"""The sonars and the battery."""

from fixtrig import from_degrees
from fixtrig.fast import fast
from fixtrig.fixed import div, mul

from .config import CELL_RESISTANCE, DISCHARGE_CURVE, FLAT_VOLTS, SONAR_REACH
from .errors import BatteryFlat
from .filters import LowPass, interpolate

ECHO_US_PER_METRE = 5831


class Sonar:
    def __init__(self, degrees: int) -> None:
        self.bearing = from_degrees(degrees)
        self.smooth = LowPass(div(6, 10), SONAR_REACH)

    @property
    @fast
    def distance(self) -> int:
        return self.smooth.value

    @fast
    def update(self, microseconds: int) -> None:
        """Take the time of an echo, which is 0 if none came."""
        metres = div(microseconds, ECHO_US_PER_METRE) if microseconds else SONAR_REACH
        self.smooth(min(metres, SONAR_REACH))


class Battery:
    def __init__(self) -> None:
        self.resting = LowPass(div(1, 10), div(78, 10))

    @property
    @fast
    def volts(self) -> int:
        return self.resting.value

    @property
    @fast
    def charge(self) -> int:
        return interpolate(DISCHARGE_CURVE, self.volts)

    @fast
    def update(self, millivolts: int, milliamps: int) -> None:
        self.resting(div(millivolts, 1000) + mul(div(milliamps, 1000), CELL_RESISTANCE))

    @fast
    def check(self) -> None:
        if self.volts < FLAT_VOLTS:
            raise BatteryFlat
