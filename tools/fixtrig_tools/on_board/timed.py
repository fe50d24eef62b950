"""The recorder for a profile on a real board. profiling/hooks.py puts calls of it in the script.

Each function has a number. A hook charges the time since the last one to the function on top of a
stack of those. The hooks' own work lies between two readings of the clock, and so is left out.
What it takes to call them does not, so they are counted, and `begin` measures what one costs.
"""

import sys
from array import array
from time import ticks_add, ticks_us

from fixtrig.fast import Final, fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# These numbers are those of profiling/hooks.py. A hook in built code adds IS_BUILT to its own.
BYTECODE_PROBE: Final = 2
BUILT_PROBE: Final = 4
SLEEPING: Final = 6
SCHEDULER: Final = 10
IS_BUILT: Final = 1

PROBE_CALLS: Final = 200
DEEPEST: Final = 250
# A number has these counters: microseconds, hooks in bytecode and hooks in built code. Each is
# two items, of which the first has the low bits, so that no long int is made.
COUNTERS: Final = 3
LOW_BITS: Final = 29
TICKS_MASK = ticks_add(0, -1)

counters = array("i")
stack = array("H", bytes(2 * (DEEPEST + 1)))
depth = 0
last_tick: "Any" = 0


@fast
def add(number: int, counter: int, amount: int) -> None:
    at = 2 * (COUNTERS * (number >> 1) + counter)
    total = counters[at] + (amount & (1 << LOW_BITS) - 1)
    counters[at] = total & (1 << LOW_BITS) - 1
    counters[at + 1] += (total >> LOW_BITS) + (amount >> LOW_BITS)


@fast
def charge(now: int, hook: int) -> None:
    add(stack[depth], 0, now - last_tick & TICKS_MASK)
    add(stack[depth], 1 + (hook & IS_BUILT), 1)


@fast
def level_of(number: int) -> int:
    """How deep a function is on the stack, or 0. An exception may have left others above it."""
    level = depth
    while level and stack[level] >> 1 != number >> 1:
        level -= 1
    return level


@fast
def enter(value: "Any", number: int) -> "Any":
    """A function starts, or resumes. Each hook returns the `value` that it is given."""
    global depth, last_tick
    charge(ticks_us(), number)
    if depth < DEEPEST:
        depth += 1
    stack[depth] = number
    last_tick = ticks_us()
    return value


@fast
def leave(value: "Any", number: int) -> "Any":
    """A function returns, or yields."""
    global depth, last_tick
    charge(ticks_us(), number)
    if level := level_of(number):
        depth = level - 1
    last_tick = ticks_us()
    return value


@fast
def catch(value: "Any", number: int) -> "Any":
    """A function may have caught an exception, which may have been thrown into it."""
    global depth, last_tick
    charge(ticks_us(), number)
    depth = level_of(number) or min(depth + 1, DEEPEST)
    stack[depth] = number
    last_tick = ticks_us()
    return value


def bytecode_probe() -> None:
    enter(None, BYTECODE_PROBE)
    leave(None, BYTECODE_PROBE)


@fast
def built_probe() -> None:
    # These names are not known to the compiler, which therefore calls them as a script does.
    unknown_enter(None, BUILT_PROBE + IS_BUILT)
    unknown_leave(None, BUILT_PROBE + IS_BUILT)


unknown_enter, unknown_leave = enter, leave


def watch_asyncio() -> None:
    """Give asyncio's scheduler a number of its own, and count its waiting as sleep."""
    __import__("asyncio")
    core: Any = sys.modules["asyncio.core"]
    run, wait = core.run_until_complete, core.IOQueue.wait_io_event

    def timed_run(*arguments: "Any") -> "Any":
        return leave(enter(run, SCHEDULER)(*arguments), SCHEDULER)

    def timed_wait(queue: "Any", milliseconds: int) -> None:
        if milliseconds:
            leave(enter(wait, SLEEPING)(queue, milliseconds), SLEEPING)
        else:
            wait(queue, 0)

    core.run_until_complete, core.IOQueue.wait_io_event = timed_run, timed_wait


def begin(function_count: int, has_asyncio: bool) -> None:
    """Make the counters, and time some hooks with nothing between them."""
    global counters
    counters = array("i", (0 for _ in range(2 * COUNTERS * function_count)))
    if has_asyncio:
        try:
            watch_asyncio()
        except (ImportError, KeyError, AttributeError):  # it is not the usual one
            pass
    for _ in range(PROBE_CALLS):
        bytecode_probe()
        built_probe()


def end() -> "Iterator[list[int]]":
    """Each function's counters, in order."""
    catch(None, stack[depth])
    totals = counters[:]
    for start in range(0, len(totals), 2 * COUNTERS):
        pairs = range(start, start + 2 * COUNTERS, 2)
        yield [totals[at] + (totals[at + 1] << LOW_BITS) for at in pairs]
