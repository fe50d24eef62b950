"""The stopwatch of `fixtrig bench` and `fixtrig time`. It runs on the board."""

import gc
import sys
import time

import machine
import micropython

# With interrupts off, one burst is steady, and a second finds the flash cache warm. But only rp2's
# clock keeps counting then, so other ports take the best of several with interrupts on.
quiet = sys.platform == "rp2"
bursts = 2 if quiet else 5

# The names that a statement uses become locals: the fastest way to call anything, ours or math's.
LOOP = """
def loop(inputs, weigh, read, readings, %s):
    readings[0] = weigh()
    readings[1] = read()
    for %s in inputs:
        %s
    readings[2] = read()
    readings[3] = weigh()
"""
nothing = int  # reads 0, in place of a clock or a weight


def let_interrupts_in() -> None:
    """From now on, take the best of several bursts with interrupts on."""
    global quiet, bursts
    quiet, bursts = False, 3


def clock_hz() -> int:
    hertz = machine.freq() if hasattr(machine, "freq") else 0
    return hertz if isinstance(hertz, int) else hertz[0]


class Loop:
    """A statement that runs once for each of some inputs, with its `names` taken from `scope`."""

    def __init__(
        self, target: str, statement: str, names: list[str], scope: dict[str, object]
    ) -> None:
        exec(LOOP % (", ".join(names), target, statement), globals())
        self.loop = globals()["loop"]
        self.values = [scope[name] for name in names]
        self.target, self.names, self.scope = target, names, scope

    def needs_heap(self, inputs: list[object]) -> bool:
        """Whether it allocates. To weigh a Pico's heap instead takes a million cycles."""
        try:
            # The loop locks the heap at each end, once the arguments have been passed.
            self.loop(inputs, micropython.heap_lock, nothing, [0, 0, 0, 0], *self.values)
        except MemoryError:
            return True
        finally:
            while micropython.heap_unlock() > 0:
                pass
        return False

    def best_burst(self, inputs: list[object], weigh: bool, collect: bool) -> tuple[int, int]:
        """The least microseconds for all the inputs; and bytes allocated, if `weigh`."""
        scales = gc.mem_alloc if weigh else nothing
        readings = [0, 0, 0, 0]
        times, weights = [], []
        for _ in range(bursts):
            if collect:  # so that no collection is timed, which flatters the floats
                gc.collect()
            state = machine.disable_irq() if quiet else False
            try:
                self.loop(inputs, scales, time.ticks_us, readings, *self.values)
            finally:
                if quiet:
                    machine.enable_irq(state)
            times.append(time.ticks_diff(readings[2], readings[1]))
            weights.append(readings[3] - readings[0])
        return min(times), min(weights)

    def measure(self, inputs: list[object], weigh: bool, collect: bool = True) -> tuple[int, int]:
        """Microseconds for all the inputs, less the empty loop; and bytes, if `weigh`."""
        if "." in self.target:  # it is an attribute of one of the names
            empty_loops[self.target] = Loop(self.target, "pass", self.names, self.scope)
        elif self.target not in empty_loops:
            empty_loops[self.target] = Loop(self.target, "pass", [], {})
        empty_us, _ = empty_loops[self.target].best_burst(inputs, False, collect=False)
        us, allocated = self.best_burst(inputs, weigh, collect)
        return us - empty_us, allocated


empty_loops: dict[str, Loop] = {}  # by their targets


def cost(loop: Loop, inputs: list[object], weigh: bool) -> None:
    """For the bench: print the number of inputs, and the microseconds and bytes of them all."""
    print(len(inputs), *loop.measure(inputs, weigh and loop.needs_heap(inputs)))
