"""Each operator at the edges of 32 and 64 bits, with a promise and without."""

from fast_edges import ANY_SIZE, DOUBLES, LONGS, TOP_32, TOP_64, WORDS, exact_or_refused
from fast_expect import same

from fixtrig.fast import Int32, Int64, fast


def operate(which, a, b):
    if which < 4:
        return (a + b, a - b, a * b, -a)[which]
    return a // b if which == 4 else a % b if which == 5 else (abs(a), a ^ ~b)[which - 6]


@fast
def into_a_hint(which: int, a: int, b: int):
    if which == 0:
        a += b
    elif which == 1:
        a -= b
    elif which == 2:
        a *= b
    elif which == 3:
        a = -a
    elif which == 4:
        a //= b
    elif which == 5:
        a %= b
    else:
        a = abs(a) if which == 6 else a ^ ~b
    return a


@fast
def into_a_word(which: int, a: Int32, b: Int32):
    if which == 0:
        a += b
    elif which == 1:
        a -= b
    elif which == 2:
        a *= b
    elif which == 3:
        a = -a
    elif which == 4:
        a //= b
    elif which == 5:
        a %= b
    else:
        a = abs(a) if which == 6 else a ^ ~b
    return a


@fast
def into_a_double(which: int, a: Int64, b: Int64):
    if which == 0:
        a += b
    elif which == 1:
        a -= b
    elif which == 2:
        a *= b
    elif which == 3:
        a = -a
    elif which == 4:
        a //= b
    elif which == 5:
        a %= b
    else:
        a = abs(a) if which == 6 else a ^ ~b
    return a


@fast
def on_objects(which: int, a, b):
    if which < 2:
        return a - b if which else a + b
    if which < 4:
        return a * b if which == 2 else -a
    if which < 6:
        return a // b if which == 4 else a % b
    return abs(a) if which == 6 else a ^ ~b


def case_each_operator_at_each_pair_of_edges():
    for function, top, edges in (
        (into_a_word, TOP_32, WORDS),
        (into_a_double, TOP_64, DOUBLES),
        (into_a_hint, ANY_SIZE, DOUBLES + LONGS),
        (on_objects, ANY_SIZE, DOUBLES + LONGS),
    ):
        for which in range(8):
            for a in edges:
                for b in edges:
                    exact_or_refused(function, operate, top, which, a, b)


@fast
def left(a, count: int):
    return a << count


@fast
def left_into_a_hint(a: int, count: int):
    a <<= count
    return a


@fast
def left_into_a_word(a: Int32, count: int):
    a <<= count
    return a


@fast
def left_into_a_double(a: Int64, count: int):
    a <<= count
    return a


@fast
def right(a, count: int):
    return a >> count


@fast
def power(a, count: int):
    return a**count


@fast
def power_into_a_double(a: Int64, count: int):
    a **= count
    return a


@fast
def constant_powers(a: int):
    return a**0, a**1, a**13, 2 ** (a & 31), (-1) ** (a & 7)


def case_shifts_and_powers():
    for count in (-1, 0, 1, 2, 30, 31, 32, 33, 62, 63, 64, 65, 256):
        for a in WORDS:
            exact_or_refused(left_into_a_word, lambda a, n: a << n, TOP_32, a, count)
        for a in DOUBLES + [2, -2, 3]:
            exact_or_refused(left_into_a_double, lambda a, n: a << n, TOP_64, a, count)
            exact_or_refused(left_into_a_hint, lambda a, n: a << n, ANY_SIZE, a, count)
            exact_or_refused(left, lambda a, n: a << n, ANY_SIZE, a, count)
            exact_or_refused(right, lambda a, n: a >> n, ANY_SIZE, a, count)
            if count >= 0:
                exact_or_refused(power_into_a_double, pow, TOP_64, a, count)
                exact_or_refused(power, pow, ANY_SIZE, a, count)
    same(constant_powers(-3), (1, -3, -1594323, 1 << 29, -1))
    same((power(1, TOP_32), power(-1, TOP_32), right(-5, TOP_32)), (1, -1, -1))
