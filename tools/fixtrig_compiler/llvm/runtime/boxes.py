"""Integers as objects, and the truth and the order of objects."""

from fixtrig_compiler import errors
from fixtrig_compiler.llvm.runtime import layout
from fixtrig_compiler.llvm.runtime.calls import call_with_two
from fixtrig_compiler.llvm.runtime.firmware import drain_fuel, firmware, operate
from fixtrig_compiler.llvm.runtime.layout import NULL, SMALL_TAG, WORD, type_of
from fixtrig_compiler.llvm.runtime.primitives import (
    constant,
    fail,
    invoke,
    load,
    long,
    rare,
    scratch,
    setting,
    shared,
    state,
    store,
    uint,
)
from fixtrig_compiler.llvm.runtime.settings import Setting
from fixtrig_compiler.program import IS_PLAIN_INT

# A long int that is only passed along must not be made again, as a hard interrupt has no heap. So
# the state has a cache of the last few that were unboxed. It is a ring of entries, each a low word
# and its object, and after them the offset of the entry to use next.
_CACHE_ENTRIES = 8  # a power of two
_ENTRY_BYTES = 2 * WORD
_ENTRY_OBJECT = WORD
_RING_BYTES = _CACHE_ENTRIES * _ENTRY_BYTES
_NEXT_OFFSET = _RING_BYTES
LONG_INT_CACHE_WORDS = _RING_BYTES // WORD + 1
_C_BOOL = 1  # the only bit of a word that counts, when a C function returns a bool


@rare
def _low_64_bits(value: int) -> long:
    """The low 64 bits of an int object, which the firmware stores as an array's item."""
    item = scratch(2)
    invoke(firmware(layout.SET_ARRAY_ITEM), layout.INT64, item, 0, value)
    return (long(load(32, item + WORD)) << 32) | long(uint(load(32, item)))


@rare
def _is_within_64_bits(value: int) -> bool:
    too_large = operate(layout.GREATER, value, constant("0x7FFFFFFFFFFFFFFF"))
    too_small = operate(layout.LESS, value, constant("-0x7FFFFFFFFFFFFFFF - 1"))
    return too_large == too_small  # both are False, as they cannot both be True


@rare
def unbox_slow_path(value: int, is_checked: int) -> long:
    """The value of any int or bool; TypeError for another object.

    For one past 64 bits, it raises OverflowError if `is_checked`, and otherwise returns the low
    bits.
    """
    if value & SMALL_TAG:
        return long(value >> 1)
    if value == constant("True") or value == constant("False"):
        return long(value == constant("True"))
    if type_of(value) != constant("int"):
        if call_with_two(constant(IS_PLAIN_INT), value, NULL, 1) != constant("True"):
            fail(errors.NOT_AN_INT)
        value = operate(
            layout.ADD, value, layout.SMALL_ZERO
        )  # an int of a subclass becomes a plain one
    fits = _is_within_64_bits(value)
    if is_checked and not fits:
        fail(errors.PAST_64_BITS)
    result = _low_64_bits(value)
    if fits:
        cache = state() + setting(Setting.LONG_INT_CACHE)
        offset = load(32, cache + _NEXT_OFFSET) & (_RING_BYTES - _ENTRY_BYTES)
        store(32, cache + _NEXT_OFFSET, offset + _ENTRY_BYTES)
        store(32, cache + offset, int(result))
        store(32, cache + offset + _ENTRY_OBJECT, value)
    return result


@rare
def unbox_word_slow_path(value: int) -> int:
    """The value of any int or bool; OverflowError if it does not fit 32 bits."""
    result = unbox_slow_path(value, 1)
    if result != long(int(result)):
        fail(errors.PAST_32_BITS)
    return int(result)


def unbox_word(value: int) -> int:
    """The value of an int or a bool that fits 32 bits, with a fast path for a small int."""
    return (value >> 1) if value & SMALL_TAG else unbox_word_slow_path(value)


def unbox(value: int, is_checked: int) -> long:
    """The value of an int or a bool, as `unbox_slow_path`, with a fast path for a small int."""
    return long(value >> 1) if value & SMALL_TAG else unbox_slow_path(value, is_checked)


def is_long(value: int) -> bool:
    """Whether an object is a plain int that fits 64 bits."""
    return (value & SMALL_TAG) != 0 or (
        type_of(value) == constant("int") and _is_within_64_bits(value)
    )


def tagged(value: int) -> int:
    """The object for a value that is known to be a small int. The host also calls this."""
    return value + value + SMALL_TAG


@rare
def box_slow_path(value: long) -> int:
    """The object for any value: a small int, a long one from the cache, or else a new one."""
    if long(tagged(int(value)) >> 1) == value:
        return tagged(int(value))
    entry = state() + setting(Setting.LONG_INT_CACHE)
    while entry != state() + setting(Setting.LONG_INT_CACHE) + _RING_BYTES:
        cached = load(32, entry + _ENTRY_OBJECT)
        if load(32, entry) == int(value) and _low_64_bits(cached) == value:
            return cached
        entry += _ENTRY_BYTES
    item = scratch(2)
    store(32, item, int(value))
    store(32, item + WORD, int(value >> 32))
    return invoke(firmware(layout.GET_ARRAY_ITEM), layout.INT64, item, 0)


@rare
def box_word_slow_path(value: int) -> int:
    """The object for any word."""
    return box_slow_path(long(value))


def box_word(value: int) -> int:
    """The object for any word, with a fast path for a small int."""
    is_small = ((value + value) ^ value) >= 0  # doubling it keeps its sign
    return tagged(value) if is_small else box_word_slow_path(value)


def box(value: long) -> int:
    """The object for any value, with a fast path for a small int."""
    is_small = long(tagged(int(value)) >> 1) == value
    return tagged(int(value)) if is_small else box_slow_path(value)


def box_bool(value: bool) -> int:
    """The object True or False."""
    return constant("True") if value else constant("False")


def truth(value: int) -> bool:
    """Whether an object is true, as `if` finds it, with a fast path for a bool."""
    return value != constant("False") and (value == constant("True") or _truth_slow_path(value))


@shared
def _truth_slow_path(value: int) -> bool:
    if value & SMALL_TAG:
        return value != layout.SMALL_ZERO
    return value != constant("None") and (
        (drain_fuel(invoke(firmware(layout.IS_TRUE), value)) & _C_BOOL) != 0
    )


@rare
def test_slow_path(a: int, b: int, operator: int) -> bool:
    """Whether `a operator b` is true, for any objects. `operator` is the firmware's number."""
    return (invoke(firmware(layout.IS_TRUE), operate(operator, a, b)) & _C_BOOL) != 0


def _compare_small(a: int, b: int, operator: int) -> bool:
    """Compare two small ints, whose objects are in the same order as their values."""
    if operator == layout.LESS or operator == layout.GREATER_EQUAL:
        return (a < b) == (operator == layout.LESS)
    if operator == layout.GREATER or operator == layout.LESS_EQUAL:
        return (a > b) == (operator == layout.GREATER)
    return (a == b) == (operator == layout.EQUAL)


def test(a: int, b: int, operator: int) -> bool:
    """Whether `a operator b` is true, with a fast path for a comparison of small ints."""
    if operator <= layout.NOT_EQUAL and (a & b & SMALL_TAG):
        return _compare_small(a, b, operator)
    return test_slow_path(a, b, operator)


def binary_op(a: int, b: int, operator: int) -> int:
    """The object `a operator b`, with a fast path for a comparison of small ints."""
    if operator <= layout.NOT_EQUAL and (a & b & SMALL_TAG):
        return box_bool(_compare_small(a, b, operator))
    return operate(operator, a, b)
