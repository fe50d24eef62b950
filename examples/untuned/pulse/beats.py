"""Finding beats with a threshold that follows the peaks."""

from fixtrig.fast import fast
from fixtrig.fixed import div, mul

DECAY = div(98, 100)
THRESHOLD = div(6, 10)  # of the recent peak


class BeatDetector:
    def __init__(self, sample_rate: int) -> None:
        self.sample_rate = sample_rate
        self.peak = self.per_minute = 0
        self.since_beat = 0
        self.above = False

    @fast
    def update(self, value: int) -> None:
        self.since_beat += 1
        self.peak = max(value, mul(self.peak, DECAY))
        above = value > mul(self.peak, THRESHOLD)
        if above and not self.above and self.since_beat > self.sample_rate // 4:
            self.per_minute = div(60 * self.sample_rate, self.since_beat)
            self.since_beat = 0
        self.above = above
