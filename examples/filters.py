"""Biquad and FIR filters for 16-bit sound, designed on the board from hertz.

Each filters a buffer in place, clips at full scale, and keeps its state from one call to the next.
"""

from array import array

from fixtrig import MAX, ONE, cos, from_steps, sin
from fixtrig.fast import Int16Array, Int64, const, fast
from fixtrig.fixed import div, mul, muldiv
from fixtrig.wave import Oscillator

LOW_PASS, HIGH_PASS, BAND_PASS, NOTCH = range(4)
BUTTERWORTH = div(7071, 10000)  # the Q of the flattest pass band

COEFFICIENT_BITS = const(29)  # a biquad's coefficients are within ±2, so they stay off the heap
EXTRA_BITS = const(12)  # its past outputs have these places, and room for 8 times full scale
TAP_BITS = const(15)


@fast
def clip(sample: Int64) -> int:
    return max(-32768, min(32767, sample))


def check_pitch(hz: int, sample_rate: int) -> None:
    if not 0 < 2 * hz < sample_rate:
        raise ValueError("hz must be above 0 and below half the sample rate")


class Biquad:
    """A filter of the second order. `q` is fixed, and a band-pass has a gain of 1 at its centre.

    The pitch is true to 4 millionths of the sample rate, which is 0.2 Hz at 48 kHz.
    """

    def __init__(self, kind: int, hz: int, sample_rate: int, q: int = BUTTERWORTH) -> None:
        check_pitch(hz, sample_rate)
        if q <= 0:
            raise ValueError("q must be above 0")
        # The bilinear transform, from the half angle: 1 - cos(w) would vanish at a low pitch.
        half = from_steps(hz, 2 * sample_rate)
        low, high, band = sin(half) ** 2, cos(half) ** 2, sin(half) * cos(half) * ONE // q
        b0, b1, b2 = (
            (low, 2 * low, low),
            (high, -2 * high, high),
            (band, 0, -band),
            (low + high, 2 * (low - high), low + high),
        )[kind]
        a0, a1, a2 = low + band + high, 2 * (low - high), low - band + high
        self.coefficients = [
            ((c << COEFFICIENT_BITS) + a0 // 2) // a0 for c in (b0, b1, b2, a1, a2)
        ]
        # Carrying each remainder into the next sum cancels rounding at 0 Hz, or with the other
        # sign at half the rate. The nearer of those is where the poles would magnify it.
        self.carry = 1 if a1 < 0 else -1
        self.x1 = self.x2 = self.y1 = self.y2 = self.remainder = 0

    @fast
    def process(self, samples: Int16Array) -> None:
        """Direct form I, with error feedback, so that the output dies away to exactly 0."""
        b0, b1, b2, a1, a2 = self.coefficients
        x1, x2, y1, y2, remainder = self.x1, self.x2, self.y1, self.y2, self.remainder
        for i, x in enumerate(samples):
            # The inputs' share is under 2^59, and the outputs' under 2^61.
            total: Int64 = (b0 * x + b1 * x1 + b2 * x2) << EXTRA_BITS
            total += self.carry * remainder - a1 * y1 - a2 * y2
            remainder = total & (1 << COEFFICIENT_BITS) - 1
            y = max(-MAX, min(MAX, total >> COEFFICIENT_BITS))
            x1, x2, y1, y2 = x, x1, y, y1
            samples[i] = clip(y + (1 << EXTRA_BITS - 1) >> EXTRA_BITS)
        self.x1, self.x2, self.y1, self.y2, self.remainder = x1, x2, y1, y2, remainder


class Fir:
    """Each output is the latest inputs times `taps`, newest first. A tap of 32768 would be 1.0."""

    def __init__(self, taps: list[int]) -> None:
        if not taps or min(taps) < -32768 or max(taps) > 32767:
            raise ValueError("give at least one tap, each from -32768 to 32767")
        self.taps = array("h", taps)
        self.history = array("h", [0, 0] * len(taps))  # twice over, so that a sum never wraps
        self.newest = 0

    @fast
    def process(self, samples: Int16Array) -> None:
        taps: Int16Array = self.taps
        history: Int16Array = self.history
        newest = self.newest
        for i, x in enumerate(samples):
            newest = (newest if newest else len(taps)) - 1
            history[newest] = history[newest + len(taps)] = x
            total: Int64 = 1 << TAP_BITS - 1
            for age, tap in enumerate(taps):
                total += tap * history[newest + age]
            samples[i] = clip(total >> TAP_BITS)
        self.newest = newest


def low_pass_taps(count: int, hz: int, sample_rate: int) -> list[int]:
    """A sinc under Hamming's window, with a gain of 1 at 0 Hz and a half at `hz`."""
    check_pitch(hz, sample_rate)
    if count < 2:
        raise ValueError("a low-pass needs at least 2 taps")
    shape = []
    for i in range(count):
        halves = 2 * i - (count - 1)  # of a sample, from the middle
        if halves:
            sinc = (sin(from_steps(hz * halves, 2 * sample_rate)) << 8) // halves
        else:
            sinc = muldiv(355 * ONE // 113 << 8, hz, sample_rate)  # the limit: pi * hz / rate
        shape.append(mul(sinc, div(54, 100) - mul(div(46, 100), cos(from_steps(i, count - 1)))))
    total = sum(shape)
    return [clip(muldiv(tap, 1 << TAP_BITS, total)) for tap in shape]


def main() -> None:
    """Show what each filter leaves of three tones of amplitude 10000."""
    rate, pitches = 8000, (100, 500, 2000)
    filters: list[tuple[str, Biquad | Fir]] = [
        ("low-pass", Biquad(LOW_PASS, 500, rate)),
        ("high-pass", Biquad(HIGH_PASS, 500, rate)),
        ("band-pass", Biquad(BAND_PASS, 500, rate, 2 * ONE)),
        ("notch", Biquad(NOTCH, 500, rate, 2 * ONE)),
        ("FIR", Fir(low_pass_taps(32, 500, rate))),
    ]
    samples = array("h", [0] * 80)
    print("%-10s%8d%8d%8d Hz" % (("at 500 Hz",) + pitches))
    for name, stage in filters:
        print("%-10s" % name, end="")
        for hz in pitches:
            tone = Oscillator(hz, rate, amplitude=10000)
            for _ in range(3):  # the first two let it settle
                tone.fill(samples)
                stage.process(samples)
            print("%8d" % max(samples), end="")
        print()


if __name__ == "__main__":
    main()
