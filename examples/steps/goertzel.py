"""Goertzel's filter: how strong one pitch is in a block of samples, as for telephone tones."""

from fixtrig import cos, from_steps, hypot, sin
from fixtrig.fast import Int16Array, fast
from fixtrig.fixed import mul


class Goertzel:
    """Listens at exactly `hz`, which need not make a whole number of cycles in a block.

    At full scale, a block may have 2,000 samples if `hz` is from 1% to 49% of the sample rate.
    """

    def __init__(self, hz: int, sample_rate: int) -> None:
        step = from_steps(hz, sample_rate)
        self.cos = cos(step)
        self.sin = sin(step)

    @fast
    def amplitude(self, samples: Int16Array) -> int:
        """The amplitude of that pitch, in the samples' unit."""
        coefficient = 2 * self.cos
        last = before = 0
        for sample in samples:
            last, before = sample + mul(coefficient, last) - before, last
        size = hypot(last - mul(before, self.cos), mul(before, self.sin))
        return (2 * size + len(samples) // 2) // len(samples)
