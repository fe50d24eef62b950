"""Integers as objects, and the truth and the order of objects."""

from fixtrig_compiler import errors
from fixtrig_compiler.llvm.runtime import layout as at
from fixtrig_compiler.llvm.runtime.calls import call_with_two
from fixtrig_compiler.llvm.runtime.layout import (
    SMALL_TAG,
    WORD,
    firmware,
    operate,
    slowly,
    type_of,
)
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
from fixtrig_compiler.program import IS_PLAIN_INT

# A long int that is only passed along must not be made again, as a hard interrupt has no heap. So
# the state keeps the last few that were unboxed, each after its low word, and then the next place.
_RECENT_BYTES = 8 * 2 * WORD
RECENT_WORDS = _RECENT_BYTES // WORD + 1
_INT64_CODE = ord("q")


@rare
def _low_64_bits(value: int) -> long:
    room = scratch(2)
    invoke(firmware(at.SET_ARRAY_ITEM), _INT64_CODE, room, 0, value)
    return long(load(32, room + WORD)) << 32 | long(uint(load(32, room)))


@rare
def _is_within_64_bits(value: int) -> bool:
    too_large = operate(at.MORE, value, constant("0x7FFFFFFFFFFFFFFF"))
    return too_large == operate(at.LESS, value, constant("-0x7FFFFFFFFFFFFFFF - 1"))


@rare
def unbox_slowly(value: int, is_checked: int) -> long:
    """Any int or bool. If not `is_checked`, one past 64 bits gives its low ones."""
    if value & SMALL_TAG:
        return long(value >> 1)
    if value == constant("True") or value == constant("False"):
        return long(value == constant("True"))
    if type_of(value) != constant("int"):
        if call_with_two(constant(IS_PLAIN_INT), value, 0, 1) != constant("True"):
            fail(errors.NOT_AN_INT)
        value = operate(at.ADD, value, SMALL_TAG)
    fits = _is_within_64_bits(value)
    if is_checked and not fits:
        fail(errors.PAST_64_BITS)
    result = _low_64_bits(value)
    if fits:
        recent = state() + setting("recent")
        offset = load(32, recent + _RECENT_BYTES) & (_RECENT_BYTES - 2 * WORD)
        store(32, recent + _RECENT_BYTES, offset + 2 * WORD)
        store(32, recent + offset, int(result))
        store(32, recent + offset + WORD, value)
    return result


@rare
def unbox_word_slowly(value: int) -> int:
    """Any int or bool that fits 32 bits."""
    result = unbox_slowly(value, 1)
    if result != long(int(result)):
        fail(errors.PAST_32_BITS)
    return int(result)


def unbox_word(value: int) -> int:
    """The same, at once for a small int."""
    return value >> 1 if value & SMALL_TAG else unbox_word_slowly(value)


def unbox(value: int, is_checked: int) -> long:
    """`unbox_slowly`, at once for a small int."""
    return long(value >> 1) if value & SMALL_TAG else unbox_slowly(value, is_checked)


def is_long(value: int) -> bool:
    """Whether an object is a plain int that fits 64 bits."""
    return value & SMALL_TAG != 0 or (
        type_of(value) == constant("int") and _is_within_64_bits(value)
    )


def tagged(value: int) -> int:
    """The object for a value that is known to be small."""
    return value + value + SMALL_TAG


@rare
def box_slowly(value: long) -> int:
    """The object for any value."""
    if long(tagged(int(value)) >> 1) == value:
        return tagged(int(value))
    entry = state() + setting("recent")
    while entry != state() + setting("recent") + _RECENT_BYTES:
        recent = load(32, entry + WORD)
        if load(32, entry) == int(value) and _low_64_bits(recent) == value:
            return recent
        entry += 2 * WORD
    room = scratch(2)
    store(32, room, int(value))
    store(32, room + WORD, int(value >> 32))
    return invoke(firmware(at.GET_ARRAY_ITEM), _INT64_CODE, room, 0)


@rare
def box_word_slowly(value: int) -> int:
    """The object for any word."""
    return box_slowly(long(value))


def box_word(value: int) -> int:
    """The same, at once if it is small."""
    return tagged(value) if (value + value) ^ value >= 0 else box_word_slowly(value)


def box(value: long) -> int:
    """`box_slowly`, at once if it is small."""
    return tagged(int(value)) if long(tagged(int(value)) >> 1) == value else box_slowly(value)


def box_bool(value: bool) -> int:
    """True or False."""
    return constant("True") if value else constant("False")


def truth(value: int) -> bool:
    """What `if` makes of an object."""
    return value != constant("False") and (value == constant("True") or _truth(value))


@shared
def _truth(value: int) -> bool:
    if value & SMALL_TAG:
        return value != SMALL_TAG
    return value != constant("None") and slowly(invoke(firmware(at.IS_TRUE), value)) & 1 != 0


@rare
def test_slowly(a: int, b: int, operator: int) -> bool:
    """The truth of what any operator gives."""
    return invoke(firmware(at.IS_TRUE), operate(operator, a, b)) & 1 != 0


def _order(a: int, b: int, operator: int) -> bool:
    """A comparison of small ints, which are in the order of their objects."""
    if operator == at.LESS or operator == at.MORE_EQUAL:
        return (a < b) == (operator == at.LESS)
    if operator == at.MORE or operator == at.LESS_EQUAL:
        return (a > b) == (operator == at.MORE)
    return (a == b) == (operator == at.EQUAL)


def test(a: int, b: int, operator: int) -> bool:
    """`test_slowly`, at once for a comparison of small ints."""
    if operator <= at.NOT_EQUAL and a & b & SMALL_TAG:
        return _order(a, b, operator)
    return test_slowly(a, b, operator)


def result_of(a: int, b: int, operator: int) -> int:
    """What any operator gives, at once for a comparison of small ints."""
    if operator <= at.NOT_EQUAL and a & b & SMALL_TAG:
        return box_bool(_order(a, b, operator))
    return operate(operator, a, b)
