from array import array

import numpy as np
import pytest
from hypothesis import given, strategies

from fixtrig import MAX, QUARTER_TURN, TURN
from fixtrig.wave import Oscillator
from tests_host.exact import nearest, worst


def samples(tone, count, code="h"):
    buf = array(code, bytes(2 * count))
    tone.fill(buf)
    return np.array(buf, float)


def true_wave(steps, amplitude):
    phases = np.concatenate([[0], np.cumsum(steps[:-1])]) % 2**32
    return amplitude * np.sin(phases * (2 * np.pi / 2**32))


@given(
    hz=strategies.integers(-22050, 22050),
    amplitude=strategies.integers(0, 32767),
    per=strategies.sampled_from([1, 3, 1000]),
)
def test_each_sample_is_within_1(hz, amplitude, per):
    true = true_wave([nearest(hz << 32, per * 44100)] * 200, amplitude)
    assert np.abs(samples(Oscillator(hz, 44100, amplitude, per=per), 200) - true).max() <= 1


def test_a_full_scale_tone_is_within_1_and_has_a_sinad_of_95_db():
    # A prime number of cycles in a power of two of samples: every phase differs, and none leaks.
    count, cycles = 1 << 16, 1499
    tone = samples(Oscillator(cycles, count), count)
    assert worst("sample", tone - true_wave([cycles << 16] * count, 32767)) <= 1
    power = np.abs(np.fft.rfft(tone)) ** 2
    sinad = 10 * np.log10(power[cycles] / np.delete(power, cycles).sum())
    print(f"worst SINAD, dB: {sinad:.1f}")
    assert sinad >= 95


def test_the_period_is_not_cut_to_whole_samples():
    spectrum = np.abs(np.fft.rfft(samples(Oscillator(1760, 22050), 22050)))
    assert spectrum.argmax() == 1760
    assert np.delete(spectrum, 1760).max() < spectrum.max() / 10_000


def test_no_click_where_calls_meet_or_pitch_changes():
    tone, got, steps = Oscillator(0, 44100), [], []
    for hz in (440, 440, 7040, -300, 0, 22050, 1):
        tone.tune(hz)
        mixed = array("h", bytes(2 * 11))
        got += [*samples(tone, 37), tone.next()]
        tone.mix(mixed)
        got += mixed
        steps += [nearest(hz << 32, 44100)] * (37 + 1 + 11)
    assert np.abs(got - true_wave(steps, 32767)).max() <= 1


@given(
    share=strategies.fractions(-0.5, 0.5),
    rate=strategies.sampled_from([1, 3, 8000, 44100, MAX - 1, MAX, MAX + 1, 1 << 40]),
    per=strategies.sampled_from([1, 2, 1000, MAX // 44100, MAX // 44100 + 1, MAX, 10**12]),
)
def test_the_step_is_the_nearest_at_any_size(share, rate, per):
    hz, tone = int(share * rate * per), Oscillator(0, rate)
    tone.tune(hz, per)
    samples(tone, 256)  # which brings the step's low byte up into the phase
    assert tone.phase == nearest(hz << 32, per * rate) % TURN


def test_an_offset_makes_samples_unsigned():
    assert list(samples(Oscillator(1, 4, 32767, 32768), 4, "H")) == [32768, 65535, 32768, 1]
    tone = Oscillator(1, 4, 100, 100)
    assert [tone.next() for _ in range(4)] == [100, 200, 100, 0]


@pytest.mark.parametrize(
    ("code", "offset", "before", "after"),
    [
        ("h", 0, [5, 32000, -5, -32000], [5, 32767, -5, -32768]),
        ("h", 0, [5, -32768, -5, 32767], [5, -31768, -5, 31767]),
        ("H", 2000, [5, 65000, 65535, 500], [5, 65535, 65535, 0]),
        ("H", 2000, [0, 32000, 40000, 33000], [0, 33000, 40000, 32000]),
    ],
)
def test_mix_adds_without_the_offset_and_saturates(code, offset, before, after):
    buf = array(code, before)
    Oscillator(1, 4, 1000, offset).mix(buf)
    assert list(buf) == after


def test_one_channel_of_interleaved_frames():
    buf = array("h", [7] * 12)
    tone = Oscillator(1, 4, 100)
    tone.fill(buf, channel=2, channels=3)
    tone.mix(buf, 0, 3)
    assert list(buf) == [7, 7, 0, 107, 7, 100, 7, 7, 0, -93, 7, -100]


def test_a_bytearray_holds_little_endian_samples():
    buf = bytearray(8)
    Oscillator(1, 4, 0x1234).fill(buf)
    assert buf == b"\x00\x00\x34\x12\x00\x00\xcc\xed"


def test_amplitude_and_phase_can_be_read_and_set():
    tone = Oscillator(1, 8)
    assert (tone.amplitude, tone.phase) == (32767, 0)
    tone.amplitude, tone.phase = 500, -QUARTER_TURN
    assert (tone.amplitude, tone.phase) == (500, 3 * QUARTER_TURN)
    assert (tone.next(), tone.phase) == (-500, 7 * TURN // 8)


def test_a_refused_change_leaves_the_wave_as_it_was():
    tone = Oscillator(1, 4, 100, 100)
    with pytest.raises(ValueError, match="half the sample rate"):
        tone.tune(3)
    with pytest.raises(ValueError, match="lower the amplitude"):
        tone.amplitude = 101
    assert [tone.next() for _ in range(4)] == [100, 200, 100, 0]
