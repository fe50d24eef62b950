"""Spectra at any size, and bad calls. CPython runs this too, to give the expected results."""

from array import array
from binascii import crc32

from fixtrig.spectrum import Spectrum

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
        expect("TypeError", Spectrum, 16, None, value)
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
        others = (None, 32, "x" * 32, [0] * 16, bytes(32), memoryview(bytearray(32)))
        for bad in others + (array("i", range(16)), array("b", range(32))):
            expect("TypeError", call, out, bad)
            expect("TypeError", call, bad, samples)
        expect("TypeError", call, bytearray(64), samples)
        if whole != array("h", range(1, 81)):
            wrong.append("a refused call wrote to a buffer")

        # Buffers that only touch do not overlap.
        expect("nothing", call, view[32 - filled : 32], samples)
        expect("nothing", call, view[16 : 16 + filled], view[:16])
    both = array("h", range(16))
    expect("ValueError", spectrum.magnitudes, both, both)
    return wrong
