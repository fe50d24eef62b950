"""The block calls on every board. The host runs the viper kernels, and ARM the Thumb ones."""

import json
import random

import pytest

from fixtrig import ONE, TURN
from fixtrig_tools.bench.blocks import BLOCKS, PRELUDE
from tests_device.targets import BOARDS, TARGETS, CPython, on_both, script
from tests_host.inputs import word

KERNELS = "[sys.modules['fixtrig.' + name]._thumb_kernel for name in ('wave', '_rotate')]"
WITHOUT_THUMB = """
for name in ('wave', '_rotate'):
    sys.modules['fixtrig.' + name]._thumb_kernel = None
"""


def wave_arguments(rng):
    channels = rng.choice([1, 1, 2, 3])
    amplitude = rng.choice([32767, 0, 1, rng.randrange(32768), rng.randrange(32768)])
    offset = rng.choice([0, 0, amplitude, 65535 - amplitude])
    hz = rng.choice([22050, -22050, 11025, *(rng.randint(-22050, 22050) for _ in range(5))])
    phase = rng.choice([0, word(rng), rng.randrange(TURN)])
    return [rng.randrange(channels), channels, hz, amplitude, offset, phase]


def rotate_arguments(rng):
    angle = rng.choice([word(rng), rng.randrange(TURN), rng.randrange(4) * TURN // 4])
    scale = rng.choice([ONE, ONE // 2, word(rng), word(rng), rng.randrange(4 * ONE)])
    reach = rng.choice([100, 100, 16384, 40000])
    dx, dy = (rng.choice([word(rng), *rng.choices(range(-reach, reach + 1), k=5)]) for _ in "xy")
    return [angle, scale, dx, dy]


def scenarios(count):
    rng = random.Random(0)
    for _ in range(count):
        lead, length = rng.randrange(1, 20), rng.choice([0, 1, 2, *range(24)])
        points = [
            lead,
            length,
            rng.choice([None, None, rng.randint(0, length)]),
            rng.randrange(16),
        ]
        yield "wave", [lead, length, *wave_arguments(rng)]
        yield "rotate", points + rotate_arguments(rng)
        yield "polar", [*points, rng.choice([1, 360, 36000, 65536, rng.randrange(1, 65537)])]


def compare_with_the_host(target, count):
    rng = random.Random(1)
    noise = [
        rng.choice([-32768, 32767, 0, *rng.choices(range(-32768, 32768), k=9)]) for _ in range(120)
    ]
    host = CPython()
    on_both(target, host, f"{script('blocks')}\nimport json\nnoise.extend(array('h', {noise}))")
    every = list(scenarios(count))
    for start in range(0, len(every), 60):
        batch = every[start : start + 60]
        results = f"[globals()[name](*row) for name, row in json.loads('{json.dumps(batch)}')]"
        for scenario, got, expected in zip(
            batch, target.value(results), host.value(results), strict=True
        ):
            assert got == expected, scenario


@pytest.mark.parametrize("where", BOARDS)
def test_same_bits_as_the_host_between_guards_with_the_heap_locked(target, where):
    compare_with_the_host(target, 25 if where == "pico" else 1000)
    target.run("import sys")
    assert target.value(f"[bool(kernel) for kernel in {KERNELS}]") == [where != "unix"] * 2


@pytest.mark.parametrize("where", ["m0_frozen", "m0_loaded"])
def test_the_viper_kernels_on_arm(target):
    target.run(f"import sys, fixtrig.wave, fixtrig.points\n{WITHOUT_THUMB}")
    compare_with_the_host(target, 300)


@pytest.mark.parametrize("where", ["m0_frozen", "m0_loaded"])
def test_thumb_and_viper_agree_at_every_phase(target):
    """The kernels look at the top 22 bits of the phase."""
    target.run("""
from array import array
from binascii import crc32
from fixtrig import wave

def whole_turn():
    tone, buf, total = wave.Oscillator(1, 1 << 22), array("h", bytes(4096)), 0
    for _ in range((1 << 22) // len(buf)):
        tone.fill(buf)
        total = crc32(buf, total)
    return total
""")
    assert target.value("bool(wave._thumb_kernel)")
    thumb = target.value("whole_turn()")
    target.run("wave._thumb_kernel = None")
    assert target.value("whole_turn()") == thumb


@pytest.mark.parametrize("where", BOARDS)
def test_the_heap_weighs_the_same_after_each_call(target):
    """heap_lock hides a frame that tries the heap first, and this does not."""
    target.run(f"import gc\n{PRELUDE}")
    for case in BLOCKS:
        if case.name != "wave.Oscillator.tune":
            target.run(f"""
n = 8
{case.setup}
def weigh():
    before = gc.mem_alloc()
    {case.call}
    if {case.name.startswith("wave")}:
        tone.phase, tone.amplitude = tone.phase + 1, tone.amplitude - 1
    return gc.mem_alloc() - before
""")
            assert target.value("weigh()") == 0, case.name


@pytest.mark.parametrize("where", TARGETS)
def test_bad_buffers_and_arguments_raise_before_anything_is_written(target, where):
    target.run("NOT_INTS = ['1', None]" + ("" if where.startswith("m0") else " + [1.0]"))
    target.run(script("refusals"))
    assert target.value("repr(faults)") == "[]"


@pytest.mark.parametrize("where", ["pico"])
def test_a_call_interrupted_by_another_of_the_same_function(target):
    target.run(script("interrupted"))

    def check(name, size):
        interruptions, outer_is_right, inner_is_right = target.value(f"trial({name!r}, {size})")
        assert interruptions >= 3, name
        assert outer_is_right and inner_is_right, name

    for name in ("fill", "mix", "rotate"):
        check(name, 2400)
    target.run(f"import sys\n{WITHOUT_THUMB}")
    for name in ("fill", "mix", "rotate", "from_polar", "to_polar"):
        check(name, 240)
