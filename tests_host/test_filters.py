"""examples/filters.py against SciPy, on CPython, where @fast also checks for overflow."""

from array import array

import numpy as np
import pytest
from scipy import signal

from fixtrig import ONE
from fixtrig_tools import project
from fixtrig_tools.bench.sources import on_host

filters = on_host(project.CHECKOUT / "examples/filters.py")
KINDS = ["LOW_PASS", "HIGH_PASS", "BAND_PASS", "NOTCH"]
RATE = 48000
FLATTEST = 0.5**0.5


def biquad(kind, hz, q=FLATTEST):
    return filters.Biquad(getattr(filters, kind), hz, RATE, round(q * ONE))


def scipy_biquad(kind, hz, q=FLATTEST):
    """The analogue filter, through SciPy's bilinear transform with the pitch kept in place."""
    top = {"LOW_PASS": [1], "HIGH_PASS": [1, 0, 0], "BAND_PASS": [1 / q, 0], "NOTCH": [1, 0, 1]}
    return signal.bilinear(top[kind], [1, 1 / q, 1], fs=0.5 / np.tan(np.pi * hz / RATE))


def coefficients(stage):
    b0, b1, b2, a1, a2 = np.array(stage.coefficients) / 2**filters.COEFFICIENT_BITS
    return [b0, b1, b2], [1, a1, a2]


def through(stage, samples, pieces=1):
    blocks = [array("h", piece) for piece in np.array_split(np.array(samples, int), pieces)]
    for block in blocks:
        stage.process(block)
    return np.concatenate(blocks).astype(int)


def full_scale(count):
    """Noise at the two extremes, and then the largest steps that there are."""
    noise = np.random.default_rng(0).choice([-32768, 32767], count // 3)
    return np.concatenate([noise, np.repeat([32767, -32768], count // 3)])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("hz", "q"), [(50, FLATTEST), (440, 5), (1000, 0.3), (12000, 20), (23000, FLATTEST)]
)
def test_a_biquad_has_scipys_response(kind, hz, q):
    pitches = np.append(np.geomspace(1, RATE / 2, 500), [0, hz])
    _, got = signal.freqz(*coefficients(biquad(kind, hz, q)), pitches, fs=RATE)
    _, true = signal.freqz(*scipy_biquad(kind, hz, q), pitches, fs=RATE)
    assert np.abs(got - true).max() < 0.01 * np.abs(true).max()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("hz", "q"), [(50, FLATTEST), (3000, 3), (23000, FLATTEST)])
def test_a_biquad_at_full_scale_and_in_pieces(kind, hz, q):
    stage, samples = biquad(kind, hz, q), full_scale(1500)
    true = signal.lfilter(*coefficients(stage), samples).clip(-32768, 32767)
    assert np.abs(through(stage, samples, pieces=7) - true).max() < 0.6


def test_a_low_pass_at_50_hz():
    assert set(through(biquad("LOW_PASS", 50), [20000] * 4000)[-500:]) == {20000}
    tone = 20000 * np.sin(2 * np.pi * 50 / RATE * np.arange(4000))
    peak = through(biquad("LOW_PASS", 50), tone.round())[-960:].max()
    assert peak / 20000 == pytest.approx(0.707, abs=0.003)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("hz", "q"), [(50, FLATTEST), (2000, 30), (23900, FLATTEST)])
def test_silence_follows_a_burst_that_rings_past_all_headroom(kind, hz, q):
    burst = np.where(np.sin(2 * np.pi * hz / RATE * np.arange(1000)) < 0, -32768, 32767)
    output = through(biquad(kind, hz, q), [*burst, *[0] * 5000])
    assert output[:1100].any() and not output[-1000:].any()


@pytest.mark.parametrize(("count", "hz"), [(2, 100), (31, 4000), (32, 500), (255, 15000)])
def test_the_taps_are_scipys(count, hz):
    true = signal.firwin(count, hz, fs=RATE) * 32768
    assert np.abs(filters.low_pass_taps(count, hz, RATE) - true).max() < 1.5


@pytest.mark.parametrize("taps", [[32767], [-32768] * 5, [9000, -300, 20000, 7, -15000, 1]])
def test_an_fir_at_full_scale_and_in_pieces(taps):
    samples = full_scale(300)
    true = signal.lfilter(taps, 32768.0, samples).clip(-32768, 32767)
    assert np.abs(through(filters.Fir(taps), samples, pieces=70) - true).max() <= 0.5


@pytest.mark.parametrize(
    ("design", "cause"),
    [
        (lambda: biquad("NOTCH", 0), "hz"),
        (lambda: biquad("NOTCH", RATE // 2), "hz"),
        (lambda: biquad("NOTCH", 50, 0), "q"),
        (lambda: filters.low_pass_taps(1, 50, RATE), "2 taps"),
        (lambda: filters.Fir([]), "one tap"),
        (lambda: filters.Fir([32768]), "32767"),
    ],
)
def test_a_filter_that_cannot_be(design, cause):
    with pytest.raises(ValueError, match=cause):
        design()
