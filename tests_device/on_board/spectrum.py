"""Spectra at any size, and bad calls. CPython runs this too, to give the expected results."""

from array import array
from binascii import crc32

from fixtrig.spectrum import Spectrum

try:
    from micropython import heap_lock, heap_unlock
except ImportError:
    heap_lock = heap_unlock = int

LOW, HIGH = -32768, 32767


def checksums(size):
    """Of both calls, on full-scale noise and on the signals that come nearest to overflow."""
    noise = [(i * i * 1103 + i * 7919) % 65521 + LOW for i in range(131)]
    out = array("h", bytearray(2 * size + 4))
    sums = []
    for window, offset, periods in (
        (None, 0, (noise, [HIGH, LOW], [HIGH, HIGH, LOW, LOW])),
        ("hann", 9000, (noise,)),
    ):
        spectrum = None  # two of the largest would not fit a small heap
        spectrum = Spectrum(size, window, offset)
        for period in periods:
            samples = array("h", (period[i % len(period)] for i in range(size)))
            for call in spectrum.transform, spectrum.magnitudes:
                call(out, samples)
                sums.append(crc32(out))
            del call, samples
    return sums


def every_form():
    """A checksum for each kind of buffer, with each offset and each channel. None may allocate."""
    data = bytes((i * i * 113 + i * 59) % 251 for i in range(4 * 2 * 32))
    out = array("h", bytearray(2 * 32 + 4))
    sums = []
    for size, window, offset in ((16, None, 0), (32, "hann", None), (16, None, 9000)):
        spectrum = Spectrum(size, window, offset)
        for channel, channels in ((0, 1), (0, 2), (1, 2), (2, 3), (3, 4)):
            part = data[: 2 * size * channels]
            kinds = [part, bytearray(part), array("h", part), array("i", part)]
            kinds += [array("H", part)] if offset != 0 else []
            kinds += [memoryview(samples) for samples in kinds]
            for samples in kinds + [memoryview(b"?" + part)[1:]]:  # at an odd address
                heap_lock()
                try:
                    spectrum.transform(out, samples, channel, channels)
                finally:
                    heap_unlock()
                sums.append(crc32(out))
    return sums


def refusal(call, *arguments):
    """The name of the error that a call raises."""
    try:
        call(*arguments)
    except (TypeError, ValueError) as error:
        return type(error).__name__
    return "nothing"


def wrong_refusals(not_ints):
    """Each bad call that raised the wrong error, or none, or wrote something first."""
    wrong = []

    def expect(error, call, *arguments):
        got = refusal(call, *arguments)
        if got != error:
            wrong.append("%s, not %s, for %r" % (got, error, arguments))

    for size in (0, True, 8, 15, 17, 48, 1000, 8192, -16, (1 << 32) + 16):
        expect("ValueError", Spectrum, size)
    for window in ("hamming", "Hann", "", 0, False, True, 32768, ["hann"]):
        expect("ValueError", Spectrum, 16, window)
    for offset in (-1, 65536, 1 << 32):
        expect("ValueError", Spectrum, 16, None, offset)
    for value in not_ints:
        expect("TypeError", Spectrum, value)
        expect("nothing" if value is None else "TypeError", Spectrum, 16, None, value)
    expect("nothing", Spectrum, 16, None, True)

    spectrum = Spectrum(16)
    for call, filled in ((spectrum.transform, 18), (spectrum.magnitudes, 9)):
        whole = array("h", range(1, 81))
        view = memoryview(whole)
        out, samples = view[:filled], view[32:48]
        for bad in (view[32:47], view[32:49], view[:0], bytearray(16), bytearray(33)):
            expect("ValueError", call, out, bad)
        expect("ValueError", call, view[: filled - 1], samples)
        for start in (33 - filled, 32, 47):
            expect("ValueError", call, view[start : start + filled], samples)
        for bad in (None, 32, "x" * 32, [0] * 16, array("b", range(32)), array("B", range(32))):
            expect("TypeError", call, out, bad)
            expect("TypeError", call, bad, samples)
        for bad in (array("I", range(8)), memoryview(array("q", range(4)))):
            expect("TypeError", call, out, bad)
        for bad in (bytes(64), bytearray(64), memoryview(bytearray(64)), array("i", range(32))):
            expect("TypeError", call, bad, samples)
        expect("ValueError", call, out, array("i", range(16)))
        for channel, channels in ((-1, 2), (2, 2), (0, 0), (0, 1), (0, 3), (0, (1 << 27) + 2)):
            expect("ValueError", call, out, view[32:64], channel, channels)
        expect("ValueError", call, view[62 : 62 + filled], view[32:64], 0, 2)
        for value in not_ints:
            expect("TypeError", call, out, samples, value)
            expect("TypeError", call, out, samples, 0, value)
        for at in range(32):  # an unsigned sample that would be negative, in the channel or not
            unsigned = array("H", [32768 if i == at else HIGH for i in range(32)])
            expect("ValueError", call, out, unsigned, at & 1, 2)
            expect("ValueError", call, out, memoryview(unsigned)[at & 16 :][:16])
            expect("nothing", call, array("h", range(18)), unsigned, 1 - (at & 1), 2)
        if whole != array("h", range(1, 81)):
            wrong.append("a refused call wrote to a buffer")

        # Buffers that only touch do not overlap.
        expect("nothing", call, view[32 - filled : 32], samples)
        expect("nothing", call, view[16 : 16 + filled], view[:16])
    both = array("h", range(16))
    expect("ValueError", spectrum.magnitudes, both, both)
    return wrong
