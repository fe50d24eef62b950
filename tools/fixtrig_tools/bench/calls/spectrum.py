"""The calls of fixtrig.spectrum, each with a float FFT for the same job."""

import cmath
from collections.abc import Sequence
from dataclasses import replace
from math import cos, tau
from random import Random
from statistics import fmean
from typing import Any

from fixtrig_tools.bench.cases import Block, Trial

_IMPORT = "from fixtrig.spectrum import Spectrum"
_SIZES = [16 << doublings for doublings in range(9)]
_MONO = "noise('h', n, -32768, 32767)"
_ROOM_FOR_PAIRS = "array('h', bytes(2 * n + 4))"

# As ours does, this takes the samples as n / 2 complex points, and makes its tables beforehand.
# It uses the built-in complex type, since an operator costs far more than its arithmetic.
_FLOAT_FFT = """
order = [0]
while len(order) < n // 2:
    order = [2 * i for i in order] + [2 * i + 1 for i in order]
order = [2 * i for i in order]
twiddles = [complex(cos(tau * k / n), -sin(tau * k / n)) for k in range(n // 2)]

def fft(x, order, twiddles, complex=complex):
    z = [complex(x[i], x[i + 1]) for i in order]
    m = len(z)
    span = 1
    while span < m:
        for j in range(span):
            w = twiddles[j * m // span]
            for i in range(j, m, 2 * span):
                k = i + span
                a = z[i]
                b = z[k] * w if j else z[k]
                z[i] = a + b
                z[k] = a - b
        span *= 2
    z.append(z[0])
    for k in range(m // 2 + 1):
        a = z[k]
        b = z[m - k]
        b = complex(b.real, -b.imag)
        even = a + b
        odd = (a - b) * twiddles[k] * 1j
        z[k] = even - odd
        z[m - k] = even + odd
    return z  # twice the bins, and past the middle their conjugates
"""
_FLOAT_TRANSFORM = """
def floats(out, samples, order, twiddles, int=int):
    scale = 0.5 / len(samples)
    middle = len(samples) // 2
    at = 0
    for z in fft(samples, order, twiddles):
        z *= scale
        out[at] = int(z.real)
        out[at + 1] = int(z.imag) if at < middle else -int(z.imag)
        at += 2
"""
_FLOAT_CHANNEL = """
def floats(out, samples, order, twiddles, transform=floats):
    transform(out, [samples[i] for i in range(1, len(samples), 2)], order, twiddles)
"""
_FLOAT_LESS_THE_MEAN = """
def floats(out, samples, order, twiddles, transform=floats):
    transform(out, samples, order, twiddles)
    out[0] = 0
"""
_FLOAT_MAGNITUDES = """
hann = [(1 - cos(tau * i / n)) / n for i in range(n)]

def floats(out, samples, hann, order, twiddles, int=int, abs=abs):
    at = 0
    for z in fft([x * w for x, w in zip(samples, hann)], order, twiddles):
        out[at] = int(abs(z))
        at += 1
    out[0] >>= 1
    out[-1] >>= 1
"""


def _bins(samples: list[float]) -> list[complex]:
    """The transform, straight from its definition."""
    n = len(samples)
    turns = [cmath.rect(1 / n, -tau * i / n) for i in range(n)]
    return [sum(x * turns[i * k % n] for i, x in enumerate(samples)) for k in range(n // 2 + 1)]


def _pairs(samples: Sequence[float]) -> list[float]:
    return [part for z in _bins(list(samples)) for part in (z.real, z.imag)]


def _amplitudes(names: dict[str, Any]) -> list[float]:
    n = names["n"]
    bins = _bins([x * (1 - cos(tau * i / n)) for i, x in enumerate(names["samples"])])
    return [abs(z) * (2 if 0 < k < n // 2 else 1) for k, z in enumerate(bins)]


def _setup(window: str | None, out: str, offset: int | None = 0, samples: str = _MONO) -> str:
    return f"""{_IMPORT}
spectrum = Spectrum(n, {window!r}, {offset})
samples = {samples}
out = {out}
"""


def _transform(size: int, growth: Sequence[int] = ()) -> Block:
    return Block(
        "spectrum.Spectrum.transform",
        size,
        setup=_setup(None, _ROOM_FOR_PAIRS),
        call="spectrum.transform(out, samples)",
        floats=_FLOAT_FFT + _FLOAT_TRANSFORM,
        float_arguments="out, samples, order, twiddles",
        result="out",
        exact=lambda names: _pairs(names["samples"]),
        thumb_module="spectrum",
        fewest=_SIZES[0],
        linear=False,
        growth=growth,
    )


CASES = [
    _transform(256),
    replace(
        _transform(256),
        form="(channels=2)",
        setup=_setup(None, _ROOM_FOR_PAIRS, samples="noise('h', 2 * n, -32768, 32767)"),
        call="spectrum.transform(out, samples, 1, 2)",
        floats=_FLOAT_FFT + _FLOAT_TRANSFORM + _FLOAT_CHANNEL,
        exact=lambda names: _pairs(names["samples"][1::2]),
    ),
    replace(
        _transform(256),
        form="(offset=None)",
        setup=_setup(None, _ROOM_FOR_PAIRS, None, "noise('H', n, 10000, 30000)"),
        floats=_FLOAT_FFT + _FLOAT_TRANSFORM + _FLOAT_LESS_THE_MEAN,
        exact=lambda names: _pairs([x - fmean(names["samples"]) for x in names["samples"]]),
    ),
    _transform(1024, growth=_SIZES),
    Block(
        "spectrum.Spectrum.magnitudes",
        1024,
        setup=_setup("hann", "array('H', bytes(n + 2))"),
        call="spectrum.magnitudes(out, samples)",
        floats=_FLOAT_FFT + _FLOAT_MAGNITUDES,
        float_arguments="out, samples, hann, order, twiddles",
        result="out",
        exact=_amplitudes,
        thumb_module="spectrum",
        fewest=_SIZES[0],
        linear=False,
    ),
]


def _draw(rng: Random) -> dict[str, Any]:
    channels = rng.choice([1, 1, 2, 3, 4])
    offset = rng.choice([0, 0, None, None, 32768, rng.randrange(65536)])
    return {
        "size": rng.choice(_SIZES[:4]),
        "window": rng.choice(["hann", None]),
        "offset": offset,
        "code": "h" if offset == 0 else rng.choice("hH"),
        "channel": rng.randrange(channels),
        "channels": channels,
        "shrink": rng.choice([0, rng.randrange(16)]),
    }


TRIALS = [
    Trial(
        _draw,
        setup=f"""{_IMPORT}
spectrum = Spectrum(size, window, offset)
samples = guarded(code, size * channels, shrink)
pairs, amplitudes = guarded('h', size + 2), guarded('H', size // 2 + 1)
""",
        calls="""
spectrum.transform(pairs, samples, channel, channels)
spectrum.magnitudes(amplitudes, samples, channel, channels)
""",
        share=0.1,
    )
]
