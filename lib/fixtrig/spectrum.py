"""A real FFT of a whole buffer of 16-bit samples in one call."""

import sys

from fixtrig._buffers import OVERLAP, count_items, count_samples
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
_TURN = const(1 << 24)
_HALF = const(1 << 15)
_POWERS_OF_4 = const(0x5555)  # the sizes for which radix 4 leaves a radix-2 pass
# end of generated

_SIZES = (16, 32, 64, 128, 256, 512, 1024, 2048, 4096)
_POINT_BYTES = const(8)
_TWIDDLE_BYTES = const(4)  # -cos then -sin, in Q15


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


@micropython.viper
def _check(out: object, items: int, samples: object, size: int) -> int:
    """Raise unless there are `size` samples, and room apart from them for `items`."""
    if int(count_samples(samples)) != size:
        raise ValueError("there must be exactly size samples; for a part, pass a memoryview")
    if int(count_items(out)) < items:
        raise ValueError("out is too short; transform fills size + 2, magnitudes size // 2 + 1")
    # generated: refuse_overlap(ptr8(out), items, ptr8(samples), size)
    gap = int(uint(ptr8(out)) - uint(ptr8(samples)))
    if gap >> 1 < size and (0 - gap) >> 1 < items:
        raise ValueError(OVERLAP)
    # end of generated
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
        _write_circle(self._work, size)  # it is needed only until the tables are made
        self._combining = _combining_twiddles(self._work, size, self._first_span)
        self._splitting = _splitting_twiddles(self._work, size)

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
