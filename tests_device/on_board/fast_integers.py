"""The edges of 32 and 64 bits: Python's integer, or OverflowError for a broken promise."""

from array import array

import fast_expect
from fast_edges import ANY_SIZE, DOUBLES, LONGS, TOP_32, TOP_64, WORDS, exact_or_refused
from fast_expect import ON_BOARD, raises, refuses, same, without_allocating

from fixtrig import ONE, QUARTER_TURN, hypot, polar_y, sin
from fixtrig.fast import Int16Array, Int32, Int64, Uint8Array, fast
from fixtrig.fixed import mul


def widely(function, *arguments):
    """A call that passes 32 bits on its way, for which only viper may use the heap."""
    if fast_expect.backend == "viper":
        return function(*arguments)
    return without_allocating(function, *arguments)


@fast
def crc32(data: Uint8Array) -> int:
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = (crc >> 1) ^ 0xEDB88320 if crc & 1 else crc >> 1
    return crc ^ 0xFFFFFFFF


@fast
def fnv1a(data):
    state = 0x811C9DC5
    for byte in data:
        state = ((state ^ byte) * 0x01000193) & 0xFFFFFFFF
    return state


class Generators:
    def __init__(self):
        self.short, self.long = 2463534242, 1

    @fast
    def xorshift(self):
        x = self.short
        x ^= (x << 13) & 0xFFFFFFFF
        x ^= x >> 17
        x ^= (x << 5) & 0xFFFFFFFF
        self.short = x
        return x

    @fast
    def congruential(self):
        self.long = (self.long * 6364136223846793005 + 1442695040888963407) % 2**63
        return self.long >> 33


def case_textbook_checksums_and_generators():
    same(crc32(b"123456789"), 3421780262)
    same(fnv1a(b"foobar"), 0xBF9CF968)
    generators = Generators()
    same(generators.xorshift(), 723471715)
    yield [(generators.xorshift(), generators.congruential()) for _ in range(20)]


@fast
def mean_square(samples: Int16Array) -> int:
    total: Int64 = 0
    for sample in samples:
        total += sample * sample
    return total // len(samples)


@fast
def plain_mean_square(samples: Int16Array) -> int:
    total = 0
    for sample in samples:
        total += sample * sample
    return total // len(samples)


@fast
def narrow_mean_square(samples: Int16Array) -> int:
    total: Int32 = 0
    for sample in samples:
        total += sample * sample
    return total // len(samples)


def case_a_sum_of_squares():
    samples = array("h", [8000, -8000] * 32)
    same(widely(mean_square, samples), 64000000)
    refuses(OverflowError, narrow_mean_square, samples)
    same(plain_mean_square(samples), 64000000)
    for function in (plain_mean_square, narrow_mean_square):
        same(widely(function, samples[:32]), 64000000)


@fast
def compare(a, b: Int64):
    return a < b, a <= b, a == b, a + 0 != b, a > b, min(a, b), max(a, b)


def case_comparisons_see_every_bit():
    for a in DOUBLES:
        for b in DOUBLES:
            same(compare(a, b), (a < b, a <= b, a == b, a != b, a > b, min(a, b), max(a, b)))


@fast
def wide_on_the_way(x: int, y: int, n: int):
    scaled = sin(QUARTER_TURN) * x >> 16
    mean = (x * x + y * y) // n
    return scaled + mean - x * y % n + (x * x > y * y)


def case_an_expression_has_64_bits_off_the_heap():
    yield widely(wide_on_the_way, 100_000_000, -90_000_000, 1_000_000_000)
    yield wide_on_the_way(100_000_000, -90_000_000, 1000)


@fast
def low_bits(a, b):
    return (
        (a * b * b + a) & 0xFFFF,
        0xFFFFFFFF & -a * b,
        (a - b << 40) % 2**48,
        (~a ^ b | 1) % 256,
        a & 0x7FFFFFFFFFFFFFFF,
        sin(a * b),
        polar_y(1000, a + b),
    )


def case_a_mask_or_an_angle_never_raises():
    for a in DOUBLES[::2] + LONGS:
        yield [low_bits(a, b) for b in (3, TOP_32, ~TOP_64, LONGS[-1])]


@fast
def takes_a_hint(a: int):
    hinted: int = a
    return hinted + 0


@fast
def takes_a_word(a: Int32):
    return a + 0


@fast
def takes_a_double(a: Int64):
    return a + 0


@fast
def declares_a_word(a):
    word: Int32 = a
    return word + 0


@fast
def into_the_library(a):
    return mul(a + 0, ONE >> 4), hypot(a, 0) > 0


@fast
def through_a_helper(a: int):
    return takes_a_word(a * 2)


def case_what_breaks_a_promise_is_refused_as_it_comes_in():
    for value in DOUBLES + LONGS:
        exact_or_refused(takes_a_hint, int, ANY_SIZE, value)
        exact_or_refused(takes_a_word, int, TOP_32, value)
        exact_or_refused(declares_a_word, int, TOP_32, value)
        exact_or_refused(takes_a_double, int, TOP_64, value)
        if not ~TOP_32 <= value <= TOP_32:
            raises(OverflowError, into_the_library, value)
    for value in WORDS:
        exact_or_refused(through_a_helper, lambda a: a * 2, TOP_32, value)
    for value in (None, "1", [1], b"1"):
        for function in (takes_a_word, takes_a_double, declares_a_word):
            refuses(TypeError, function, value)
        for function in (takes_a_hint, into_the_library):
            raises(TypeError, function, value)


@fast
def stores_wide(owner, items, a: int):
    owner.long = a * a
    items[0] = a << 32
    owner.long += a
    return items.append(-a * a), [a * 4], (a * 8,)


@fast
def widened_later(a: int, wide):
    value = a * a
    if wide:
        value = value & 0xFFFFFFFF
    return value


def case_a_result_may_have_64_bits():
    owner, items = Generators(), [0]
    yield stores_wide(owner, items, TOP_32), owner.long, items
    same((widened_later(TOP_32, False), widened_later(TOP_32, True)), (TOP_32**2, 1))


@fast
def counts(start: int, stop: int, step: int):
    given, constant = [], []
    for value in range(start, stop, step):
        given.append(value)
    for value in range(start, stop, 0x30000000):
        constant.append(value)
    return given, constant


def stepped(value, stop, step):
    """A range, since MicroPython's own wraps at these sizes."""
    while value < stop if step > 0 else value > stop:
        yield value
        value += step


def case_a_range_ends_without_wrapping():
    if ON_BOARD and fast_expect.backend == "typed":
        return
    for start in (~TOP_32, -5, TOP_32 - 1):
        for stop in (~TOP_32, 0, TOP_32):
            for step in (TOP_32, 0x30000000, -0x30000000, ~TOP_32):
                expected = list(stepped(start, stop, step)), list(stepped(start, stop, 0x30000000))
                same(counts(start, stop, step), expected)
    raises(ValueError, counts, 0, 1, 0)


@fast
def from_bools(a, b: int):
    return a + a, -a, a * b, a << 1, (b > 0) + (b > 1), b == 1


def case_a_bool_counts_as_0_or_1():
    same(from_bools(True, True), (2, -1, 1, 2, 1, True))


@fast
def count_rounds(a: int, b: int):
    rounds = 0
    for _ in range(0, a & 0xFFF, (b & 15) + 1):
        rounds += 1
    return rounds


@fast
def count_rounds_twice(a: int, b: int):
    rounds = 0
    for _ in range(0, a & 0xFFF, (b & 15) + 1):
        rounds += 1
    for _ in range(0, a & 0xFFF, 7):
        rounds += 1
    return rounds


def case_loops_that_an_optimiser_can_replace_with_a_division():
    for a, b in (0, 0), (3000, 5), (-1, -1):
        yield count_rounds(a, b), count_rounds_twice(a, b)


@fast
def through_a_local_of_the_loop(level, rounds: int):
    for i in range(rounds):
        if i & 1:  # noqa: SIM108
            raised = level
        else:
            raised = level + 0x100000001
        level = raised & 0xFFFFFFFFF
    return level


@fast
def copies_of_each_size(a, b, c, rounds: int):
    low = 0
    for i in range(rounds):
        low ^= a & 255
        low ^= c & 255
        if i & 1:  # noqa: SIM108
            a = b
        else:
            a = (a + 1) & 0xFFFFFFFFFF
        if i & 2:
            c = b
        if i == 3:
            b = i
    return a, b, c, low


def case_objects_that_a_loop_carries_as_ints():
    for value in (1, 1 << 30, 1 << 40):
        yield through_a_local_of_the_loop(value, 5), copies_of_each_size(1, value, 2, 5)
