"""The block calls on every board. The host runs the viper kernels, and ARM the Thumb ones."""

import re

import pytest

from fixtrig_tools import project
from fixtrig_tools.bench.calls import BLOCKS, TRIALS
from tests_device import blocks
from tests_device.targets import BOARDS, TARGETS, THUMB_BOARDS, CPython, on_both, script

# Each call once, at the first size that is declared for it.
CALLS = list({case.name: case for case in reversed(BLOCKS)}.values())
INTERRUPTIONS = 5


def load(case):
    """The source of `make(n, variant)`, which gives a call and a checksum of its results."""
    source = f"{case.setup}\ndef call():\n    {case.call}\nsum = lambda: crc32({case.result})"
    return f"""
from binascii import crc32
def make(n, which):
    global variant
    variant = which
    names = dict(globals(), n=n)  # a call through a closure of many names would allocate
    exec({source!r}, names)
    return names["call"], names["sum"]
"""


@pytest.mark.parametrize("case", CALLS, ids=lambda case: case.name)
def test_every_block_call_is_in_a_trial(case):
    module, *_, name = case.name.split(".")
    assert any(re.search(rf"\b{name}\b", trial.calls) for trial in TRIALS[module])


@pytest.mark.parametrize("where", BOARDS)
def test_same_bits_as_the_host_between_guards_with_the_heap_locked(target, where):
    blocks.compare_with_the_host(target, 25 if where == "pico" else 250)
    assert set(blocks.thumb_kernels_in_use(target)) == {where in THUMB_BOARDS}


@pytest.mark.parametrize("where", ["m0_frozen"])
def test_the_viper_kernels_on_arm(target):
    blocks.use_viper_kernels(target)
    blocks.compare_with_the_host(target, 300)


@pytest.mark.parametrize("where", ["m0_loaded"])
@pytest.mark.parametrize(
    "change", ["FRAMES[0] = uctypes.addressof(core)", "FRAMES[1] = len(FRAMES)"]
)
def test_a_thumb_kernel_on_the_second_core_or_with_no_frame_left(target, change):
    """Words 3 to 10 are the first core's first frame, and the next eight the second core's."""
    target.run(f"""
import uctypes
from array import array
from fixtrig._frames_thumb import FRAMES
core = array("I", [1])
{change}
marks = list(FRAMES[:3])
""")
    blocks.compare_with_the_host(target, 20, ["points"])
    assert target.value("list(FRAMES[:3]) == marks and not any(FRAMES[3:11])")
    assert target.value("any(FRAMES[11:19])") == ("core" in change)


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
    target.run(f"import gc\n{project.board_script('buffers')}{blocks.harness()}")
    target.run("""
def weigh(call):
    before = gc.mem_alloc()
    call()
    return gc.mem_alloc() - before
""")
    for case in CALLS:
        target.run(load(case))
        assert target.value(f"weigh(make({max(8, case.fewest)}, 0)[0])") == 0, case.name
    for trial in (trial for trials in TRIALS.values() for trial in trials):
        source, rows = blocks.prepare(trial, 1)
        target.run(source)
        assert target.value(f"bytes_allocated(trial, {rows[0]})") == 0, source


@pytest.mark.parametrize("where", TARGETS)
def test_bad_buffers_and_arguments_raise_before_anything_is_written(target, where):
    target.run("NOT_INTS = ['1', None]" + ("" if where.startswith("m0") else " + [1.0]"))
    target.run(script("refusals"))
    assert target.value("repr(faults)") == "[]"


@pytest.mark.parametrize("where", ["pico"])
def test_a_call_interrupted_by_another_of_the_same_function(target):
    host = CPython()
    on_both(target, host, project.board_script("buffers"))
    target.run(script("interrupted"))

    def check(case, size):
        short = max(4, case.fewest)
        make = f"(long, long_sum), (short, short_sum) = make({size}, 0), make({short}, 1)"
        on_both(target, host, load(case) + make)
        long_calls, short_calls = target.value(f"interrupt(long, short, {INTERRUPTIONS})")
        host.run(f"for call in [long] * {long_calls} + [short] * {short_calls}: call()")
        sums = "long_sum(), short_sum()"
        assert target.value(sums) == host.value(sums), case.name

    with_thumb = [case for case in CALLS if case.thumb_module]
    for case in with_thumb:  # long enough that the kernel, not the checks, takes most of the time
        check(case, 10 * case.items if case.linear else case.items)
    blocks.use_viper_kernels(target)
    for case in CALLS:
        check(case, case.items)
