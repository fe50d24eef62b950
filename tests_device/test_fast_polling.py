"""Whatever built code is busy with, callbacks and other threads get their turn."""

import pytest

from tests_device import qemu
from tests_device.fast import ask, holding, setups
from tests_device.support import script

# The functions of on_board/fast_loops.py, and rounds that would take a Pico at least 50 ms.
WORK = {
    "arithmetic": 2_000_000,
    "summing": 500,
    "slicing": 2000,
    "searching": 500,
    "comparing": 2000,
    "calling_builtins": 500,
    "light_and_then_heavy": 500,
    "reading_a_property": 500,
    "calling_a_helper": 500,
    "calling_another_module": 500,
    "iterating_over_a_buffer": 40_000,
    "indexing_a_buffer": 40_000,
    "recursion_through_a_constructor": 4096,
    "recursion_with_heavy_levels": 500,
    "recursion_through_a_table": 16_384,
    "recursion_through_a_property": 8192,
    "recursion_through_another_module": 8192,
}
LONGEST_WAIT_US = 6000  # a poll every 3 ms, a round of up to 2 ms, and the timer's own period


def modules(*names):
    return {name: script(name) for name in ("fast_loops", "fast_loops_sibling", *names)}


@pytest.mark.parametrize("setup", setups("pico"), ids=str)
def test_a_timer_at_1_khz_loses_no_call(setup):
    with holding(setup, modules("fast_timing")) as board:
        board.run("import fast_loops as loops\nfrom fast_timing import in_many_calls, in_one_call")
        trials = [f"in_one_call(loops.{name})" for name in WORK]
        trials += [f"in_many_calls(loops.arithmetic, {us})" for us in (2000, 4000, 6000)]
        trials += ["in_many_calls(loops.summing, 4000)"]
        faults = []
        for trial in trials:
            lost, wait_us = board.value(trial)
            if lost or wait_us > LONGEST_WAIT_US:
                faults.append(f"{trial} lost {lost}, and kept one waiting for {wait_us} us")
    assert not faults, "\n".join(faults)


_WITHOUT_A_CLOCK = """
import fast_loops as loops
from micropython import schedule

served = []

def schedule_one_and(work, rounds):  # it has no jump, which would serve the callback
    served.clear()
    schedule(served.append, None)
    work(rounds)
    return len(served)

def schedule_four():
    served.clear()
    schedule(served.append, 1)
    schedule(served.append, 2)
    schedule(served.append, 3)
    schedule(served.append, 4)
"""


@pytest.mark.parametrize("setup", setups(*qemu.CHIPS), ids=str)
def test_a_board_with_no_clock_polls_too(setup):
    with holding(setup, modules()) as board:
        board.run(_WITHOUT_A_CLOCK)
        starved = [
            name
            for name, rounds in WORK.items()
            if not ask(board, f"schedule_one_and(loops.{name}, {rounds})")
        ]
        assert starved == []
        assert ask(board, "loops.until_one_is_served(schedule_four, served)") == 4


_WAITING = """
import _thread, time
from fixtrig.fast import Uint8Array, fast

done = False

@fast
def for_a_global(flags):
    flags[0] = 1
    while not done:
        pass

@fast
def for_an_item(flags: Uint8Array):
    flags[0] = 1
    while not flags[1]:
        pass

@fast
def while_summing(flags):
    flags[0] = 1
    while not done:
        sum(flags)

def finish(flags):
    global done
    while not flags[0]:
        time.sleep_ms(1)
    flags[1] = done = True

def wait(loop):
    global done
    done, flags = False, bytearray(2)
    _thread.start_new_thread(finish, (flags,))
    loop(flags)
    while not done:
        pass
    return list(flags)
"""


@pytest.mark.parametrize("setup", setups("unix_gil"), ids=str)
def test_a_loop_gives_up_the_gil(setup):
    with holding(setup, {"waiting": _WAITING}) as board:
        board.run("import waiting")
        for loop in ("for_a_global", "for_an_item", "while_summing"):
            assert ask(board, f"waiting.wait(waiting.{loop})") == [1, 1]
