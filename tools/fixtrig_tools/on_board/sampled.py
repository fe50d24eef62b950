"""The recorder for a profile on the emulator, which does the work: see device/sampling/."""

import gc
import time
from array import array

import machine
import micropython

TYPE_CHECKING = False
if TYPE_CHECKING:

    def data(size: int, value: int) -> None: ...


@micropython.asm_thumb
def signal(r0):  # type: ignore[no-untyped-def]
    data(2, 0xBE00)  # BKPT


def begin() -> None:
    """Give the sampler the addresses that its `Objects` lists, and start it."""
    sleeps = time.sleep, time.sleep_ms, time.sleep_us, machine.lightsleep
    objects = (begin, float, int, gc.collect, repr, machine.idle) + sleeps
    signal(array("I", map(id, objects)))


def end() -> "tuple[()]":
    """Stop the sampler."""
    signal(0)
    return ()
