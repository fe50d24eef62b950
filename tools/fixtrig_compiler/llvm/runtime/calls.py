"""Calling, being called, and raising."""

from fixtrig_compiler import errors
from fixtrig_compiler.llvm.runtime import layout as at
from fixtrig_compiler.llvm.runtime.layout import WORD, firmware, slot, slowly, type_of
from fixtrig_compiler.llvm.runtime.primitives import (
    constant,
    fail,
    invoke,
    load,
    rare,
    scratch,
    shared,
    state,
    store,
)

# Our function objects have these words, beside MicroPython's CONTEXT and CODE. Then comes a pair
# for each parameter: its name and its default.
OWN_CODE = 8  # the address at which to call its code, which a chip may not run where it was loaded
FRAME_BYTES = 16  # as a small int, if `stack.enter_large_frame` must first check for so many
KEPT_AT = 20  # as a small int, where the state keeps this function, or 0
NAME, PARAMETERS = 24, 28
_KEYWORD_SHIFT = 8
_FLAGS = at.IS_LEAF | at.TAKES_ROOM
_ALL_MARKS = at.OURS | _FLAGS


@shared
def call(function: int, count: int, arguments: int) -> int:
    """Call any object, through its type's own slot, which checks the stack.

    That check is skipped for one of our leaves, from any module. Its frame is small, and it goes
    deeper only through the firmware, which checks.
    """
    kind = type_of(function)
    if kind:
        mark = load(32, kind + at.MARK) - kind
        if (mark | at.TAKES_ROOM) == _ALL_MARKS:  # it is ours, and a leaf
            return invoke(load(32, function + OWN_CODE), function, count, 0, arguments)
        if (mark | _FLAGS) == _ALL_MARKS:  # it is ours
            return invoke(load(32, kind + at.SLOTS + WORD), function, count, 0, arguments)
        if slot(kind, at.CALL_SLOT):
            return slowly(invoke(slot(kind, at.CALL_SLOT), function, count, 0, arguments))
    return invoke(firmware(at.CALL), function, count, arguments)  # it raises TypeError


@shared
def call_to_unpack(function: int, count: int, arguments: int, length: int) -> int:
    """`call`, for a result that is only unpacked, into `length` items.

    There is room for such a tuple just before the arguments. One of our functions that takes room
    is told so by a count of keywords of -length, and then need not use the heap.
    """
    kind = type_of(function)
    if kind and (load(32, kind + at.MARK) - kind | at.IS_LEAF) == _ALL_MARKS:
        return invoke(load(32, kind + at.SLOTS + WORD), function, count, 0 - length, arguments)
    return call(function, count, arguments)


def true_keywords(keywords: int) -> int:
    """How many keywords a function that takes room was given."""
    return keywords & ~(keywords >> 31)


def call_slowly(function: int, count: int, arguments: int) -> int:
    """The firmware's own `call`."""
    return slowly(invoke(firmware(at.CALL), function, count, arguments))


def call_with_keywords(function: int, count: int, arguments: int, keywords: int) -> int:
    """`call`, where so many pairs of a name and a value follow the other arguments."""
    return call_slowly(function, count | keywords << _KEYWORD_SHIFT, arguments)


def with_self(count: int, arguments: int) -> tuple[int, int]:
    """The count and the address of a method's arguments, which start with its self, or NULL."""
    if load(32, arguments):
        return count + 1, arguments
    return count, arguments + WORD


@rare
def call_with_two(function: int, first: int, second: int, count: int) -> int:
    """Call an object with the first `count` of two arguments."""
    arguments = scratch(2)
    store(32, arguments, first)
    store(32, arguments + WORD, second)
    return call_slowly(function, count, arguments)


@shared
def own_class(function: int, parameters: int) -> int:
    """A method is made before its class, so until it first runs it keeps a lambda for that."""
    kept = function + PARAMETERS + 2 * WORD * parameters + WORD
    value = load(32, kept)
    if load(32, value) != constant("type"):
        value = call_with_two(value, 0, 0, 0)
        store(32, kept, value)
    return value


def throw(exception: int) -> None:
    """Raise an object. The firmware would ignore None, and refuses any other that is not one."""
    invoke(firmware(at.RAISE), at.SMALL_TAG if exception == constant("None") else exception)


@rare
def throw_failure(failure: int, line: int) -> None:
    """Raise one of our own errors."""
    error = call_with_two(constant("$error"), 2 * failure + 1, 2 * line + 1, 2)
    invoke(firmware(at.RAISE), error)


@rare
def bind(function: int, count: int, keywords: int, given: int, bound: int, sizes: int) -> None:
    """Put the arguments in the order of the parameters, with any defaults, at `bound`.

    `sizes` is the number of parameters, plus 256 times the number that can go by position.
    """
    if count > sizes >> 8:
        fail(errors.WRONG_ARGUMENTS)
    unused = keywords
    number = 0
    while number < sizes & 0xFF:
        parameter = function + PARAMETERS + 2 * WORD * number
        value = load(32, parameter + WORD)
        if number < count:
            value = load(32, given + WORD * number)
        else:
            pair = given + WORD * (count + 2 * keywords)
            while pair != given + WORD * count:
                pair -= 2 * WORD
                if load(32, pair) == load(32, parameter):
                    value = load(32, pair + WORD)
                    unused -= 1  # only once, so that a keyword which is given twice is left over
                    break
            if value == load(32, state() + at.DEFINE):
                fail(errors.WRONG_ARGUMENTS)
        store(32, bound + WORD * number, value)
        number += 1
    if unused:
        fail(errors.WRONG_ARGUMENTS)
