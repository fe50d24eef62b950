"""Calling, being called, and raising. `convention.py` explains the calling convention."""

from fixtrig_compiler import errors
from fixtrig_compiler.llvm.runtime import convention, layout
from fixtrig_compiler.llvm.runtime.firmware import drain_fuel, firmware
from fixtrig_compiler.llvm.runtime.layout import NULL, SMALL_TAG, WORD, slot, type_of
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

POSITIONAL_SHIFT = 8  # of the second count that `bind` takes in one word
_COUNT_MASK = (1 << POSITIONAL_SHIFT) - 1
HAS_STAR, HAS_DOUBLE_STAR = 1 << 16, 1 << 17  # more bits of that word, for `bind_with_stars`
_MARK_WITH_ALL_FLAGS = convention.OURS | convention.ALL_FLAGS


@shared
def call(function: int, count: int, arguments: int) -> int:
    """Call any object with the `count` objects at the address `arguments`.

    The call goes through the slot of the object's type, which checks the stack. One of our leaves,
    from any module, is called directly.
    """
    type_ = type_of(function)
    if type_:
        mark = load(32, type_ + convention.MARK) - type_
        if (mark | convention.RETURNS_ON_STACK) == _MARK_WITH_ALL_FLAGS:  # it is ours, and a leaf
            return invoke(load(32, function + convention.OWN_CODE), function, count, 0, arguments)
        if (mark | convention.ALL_FLAGS) == _MARK_WITH_ALL_FLAGS:  # it is ours
            return invoke(load(32, type_ + convention.TYPE_CALL), function, count, 0, arguments)
        if slot(type_, layout.CALL_SLOT):
            return drain_fuel(invoke(slot(type_, layout.CALL_SLOT), function, count, 0, arguments))
    return invoke(firmware(layout.CALL), function, count, arguments)  # it raises TypeError


@shared
def call_to_unpack(function: int, count: int, arguments: int, length: int) -> int:
    """Call an object whose result is only unpacked, into `length` items.

    The caller has left space for such a tuple just below the arguments. A function that
    RETURNS_ON_STACK is told so by a count of keywords of -length.
    """
    type_ = type_of(function)
    if type_:
        mark = load(32, type_ + convention.MARK) - type_
        if (mark | convention.IS_LEAF) == _MARK_WITH_ALL_FLAGS:  # it is ours, and RETURNS_ON_STACK
            checked_call = load(32, type_ + convention.TYPE_CALL)
            return invoke(checked_call, function, count, -length, arguments)
    return call(function, count, arguments)


def keyword_count(keywords: int) -> int:
    """The real number of keywords, in a function that `call_to_unpack` may pass a negative one."""
    return keywords & ~(keywords >> 31)  # max(keywords, 0), with no branch


def call_slow_path(function: int, count: int, arguments: int) -> int:
    """Have the firmware call an object with the `count` objects at the address `arguments`."""
    return drain_fuel(invoke(firmware(layout.CALL), function, count, arguments))


def call_with_keywords(function: int, count: int, arguments: int, keywords: int) -> int:
    """Call an object. After `count` arguments come `keywords` pairs of a name and a value."""
    return call_slow_path(function, count | (keywords << layout.KEYWORDS_SHIFT), arguments)


def call_spread(has_self: int, counts: int, arguments: int) -> int:
    """Make a call that has a `*` or a `**`, with its words as the firmware's bytecode has them."""
    return drain_fuel(invoke(firmware(layout.CALL_SPREAD), has_self, counts, arguments))


def with_self(count: int, arguments: int) -> tuple[int, int]:
    """The count and the address of a method's arguments, with its self if it has one.

    The first word at `arguments` is the self, or NULL. `count` does not include it.
    """
    if load(32, arguments):
        return count + 1, arguments
    return count, arguments + WORD


@rare
def call_with_two(function: int, first: int, second: int, count: int) -> int:
    """Call an object with the first `count` of two arguments."""
    arguments = scratch(2)
    store(32, arguments, first)
    store(32, arguments + WORD, second)
    return call_slow_path(function, count, arguments)


@shared
def own_class(function: int, parameters: int) -> int:
    """The class in which a method was defined. `parameters` is how many the method has.

    A method is made before its class, so until it first runs it keeps a lambda that gives the
    class.
    """
    last_pair = function + convention.PARAMETERS + convention.PARAMETER_BYTES * parameters
    default = last_pair + convention.PARAMETER_DEFAULT
    value = load(32, default)
    if load(32, value) != constant("type"):
        value = call_with_two(value, NULL, NULL, 0)
        store(32, default, value)
    return value


def throw(exception: int) -> None:
    """Raise an object. The firmware would ignore None, and refuses any other that is not one."""
    invoke(
        firmware(layout.RAISE), layout.SMALL_ZERO if exception == constant("None") else exception
    )


@rare
def throw_failure(failure: int, line: int) -> None:
    """Raise the error that the preamble's `error` makes for a failure's number and a line."""
    error = call_with_two(constant("$error"), 2 * failure + SMALL_TAG, 2 * line + SMALL_TAG, 2)
    invoke(firmware(layout.RAISE), error)


@rare
def _fill(
    function: int, given: int, arguments: int, pairs: int, end: int, ordered: int, wanted: int
) -> int:
    """Copy `wanted` arguments to `ordered`, and return how many of them were keywords.

    The first `given` are at `arguments`. The keywords lie from `pairs` up to `end`.
    """
    used_keywords = 0
    index = 0
    while index < wanted:
        parameter = function + convention.PARAMETERS + convention.PARAMETER_BYTES * index
        value = load(32, parameter + convention.PARAMETER_DEFAULT)
        if index < given:
            value = load(32, arguments + WORD * index)
        else:
            pair = end
            while pair != pairs:
                pair -= 2 * WORD
                if load(32, pair) == load(32, parameter):
                    value = load(32, pair + WORD)
                    # It counts just once, so a keyword that is passed twice is left over.
                    used_keywords += 1
                    break
            if value == load(32, state() + convention.DEFINE):  # it has no default
                fail(errors.WRONG_ARGUMENTS)
        store(32, ordered + WORD * index, value)
        index += 1
    return used_keywords


@rare
def bind(
    function: int, count: int, keywords: int, arguments: int, ordered: int, counts: int
) -> None:
    """Copy a call's arguments to `ordered`, in the order of the parameters, with any defaults.

    The first four parameters are those of the calling convention. `counts` is the number of the
    function's parameters, plus the number that can go by position shifted left by
    POSITIONAL_SHIFT.
    """
    pairs = arguments + WORD * count
    end = pairs + 2 * WORD * keywords
    if count > (counts >> POSITIONAL_SHIFT) or keywords != _fill(
        function, count, arguments, pairs, end, ordered, counts & _COUNT_MASK
    ):
        fail(errors.WRONG_ARGUMENTS)


def _is_parameter(function: int, name: int, named: int) -> bool:
    while named:
        named -= 1
        if load(32, function + convention.PARAMETERS + convention.PARAMETER_BYTES * named) == name:
            return True
    return False


@shared
def bind_with_stars(
    function: int, count: int, keywords: int, arguments: int, ordered: int, counts: int
) -> None:
    """Do as `bind` does, and then add a tuple for HAS_STAR and a dict for HAS_DOUBLE_STAR."""
    named = counts & _COUNT_MASK
    given = (counts >> POSITIONAL_SHIFT) & _COUNT_MASK
    if count < given:
        given = count
    pair = arguments + WORD * count
    end = pair + 2 * WORD * keywords
    left_over = keywords - _fill(function, given, arguments, pair, end, ordered, named)
    ordered += WORD * named
    if counts & HAS_STAR:
        rest = invoke(firmware(layout.NEW_TUPLE), count - given, arguments + WORD * given)
        store(32, ordered, rest)
        ordered += WORD
    elif count > given:
        fail(errors.WRONG_ARGUMENTS)
    if counts & HAS_DOUBLE_STAR:
        store(32, ordered, invoke(firmware(layout.NEW_DICT), keywords))  # as the firmware sizes it
        while pair != end:
            if not _is_parameter(function, load(32, pair), named):
                name = load(32, pair)
                invoke(firmware(layout.DICT_STORE), load(32, ordered), name, load(32, pair + WORD))
            pair += 2 * WORD
        # A keyword that is passed twice is stored only once, and so is left over.
        left_over -= load(32, load(32, ordered) + layout.MAP) >> layout.USED_SHIFT
    if left_over:
        fail(errors.WRONG_ARGUMENTS)
