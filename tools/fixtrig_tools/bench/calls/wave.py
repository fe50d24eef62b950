"""The calls of fixtrig.wave, each with the float code for the same job."""

from math import sin, tau
from random import Random
from typing import Any

from fixtrig import TURN
from fixtrig_tools.bench.cases import Block, Trial
from fixtrig_tools.bench.kinds import word

_NEXT_SAMPLES = "array('h', [tone.next() for _ in range(32)])"
_FLOAT_STATE = "state = [0.0, 0.062689, 32767.0]  # phase, step and amplitude"


def _oscillator(amplitude: int = 32767) -> str:
    return f"""
from fixtrig.wave import Oscillator
tone = Oscillator(333, 8000, 333) if variant else Oscillator(440, 44100, {amplitude})
"""


def _tone(count: int, amplitude: int, hz: int = 440) -> list[float]:
    step = round(hz * 2**32 / 44100)
    return [amplitude * sin(i * step * tau / 2**32) for i in range(count)]


def _fill(samples: int) -> Block:
    return Block(
        "wave.Oscillator.fill",
        samples,
        setup=_oscillator() + "buf = array('h', bytes(2 * n))",
        call="tone.fill(buf)",
        floats="""
def floats(buf, phase, step, amplitude, sin=sin, int=int):
    for i in range(len(buf)):
        buf[i] = int(amplitude * sin(phase))
        phase += step
    return phase % tau
""",
        float_arguments="buf, 0.0, 0.062689, 32767.0",
        result="buf",
        exact=lambda names: _tone(names["n"], 32767),
        thumb_module="wave",
    )


CASES = [
    _fill(256),
    _fill(8),
    Block(
        "wave.Oscillator.mix",
        256,
        setup=_oscillator(2000) + "buf = noise('h', n, -8000, 8000)",
        call="tone.mix(buf)",
        floats="""
def floats(buf, phase, step, amplitude, sin=sin, int=int):
    for i in range(len(buf)):
        x = buf[i] + int(amplitude * sin(phase))
        buf[i] = 32767 if x > 32767 else -32768 if x < -32768 else x
        phase += step
    return phase % tau
""",
        float_arguments="buf, 0.0, 0.062689, 2000.0",
        result="buf",
        exact=lambda names: [
            was + added for was, added in zip(names["buf"], _tone(names["n"], 2000), strict=True)
        ],
        thumb_module="wave",
    ),
    Block(
        "wave.Oscillator.next",
        0,
        setup=_oscillator(),
        call="tone.next()",
        floats=f"""
{_FLOAT_STATE}
def floats(state):
    state[0] = (state[0] + state[1]) % tau
    return int(state[2] * sin(state[0]))
""",
        float_arguments="state",
        result=_NEXT_SAMPLES,
        exact=lambda names: _tone(33, 32767)[1:],
    ),
    Block(
        "wave.Oscillator.tune",
        0,
        setup=_oscillator(),
        call="tone.tune(660)",
        floats=f"""
{_FLOAT_STATE}
def floats(state, hz):
    state[1] = hz * tau / 44100
""",
        float_arguments="state, 660",
        result=_NEXT_SAMPLES,
        exact=lambda names: _tone(32, 32767, 660),
    ),
    Block(
        "wave.Oscillator.amplitude",
        0,
        setup=_oscillator(),
        call="tone.amplitude = 20000",
        floats=f"""
{_FLOAT_STATE}
def floats(state, amplitude):
    state[2] = float(amplitude)
""",
        float_arguments="state, 20000",
        result=_NEXT_SAMPLES,
        exact=lambda names: _tone(32, 20000),
    ),
]


def _draw(rng: Random) -> dict[str, Any]:
    channels = rng.choice([1, 1, 2, 3])
    amplitude = rng.choice([32767, 0, 1, rng.randrange(32768), rng.randrange(32768)])
    pitches = [22050, -22050, 11025, *(rng.randint(-22050, 22050) for _ in range(5))]
    return {
        "frames": rng.choice([0, 1, 2, *range(24)]),
        "channel": rng.randrange(channels),
        "channels": channels,
        "hz": rng.choice(pitches),
        "amplitude": amplitude,
        "per": rng.choice([1, 2, 100, 24347, rng.randint(1, 24347)]),  # times 44100, within MAX
        "share": rng.randint(-1000, 1000),
        "offset": rng.choice([0, 0, amplitude, 65535 - amplitude]),
        "phase": rng.choice([0, word(rng), rng.randrange(TURN)]),
    }


TRIALS = [
    Trial(
        _draw,
        setup="""
from fixtrig.wave import Oscillator
tone = Oscillator(hz, 44100, amplitude, offset)
filled, mixed = guarded('h', frames * channels), guarded('h', frames * channels)
raw = bytearray(bytes(mixed))
new_hz = per * 22050 * abs(share) // 1000 * (-1 if share < 0 else 1)
""",
        calls="""
tone.phase = phase
tone.fill(filled, channel, channels)
sample = tone.next()
tone.mix(mixed, channel=channel, channels=channels)
tone.amplitude = tone.amplitude >> 1
tone.tune(new_hz, per)
tone.mix(raw, channel, channels)
phase = tone.phase
""",
        result="[sample, crc32(raw), phase, tone.amplitude]",
    )
]
