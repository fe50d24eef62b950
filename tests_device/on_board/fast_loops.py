"""Work of every kind that must serve callbacks. Each function does `n` rounds of it."""

import fast_loops_sibling

from fixtrig import hypot
from fixtrig.fast import Uint8Array, fast

SAMPLES = list(range(1024))
SOURCE, TARGET = bytearray(8000), bytearray(8001)
BUFFER = memoryview(bytearray(40_000))


@fast
def arithmetic(n: int):
    noise = 1
    while n:
        n, noise = n - 1, (noise * 5 + n) & 0xFFFF
    return noise


@fast
def summing(n: int):
    samples, total = SAMPLES, 0
    while True:
        total = sum(samples)
        n -= 1
        if not n:
            return total


@fast
def slicing(n: int):
    source, target = SOURCE, TARGET
    for _ in range(n):
        target[1:] = source


@fast
def searching(n: int):
    samples, found = SAMPLES, 0
    for i in range(n):
        if -i in samples:
            found += 1
    return found


@fast
def comparing(n: int):
    one, other, alike = SAMPLES, SAMPLES[:], 0
    for _ in range(n):
        if one == other:
            alike += 1
    return alike


@fast
def calling_builtins(n: int):
    for _ in range(n):
        max(SAMPLES)


@fast
def light_and_then_heavy(n: int):
    total = 0
    for i in range(n * 1000):
        if i >= n * 999:
            total = sum(SAMPLES)
    return total


class Meter:
    @property
    def level(self):  # bytecode with no jump, so it serves nothing itself
        return sum(SAMPLES)

    @property
    @fast
    def tree(self):
        n = self.n
        if n > 1:
            self.n = n >> 1
            left = self.tree
            self.n = n - (n >> 1)
            return left + self.tree
        return 1


@fast
def reading_a_property(n: int):
    meter, level = Meter(), 0
    for _ in range(n):
        level = meter.level
    return level


@fast
def helper(samples):
    return sum(samples)


@fast
def calling_a_helper(n: int):
    for _ in range(n):
        helper(SAMPLES)


@fast
def calling_another_module(n: int):
    for _ in range(n):
        fast_loops_sibling.total(SAMPLES)


@fast
def scan(buffer: Uint8Array):
    noise = 1
    for item in buffer:
        noise = hypot(noise & 0xFFFFF, item + 99_999)
    return noise


@fast
def rewrite(buffer: Uint8Array):
    for i in range(len(buffer)):
        buffer[i] = hypot(i << 10, 99_999) & 255


def iterating_over_a_buffer(n):
    scan(BUFFER[:n])


def indexing_a_buffer(n):
    rewrite(BUFFER[:n])


class Tree:
    @fast
    def __init__(self, n: int):
        if n > 1:
            Tree(n >> 1)
            Tree(n - (n >> 1))


def recursion_through_a_constructor(n):
    Tree(n)


@fast
def recursion_through_a_table(n: int):
    if n > 1:
        TABLE[0](n >> 1)
        TABLE[0](n - (n >> 1))


TABLE = [recursion_through_a_table]


@fast
def heavy_descent(depth: int):
    return sum(SAMPLES) + heavy_descent(depth - 1) if depth else 0


def recursion_with_heavy_levels(n):
    for _ in range(n // 16):
        heavy_descent(16)
    heavy_descent(n % 16)


def recursion_through_a_property(n):
    meter = Meter()
    meter.n = n
    return meter.tree


@fast
def recursion_through_another_module(n: int):
    if n > 1:
        fast_loops_sibling.call(recursion_through_another_module, n >> 1)
        fast_loops_sibling.call(recursion_through_another_module, n - (n >> 1))


@fast
def until_one_is_served(schedule, served):
    schedule()
    while not served:
        pass
    return len(served)
