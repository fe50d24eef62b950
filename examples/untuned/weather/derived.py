"""What follows from the readings."""

from fixtrig import ONE
from fixtrig.fast import fast
from fixtrig.fixed import div, muldiv
from fixtrig.powers import log, pow

SEA_LEVEL = div(101325, 100)  # hectopascals
EXPONENT = div(1903, 10000)
MAGNUS_B = div(1762, 100)
MAGNUS_C = div(24312, 100)


@fast
def altitude(pressure: int) -> int:
    """In metres, for the standard atmosphere."""
    return 44330 * (ONE - pow(div(pressure, SEA_LEVEL), EXPONENT))


@fast
def dew_point(temperature: int, humidity: int) -> int:
    """In Celsius, by Magnus's formula."""
    gamma = log(max(humidity, ONE) // 100) + muldiv(MAGNUS_B, temperature, MAGNUS_C + temperature)
    return muldiv(MAGNUS_C, gamma, MAGNUS_B - gamma)


class MovingAverage:
    def __init__(self, size: int) -> None:
        self.size = size
        self.values: list[int] = []

    @fast
    def add(self, value: int) -> int:
        self.values.append(value)
        if len(self.values) > self.size:
            self.values.pop(0)
        return sum(self.values) // len(self.values)
