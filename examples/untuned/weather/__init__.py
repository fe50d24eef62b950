"""A weather station: a BME280's registers in, smoothed readings out."""

from fixtrig.fast import fast

from .bme280 import BME280
from .derived import MovingAverage, altitude, dew_point


class Station:
    def __init__(self, calibration: list[int]) -> None:
        self.sensor = BME280(calibration)
        self.smoother = MovingAverage(8)
        self.temperature = self.pressure = self.humidity = 0
        self.altitude = self.dew_point = 0

    @fast
    def update(self, registers: bytes) -> None:
        self.temperature, pressure, self.humidity = self.sensor.decode(registers)
        self.pressure = self.smoother.add(pressure)
        self.altitude = altitude(self.pressure)
        self.dew_point = dew_point(self.temperature, self.humidity)
