"""Runs a long block call while a hard interrupt keeps making short ones. It needs an rp2."""

from array import array

import rp2

from fixtrig import points
from fixtrig.wave import Oscillator


@rp2.asm_pio()
def ticker():
    irq(rel(0))[31]  # noqa: F821 - the assembler supplies the names


class Work:
    """Each block call, with buffers and arguments of its own."""

    def __init__(self, size, seed):
        self.seed = seed
        self.tone = Oscillator(seed, 8000, seed)
        self.source = array("h", bytes(array("h", range(seed, 9 * seed, seed))) * (size // 4))
        self.half = self.source[:size]
        self.out = array("h", bytes(4 * size))
        self.more = array("h", bytes(2 * size))

    def fill(self):
        self.tone.fill(self.out)

    def mix(self):
        self.tone.mix(self.out)

    def rotate(self):
        points.rotate(self.out, self.source, self.seed << 12, self.seed << 6, self.seed, 7)

    def from_polar(self):
        points.from_polar(self.out, self.half, self.half, self.seed)

    def to_polar(self):
        points.to_polar(self.out, self.more, self.source, self.seed)

    def same_as(self, name, times):
        fresh = Work(len(self.more), self.seed)
        for _ in range(times):
            getattr(fresh, name)()
        return fresh.out == self.out and fresh.more == self.more


def trial(name, size):
    """How often the long call was interrupted; whether it, and the short ones, came out right."""
    outer, inner = Work(size, 1001), Work(4, 333)
    long_call, short_call = getattr(outer, name), getattr(inner, name)
    count = [0]

    def handler(_):
        short_call()
        count[0] += 1

    machine = rp2.StateMachine(0, ticker, freq=125_000)  # an interrupt every 32,000 cycles
    machine.irq(handler, hard=True)
    machine.active(1)
    before = count[0]
    long_call()
    during = count[0] - before
    machine.active(0)
    machine.irq(None)
    return during, outer.same_as(name, 1), inner.same_as(name, count[0])
