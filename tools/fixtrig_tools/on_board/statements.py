"""Timing a statement of the user's with the bench's stopwatch. It runs on the board."""

import builtins
import gc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

launch = __import__("_fixtrig_launch")
timing = __import__("_fixtrig_timing")

# Interrupts stay on, unlike the bench's own: without them a statement that prints, or that waits
# for a timer or a pin, would hang the board past any Ctrl-C.
timing.let_interrupts_in()

BURST_US = 4000  # a slow statement is repeated less
MOST_RUNS = 125  # the clock ticks in microseconds, so this tells single cycles apart


def weighed(loop: "Any", runs: int) -> tuple[int, int, int]:
    """The rough microseconds of so many runs, the bytes that they allocate, and those left."""
    readings = [0, 0, 0, 0]
    gc.collect()
    gc.disable()  # a collection would lose the count
    try:
        loop.loop([0] * runs, gc.mem_free, timing.time.ticks_us, readings, *loop.values)
    finally:
        gc.enable()
    free_before, start, end, free = readings
    return timing.time.ticks_diff(end, start), max(free_before - free, 0), free


def cost(statement: str, renamed: str, names: dict[str, str]) -> "tuple[int, int, int | None]":
    """How many times it ran, and the microseconds and bytes of all those runs.

    The bytes are None if one run fills the heap. Each weighing of a Pico's heap takes a million
    cycles, so the bursts that are timed are not weighed.
    """
    exec(statement, launch.names)  # as written, so that a mistake is in the user's own names
    known = [new for new, old in names.items() if old in launch.names or hasattr(builtins, old)]
    scope = {new: eval(names[new], launch.names) for new in known}
    body = renamed.replace("\n", "\n        ")  # as deep as the stopwatch's loop
    loop = timing.Loop("_", body, known, scope)
    try:
        us, allocated, free = weighed(loop, 1)
    except MemoryError:
        return 1, loop.measure([0], False)[0], None
    room = free // (timing.bursts + 2)  # for every burst, even if the statement keeps it all
    runs = max(1, min(MOST_RUNS, BURST_US // max(us, 1), room // max(allocated, 1)))
    if runs > 1:
        _, allocated, _ = weighed(loop, runs)
    return runs, loop.measure([0] * runs, False, collect=allocated > 0)[0], allocated
