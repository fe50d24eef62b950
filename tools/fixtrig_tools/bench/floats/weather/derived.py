"""What follows from the readings."""

from math import log, pow

SEA_LEVEL = 1013.25  # hectopascals
EXPONENT = 0.1903
MAGNUS_B = 17.62
MAGNUS_C = 243.12


def altitude(pressure: float) -> float:
    """In metres, for the standard atmosphere."""
    return 44330 * (1 - pow(pressure / SEA_LEVEL, EXPONENT))


def dew_point(temperature: float, humidity: float) -> float:
    """In Celsius, by Magnus's formula."""
    gamma = log(max(humidity, 1) / 100) + MAGNUS_B * temperature / (MAGNUS_C + temperature)
    return MAGNUS_C * gamma / (MAGNUS_B - gamma)


class MovingAverage:
    def __init__(self, size: int) -> None:
        self.size = size
        self.values: list[float] = []

    def add(self, value: float) -> float:
        self.values.append(value)
        if len(self.values) > self.size:
            self.values.pop(0)
        return sum(self.values) / len(self.values)
