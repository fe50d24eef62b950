"""How soft callbacks fare while some work goes on, by the clock of an rp2."""

import gc
import time
from array import array

from machine import Timer

RUN_US = 16_000  # twice what the queue of callbacks can hold at 1 kHz
TRIAL_US = 600
times = array("i", bytearray(4000))
count = 0


def duration_us(work, rounds):
    start = time.ticks_us()
    work(rounds)
    return time.ticks_diff(time.ticks_us(), start)


def rounds_in(work, wanted_us):
    rounds = 1
    while (taken_us := duration_us(work, rounds)) < TRIAL_US:
        rounds *= 4
    return max(1, rounds * wanted_us // taken_us)


def note(_):
    global count
    times[count] = time.ticks_us()
    count += 1


def beside_a_timer(work, rounds):
    """How many calls of a 1 kHz timer were lost, and the longest wait for one in microseconds."""
    global count
    gc.collect()
    count = 1
    timer = Timer(freq=1000, callback=note)
    times[0] = time.ticks_us()
    work(rounds)
    end = time.ticks_us()
    timer.deinit()
    for _ in range(10):  # each jump serves one that is still pending
        pass
    taken_us = time.ticks_diff(end, times[0])
    if taken_us < RUN_US * 3 // 4:  # too short to tell
        return beside_a_timer(work, rounds * 2)
    due = taken_us // 1000
    moments = sorted(list(times[:count]) + [end])
    longest_us = max(moments[at] - moments[at - 1] for at in range(1, len(moments)))
    return max(0, due - (count - 1)), longest_us


def in_one_call(work):
    return beside_a_timer(work, rounds_in(work, RUN_US))


def in_many_calls(work, call_us):
    """From a loop of bytecode, which by itself serves only one callback in a round."""
    rounds = rounds_in(work, call_us)

    def again_and_again(calls):
        for _ in range(calls):
            work(rounds)

    return beside_a_timer(again_and_again, RUN_US // call_us + 2)
