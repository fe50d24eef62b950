"""Finding beats with a threshold that follows the peaks."""

DECAY = 0.98
THRESHOLD = 0.6  # of the recent peak


class BeatDetector:
    def __init__(self, sample_rate: int) -> None:
        self.sample_rate = sample_rate
        self.peak = self.per_minute = 0.0
        self.since_beat = 0
        self.above = False

    def update(self, value: float) -> None:
        self.since_beat += 1
        self.peak = max(value, self.peak * DECAY)
        above = value > self.peak * THRESHOLD
        if above and not self.above and self.since_beat > self.sample_rate // 4:
            self.per_minute = 60 * self.sample_rate / self.since_beat
            self.since_beat = 0
        self.above = above
