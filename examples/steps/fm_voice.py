"""A synthesiser's voice: one sine bends the phase of another, under an envelope."""

from fixtrig import TURN, from_steps, polar_y, wrap
from fixtrig.fast import Int16Array, const, fast

# The level has 12 bits more than a sample, so that it can glide by less than one at a time.
EXTRA_BITS = const(12)
# With each sample, the level goes one part in 2 ** this of the way to its target.
ATTACK = const(6)
RELEASE = const(10)


class Voice:
    """The modulator has `ratio` times the pitch, and bends the phase by up to the angle `depth`.

    The level only ever glides and the phases never jump, so no note starts or ends with a click.
    """

    def __init__(self, sample_rate: int, ratio: int = 2, depth: int = TURN // 3) -> None:
        self.sample_rate = sample_rate
        self.ratio = ratio
        self.depth = depth
        self.phase = self.step = self.level = self.target = 0
        self.glide = ATTACK

    def note_on(self, hz: int, amplitude: int = 32767) -> None:
        """Start a note, or move to it from the one that is sounding."""
        self.step = from_steps(hz, self.sample_rate)
        self.target = amplitude << EXTRA_BITS
        self.glide = ATTACK

    def note_off(self) -> None:
        """Let the note die away."""
        self.target = 0
        self.glide = RELEASE

    @fast
    def render(self, samples: Int16Array) -> None:
        """Fill a buffer with the next signed samples."""
        phase, step = self.phase, self.step
        ratio, depth = self.ratio, self.depth
        level, target, glide = self.level, self.target, self.glide
        for i in range(len(samples)):
            level += (target - level) >> glide
            samples[i] = polar_y(level >> EXTRA_BITS, phase + polar_y(depth, ratio * phase))
            phase = wrap(phase + step)
        self.phase = phase
        self.level = level
