"""A soft callback shrinks a buffer in the middle of a loop over it."""

from array import array

from fast_expect import ON_BOARD, attempt, same

from fixtrig.fast import Int16Array, Int64, Uint8Array, fast

if ON_BOARD:
    import micropython

LENGTH = 6000
KEPT = 2
POISON = 255  # no loop stores this
ITEMS_TO_VISIT = 100_000_000  # far more than any board gets through between two polls


class Shrinker:
    """Waits for a loop to store to the buffer, and then cuts it short and poisons the rest."""

    def __init__(self, buffer, delay):
        self.buffer, self.delay, self.is_on = buffer, delay, True
        self.memory = memoryview(buffer)  # shrinking moves nothing, so this sees past the new end
        micropython.schedule(self.tick, None)

    def tick(self, _):
        if self.buffer[0] or self.buffer[-1]:
            self.delay -= 1
        if self.delay < 0:
            self.buffer[KEPT:] = self.buffer[:0]
            self.memory[KEPT:] = self.poison()
        elif self.is_on:
            micropython.schedule(self.tick, None)

    def poison(self):
        return filled(type(self.buffer), POISON, len(self.memory) - KEPT)


def filled(kind, value, length):
    if kind is bytearray:
        return bytearray(bytes([value]) * length)
    return array("h", bytearray(bytes([value, 0]) * length))


def size(buffer):
    """The length, where the compiler cannot see that it is one."""
    return len(buffer)


@fast
def upwards(buffer: Uint8Array, passes: int):
    n = len(buffer)
    for _ in range(passes):
        for i in range(n):
            buffer[i] = 1


@fast
def downwards(buffer: Uint8Array, passes: int):
    last = len(buffer) - 1
    for _ in range(passes):
        for i in range(last, -1, -1):
            buffer[i] = 1


@fast
def in_pairs(buffer: Int16Array, passes: int):
    n = len(buffer)
    for _ in range(passes):
        for i in range(0, n - 1, 2):
            buffer[i], buffer[i + 1] = 1, 2


@fast
def with_neighbours(buffer: Uint8Array, passes: int):
    n: int = size(buffer) - 1
    for _ in range(passes):
        smear(buffer, n)


@fast
def smear(buffer: Uint8Array, n: int):
    for i in range(n):
        buffer[i] = 1
        buffer[i + 1] = 2


@fast
def copying(buffer: Int16Array, passes: int):
    n: int = size(buffer)
    source: Uint8Array = bytearray(b"\x01" * n)
    for _ in range(passes):
        for i in range(n):
            buffer[i] = source[i]


@fast
def with_while(buffer: Uint8Array, passes: int):
    n = len(buffer)
    for _ in range(passes):
        i = 0
        while i < n:
            buffer[i] = 1
            i += 1


@fast
def masked(buffer: Uint8Array, passes: int):
    for i in range(passes * len(buffer)):
        buffer[i & 7] = 1


@fast
def at_fixed_places(buffer: Uint8Array, passes: int):
    for _ in range(passes * len(buffer)):
        buffer[0] = buffer[7] = 1


@fast
def with_a_slow_body(buffer: Uint8Array, passes: int):
    n, noise = len(buffer), 1
    for _ in range(passes):
        for i in range(n):
            for j in range(i & 63):
                noise = (noise * 5 + j) & 0xFFFF
            buffer[i] = noise & 63 | 1


@fast
def store(buffer: Uint8Array, at: int):
    buffer[at] = 1


@fast
def through_a_helper(buffer: Uint8Array, passes: int):
    n = len(buffer)
    for _ in range(passes):
        for i in range(n):
            store(buffer, i)


@fast
def unannotated(buffer, passes):
    n = len(buffer)
    for _ in range(passes):
        for i in range(n):
            buffer[i] = 1


@fast
def reading(buffer: Uint8Array, passes: int):
    buffer[0], n = 1, len(buffer)
    for _ in range(passes):
        for i in range(n):
            if buffer[i] == 255:
                return "read past the end"


@fast
def iterating(buffer: Uint8Array, passes: int):
    buffer[0], last = 1, len(buffer) - 1
    for _ in range(passes):
        for item in buffer:
            if item == 255:
                return "read past the end"
        buffer[last] = 1


@fast
def enumerating(buffer: Uint8Array, passes: int):
    last = len(buffer) - 1
    for _ in range(passes):
        for i, item in enumerate(buffer):
            buffer[i] = item & 63 | 1
        buffer[last] = 1


@fast
def summing(buffer: Uint8Array, passes: int):
    buffer[0], n = 1, len(buffer)
    total: Int64 = 1 << 40  # so that each sum takes the slow path
    for _ in range(passes):
        for i in range(n):
            total += i
            if buffer[i] == 255:
                return "read past the end"


def check(loop, kind=bytearray):
    for length, delay in ((LENGTH, 0), (LENGTH, 9), (8, 0)):
        shrinker = Shrinker(filled(kind, 0, length), delay)
        result = attempt(loop, shrinker.buffer, ITEMS_TO_VISIT // length)
        shrinker.is_on = False
        same(result, "IndexError")
        assert shrinker.memory[KEPT:] == shrinker.poison(), "it stored past the end"


def case_a_range_on_a_board():
    check(upwards)
    check(downwards)
    check(in_pairs, array)


def case_several_indices_on_a_board():
    check(with_neighbours)
    check(copying, array)


def case_other_loops_on_a_board():
    for loop in (with_while, masked, at_fixed_places, with_a_slow_body, through_a_helper):
        check(loop)


def case_no_annotation_on_a_board():
    check(unannotated)
    check(unannotated, array)


def case_reading_on_a_board():
    for loop in (reading, iterating, enumerating, summing):
        check(loop)


@fast
def iterating_around_a_loop(buffer: Uint8Array, passes: int):
    buffer[0], last, noise = 1, len(buffer) - 1, 1
    for _ in range(passes):
        for item in buffer:
            if item == 255:
                return "read past the end"
            for j in range(passes % 7 + last):
                noise = (noise * 5 + j) & 0xFFFF
        buffer[last] = noise & 63 | 1


def case_an_inner_loop_polls_on_a_board():
    check(iterating_around_a_loop)
