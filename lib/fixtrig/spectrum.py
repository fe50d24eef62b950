"""A real FFT of a whole buffer of 16-bit samples in one call."""

import sys
from builtins import bytearray, len, type  # a global is found far sooner than a builtin

from fixtrig._buffers import count_items
from fixtrig._sine import sin

if sys.implementation.name != "micropython":
    from array import array

    from fixtrig._host import const, micropython, ptr8, ptr16, uint

try:
    import fixtrig._fft_thumb as _thumb_kernel
except (ImportError, SyntaxError):  # not an ARM board: the file is absent or will not assemble
    _thumb_kernel = None  # type: ignore[assignment]

__all__ = ("Spectrum",)

# generated: constants
_POWERS_OF_4 = const(0x5555)  # the sizes for which radix 4 leaves a radix-2 pass
_TURN = const(1 << 24)
_QUARTER_TURN = const(1 << 22)
_HALF = const(1 << 15)
# end of generated

_SIZES = (16, 32, 64, 128, 256, 512, 1024, 2048, 4096)
_POINT_BYTES = const(8)
_TWIDDLE_BYTES = const(4)


@micropython.viper
def _negated_q15_sine(angle: int) -> int:
    """-sin(angle) in Q15, where 1 becomes 32767. Ties go to even, or every pass would add gain."""
    sine = 0 - int(sin(angle))
    sine = (sine + ((sine >> 1) & 1)) >> 1
    return _HALF - 1 if sine == _HALF else sine


@micropython.viper
def _write_twiddles(table: object, first: int, stride: int, count: int, step: int) -> int:
    """Write the twiddles for angles 0, step, 2 * step... as entries first, first + stride...

    An entry is -cos then -sin in Q15: 16 bits hold -1 but not 1, and it is the twiddles at 0 and
    a quarter turn that must be exact.
    """
    parts = ptr16(table)
    for k in range(count):
        at = (first + k * stride) << 1
        parts[at] = int(_negated_q15_sine(k * step + _QUARTER_TURN))
        parts[at + 1] = int(_negated_q15_sine(k * step))
    return 0


def _combining_twiddles(size: int, span: int) -> bytearray:
    """w³, w and w² for each butterfly of a block, for each radix-4 pass from this span up."""
    table = bytearray(_TWIDDLE_BYTES * (size // 2 - span))
    first = 0
    while span < size // 2:
        for at, power in enumerate((3, 1, 2)):
            _write_twiddles(table, first + at, 3, span, power * _QUARTER_TURN // span)
        first += 3 * span
        span *= 4
    return table


def _splitting_twiddles(size: int) -> bytearray:
    """The twiddle for each bin from 0 to size / 4."""
    count = size // 4 + 1
    table = bytearray(_TWIDDLE_BYTES * count)
    _write_twiddles(table, 0, 1, count, _TURN // size)
    return table


@micropython.viper
def _check(out: object, items: int, samples: object, size: int) -> int:
    """Raise unless there are `size` samples, and room apart from them for `items`."""
    if type(samples) is bytearray:
        if int(len(samples)) != size << 1:
            raise ValueError("a bytearray of samples must have exactly 2 * size bytes")
    elif int(count_items(samples)) != size:
        raise ValueError("there must be exactly size samples; for a part, pass a memoryview")
    room = int(count_items(out))
    if room < items:
        raise ValueError("out is too short; transform fills size + 2, magnitudes size // 2 + 1")
    gap = int(uint(ptr8(out)) - uint(ptr8(samples)))
    if gap < size << 1 and 0 - gap < room << 1:
        raise ValueError("out overlaps the samples; give it a buffer of its own")
    return 0


class Spectrum:
    """The frequencies in `size` samples, a power of two from 16 to 4096.

    Bin k is at k * sample_rate / size hertz. `window` is "hann" or None. With offset 0, samples
    are signed. With any other they are unsigned, centred on it, and clipped to 16 bits about it.
    Making one allocates 7 * size bytes, and its calls nothing. They share its work space, so an
    interrupt handler needs an object of its own.

        spectrum = Spectrum(256)
        spectrum.magnitudes(levels, samples)
    """

    def __init__(self, size: int, window: str | None = "hann", offset: int = 0) -> None:
        try:
            size, offset = int(size | 0), int(offset | 0)  # to a board, a bool is no `int`
        except TypeError:
            raise TypeError("size and offset must be ints") from None
        if size not in _SIZES:
            raise ValueError("size must be a power of two from 16 to 4096")
        if window not in ("hann", None):
            raise ValueError("window must be 'hann' or None")
        if not 0 <= offset <= 0xFFFF:
            raise ValueError("offset must be from 0 to 65535")
        if not _thumb_kernel:
            from fixtrig import _fft  # only now, so that an ARM board is spared its heap

            self._steps = _fft
        else:
            self._steps = _thumb_kernel  # type: ignore[misc]
        self._size = size
        self._windowed = window is not None
        self._offset = offset
        self._first_span = 2 if size & _POWERS_OF_4 else 1  # as _fft.gather leaves the points
        self._work = bytearray(_POINT_BYTES * (size // 2 + 2))
        self._combining = _combining_twiddles(size, self._first_span)
        self._splitting = _splitting_twiddles(size)

    @micropython.native
    def transform(
        self, out: "array[int] | memoryview", samples: "array[int] | memoryview | bytearray"
    ) -> None:
        """Fill out with size // 2 + 1 signed pairs, real then imaginary, each within 4.

        They are numpy.fft.rfft(window * samples) / size.
        """
        size = self._size
        _check(out, size + 2, samples, size)
        self._steps.write_pairs(out, self._bins(samples), size)

    @micropython.native
    def magnitudes(
        self, out: "array[int] | memoryview", samples: "array[int] | memoryview | bytearray"
    ) -> None:
        """Fill out with size // 2 + 1 unsigned amplitudes, each within 8 + 0.1%.

        Whatever the window, a sine centred on a bin reads its own amplitude there.
        """
        size = self._size
        _check(out, (size >> 1) + 1, samples, size)
        # A bin has half of a sine, the rest being at its negative frequency; Hann halves it again.
        self._steps.write_amplitudes(out, self._bins(samples), size, 2 if self._windowed else 1)

    @micropython.native
    def _bins(self, samples: object) -> bytearray:
        """The work space, holding the bins of samples that have been checked."""
        steps = self._steps
        work = self._work
        size = self._size
        steps.gather(work, samples, size, self._offset)
        steps.combine(work, self._combining, size, self._first_span)
        steps.split(work, self._splitting, size)
        if self._windowed:
            steps.hann(work, size)
        return work
