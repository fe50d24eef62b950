"""Annotated buffers: which are taken, what their items hold, and how long their memory lasts."""

import gc
from array import array

from fast_expect import attempt, raises, refuses, same

from fixtrig.fast import (
    Int8Array,
    Int16Array,
    Int32Array,
    Uint8Array,
    Uint16Array,
    Uint32Array,
    fast,
)


@fast
def swap_int8(buf: Int8Array, at: int, value):
    old, buf[at] = buf[at], value
    return old


@fast
def swap_uint8(buf: Uint8Array, at: int, value):
    old, buf[at] = buf[at], value
    return old


@fast
def swap_int16(buf: Int16Array, at: int, value):
    old, buf[at] = buf[at], value
    return old


@fast
def swap_uint16(buf: Uint16Array, at: int, value):
    old, buf[at] = buf[at], value
    return old


@fast
def swap_int32(buf: Int32Array, at: int, value):
    old, buf[at] = buf[at], value
    return old


@fast
def swap_uint32(buf: Uint32Array, at: int, value):
    old, buf[at] = buf[at], value
    return old


KINDS = (
    ("b", swap_int8, -128, 127),
    ("B", swap_uint8, 0, 255),
    ("h", swap_int16, -32768, 32767),
    ("H", swap_uint16, 0, 65535),
    ("i", swap_int32, -1 << 31, (1 << 31) - 1),
    ("I", swap_uint32, 0, (1 << 32) - 1),
)


def case_only_the_annotated_kind_is_taken():
    has_floats = attempt(eval, "0.5") != "SyntaxError"
    for code, swap, _, _ in KINDS:
        for other in "bBhHiIqQ" + "fd" * has_floats:
            items = array(other, [1, 2, 3, 4])
            for given in (items, memoryview(items)[1:]):
                if other == code:
                    same(swap(given, -1, 4), 4)
                else:
                    refuses(TypeError, swap, given, 0, 1)
        if code != "B":
            refuses(TypeError, swap, bytearray(8), 0, 1)
            refuses(TypeError, swap, memoryview(bytearray(8)), 0, 1)


def case_an_item_holds_its_whole_range_and_no_more():
    for code, swap, low, high in KINDS:
        items = array(code, [7, 7, 7])
        for value in (low, high, high >> 1, (high >> 1) + 1, low >> 1, 0):
            swap(items, 1, value)
            same((list(items), swap(items, -2, 7)), ([7, value, 7], value))
        for value in (low - 1, high + 1, 1 << 32, -1 << 32, 1 << 64):
            refuses(OverflowError, swap, items, 1, value)
        refuses(TypeError, swap, items, 1, None)
        for at in (3, -4, 1 << 29):
            raises(IndexError, swap, items, at, 0)
        same(list(items), [7, 7, 7])


@fast
def add_to(small: Uint8Array, words: Uint32Array, amount: int):
    words[0] += amount
    small[0] += amount
    return words[0] >> 1, words[0] > 5, words[0] * 2, [word for word in words]


def case_arithmetic_on_items():
    small, words = bytearray([250]), array("I", [0xFFFFFFF0, 1 << 31])
    yield add_to(small, words, 5), list(small)
    refuses(OverflowError, add_to, small, words, 1)
    refuses(OverflowError, add_to, bytearray(1), words, 200)


@fast
def aliased(first: Int16Array, second: Int16Array, plain):
    first[1] = 1
    second[1] = 2
    seen = first[1]
    plain[1] = 3
    for i in range(3):
        second[i + 1] = first[i] + first[1]
    return seen, first[1]


def case_two_names_for_one_memory():
    items = array("h", range(10, 16))
    yield aliased(items, items, items), list(items)
    yield aliased(items, memoryview(items)[1:], memoryview(items)), list(items)


def litter(kept):
    """Collect, then fill whatever was freed."""
    gc.collect()
    kept.append([bytearray(b"\xee" * 96) for _ in range(4)])


@fast
def sum_of_a_view(kept):
    buf: Uint8Array = memoryview(bytearray(96))[32:]
    total = 0
    for i in range(8):
        buf[i] = i
        litter(kept)
        total += buf[i] + buf[63 - i]
    return total


@fast
def sum_of_a_temporary(kept):
    total = 0
    for value in bytearray(range(96))[88:]:
        litter(kept)
        total += value
    return total


@fast
def sum_while_rebinding(kept):
    buf: Uint8Array = memoryview(bytearray(range(96)))[88:]
    total = 0
    for value in buf:
        buf = bytearray(1)
        litter(kept)
        total += value + len(buf)
    return total


@fast
def sum_while_dropped(owner, kept):
    buf: Uint8Array = owner.pop()
    total = 0
    for i in range(88, 96):
        litter(kept)
        total += buf[i]
    return total


def case_a_buffer_lasts_while_it_is_in_use():
    kept = []
    same(sum_of_a_view(kept), 28)
    same(sum_of_a_temporary(kept), 732)
    same(sum_while_rebinding(kept), 740)
    same(sum_while_dropped([bytearray(range(96))], kept), 732)
    assert all(decoy == b"\xee" * 96 for decoys in kept for decoy in decoys)


@fast
def appends(buf: Int16Array):
    for value in buf:
        if value:
            buf.append(value - 1)
    return len(buf), buf[-2]


@fast
def takes_turns(first: Int16Array, second: Int16Array):
    for i in range(5):
        first[i % len(first)] += second[-1]
        first, second = second, first


def case_a_function_resizes_and_rebinds_its_own_buffers():
    same(appends(array("h", [200])), (201, 1))
    first, second = array("h", [1]), array("h", [2, 3, 4])
    takes_turns(first, second)
    yield list(first), list(second)
