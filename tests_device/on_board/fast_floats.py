"""Cases for floats, which some firmware lacks."""

import math
from array import array

from fast_expect import attempt, churn, llvm_allocates_nothing, refuses, same

from fixtrig import sin
from fixtrig.fast import Final, Int16Array, Int32, fast

HALF: Final = 0.5
VALUES = [0, 3, -7, (1 << 24) + 1, 1 << 40, True, 0.0, -0.0, 0.1, -2.5, 1e30]
VALUES += [float("inf"), float("nan")]


@fast
def pausing(sleep):
    return sleep(0.05)


@fast
def literals(a):
    # Not 1 / 3, which mpy-cross folds to text that a board reads less exactly than it divides.
    return 0.1, -0.0, 1e-10, 1.0, 1, 1 / a, 0.1 + 0.2, 2**-1, 16777217.0, HALF * a, a * 0.1 * 10


def case_a_literal_is_the_firmwares():
    same(pausing(lambda seconds: seconds), 0.05)
    yield literals(3)


@fast
def arithmetic(a: int, b: int):
    return a + b, a - b, a * b, -a, abs(a), a + 0, a * 0, a - a, min(a, b), max(a, b)


@fast
def comparisons(a: int, b: int):
    return a < b, not a >= b, a == b, a != a, 0 <= a < b, 1 if a else 0


@fast
def division(a: int, b: int):
    return a / b, a // b, a % b, a // 4, a % 4


@fast
def conversions(a: int):
    return int(a), round(a / 2), float(a), math.floor(a)


@fast
def bits(a: int):
    return a & 1, a >> 1


def case_each_operator_on_each_mixture():
    for a in VALUES:
        yield attempt(conversions, a), attempt(bits, a)
        for b in VALUES:
            yield arithmetic(a, b), comparisons(a, b), attempt(division, a, b)


@fast
def rarely_a_float(samples: Int16Array, limit):
    level = 0
    for i in range(len(samples)):
        samples[i] += 1
        level += samples[i]
        if level > limit:
            level *= 0.5
            churn()
        samples[i] ^= 256
    return level


def case_a_local_becomes_a_float_in_mid_loop():
    for limit in (-1, 20, 20.5):
        samples = array("h", range(10))
        yield rarely_a_float(samples, limit), list(samples)


def case_a_float_that_is_not_reached_allocates_nothing():
    same(llvm_allocates_nothing(rarely_a_float, array("h", range(10)), 99), 55)


@fast
def stepping(start, stop):
    seen = []
    for i in range(start, stop):
        seen.append(i)
    return seen


@fast
def stepping_by(stop, step):
    return [i for i in range(0, stop, step)]


def case_a_range_with_a_float_does_what_the_firmware_does():
    yield attempt(stepping, 0, 2.5), attempt(stepping, 0.5, 3), attempt(stepping, 0, float("nan"))
    yield attempt(stepping_by, 2.5, 1), attempt(stepping_by, 2, 0.5)


@fast
def storing(samples: Int16Array, value, at):
    samples[at] = value


@fast
def halving(value: Int32):
    value /= 2
    return value


@fast
def sine(angle):
    return sin(angle)


def case_a_float_breaks_a_promise():
    samples = array("h", [1])
    refuses(TypeError, storing, samples, 1.0, 0)
    refuses(TypeError, halving, 4)
    yield attempt(storing, samples, 2, 0.0), attempt(sine, 1.0), list(samples)
