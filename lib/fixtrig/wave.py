"""A sine oscillator that fills a whole buffer of 16-bit samples in one call."""

import sys
from array import array
from builtins import bytearray, isinstance, len, type  # a global is found far sooner

from fixtrig._buffers import count_items
from fixtrig._sine import SINE_BULGE

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, ptr8, ptr16, ptr32, uint

try:
    from fixtrig._wave_thumb import render as _thumb_kernel
except (ImportError, SyntaxError):  # not an ARM board: the file is absent or will not assemble
    _thumb_kernel = None

__all__ = ("Oscillator",)

# An oscillator's state is an array of these words, because a 32-bit attribute would allocate.
# _wave_thumb.py relies on their order.
_PHASE = const(0)
_STEP = const(1)
_AMPLITUDE = const(2)
_OFFSET = const(3)

_FILL = const(0)
_MIX = const(1)
_QUADRANT_MASK = const((1 << 20) - 1)
_TURN_MASK = const((1 << 24) - 1)


@micropython.viper
def _render(at: int, channels: int, mixing: int, buf: object, state: object) -> int:
    """Write or add samples at buf[at], buf[at + channels] and so on. Viper must return an int."""
    if type(buf) is bytearray:
        length = int(len(buf))
        if length & 1:
            raise ValueError("the bytearray ends in half a sample; give it an even length")
        length >>= 1
    else:
        length = int(count_items(buf))
    if at < 0 or at >= channels:
        raise ValueError("channel must be from 0 to channels - 1")
    if channels > 1 and length % channels:
        raise ValueError("the buffer ends in a part frame; make its length a multiple of channels")
    if length == 0:
        return 0
    if _thumb_kernel and channels >> 15 == 0:
        return int(_thumb_kernel(buf, state, length << 1 | mixing, at << 15 | channels))

    samples = ptr16(buf)
    words = ptr32(state)
    phase = words[_PHASE]
    step = words[_STEP]
    amplitude = words[_AMPLITUDE]
    offset = words[_OFFSET]
    to_unsigned = 0 if offset else 0x8000
    table = uint(ptr8(SINE_BULGE))
    while at < length:
        # The lookup in sin, inlined, on 20 bits of the quadrant and in Q30. Cut to Q17, it times
        # the amplitude fits a uint. Error in sample units: 0.14 from the table, 0.05 from the
        # phase, 0.25 from the cut and 0.5 from rounding.
        x = ((phase >> 10) ^ 0 - (phase >> 30 & 1)) & _QUADRANT_MASK
        knot = ptr8(table + (x >> 12 << 1))
        bulge = knot[1] << 8 | knot[0]
        x = ((knot[3] << 8 | knot[2]) - bulge) * ((x & 0xFFF) + 1) + (x + 1 << 10) + (bulge << 12)
        x = int(uint(x >> 13) * amplitude + 0x10000 >> 17)
        if phase >> 31 & 1:
            x = -x
        if mixing:
            x += samples[at] ^ to_unsigned
            if x >> 16:
                x = 0 if x < 0 else 0xFFFF
            samples[at] = x ^ to_unsigned
        else:
            samples[at] = x + offset
        phase += step
        at += channels
    words[_PHASE] = phase
    return 0


@micropython.viper
def _angle_of_phase(state: object) -> int:
    return ptr32(state)[_PHASE] >> 8 & _TURN_MASK


@micropython.viper
def _set_phase(state: object, angle: int) -> int:
    ptr32(state)[_PHASE] = angle << 8
    return 0


def _require_int(value: int, name: str) -> None:
    if not isinstance(value, int):
        raise TypeError(name + " must be an int; only a pitch can be a fraction, as hz / per")


class Oscillator:
    """A sine of hz / per hertz. Each sample is within 1 of the true sine at its 32-bit phase.

    With offset 0, samples are signed. With any other they are unsigned, and swing about it.

        tone = Oscillator(440, 44100)
        tone.fill(buf)
    """

    def __init__(
        self, hz: int, sample_rate: int, amplitude: int = 32767, offset: int = 0, per: int = 1
    ) -> None:
        _require_int(sample_rate, "sample_rate")
        _require_int(offset, "offset")
        if sample_rate < 1:
            raise ValueError("sample_rate must be 1 or more")
        if not 0 <= offset <= 0xFFFF:
            raise ValueError("offset must be from 0 to 65535")
        self._sample_rate = sample_rate
        self._state = array("I", (0, 0, 0, offset))
        self.amplitude = amplitude
        self.tune(hz, per)

    def tune(self, hz: int, per: int = 1) -> None:
        """Change to hz / per hertz, with no jump in phase. A negative hz runs backwards.

        ValueError past half the sample rate. Unlike the other methods, this allocates.
        """
        _require_int(hz, "hz")
        _require_int(per, "per")
        if per < 1:
            raise ValueError("per must be 1 or more")
        divisor = per * self._sample_rate
        if 2 * abs(hz) > divisor:
            raise ValueError("hz / per is past half the sample rate; lower it, or raise the rate")
        step = ((abs(hz) << 33) + divisor) // (2 * divisor)
        self._state[_STEP] = (-step if hz < 0 else step) & 0xFFFFFFFF

    @property
    def amplitude(self) -> int:
        """The height of a peak, from 0 to 32767; ValueError if an offset wave would not fit."""
        return self._state[_AMPLITUDE]

    @amplitude.setter
    def amplitude(self, amplitude: int) -> None:
        _require_int(amplitude, "amplitude")
        if not 0 <= amplitude <= 0x7FFF:
            raise ValueError("amplitude must be from 0 to 32767")
        offset = self._state[_OFFSET]
        if offset and not amplitude <= offset <= 0xFFFF - amplitude:
            raise ValueError("offset +/- amplitude leaves 0..65535; lower the amplitude")
        self._state[_AMPLITUDE] = amplitude

    @property
    def phase(self) -> int:
        """The angle of the next sample, in 0 <= a < TURN."""
        return _angle_of_phase(self._state)

    @phase.setter
    def phase(self, angle: int) -> None:
        _set_phase(self._state, angle)

    @micropython.native
    def fill(
        self, buf: "array[int] | memoryview | bytearray", channel: int = 0, channels: int = 1
    ) -> None:
        """Overwrite one channel of interleaved frames. A bytearray holds little-endian samples."""
        _render(channel, channels, _FILL, buf, self._state)

    @micropython.native
    def mix(
        self, buf: "array[int] | memoryview | bytearray", channel: int = 0, channels: int = 1
    ) -> None:
        """Add the wave, without its offset, to one channel. Sums saturate."""
        _render(channel, channels, _MIX, buf, self._state)

    @micropython.viper
    def next(self) -> int:
        """One sample, for a timer handler."""
        # A copy of the loop in _render, to save the call and the buffer.
        words = ptr32(self._state)
        phase = words[_PHASE]
        words[_PHASE] = phase + words[_STEP]
        x = ((phase >> 10) ^ 0 - (phase >> 30 & 1)) & _QUADRANT_MASK
        knot = ptr8(uint(ptr8(SINE_BULGE)) + (x >> 12 << 1))
        bulge = knot[1] << 8 | knot[0]
        x = ((knot[3] << 8 | knot[2]) - bulge) * ((x & 0xFFF) + 1) + (x + 1 << 10) + (bulge << 12)
        x = int(uint(x >> 13) * words[_AMPLITUDE] + 0x10000 >> 17)
        if phase >> 31 & 1:
            x = -x
        return x + words[_OFFSET]
