"""Built code and the interpreter: the collector, the stack, exceptions and the scheduler."""

import gc
import sys
from array import array

import fast_expect
import fast_sibling
from fast_expect import ON_BOARD, attempt, raises, same, without_allocating

from fixtrig import sin
from fixtrig.fast import Int16Array, Int64, fast

if ON_BOARD:
    import micropython

WHOSE = "ours"
served = 0


class Node:
    @fast
    def __init__(self, value, rest):
        self.value, self.rest = value, rest

    @fast
    def values(self):
        return [self.value] + (self.rest.values() if self.rest else [])


@fast
def allocates(n: int, big):
    chain, total = None, 0x100000000
    for i in range(n):
        row = (big + i, [i, big * 2, (big - i, str(i))], {i: big ^ i}, f"{big + 1}:{i}")
        chain = Node(row, chain)
        total += row[0] - Node(big + 2, [big + 3]).rest[0]
    pairs = [(a, b) for a, b in zip([big + 4, big + 5], reversed([[big + 6], [big + 7]]))]
    return chain.values(), total, pairs, fast_sibling.call(list, (big + 8, big + 9))


def case_a_collection_at_every_allocation_on_a_board():
    gc.threshold(0)
    try:
        results = allocates(3, 1 << 40), allocates(2, 1 << 30)
    finally:
        gc.threshold(-1)
    yield results


@fast
def factorial(n: int) -> int:
    return n * factorial(n - 1) if n else 1


@fast
def is_even(n: int):
    return True if n == 0 else is_odd(n - 1)


@fast
def is_odd(n: int):
    return False if n == 0 else is_even(n - 1)


@fast
def descend(depth: int):
    return descend(depth + 1) + 1


@fast
def descend_by_the_sibling(depth: int):
    return fast_sibling.bounce(descend_by_the_sibling, depth + 1) + 1


class Pit:
    @fast
    def descend(self, depth: int):
        return self.descend(depth + 1) + 1

    @property
    @fast
    def bottom(self):
        return self.bottom + 1


def case_recursion():
    same((factorial(15), is_even(10), is_odd(10)), (1307674368000, True, False))
    for function in (descend, descend_by_the_sibling, Pit().descend, lambda _: Pit().bottom):
        raises(RuntimeError, function, 0)
        same(factorial(5), 120)
    raises(RuntimeError, is_even, 1 << 29)


class OurError(Exception):
    pass


@fast
def throw(error):
    raise error


@fast
def divide(by: int):
    return 1 // by


@fast
def through_the_sibling(function, argument):
    return fast_sibling.call(function, argument), WHOSE


def catch(argument):
    try:
        through_the_sibling(throw, argument)
    except OurError:
        return WHOSE, globals()["WHOSE"], fast_sibling.whose()


def case_an_exception_through_built_frames():
    error = OurError(1, 2)
    assert raises(OurError, through_the_sibling, throw, error) is error
    for kind, function, argument in (
        (OurError, throw, OurError),
        (TypeError, throw, 5),
        (ZeroDivisionError, divide, 0),
        (ValueError, int, "text"),
        (StopIteration, next, iter(())),
    ):
        try:
            through_the_sibling(function, argument)
        except kind:
            same((WHOSE, globals()["WHOSE"]), ("ours", "ours"))
        else:
            raise AssertionError(kind)
    caught = "ours", "ours", "the sibling's"
    same(through_the_sibling(catch, error), ((caught, "the sibling's"), "ours"))


def failing():
    yield 1
    raise OurError


@fast
def drain(items, into):
    for item in items:
        into.append(item)


def case_an_exception_from_an_iterator():
    items = []
    raises(OurError, drain, failing(), items)
    same(items, [1])


class Splitter:
    @fast
    def split(self, value, count=3):
        if count == 2:
            return value, [value]
        if count == 3:
            return value >> 8, value & 255, self
        return [value] * count

    @fast
    def joined(self, value):
        high, low, owner = self.split(value)
        _, _, _ = owner.split(0)  # this has the same room
        return high << 8 | low

    @fast
    def unpacked_and_kept(self, value, count):
        kept = self.split(value, count)
        first, second, _ = self.split(value + 1, count)
        return kept[:2], first, second


def case_a_tuple_that_is_returned_and_unpacked():
    splitter = Splitter()
    same(splitter.joined(0x1234), 0x1234)
    same(splitter.unpacked_and_kept(0x1FF, 3), ((1, 255), 2, 0))
    for count in (0, 2, 4):
        same(attempt(splitter.unpacked_and_kept, 7, count), "ValueError")
    other = Splitter()
    splitter.split = other.split  # a bound method
    same(splitter.joined(0x4321), 0x4321)
    splitter.split = fast_sibling.split  # a function, so it gets no self
    same(attempt(splitter.joined, 0x4321), 0x4321)
    if fast_expect.backend == "llvm":
        same(without_allocating(other.joined, 0x1234), 0x1234)


class Ticker:
    """A soft callback that is always pending, and calls `action` when it runs a third time."""

    def __init__(self, action=None):
        self.action, self.count, self.is_on = action, 0, True
        self.is_done = False

    def __enter__(self):
        micropython.schedule(self.tick, None)
        return self

    def __exit__(self, *_):
        self.is_on = False
        for _ in range(3):  # a jump serves the last one
            pass

    def tick(self, _):
        global served
        if self.is_on:
            self.count += 1
            served = self.count
            if self.count == 3:
                self.is_done = True
                if self.action:
                    self.action()
            micropython.schedule(self.tick, None)


# A Pico takes 10 ms over 1,250,000 cycles, and no round of a loop takes under 4.
ROUNDS_IN_10_MS = 312_500
PATIENCE = 4 * ROUNDS_IN_10_MS  # for three callbacks
if sys.platform == "linux":  # a computer makes a round in a fraction of a nanosecond
    PATIENCE *= 64


@fast
def wait_for_an_attribute(ticker):
    rounds = 0
    while True:
        if ticker.is_done or rounds > PATIENCE:
            return rounds
        rounds += 1


@fast
def wait_for_a_global(_):
    rounds = 0
    while served < 3 and rounds <= PATIENCE:
        rounds += 1
        if rounds & 1:
            continue
    return rounds


@fast
def wait_in_a_range(ticker):
    for rounds in range(2_000_000):  # noqa: B007
        if ticker.is_done:
            break
    return rounds


@fast
def wait_in_short_loops(ticker):
    rounds = 0
    for _ in range(20):
        for _ in range(20):
            for _ in range(20):
                for _ in range(20):
                    for _ in range(20):
                        if ticker.is_done:
                            return rounds
                        rounds += 1
    return rounds


@fast
def wait_in_a_reduction(ticker):
    return 0 if any(ticker.is_done for _ in range(PATIENCE)) else PATIENCE + 1


@fast
def wait_in_a_range_object(ticker, steps=range(2_000_000)):
    for rounds in steps:  # noqa: B007
        if ticker.is_done:
            break
    return rounds


@fast
def wait_in_recursion(ticker, depth=18):
    if ticker.is_done or not depth:
        return 0 if ticker.is_done else PATIENCE + 1
    return min(wait_in_recursion(ticker, depth - 1), wait_in_recursion(ticker, depth - 1))


def case_a_loop_serves_callbacks_on_a_board():
    global served
    for wait in (
        wait_for_an_attribute,
        wait_for_a_global,
        wait_in_a_range,
        wait_in_short_loops,
        wait_in_a_reduction,
        wait_in_a_range_object,
        wait_in_recursion,
    ):
        served = 0
        with Ticker() as ticker:
            rounds = wait(ticker)
        assert rounds <= PATIENCE, (wait, rounds)


@fast
def wait_calling(ticker, function):
    rounds = 0
    while not ticker.is_done and rounds <= PATIENCE:
        function(rounds)
        rounds += 1
    return rounds


def case_a_loop_that_calls_out_serves_callbacks_within_32_rounds_on_a_board():
    for function in (abs, lambda value: value, sin):  # none has a jump, to serve them itself
        with Ticker() as ticker:
            rounds = wait_calling(ticker, function)
        # With a clock, it waits for the time to come, and the Pico's tests time that.
        assert rounds <= (PATIENCE if sys.platform == "linux" else 3 * 32), (function, rounds)


@fast
def wait_in_bursts(ticker, length: int):
    total: Int64 = 0
    for burst in range(PATIENCE // length + 1):
        if ticker.is_done:
            break
        total += burst_of(length) + burst
    return burst * length


@fast
def burst_of(length: int):
    total = 0
    for i in range(length):
        total ^= sin(i)
    return total


def case_short_loops_in_a_helper_add_up_on_a_board():
    for length in (3, 200):
        with Ticker() as ticker:
            rounds = wait_in_bursts(ticker, length)
        assert rounds < PATIENCE - length, (length, rounds)


@fast
def count_in(buf: Int16Array, plain, ticker):
    rounds = 0
    while not ticker.is_done and rounds <= PATIENCE:
        rounds += 1
        buf[5] = plain[6] = rounds & 0xFF
    buf[7] = plain[4] = -1
    return len(buf)


def case_a_callback_may_move_a_buffer_on_a_board():
    buf, decoys = array("h", [0] * 8), []

    def move():
        buf.extend(array("h", [0] * 2000))
        decoys.extend(array("h", [77] * 8) for _ in range(40))

    blocker = array("h", [0] * 8)  # so that it cannot grow where it is
    with Ticker(move) as ticker:
        same(count_in(buf, buf, ticker), 2008)
    same((buf[4], buf[7], list(blocker)), (-1, -1, [0] * 8))
    assert all(list(decoy) == [77] * 8 for decoy in decoys)

    def shrink():
        buf[2:] = array("h")

    with Ticker(shrink) as ticker:
        raises(IndexError, count_in, buf, [0] * 8, ticker)


@fast
def count_down(rounds: int):
    while rounds:
        rounds -= 1
    return rounds


def case_a_long_loop_needs_no_heap_on_a_board():
    micropython.heap_lock()
    try:
        left = count_down(PATIENCE)
    finally:
        micropython.heap_unlock()
    same(left, 0)
