"""Well-known algorithms and everyday idioms, as people write them."""

import struct
from array import array
from collections import deque, namedtuple

from fast_expect import attempt, same

from fixtrig.fast import Int64, fast

Point = namedtuple("Point", ("x", "y"))


@fast
def rotate_left(x: Int64, n):
    return (x << n | x >> (32 - n)) & 0xFFFFFFFF


@fast
def murmur3(data, seed):
    h = seed & 0xFFFFFFFF
    for i in range(0, len(data) - 3, 4):
        k = (data[i] | data[i + 1] << 8 | data[i + 2] << 16 | data[i + 3] << 24) & 0xFFFFFFFF
        k = k * 0xCC9E2D51 & 0xFFFFFFFF
        k = rotate_left(k, 15) * 0x1B873593 & 0xFFFFFFFF
        h = (rotate_left(h ^ k, 13) * 5 + 0xE6546B64) & 0xFFFFFFFF
    h ^= len(data)
    h = (h ^ h >> 16) * 0x85EBCA6B & 0xFFFFFFFF
    h = (h ^ h >> 13) * 0xC2B2AE35 & 0xFFFFFFFF
    return h ^ h >> 16


@fast
def adler32(data):
    a, b = 1, 0
    for byte in data:
        a = (a + byte) % 65521
        b = (b + a) % 65521
    return b << 16 | a


@fast
def power_modulo(base: Int64, exponent, modulus):
    result: Int64 = 1
    while exponent:
        if exponent & 1:
            result = result * base % modulus
        base = base * base % modulus
        exponent >>= 1
    return result


def case_checksums():
    same(murmur3(b"test", 0), 0xBA6BD213)
    same(adler32(b"Wikipedia"), 0x11E60398)
    same(power_modulo(3, 2147483646, 2147483647), 1)


@fast
def euclid(a, b):
    if b == 0:
        return a, 1, 0
    divisor, x, y = euclid(b, a % b)
    return divisor, y, x - a // b * y


@fast
def quicksort(items, low, high):
    if low >= high:
        return
    pivot, i, j = items[(low + high) // 2], low, high
    while i <= j:
        while items[i] < pivot:
            i += 1
        while items[j] > pivot:
            j -= 1
        if i <= j:
            items[i], items[j] = items[j], items[i]
            i, j = i + 1, j - 1
    quicksort(items, low, j)
    quicksort(items, i, high)


def case_recursion():
    same(euclid(832040, 514229), (1, 196418, -317811))
    numbers = [n * 7919 % 251 - 99 for n in range(60)]
    for items in (numbers[:], array("h", numbers), list(map(str, numbers))):
        expected = sorted(items)
        quicksort(items, 0, len(items) - 1)
        same(list(items), expected)


@fast
def line(start, end):
    x, y = start
    dx, dy = abs(end.x - x), -abs(end.y - y)
    error, points = dx + dy, []
    while (x, y) != (end.x, end.y):
        points.append(Point(x, y))
        twice = 2 * error
        if twice >= dy:
            error += dy
            x += 1 if x < end.x else -1
        if twice <= dx:
            error += dx
            y += 1 if y < end.y else -1
    return [tuple(point) for point in points]


@fast
def steps_to_each_cell(maze, start):
    steps, waiting = {start: 0}, deque([start], 64)
    while len(waiting):
        x, y = here = waiting.popleft()
        for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            there = x + dx, y + dy
            if maze[y + dy][x + dx] != "#" and there not in steps:
                steps[there] = steps[here] + 1
                waiting.append(there)
    return sorted(steps.items())


@fast
def report(packet):
    kind, level = struct.unpack_from("<Bh", packet, 1)
    whole, tenths = divmod(abs(level), 10)
    counts = {}
    for i in reversed(range(len(packet))):
        counts[packet[i] & 1] = counts.get(packet[i] & 1, 0) + i
    return "%s%d.%d" % ("-" * (level < 0), whole, tenths), f"{kind:02x}", counts[0], counts[1]


def case_idioms():
    yield line(Point(0, 0), Point(7, -3)), line(Point(2, 5), Point(1, 1))
    yield steps_to_each_cell(["#####", "#  ##", "## ##", "#   #", "#####"], (1, 1))
    yield report(b"\x00\x1b\x85\xff\x02"), attempt(report, b"\0\0\0\0")
