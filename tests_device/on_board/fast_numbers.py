"""Cases for ints of any size, and for operators on what is no int. fast_floats.py has floats."""

from array import array

import fast_expect
from fast_expect import attempt, churn, llvm_allocates_nothing, raises, refuses, same

from fixtrig import doom, sin
from fixtrig.fast import Int32, Int32Array, Int64, Uint8Array, const, fast
from fixtrig.fixed import mul

# On each side of a small int's limit, of a word's, and of two words'.
EDGES = [sign * (1 << bits) - less for bits in (30, 31, 63) for sign in (1, -1) for less in (0, 1)]
EDGES += [0, -1, 3, 1 << 32, 1 << 64]


@fast
def filled(width):
    return (0xF800).to_bytes(2, "big") * width


@fast
def factorial(last):
    total = 1
    for k in range(1, last + 1):
        total *= k
    return total


@fast
def four_wide(WIDTH):
    return WIDTH * 4


WIDTH = const(64)


class Vector:
    def __init__(self, x):
        self.x = self.size = x

    @fast
    def __add__(self, other):
        return Vector(self.x + other.x)


class Unrelated:
    def __init__(self):
        self.size = (1, 2)


@fast
def sum_of_vectors():
    return (Vector(1) + Vector(2)).x


@fast
def area(shape):
    return shape.size * shape.size


def case_what_users_wrote():
    same(filled(2), b"\xf8\x00\xf8\x00")
    same(sum_of_vectors(), 3)
    same(factorial(25), 15511210043330985984000000)
    same(four_wide(3), 12)
    same((area(Vector(3)), area(Vector(1 << 40))), (9, 1 << 80))
    raises(TypeError, area, Unrelated())


@fast
def arithmetic(a: int, b: int):
    return a + b, a - b, a * b, a & b, a | b, a ^ b, -a, ~a, abs(a), min(a, b), a < b, a == b


@fast
def division(a: int, b: int):
    return a // b, a % b, a * a // b, a * b % 7


@fast
def shifts(a: int, count: int):
    return a << count, a >> count, (a << count) >> count, a ** (count & 3)


def case_each_operator_at_each_edge():
    for a in EDGES:
        results = [(arithmetic(a, b), attempt(division, a, b)) for b in EDGES]
        results += [attempt(shifts, a, count) for count in (-1, 0, 1, 31, 32, 33, 63, 64, 99)]
        yield sum(at * ord(letter) for at, letter in enumerate(repr(results))), a


@fast
def growing_between_stores(counts: Uint8Array, steps: Int32Array, total):
    rounds = 0
    for i in range(len(counts)):
        rounds += 1
        total += steps[i]
        counts[i] += 1
        total *= 256
        steps[i] ^= 1
    return total, rounds


@fast
def growing_before_a_store(counts: Uint8Array, steps: Int32Array, total):
    previous = 0
    for i in range(len(counts)):
        previous, total = total, total * 256 + steps[i] - previous
        counts[i] += 1
    return total, previous


def case_nothing_is_done_twice_when_a_local_outgrows_its_register():
    for function in (growing_between_stores, growing_before_a_store):
        for step in (1, -77, 0x7FFFFFFF):
            for start in (0, (1 << 30) - 1, (1 << 31) - 1, 1 << 62):
                counts, steps = bytearray(10), array("i", [step] * 10)
                result = function(counts, steps, start)
                same(list(counts), [1] * 10)
                yield result, list(steps)


@fast
def there_and_back(buffer: Uint8Array, value):
    for i in range(len(buffer)):
        value = value << 20 if i & 4 == 0 else value >> 20
        churn()
        buffer[i] = value % 251
    return value


def case_a_long_int_outlives_a_collection_and_shrinks_again():
    buffer = bytearray(8)
    yield there_and_back(buffer, 12345), list(buffer)


class Spy:
    """Each operator logs its name, and gives the next number."""

    def __init__(self, log):
        self.log = log

    def __repr__(self):
        return "spy"


def _spy_on(name):
    def method(self, *others):
        self.log.append((name, others))
        return len(self.log)

    setattr(Spy, "__%s__" % name, method)


for _name in ("add", "radd", "iadd", "sub", "mul", "rmul", "and", "rshift", "mod", "truediv"):
    _spy_on(_name)
for _name in ("neg", "pos", "invert", "abs", "lt", "ge", "eq", "matmul"):
    _spy_on(_name)


@fast
def needless(spy: int):
    """What an optimiser would fold or drop, if these were ints."""
    spy + 1
    for _ in range(2):
        unused = spy * 8  # noqa: F841
    return spy + 0, 1 * spy, spy - spy, spy & 0, spy >> 0, spy % 4, +spy, spy + 1 + 2, spy == spy


@fast
def in_order(spy, note):
    total = spy
    total += note(1)
    other = spy
    other -= note(2)
    return total, other, -spy * note(3) + ~spy, abs(spy), spy < 1, spy >= 2, spy / 2, spy @ 2


def case_an_objects_operators_are_called_once_each_and_in_order():
    log = []
    yield needless(Spy(log)), log
    yield in_order(Spy(log), lambda value: log.append(value) or value), log


@fast
def running_total(items, total: int):
    for item in items:
        total += item
    return total


class Heir(int):
    pass


def case_a_hint_is_no_promise():
    start = [1]
    assert running_total([[2], (3,)], start) is start
    same(start, [1, 2, 3])
    same(running_total("bc", "a"), "abc")
    same(running_total([], True), True)
    yield attempt(running_total, [1, 2, Spy([]), 4], 0), attempt(running_total, [1, None], 0)
    yield attempt(running_total, [1], Heir(4)), attempt(running_total, [Heir(4)], 1)
    for a in (True, False, 1):
        yield arithmetic(a, True), attempt(division, 5, a), shifts(a, a)


@fast
def first_few(start, stop):
    seen = []
    for i in range(start, stop):
        if len(seen) == 3:
            break
        seen.append(i)
    return seen


def case_a_range_may_have_a_long_bound():
    for start, stop in (0, 1 << 31), (-2, 1 << 70), (5, -(1 << 40)), (True, 3), (0, "3"):
        yield attempt(first_few, start, stop)


@fast
def promised(a: Int32, b: Int64, c):
    word: Int32 = 0
    for _ in range(2):
        word += c
        b *= 2
    return a, b, word


@fast
def calling_the_library(a, b):
    return mul(a, b), sin(a << 40 | b)


def case_int32_and_int64_are_checked_at_each_assignment():
    same(promised(-(1 << 31), -(1 << 61), -(1 << 30)), (-(1 << 31), -(1 << 63), -(1 << 31)))
    for arguments in (1 << 31, 0, 0), (0, 1 << 63, 0), (0, 1 << 61, 0), (0, 0, 1 << 30):
        refuses(OverflowError, promised, *arguments)
    for arguments in ("1", 0, 0), (None, 0, 0), (0, [], 0):
        refuses(TypeError, promised, *arguments)
    if fast_expect.backend != "typed":
        same(promised(True, False, True), (1, 0, 2))


def case_the_library_refuses_what_it_does_as_typed():
    for a in (3 << 16, 1 << 31, None, True):
        yield attempt(calling_the_library, a, 12345)


@fast
def calling_doom(a, b):
    return doom.fixed_mul(a, b), doom.fixed_div(a, b), doom.fixed_div(b, a)


def case_dooms_arithmetic_takes_the_low_bits_of_a_long_int():
    for a in (1 << 31, 70000 - (1 << 32), (1 << 64) + 9):
        yield attempt(calling_doom, a, 3)


@fast
def wide_within(a, b, c):
    return (a * b + c * c >> 32) + (a * b) % 1000 + (a << 31) // (c | 1) % 99 + (a * b > c * c)


@fast
def hashing(data):
    digest = 0x811C9DC5
    for byte in data:
        digest = (digest ^ byte) * 0x01000193 & 0xFFFFFFFF
    return digest >> 8


@fast
def a_word_in_a_local(a, rounds):
    total = 0
    for _ in range(rounds):
        total += a
    return total >> 2


def case_arithmetic_of_up_to_64_bits_allocates_nothing():
    yield llvm_allocates_nothing(wide_within, (1 << 30) - 1, -(1 << 29), 987654321)
    yield llvm_allocates_nothing(hashing, b"some bytes")
    yield llvm_allocates_nothing(a_word_in_a_local, 1 << 28, 7)


@fast
def choosing(first, second):
    return first if first > second else second


@fast
def passing_along(long, holder):
    for i in range(2):
        kept = long
        holder[i] = choosing(kept, i)
    return kept


@fast
def only_reading(long: int, shift):
    return (long >> shift) + (long & 255) + (long < 0) + long % 1000


def case_a_long_int_that_is_only_read_or_passed_along_allocates_nothing():
    for long in (1 << 30, 0xFFFFFFFF, (1 << 62) + 5, 1 << 100):
        holder = [None, None]
        assert llvm_allocates_nothing(passing_along, long, holder) is long
        assert holder[0] is long and holder[1] is long
    for long in (1 << 30, 0xFFFFFFFF, -(1 << 62) - 5):
        yield llvm_allocates_nothing(only_reading, long, 40)


@fast
def across_the_last_word(start: Int32):
    items = []
    for item in range(start, start + 4):
        items.append(item)
    for item in range(0x7FFFFFFE, 0x80000002):
        items.append(item)
    return items


@fast
def stores_by_a_builtin(table, key, a, b):
    table[abs(key)] = a // b


def case_a_range_may_cross_32_bits_and_a_key_comes_after_its_value():
    same(across_the_last_word(0x7FFFFFFE), [0x7FFFFFFE + at for at in (0, 1, 2, 3)] * 2)
    same(attempt(stores_by_a_builtin, {}, None, 1, 0), "ZeroDivisionError")
