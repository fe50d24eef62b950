"""Calls a scalar function on many inputs. CPython runs this too, to give the expected results."""

import gc
from binascii import crc32


def varied(words, turn):
    """New words of the same sizes."""
    return [w ^ turn * 2654435761 % (abs(w) // 2 + 1) for w in words]


def pool_for(words, low, high, zero_is_legal):
    """These words, each moved into low..high if it is not there."""
    if high - low < 0xFFFFFFFF:
        words = [w if low <= w <= high else low + w % (high - low + 1) for w in words]
    return words if zero_is_legal else [w or 1 for w in words]


def every_combination(pools):
    rows = [()]
    for pool in pools:
        rows = [row + (value,) for row in rows for value in pool]
    return list(zip(*rows))


def shuffled(pools, turn):
    """Columns of arguments. Each turn pairs the pools' values up in a new way."""
    shifts = [(turn + 1) * k * k % len(pool) for k, pool in enumerate(pools)]
    return [pool[shift:] + pool[:shift] for pool, shift in zip(pools, shifts)]


def checksum(f, columns):
    return crc32(repr(list(map(f, *columns))).encode())


def bytes_allocated(f, columns):
    """Call f on every row under heap_lock, which raises; then unlocked, and weigh the heap."""
    import micropython

    letters = ", ".join("abcd"[: len(columns)])
    names = {}
    exec("def loop(f, rows):\n for %s, in rows: f(%s)" % (letters, letters), names)
    loop = names["loop"]
    rows = list(zip(*columns))
    micropython.heap_lock()
    try:
        loop(f, rows)
    finally:
        micropython.heap_unlock()
    gc.disable()
    before = gc.mem_alloc()
    loop(f, rows)
    after = gc.mem_alloc()
    gc.enable()
    return after - before


def with_small_results(f, columns):
    return list(zip(*[row for row in zip(*columns) if -0x40000000 < f(*row) <= 0x3FFFFFFF]))
