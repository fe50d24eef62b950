"""A pulse monitor: a light sensor's samples go through a chain of filters to a beat detector."""

from .beats import BeatDetector
from .stages import DcBlocker, LowPass, Median, MovingAverage

SAMPLE_RATE = 50


class Monitor:
    def __init__(self) -> None:
        self.stages = [Median(3), DcBlocker(0.95), LowPass(5, SAMPLE_RATE), MovingAverage(4)]
        self.detector = BeatDetector(SAMPLE_RATE)
        self.level = 0.0

    def feed(self, readings: list[int]) -> None:
        """Take some readings of a 12-bit ADC."""
        for reading in readings:
            value = float(reading)
            for stage in self.stages:
                value = stage.process(value)
            self.detector.update(value)
            self.level = value
