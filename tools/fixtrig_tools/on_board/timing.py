"""The stopwatch of `fixtrig bench`. It runs on the board."""

import gc
import sys
import time

import machine

# With interrupts off, one burst is steady, and a second finds the flash cache warm. But only rp2's
# clock keeps counting then, so other ports take the best of several with interrupts on.
QUIET = sys.platform == "rp2"
BURSTS = 2 if QUIET else 5

# The names that a statement uses become locals: the fastest way to call anything, ours or math's.
LOOP = """
def loop(inputs, read, readings, %s):
    readings[0] = read()
    for %s in inputs:
        %s
    readings[1] = read()
"""


def clock_hz() -> int:
    hertz = machine.freq() if hasattr(machine, "freq") else 0
    return hertz if isinstance(hertz, int) else hertz[0]


class Loop:
    """A statement that runs once for each of some inputs."""

    def __init__(self, target: str, statement: str, names: list[str]) -> None:
        exec(LOOP % (", ".join(names), target, statement), globals())
        self.loop = globals()["loop"]
        self.values = [globals()[name] for name in names]

    def microseconds(self, inputs: list[object]) -> int:
        times = []
        readings = [0, 0]
        for _ in range(BURSTS):
            state = machine.disable_irq() if QUIET else False
            try:
                self.loop(inputs, time.ticks_us, readings, *self.values)
            finally:
                if QUIET:
                    machine.enable_irq(state)
            times.append(time.ticks_diff(readings[1], readings[0]))
        return min(times)

    def bytes_allocated(self, inputs: list[object]) -> int:
        readings = [0, 0]
        self.loop(inputs, gc.mem_alloc, readings, *self.values)
        return readings[1] - readings[0]


def measure(
    target: str, statement: str, names: list[str], inputs: list[object], weigh: bool
) -> tuple[int, int]:
    """Microseconds for all the inputs, less the empty loop; and bytes allocated, if `weigh`."""
    loop = Loop(target, statement, names)
    empty = Loop(target, "pass", [])
    gc.collect()  # so that no collection is timed, which flatters the floats
    allocated = loop.bytes_allocated(inputs) if weigh else 0
    return loop.microseconds(inputs) - empty.microseconds(inputs), allocated
