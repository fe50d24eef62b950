"""examples/steps/fm_voice.py with floats."""

from array import array
from math import pi, sin

TAU = 2 * pi
ATTACK = 1 / 64
RELEASE = 1 / 1024


class Voice:
    def __init__(self, sample_rate: int, ratio: int = 2, depth: float = TAU / 3) -> None:
        self.sample_rate = sample_rate
        self.ratio = ratio
        self.depth = depth
        self.phase = self.step = self.level = self.target = 0.0
        self.glide = ATTACK

    def note_on(self, hz: int, amplitude: int = 32767) -> None:
        self.step = TAU * hz / self.sample_rate
        self.target = float(amplitude)
        self.glide = ATTACK

    def note_off(self) -> None:
        self.target = 0.0
        self.glide = RELEASE

    def render(self, samples: "array[int]") -> None:
        phase, step = self.phase, self.step
        ratio, depth = self.ratio, self.depth
        level, target, glide = self.level, self.target, self.glide
        for i in range(len(samples)):
            level += (target - level) * glide
            samples[i] = int(level * sin(phase + depth * sin(ratio * phase)))
            phase += step
        self.phase = phase % TAU
        self.level = level
