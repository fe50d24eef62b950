"""Long built loops on an rp2, beside its timers."""

import time

import micropython
import rp2
from machine import Timer

from fixtrig import atan2, hypot, sin
from fixtrig.fast import fast


class State:
    def __init__(self):
        self.has_started = False
        self.total = self.soft_calls = self.soft_calls_inside = 0


@fast
def idle(state):
    state.has_started = True
    while True:
        pass


@fast
def calling_for_ever(state, function=lambda: None):
    state.has_started = True
    while True:
        function()


@fast
def for_hours(state):
    state.has_started = True
    total = 0
    for i in range(1 << 29):
        for j in range(1 << 20):
            total = (total * 3 + sin(i ^ j)) & 0xFFFF
    return total


@fast
def light_work(times, count: int):
    while len(times) < count:
        pass


@fast
def heavy_work(times, count: int):
    noise = 1
    while len(times) < count:
        for i in range(40):
            noise = atan2(noise, i) ^ hypot(noise, i)
    return noise


def longest_wait_us(work):
    """Between two soft callbacks, from a timer that is always due."""
    times = []
    timer = Timer(period=1, callback=lambda _: times.append(time.ticks_us()))
    work(times, 4)
    timer.deinit()
    return max(time.ticks_diff(times[at], times[at - 1]) for at in range(1, len(times)))


@fast
def long_handler(state, rounds: int):
    before, total = state.soft_calls, 0
    while rounds:
        total, rounds = (total * 3 + rounds) & 0xFFFF, rounds - 1
    state.soft_calls_inside = state.soft_calls - before
    state.total = total


def in_a_hard_interrupt(rounds):
    """The handler's result, and how many soft callbacks ran within it, though one was pending."""

    @rp2.asm_pio()
    def once():
        irq(rel(0))  # noqa: F821 - the assembler supplies the names
        pull()  # noqa: F821

    state = State()

    def soft(_):
        state.soft_calls += 1

    def hard(_):
        micropython.schedule(soft, None)
        long_handler(state, rounds)

    machine = rp2.StateMachine(0, once)
    machine.irq(hard, hard=True)
    machine.active(1)
    while not state.soft_calls:
        pass
    machine.active(0)
    return state.total, state.soft_calls_inside
