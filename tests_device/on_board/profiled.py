"""Work of each kind for test_profile.py, which learns each function's cost from `fixtrig time`."""

import time

from fixtrig.fast import fast


def interpreted():
    total = 0
    for i in range(60):
        total += i * i
    return total


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def squares():
    for i in range(40):
        yield i * i


@fast
def built():
    state = 1
    for i in range(2500):
        state = (state * 75 + i) & 0xFFFF
    return state


@fast
def helper(x):
    return (x * 77 + 13) // 7 % 1001


@fast
def with_helper():
    total = 0
    for i in range(400):
        total += helper(i)
    return total


@fast
def without_helper():
    total = 0
    for i in range(400):
        total += i
    return total


class Filter:
    level = 0.5

    @fast
    def smooth(self):
        for i in range(10):
            self.level = self.level * 0.9 + i


@fast
def growing():
    total = 1
    for _ in range(30):
        total *= 7
    return total


@fast
def unused(items):
    for i in range(len(items)):
        items[i] = items[i] * 7 // 8 + items[i - 1]


low_pass = Filter()


def frame():
    interpreted()
    fibonacci(7)
    sum(squares())
    built()
    with_helper()
    low_pass.smooth()
    growing()
    time.sleep_us(500)
