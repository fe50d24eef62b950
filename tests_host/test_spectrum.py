"""fixtrig.spectrum against numpy.fft. Its refusals are in tests_device, which runs CPython too."""

from array import array

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from fixtrig.spectrum import Spectrum
from fixtrig_tools import project
from fixtrig_tools.bench.calls import spectrum as declared

SIZES = [16 << doublings for doublings in range(9)]
WINDOWS = [None, "hann"]
LOW, HIGH = -32768, 32767
# The promises are 4, and 8 + 0.1%. These are the worst that docs/spectrum.md says the tests find.
WORST_PART, WORST_AMPLITUDE = 1.5, 3


def buffer(code, values):
    return array(code, np.rint(values).astype(int).tolist())


def transform(spectrum, samples, size, *channel):
    out = array("h", [7] * (size + 2))
    spectrum.transform(out, samples, *channel)
    return list(out)


def magnitudes(spectrum, samples, size, *channel):
    out = array("H", [7] * (size // 2 + 1))
    spectrum.magnitudes(out, samples, *channel)
    return list(out)


def errors(spectrum, window, samples, centred):
    """The worst error of each call, for samples that stand for the `centred` ones."""
    size = len(centred)
    weights = np.hanning(size + 1)[:-1] if window else np.ones(size)
    bins = np.fft.rfft(weights * centred) / size
    amplitudes = np.abs(bins) / weights.mean()
    amplitudes[1:-1] *= 2
    return (
        np.abs(transform(spectrum, samples, size) - bins.view(float)).max(),
        np.abs(magnitudes(spectrum, samples, size) - amplitudes).max(),
    )


def signals(size, rng):
    """One of each kind of signal, by name."""
    at = np.arange(size)

    def tone(cycles):
        return np.sin(2 * np.pi * (cycles * at / size + rng.random()))

    def rails(wave):
        return np.where(wave > 0, HIGH, LOW)

    some_bin = rng.integers(1, size // 2)
    return {
        "tone on a bin": HIGH * tone(some_bin),
        "tone between bins": HIGH * tone(some_bin - 0.5),
        "quiet tone beside a loud one": 32700 * tone(some_bin) + 20 * tone(size / 3),
        "impulse": LOW * (at == rng.integers(size)),
        "noise": rng.integers(LOW, HIGH + 1, size),
        "quiet tone": 3 * tone(rng.uniform(1, size / 2)),
        "quiet noise, full of ties": rng.integers(0, 2, size),
        "square wave": rails(tone(some_bin)),
        "noise on the rails": rails(rng.normal(size=size)),
        # Each of these drives one value to the limit of its word.
        "lowest constant": np.full(size, LOW),
        "half the sample rate": rails(1 - at % 2),
        "a quarter of the sample rate": rails(at & 2),
        "points turning on the corners": rails(np.cos(np.pi / 2 * (at // 2 - at % 2 + 0.5))),
        "the slowest square wave": rails(tone(1)),
    }


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("window", WINDOWS)
def test_against_numpy(size, window):
    spectrum = Spectrum(size, window)
    rng = np.random.default_rng([size, bool(window)])
    for _ in range(max(1, 256 // size)):
        for name, signal in signals(size, rng).items():
            samples = buffer("h", signal)
            part, amplitude = errors(spectrum, window, samples, np.array(samples))
            assert part <= WORST_PART and amplitude <= WORST_AMPLITUDE, name
            assert samples == buffer("h", signal), name


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([0, 65535]) | st.integers(0, 65535), min_size=32, max_size=32),
    st.sampled_from([16, 32]),
    st.sampled_from(WINDOWS),
    st.sampled_from([1, 32767, 32768, 32769, 65535]) | st.integers(1, 65535),
)
def test_unsigned_samples_are_centred_and_clipped(readings, size, window, offset):
    samples = array("H", readings[:size])
    centred = np.clip(np.array(readings[:size]) - offset, LOW, HIGH)
    part, amplitude = errors(Spectrum(size, window, offset), window, samples, centred)
    assert part <= WORST_PART and amplitude <= WORST_AMPLITUDE


@pytest.mark.parametrize("size", [16, 32, 512])
@pytest.mark.parametrize("window", WINDOWS)
@pytest.mark.parametrize(("code", "level"), [("h", 0), ("H", 32768)])
def test_the_mean_is_taken_out_with_nothing_clipped(size, window, code, level):
    spectrum = Spectrum(size, window, offset=None)
    every = signals(size, np.random.default_rng(size))
    every["a spike from rail to rail"] = np.where(np.arange(size) == size // 2, HIGH, LOW)
    for name, signal in every.items():
        samples = buffer(code, signal + level)
        part, amplitude = errors(spectrum, window, samples, samples - np.mean(samples))
        assert part <= WORST_PART and amplitude <= WORST_AMPLITUDE, name


def tone_in_bin_20(amplitude):
    return amplitude * np.sin(2 * np.pi * 20 * np.arange(256) / 256)


@pytest.mark.parametrize(("channel", "channels"), [(1, 2), (1, 4), (3, 4)])
def test_a_32_bit_microphone(channel, channels):
    frames = np.random.default_rng(0).integers(-1 << 31, 1 << 31, (256, channels // 2))
    frames[:, channel // 2] = (tone_in_bin_20(1000) + 0.5) * 65536
    samples = buffer("i", frames.ravel())
    for same in samples, memoryview(samples), bytes(samples), memoryview(bytearray(samples)):
        levels = magnitudes(Spectrum(256), same, 256, channel, channels)
        assert levels[19:22] == [500, 1000, 500] and max(levels[:19] + levels[22:]) <= 1


@pytest.mark.parametrize("channels", [2, 3, 8])
def test_a_channel_gives_what_it_would_alone(channels):
    spectrum = Spectrum(32, offset=None)
    samples = buffer("H", np.random.default_rng(0).integers(0, 65536, 32 * channels))
    for channel in range(channels):
        alone = transform(spectrum, samples[channel::channels], 32)
        assert transform(spectrum, samples, 32, channel, channels) == alone


def test_a_biased_adc():
    levels = magnitudes(Spectrum(256, offset=None), buffer("H", 20000 + tone_in_bin_20(300)), 256)
    assert (np.argmax(levels), max(levels), levels[:2]) == (20, 300, [0, 0])


def test_unsigned_samples_are_not_taken_as_signed():
    with pytest.raises(ValueError, match="offset"):
        magnitudes(Spectrum(256), buffer("H", 32768 + tone_in_bin_20(2000)), 256)
    low = 30767 + tone_in_bin_20(2000)
    unsigned, signed = (transform(Spectrum(256), buffer(code, low), 256) for code in "Hh")
    assert unsigned == signed


def test_a_view_that_no_board_can_make_is_refused():
    view = memoryview(array("h", range(32)))
    for samples in view[::2], view[:16].toreadonly():
        with pytest.raises(TypeError, match="samples must be"):
            transform(Spectrum(16), samples, 16)


def test_scale_and_sign():
    samples = buffer("h", 16000 * np.sin(2 * np.pi * 3 * np.arange(256) / 256))
    parts = transform(Spectrum(256, None), samples, 256)
    assert parts == [0] * 6 + [0, -8000] + [0] * 250


@pytest.mark.parametrize("level", [HIGH, LOW, 1, 0, -1])
def test_a_constant_is_exact(level):
    assert transform(Spectrum(64, None), array("h", [level] * 64), 64) == [level] + [0] * 65


@pytest.mark.parametrize(("pair", "last"), [((HIGH, LOW), HIGH), ((LOW, HIGH), -HIGH)])
def test_half_the_sample_rate_does_not_wrap(pair, last):
    assert transform(Spectrum(64, None), array("h", pair * 32), 64)[-2:] == [last, 0]


@pytest.mark.parametrize("window", WINDOWS)
@pytest.mark.parametrize("cycles", [0, 2, 37, 64, 128])
def test_a_tone_on_a_bin_reads_its_amplitude(window, cycles):
    samples = buffer("h", 1000 * np.cos(2 * np.pi * cycles * np.arange(256) / 256))
    assert abs(magnitudes(Spectrum(256, window), samples, 256)[cycles] - 1000) <= 1


def test_the_window_is_hann_by_default():
    samples = array("h", [0, 1000, 0, -1000] * 4)
    assert magnitudes(Spectrum(16), samples, 16) == [0, 0, 0, 500, 1000, 500, 0, 0, 0]


def test_a_tone_between_bins_can_be_recovered_as_the_manual_says():
    samples = buffer("h", 1000 * np.sin(2 * np.pi * 941 * np.arange(512) / 8000))
    below, peak, above = magnitudes(Spectrum(512), samples, 512)[59:62]
    assert peak == pytest.approx(968, abs=1)
    beyond = 2 * (above - below) / (below + 2 * peak + above)
    assert (60 + beyond) * 8000 / 512 == pytest.approx(941, abs=0.02)
    assert np.sqrt((below**2 + peak**2 + above**2) / 1.5) == pytest.approx(1000, abs=5)


def test_each_kind_of_buffer_gives_the_same_and_no_call_affects_the_next():
    spectrum = Spectrum(size=32, window="hann", offset=0)
    samples = buffer("h", np.random.default_rng(0).integers(LOW, HIGH + 1, 32))
    expected = transform(spectrum, samples, 32)
    padded = array("h", [0]) + samples
    odd, wide = memoryview(b"?" + bytes(samples))[1:], array("i", bytes(samples))
    for same in bytearray(samples), bytes(samples), memoryview(padded)[1:], odd, wide:
        magnitudes(spectrum, array("h", [LOW] * 32), 32)
        assert transform(spectrum, same, 32) == expected


@pytest.mark.parametrize(("call", "filled"), [("transform", 18), ("magnitudes", 9)])
def test_the_rest_of_a_longer_out_is_left_alone(call, filled):
    out = array("h", [7] * 20)
    getattr(Spectrum(16), call)(out=out, samples=bytearray(32))
    assert list(out) == [0] * filled + [7] * (20 - filled)


@pytest.mark.parametrize("case", declared.CASES, ids=lambda case: case.label)
def test_the_float_fft_in_the_bench_does_the_same_job(case):
    names = {"n": 64, "cos": np.cos, "sin": np.sin, "tau": 2 * np.pi}
    exec(project.board_script("buffers") + case.setup + case.floats, names)
    exec(f"floats({case.float_arguments})", names)
    assert list(names["out"]) == pytest.approx(case.exact(names), abs=1)
