"""A sine oscillator that fills a whole buffer of 16-bit samples in one call."""

# Each generated block comes from a kernel, which explains it: see tools/*/kernels.

import sys
from array import array

from fixtrig import SINE_BULGE
from fixtrig._buffers import TOOLS, count_samples
from fixtrig._linker import link

if sys.implementation.name != "micropython":
    from fixtrig._host import Any as object, const, micropython, ptr8, ptr16, ptr32, uint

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
_SAMPLE_RATE = const(4)
_LARGEST_PER = const(5)  # for which per * sample_rate is within MAX

_FILL = const(0)
_MIX = const(1)
_FIRST = const(0)  # these two are tested with `is`, which leaves a float for _render to refuse
_MONO = const(1)
_CHANNEL_BITS = const(15)  # the Thumb kernel takes the channel and their number in one argument
_PHASE_BITS = const(32)

# generated: link
_CHECK = const(b"check")  # a placeholder
link(globals(), lambda: {_CHECK: sys.modules["fixtrig"]._check})
del link
# end of generated

# generated: constants
_STEP_BITS = const(14)  # of those, the ones that say how far it is from a knot to the next
_STEP_MASK = const((1 << _STEP_BITS) - 1)
_BULGE_SHIFT = const(4)  # a bulge is in Q18, and the line that it stands on in Q22
_FINE_BITS = const(8)  # Q30 has this many more places than Q22
_SPARE_BITS = const(2)  # a table has this many more places than its function's result
_PHASE_SHIFT = const(10)  # of a 32-bit phase, a sample looks at the top 22 bits
_PHASE_MASK = const((1 << 20) - 1)  # those within a quadrant
_SAMPLE_PLACES = const(17)  # of the sine, so that it times an amplitude fits a uint
_TURN_BITS = const(24)
_TURN_MASK = const((1 << 24) - 1)
_MAX_BITS = const(30)
_MAX = const((1 << 30) - 1)
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_HALF_WORD = const(16)
_LOW_HALF = const(0xFFFF)
_SHORT_MAX = const(0x7FFF)
_SHORT_BIAS = const(0x8000)  # (item ^ _SHORT_BIAS) - _SHORT_BIAS is a ptr16's item with its sign
_BYTE = const(8)
# end of generated


@micropython.viper
def _render(
    x: int, at: int, boxed_channel: object, boxed_channels: object, buf: object, state: object
) -> int:
    """Write samples to one channel of buf[:x], or add them to it if `at` is _MIX.

    The buffer has been checked. Viper must return an int.
    """
    length = x  # these free the registers, for the sample and its place
    mixing = at
    # generated: at, channels = unboxed(boxed_channel, boxed_channels)
    at = boxed_channel if 1 else 0
    channels = boxed_channels if 1 else 0
    if ((1 & at & channels) + 1) << _SIGN:  # unless all are small, in 32-bit words
        at = int(boxed_channel)
        channels = int(boxed_channels)
        _CHECK(boxed_channel, boxed_channels, 0)  # type: ignore[operator]
    else:
        at >>= 1
        channels >>= 1
    # end of generated
    if at < 0 or at >= channels:
        raise ValueError("channel must be from 0 to channels - 1")
    if channels > 1 and length % channels:
        raise ValueError("the buffer ends in a part frame; make its length a multiple of channels")
    if length == 0:
        return 0
    if _thumb_kernel and channels >> _CHANNEL_BITS == 0:
        _thumb_kernel(buf, state, (length << 1) | mixing, (at << _CHANNEL_BITS) | channels)
        return 0

    samples = ptr16(buf)
    words = ptr32(state)
    phase = words[_PHASE]
    step = words[_STEP]
    amplitude = words[_AMPLITUDE]
    offset = words[_OFFSET]
    to_unsigned = 0 if offset else _SHORT_BIAS
    table = uint(ptr8(SINE_BULGE))
    while at < length:
        # generated: x = wave_sample(phase, amplitude, table)
        x = ((phase >> _PHASE_SHIFT) ^ (0 - ((phase >> (_SIGN - 1)) & 1))) & _PHASE_MASK
        x = (x + 1) << (_PHASE_SHIFT - _BYTE)
        knot = ptr8((x >> _STEP_BITS << 1) + table)
        bulge = (knot[1] << _BYTE) | knot[0]
        x = (
            ((((knot[3] << _BYTE) | knot[2]) - bulge) * (x & _STEP_MASK) >> _SPARE_BITS)
            + (((bulge << _BULGE_SHIFT) + x) << _FINE_BITS)
        ) >> (_MAX_BITS - _SAMPLE_PLACES)
        x = int((uint(x) * amplitude + (1 << (_SAMPLE_PLACES - 1))) >> _SAMPLE_PLACES)
        if (phase >> _SIGN) & 1:
            x = -x
        # end of generated
        # 1.26 and 1.27 would shift a bare index in its register, hence each "+ 0".
        if mixing:
            x += samples[at + 0] ^ to_unsigned
            if x >> _HALF_WORD:
                x = 0 if x < 0 else _LOW_HALF
            samples[at + 0] = x ^ to_unsigned
        else:
            samples[at + 0] = x + offset
        phase += step
        at += channels
    words[_PHASE] = phase
    return 0


@micropython.viper
def _set_step(rest: int, divisor: int, state: object) -> int:
    """Tune to `rest` / `divisor` hertz, both within ±MAX, or else give 0 and do nothing."""
    words = ptr32(state)
    if divisor > words[_LARGEST_PER]:
        return 0
    divisor *= words[_SAMPLE_RATE]
    sign = (rest >> _SIGN) | 1
    rest *= sign
    if rest > divisor >> 1:
        return 0
    # generated: quotient, rest = long_division(rest, 0, divisor, _PHASE_BITS, _BYTE)
    quotient = 0
    place = _PHASE_BITS
    while place:
        place -= _BYTE
        wider = (rest << _BYTE) | ((0 >> place) & ((1 << _BYTE) - 1))
        if uint(divisor) >> (_SIGN - _BYTE):
            digit = int(uint(rest) >> 1) // (int(uint(divisor) >> (_BYTE + 1)) + 1)
        else:
            digit = wider // divisor
        rest = wider - digit * divisor
        quotient = (quotient << _BYTE) + digit
    while uint(rest) >= uint(divisor):
        rest -= divisor
        quotient += 1
    # end of generated
    at = _STEP  # up to 1.25, Xtensa stores the wrong value at a constant index
    # generated: words[at] = rounded(quotient, rest, divisor) * sign
    words[at] = (quotient - ((divisor - 1 - rest - rest) >> _SIGN)) * sign
    # end of generated
    return 1


@micropython.viper
def _angle_of_phase(state: object) -> int:
    return (ptr32(state)[_PHASE] >> (_PHASE_BITS - _TURN_BITS)) & _TURN_MASK


@micropython.viper
def _set_phase(state: object, angle: int) -> int:
    ptr32(state)[_PHASE] = angle << (_PHASE_BITS - _TURN_BITS)
    return 0


def _whole(value: int, name: str) -> int:
    if not isinstance(value, (int, bool)):  # to a board, a bool is no `int`
        raise TypeError(name + " must be an int; only a pitch can be a fraction, as hz / per")
    return int(value)


class Oscillator:
    """A sine of hz / per hertz. Each sample is within 1 of the true sine at its 32-bit phase.

    With offset 0, samples are signed. With any other they are unsigned, and swing about it.

        tone = Oscillator(440, 44100)
        tone.fill(buf)
    """

    def __init__(
        self, hz: int, sample_rate: int, amplitude: int = 32767, offset: int = 0, per: int = 1
    ) -> None:
        sample_rate = _whole(sample_rate, "sample_rate")
        offset = _whole(offset, "offset")
        if sample_rate < 1:
            raise ValueError("sample_rate must be 1 or more")
        if not 0 <= offset <= 0xFFFF:
            raise ValueError("offset must be from 0 to 65535")
        self._sample_rate = sample_rate
        self._loudest = min(offset, _LOW_HALF - offset) if offset else _SHORT_MAX
        self._state = array("I", (0, 0, 0, offset, min(sample_rate, _MAX), _MAX // sample_rate))
        self._kit = TOOLS + (_thumb_kernel, self._state)  # noqa: RUF005 - all in one lookup
        self.amplitude = _whole(amplitude, "amplitude")
        self.tune(hz, per)

    @micropython.native
    def tune(self, hz: int, per: int = 1) -> None:
        """Change to hz / per hertz, with no jump in phase. A negative hz runs backwards.

        ValueError past half the sample rate. It allocates only if per * sample_rate is past MAX.
        """
        try:
            if -_MAX <= hz <= _MAX and 0 < per <= _MAX and _set_step(hz, per, self._state):
                return
        except TypeError:
            pass
        self._tune_slowly(_whole(hz, "hz"), _whole(per, "per"))

    def _tune_slowly(self, hz: int, per: int) -> None:
        """The same for integers of any size. It also says what is wrong with them."""
        if per < 1:
            raise ValueError("per must be 1 or more")
        divisor = per * self._sample_rate
        if 2 * abs(hz) > divisor:
            raise ValueError("hz / per is past half the sample rate; lower it, or raise the rate")
        step = ((abs(hz) << (_PHASE_BITS + 1)) + divisor) // (2 * divisor)
        self._state[_STEP] = (-step if hz < 0 else step) & 0xFFFFFFFF

    @property
    def amplitude(self) -> int:
        """The height of a peak, from 0 to 32767; ValueError if an offset wave would not fit."""
        return self._state[_AMPLITUDE]

    @amplitude.setter
    @micropython.native
    def amplitude(self, amplitude: int) -> None:
        if not 0 <= amplitude <= self._loudest:
            if not 0 <= _whole(amplitude, "amplitude") <= _SHORT_MAX:
                raise ValueError("amplitude must be from 0 to 32767")
            raise ValueError("offset +/- amplitude leaves 0..65535; lower the amplitude")
        self._state[_AMPLITUDE] = amplitude  # this refuses a float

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
        type_of, length_of, plain_array, past_the_end, no_items, kernel, state = self._kit
        # generated: length = item_count(buf, count_samples)
        if type_of(buf) is not plain_array:
            length = count_samples(buf)
        else:
            try:
                buf[past_the_end] = no_items
            except ValueError:
                count_samples(buf)
            length = length_of(buf)
        # end of generated
        if channel is _FIRST and channels is _MONO and length and kernel:
            kernel(buf, state, length << 1, _MONO)
        else:
            _render(length, _FILL, channel, channels, buf, state)

    @micropython.native
    def mix(
        self, buf: "array[int] | memoryview | bytearray", channel: int = 0, channels: int = 1
    ) -> None:
        """Add the wave, without its offset, to one channel. Sums saturate."""
        type_of, length_of, plain_array, past_the_end, no_items, kernel, state = self._kit
        # generated: length = item_count(buf, count_samples)
        if type_of(buf) is not plain_array:
            length = count_samples(buf)
        else:
            try:
                buf[past_the_end] = no_items
            except ValueError:
                count_samples(buf)
            length = length_of(buf)
        # end of generated
        if channel is _FIRST and channels is _MONO and length and kernel:
            kernel(buf, state, (length << 1) | _MIX, _MONO)
        else:
            _render(length, _MIX, channel, channels, buf, state)

    @micropython.viper
    def next(self) -> int:
        """One sample, for a timer handler."""
        x = 0  # named first, so that it gets the one free register
        words = ptr32(self._state)
        phase = words[_PHASE]
        words[_PHASE] = phase + words[_STEP]
        # generated: x = wave_sample(phase, words[_AMPLITUDE], uint(ptr8(SINE_BULGE)))
        x = ((phase >> _PHASE_SHIFT) ^ (0 - ((phase >> (_SIGN - 1)) & 1))) & _PHASE_MASK
        x = (x + 1) << (_PHASE_SHIFT - _BYTE)
        knot = ptr8((x >> _STEP_BITS << 1) + uint(ptr8(SINE_BULGE)))
        bulge = (knot[1] << _BYTE) | knot[0]
        x = (
            ((((knot[3] << _BYTE) | knot[2]) - bulge) * (x & _STEP_MASK) >> _SPARE_BITS)
            + (((bulge << _BULGE_SHIFT) + x) << _FINE_BITS)
        ) >> (_MAX_BITS - _SAMPLE_PLACES)
        x = int((uint(x) * words[_AMPLITUDE] + (1 << (_SAMPLE_PLACES - 1))) >> _SAMPLE_PLACES)
        if (phase >> _SIGN) & 1:
            x = -x
        # end of generated
        return x + words[_OFFSET]
