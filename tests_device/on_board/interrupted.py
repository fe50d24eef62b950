"""Repeats a long block call while a hard interrupt keeps making short ones. It needs an rp2."""

import time

import rp2

TICKER_CYCLES = 32
GAP_US = 150  # between the end of one short call and the next, so that the long ones get on


@rp2.asm_pio()
def ticker():
    irq(rel(0))[31]  # noqa: F821 - the assembler supplies the names


def interrupt(long_call, short_call, times):
    """Go on until long calls were interrupted this often. Returns how many of each were made."""
    start = time.ticks_us()
    short_call()
    period_us = time.ticks_diff(time.ticks_us(), start) + GAP_US
    short_calls = [1]
    long_calls = during = 0

    def handler(_):
        short_call()
        short_calls[0] += 1

    machine = rp2.StateMachine(0, ticker, freq=TICKER_CYCLES * 1_000_000 // period_us)
    machine.irq(handler, hard=True)
    machine.active(1)
    while during < times and long_calls < 200:
        before = short_calls[0]
        long_call()
        during += short_calls[0] - before
        long_calls += 1
    machine.active(0)
    machine.irq(None)
    assert during >= times, "the interrupts stopped"
    return long_calls, short_calls[0]
