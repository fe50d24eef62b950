"""Timing a statement of the user's with the bench's stopwatch. It runs on the board."""

import builtins
import gc
import time

launch = __import__("_fixtrig_launch")
timing = __import__("_fixtrig_timing")

# Interrupts stay on, unlike the bench's own: without them a statement that prints, or that waits
# for a timer or a pin, would hang the board past any Ctrl-C.
timing.let_interrupts_in()

BURST_US = 4000  # a slow statement is repeated less
MOST_RUNS = 125  # the clock ticks in microseconds, so this tells single cycles apart


def first_run(statement: str) -> tuple[int, bool]:
    """Run it once, as written: its rough microseconds, and if it fills the heap."""
    gc.collect()
    gc.disable()
    try:
        start = time.ticks_us()
        exec(statement, launch.names)
        return time.ticks_diff(time.ticks_us(), start), False
    except MemoryError:
        return BURST_US, True
    finally:
        gc.enable()


def cost(statement: str, renamed: str, names: dict[str, str]) -> tuple[int, int, int | None]:
    """How many times it ran, and the microseconds and bytes of all those runs.

    The bytes are None if one run needs a collection, which loses the count.
    """
    us, fills_heap = first_run(statement)
    known = [new for new, old in names.items() if old in launch.names or hasattr(builtins, old)]
    for new in known:
        setattr(timing, new, eval(names[new], launch.names))
    body = renamed.replace("\n", "\n        ")  # as deep as the stopwatch's loop
    runs = 1
    if us < BURST_US:
        us, allocated = timing.measure("_", body, known, [0], True)
        gc.collect()
        room = gc.mem_free() // (timing.bursts + 2)  # so that no collection falls in a burst
        runs = max(1, min(MOST_RUNS, BURST_US // max(us, 1), room // max(allocated, 1)))
    us, allocated = timing.measure("_", body, known, [0] * runs, not fills_heap)
    return runs, us, None if fills_heap else max(allocated, 0)
