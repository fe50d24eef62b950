"""A real FFT of a whole buffer of 16-bit samples in one call."""

import sys
from array import array
from builtins import bytearray, bytes, len, memoryview, type  # a global is found far sooner

from fixtrig import sin
from fixtrig._buffers import OVERLAP, count_items
from fixtrig._linker import link

if sys.implementation.name != "micropython":
    from fixtrig._host import (
        Any as object,
        const,
        micropython,
        ptr8,
        ptr16,
        ptr32,
        typecode as _typecode,
        uint,
    )

try:
    import fixtrig._fft_thumb as _thumb_kernel
except (ImportError, SyntaxError):  # not an ARM board: the file is absent or will not assemble
    _thumb_kernel = None  # type: ignore[assignment]

__all__ = ("Spectrum",)

# generated: link
_CHECK = const(b"check")  # a placeholder
link(globals(), lambda: {_CHECK: sys.modules["fixtrig"]._check})
del link
# end of generated

# generated: constants
_TURN = const(1 << 24)
_HALF = const(1 << 15)
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_POWERS_OF_4 = const(0x5555)  # the sizes for which radix 4 leaves a radix-2 pass
_SIGNED = const(-1)  # in place of the centre of unsigned samples
_CHANNEL = const(0)  # for `gather`, the places of these among the work space's spare words
_CHANNELS = const(1)
# end of generated

_SIZES = (16, 32, 64, 128, 256, 512, 1024, 2048, 4096)
_POINT_BYTES = const(8)
_TWIDDLE_BYTES = const(4)  # -cos then -sin, in Q15

_BYTES = const(0x42)  # the typecodes: "B",
_BYTEARRAY = const(1)  # a board's for a view of a bytearray,
_SHORTS = const(0x68)  # "h",
_UNSIGNED_SHORTS = const(0x48)  # "H"
_INTS = const(0x69)  # and "i"
_OWN_MEAN = const(-1)  # stands for an offset of None

if sys.implementation.name == "micropython":

    @micropython.viper
    def _typecode(buf: object) -> int:
        """The letter of an array's or a memoryview's items.

        A board cannot be asked for it, nor made to show it without allocating. So this reads the
        object itself, where it follows the type's word, with bit 7 set in a writable view.
        """
        word_bytes = 4 if int(1) << _SIGN < 0 else 8
        return ptr8(buf if 1 else 0)[word_bytes] & 0x7F  # buf's bits, with the type of 0


@micropython.viper
def _write_circle(circle: object, size: int) -> int:
    """Write -sin in Q15, at each of `size` steps round the circle and at its end.

    It is negated because 16 bits hold -1 but not 1, and the twiddles at 0 and at a quarter turn
    must be exact.
    """
    sines = ptr16(circle)
    half = size >> 1
    for k in range((size >> 2) + 1):
        sine = int(sin(k * (_TURN // size)))
        sine = (sine + ((sine >> 1) & 1)) >> 1  # ties go to even, or every pass would add gain
        sines[k] = 0 - sine
        sines[half - k] = 0 - sine
        if sine == _HALF:
            sine -= 1
        sines[half + k] = sine
        sines[size - k] = sine
    return 0


@micropython.viper
def _combining_twiddles(circle: object, size: int, span: int) -> object:
    """w³, w and w² for each butterfly of a block, for each radix-4 pass from this span up."""
    table = bytearray(_TWIDDLE_BYTES * ((size >> 1) - span))
    parts = ptr16(table)
    sines = ptr16(circle)
    quarter = size >> 2
    at = 0
    while span <= quarter:
        for butterfly in range(span):
            for nth in range(3):
                angle = (nth if nth else 3) * butterfly * (quarter // span)
                parts[at] = sines[angle + quarter]
                parts[at + 1] = sines[angle]
                at += 2
        span <<= 2
    return table


@micropython.viper
def _splitting_twiddles(circle: object, size: int) -> object:
    """The twiddle for each bin from 0 to size / 4."""
    quarter = size >> 2
    table = bytearray(_TWIDDLE_BYTES * (quarter + 1))
    parts = ptr16(table)
    sines = ptr16(circle)
    for angle in range(quarter + 1):
        parts[angle << 1] = sines[angle + quarter]
        parts[(angle << 1) + 1] = sines[angle]
    return table


class Spectrum:
    """The frequencies in `size` samples, a power of two from 16 to 4096.

    Bin k is at k * sample_rate / size hertz. `window` is "hann" or None. With offset 0, samples
    are signed. With any other they are unsigned, centred on it, and clipped to 16 bits about it.
    With None they lose their own mean, and are unsigned only in an array('H').

    The calls take every `channels`-th 16-bit item, from item `channel`, of an array('h'), an
    array('H'), an array('i'), bytes, a bytearray, or a memoryview of one of those.

    Making one allocates 7 * size bytes, and its calls nothing. They share its work space, so an
    interrupt handler needs an object of its own.

        spectrum = Spectrum(256)
        spectrum.magnitudes(levels, samples)
    """

    def __init__(self, size: int, window: str | None = "hann", offset: int | None = 0) -> None:
        try:
            size = int(size | 0)  # to a board, a bool is no `int`
            offset = None if offset is None else int(offset | 0)
        except TypeError:
            raise TypeError("size must be an int, and offset an int or None") from None
        if size not in _SIZES:
            raise ValueError("size must be a power of two from 16 to 4096")
        if window not in ("hann", None):
            raise ValueError("window must be 'hann' or None")
        if offset and not 0 <= offset <= 0xFFFF:
            raise ValueError("offset must be from 0 to 65535, or None")
        if not _thumb_kernel:
            from fixtrig import _fft  # only now, so that an ARM board is spared its heap

            self._steps = _fft
        else:
            self._steps = _thumb_kernel  # type: ignore[misc]
        self._size = size
        self._windowed = window is not None
        self._offset = _OWN_MEAN if offset is None else offset
        self._first_span = 2 if size & _POWERS_OF_4 else 1  # as _fft.gather leaves the points
        self._work = bytearray(_POINT_BYTES * (size // 2 + 2))
        _write_circle(self._work, size)  # it is needed only until the tables are made
        self._combining = _combining_twiddles(self._work, size, self._first_span)
        self._splitting = _splitting_twiddles(self._work, size)

    @micropython.native
    def transform(
        self,
        out: "array[int] | memoryview",
        samples: "array[int] | memoryview | bytearray | bytes",
        channel: int = 0,
        channels: int = 1,
    ) -> None:
        """Fill out with size // 2 + 1 signed pairs, real then imaginary, each within 4.

        They are numpy.fft.rfft(window * samples) / size.
        """
        size = self._size
        bins = self._bins(size, size + 2, out, samples, channel, channels)
        self._steps.write_pairs(out, bins, size)

    @micropython.native
    def magnitudes(
        self,
        out: "array[int] | memoryview",
        samples: "array[int] | memoryview | bytearray | bytes",
        channel: int = 0,
        channels: int = 1,
    ) -> None:
        """Fill out with size // 2 + 1 unsigned amplitudes, each within 8 + 0.1%.

        Whatever the window, a sine centred on a bin reads its own amplitude there.
        """
        size = self._size
        bins = self._bins(size, (size >> 1) + 1, out, samples, channel, channels)
        # A bin has half of a sine, the rest being at its negative frequency; Hann halves it again.
        self._steps.write_amplitudes(out, bins, size, 2 if self._windowed else 1)

    @micropython.viper
    def _bins(
        self,
        size: int,
        room: int,
        out: object,
        samples: object,
        boxed_channel: object,
        boxed_channels: object,
    ) -> object:
        """The work space, holding the bins. It raises unless `out` has `room`, and all is well."""
        # generated: channel, channels = unboxed(boxed_channel, boxed_channels)
        channel = boxed_channel if 1 else 0
        channels = boxed_channels if 1 else 0
        if ((1 & channel & channels) + 1) << _SIGN:  # unless all are small, in 32-bit words
            channel = int(boxed_channel)
            channels = int(boxed_channels)
            _CHECK(boxed_channel, boxed_channels, 0)  # type: ignore[operator]
        else:
            channel >>= 1
            channels >>= 1
        # end of generated
        kind = type(samples)
        code = 0
        if kind is array or kind is memoryview:
            code = int(_typecode(samples))
            if code == _BYTES and kind is array:  # these would be samples of 8 bits
                code = 0
        elif kind is bytearray or kind is bytes:
            code = _BYTES
        if code == _SHORTS or code == _UNSIGNED_SHORTS:  # noqa: SIM109 - viper has no `in`
            length = int(len(samples)) << 1
        elif code == _BYTES or code == _BYTEARRAY:  # noqa: SIM109
            length = int(len(samples))
        elif code == _INTS:
            length = int(len(samples)) << 2
        else:
            raise TypeError(
                "samples must be an array('h'), an array('H'), an array('i'), bytes, a bytearray, "
                "or a memoryview of one of those"
            )
        if channel < 0 or channel >= channels:
            raise ValueError("channel must be from 0 to channels - 1")
        if length // (size << 1) != channels or length & ((size << 1) - 1):
            raise ValueError(
                "samples must hold exactly size * channels 16-bit items; for a part, pass a "
                "memoryview, and for 32-bit mono, channel=1, channels=2"
            )
        if int(count_items(out)) < room:
            raise ValueError(
                "out is too short; transform fills size + 2, magnitudes size // 2 + 1"
            )
        # generated: refuse_overlap(ptr8(out), room, ptr8(samples), length >> 1)
        gap = int(uint(ptr8(out)) - uint(ptr8(samples)))
        if gap >> 1 < length >> 1 and (0 - gap) >> 1 < room:
            raise ValueError(OVERLAP)
        # end of generated

        # Unsigned samples with no offset are centred on 0. That gives the same bins as if they
        # were signed, unless one is clipped, which is one from 32768 up.
        centre = offset = int(self._offset)
        if offset <= 0:
            centre = _SIGNED
            if code == _UNSIGNED_SHORTS:
                centre = _HALF if offset else 0
        steps = self._steps
        work = self._work
        words = ptr32(work)
        words[size + _CHANNEL] = channel
        words[size + _CHANNELS] = channels
        if int(steps.gather(work, samples, size, centre)) and centre == 0:
            raise ValueError(
                "an array('H') has a sample from 32768 up; make the Spectrum with offset=None, "
                "or offset=32768 for read_u16(), or put signed samples in an array('h')"
            )
        steps.combine(work, self._combining, size, self._first_span)
        steps.split(work, self._splitting, size)
        if offset == _OWN_MEAN:
            steps.drop_mean(work)
        if self._windowed:
            steps.hann(work, size)
        return work
