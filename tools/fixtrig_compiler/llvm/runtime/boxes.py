"""Integers as objects, and the truth of objects and their operators."""

from fixtrig_compiler import errors
from fixtrig_compiler.llvm.runtime import layout
from fixtrig_compiler.llvm.runtime.firmware import call_with_two, drain_fuel, firmware
from fixtrig_compiler.llvm.runtime.layout import NULL, SMALL_TAG, WORD, type_of
from fixtrig_compiler.llvm.runtime.primitives import (
    constant,
    doubled,
    fail,
    invoke,
    likely,
    load,
    long,
    rare,
    scratch,
    setting,
    shared,
    shared_state,
    store,
)
from fixtrig_compiler.llvm.runtime.settings import Setting
from fixtrig_compiler.llvm.runtime.special_methods import binary_op
from fixtrig_compiler.program import PLAIN_INT

# A long int that is only passed along must not be made again, as a hard interrupt has no heap. So
# the shared state has a cache of the last few that were unboxed. It is a ring of entries, each a
# low word and its object, and after them the offset of the entry that was used last.
_CACHE_ENTRIES = 8  # a power of two
_ENTRY_BYTES = 2 * WORD
_ENTRY_OBJECT = WORD
_RING_BYTES = _CACHE_ENTRIES * _ENTRY_BYTES
_LAST_OFFSET = _RING_BYTES
LONG_INT_CACHE_WORDS = _RING_BYTES // WORD + 1
_DIGITS_IN_A_LONG = 64 // layout.DIGIT_BITS
NOT_AN_INT, FITS, TOO_LARGE = range(3)  # what `read_int` finds
_C_BOOL = 1  # the only bit of a word that counts, when a C function returns a bool


@rare
def read_long(value: int) -> tuple[long, bool]:
    """The low 64 bits of a long int, and whether those are all of it."""
    count = load(32, value + layout.DIGIT_COUNT)
    fits = count <= _DIGITS_IN_A_LONG
    if not fits:
        count = _DIGITS_IN_A_LONG
    bits = long(0)
    while count:
        count -= 1
        digit = load(layout.DIGIT_BITS, load(32, value + layout.DIGITS) + 2 * count)
        bits = (bits << layout.DIGIT_BITS) | long(digit)
    if load(32, value + layout.LONG_FLAGS) & layout.IS_NEGATIVE:
        return -bits, fits and -bits <= 0
    return bits, fits and bits >= 0


@rare
def read_int(value: int) -> tuple[long, int]:
    """The low 64 bits of any object that is a plain int, and NOT_AN_INT, FITS or TOO_LARGE."""
    if value & SMALL_TAG:
        return long(value >> 1), FITS
    if type_of(value) != constant("int"):
        return long(0), NOT_AN_INT
    bits, fits = read_long(value)
    if not fits:
        return bits, TOO_LARGE
    cache = shared_state() + setting(Setting.LONG_INT_CACHE)
    offset = load(32, cache + _LAST_OFFSET) & (_RING_BYTES - _ENTRY_BYTES)
    if load(32, cache + offset + _ENTRY_OBJECT) != value:
        offset = (offset + _ENTRY_BYTES) & (_RING_BYTES - _ENTRY_BYTES)
        store(32, cache + _LAST_OFFSET, offset)
        store(32, cache + offset, int(bits))
        store(32, cache + offset + _ENTRY_OBJECT, value)
    return bits, FITS


@rare
def unbox_slow_path(value: int, is_checked: int) -> long:
    """The value of any int or bool, or of an object's `__int__`; TypeError for any other.

    For one past 64 bits, it raises OverflowError if `is_checked`, and otherwise returns the low
    bits.
    """
    bits, outcome = read_int(value)
    if outcome == NOT_AN_INT:
        if value == constant("True") or value == constant("False"):
            return long(value == constant("True"))
        bits, outcome = read_int(call_with_two(constant(PLAIN_INT), value, NULL, 1))
        if outcome == NOT_AN_INT:
            fail(errors.NOT_AN_INT)
    if is_checked and outcome == TOO_LARGE:
        fail(errors.PAST_64_BITS)
    return bits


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


def tagged(value: int) -> int:
    """The object for a value that is known to be a small int. The host also calls this."""
    return value + value + SMALL_TAG


@rare
def box_slow_path(value: long) -> int:
    """The object for any value: a small int, a long one from the cache, or else a new one."""
    if long(tagged(int(value)) >> 1) == value:
        return tagged(int(value))
    cache = shared_state() + setting(Setting.LONG_INT_CACHE)
    age = 0  # the newest comes first, as an older one may be equal but not the same
    while age != _RING_BYTES:
        entry = cache + ((load(32, cache + _LAST_OFFSET) - age) & (_RING_BYTES - _ENTRY_BYTES))
        cached = load(32, entry + _ENTRY_OBJECT)
        if load(32, entry) == int(value) and not (cached & SMALL_TAG):  # each starts as a small 0
            bits, _ = read_long(cached)
            if bits == value:
                return cached
        age += _ENTRY_BYTES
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
    twice, is_long = doubled(value)
    return (twice + SMALL_TAG) if likely(not is_long) else box_word_slow_path(value)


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


def plain_truth(value: int) -> tuple[bool, bool]:
    """The truth of a bool or a small int, and whether the object is one of those."""
    if value & SMALL_TAG:
        return value != layout.SMALL_ZERO, True
    if value == constant("True"):
        return True, True
    return False, value == constant("False")


@shared
def _truth_slow_path(value: int) -> bool:
    if value & SMALL_TAG:
        return value != layout.SMALL_ZERO
    return value != constant("None") and (
        (drain_fuel(invoke(firmware(layout.IS_TRUE), value)) & _C_BOOL) != 0
    )


@shared
def test(a: int, b: int, operator: int) -> bool:
    """Whether `a operator b` is true, as for `binary_op`."""
    return truth(binary_op(a, b, operator))
