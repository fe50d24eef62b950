"""Being called: putting a call's arguments in the order of a function's parameters.

These take the parameters of the calling convention, and no state, so that a call of them is short.
"""

from fixtrig_compiler import errors
from fixtrig_compiler.llvm.runtime import convention, functions, layout
from fixtrig_compiler.llvm.runtime.convention import COUNT_MASK, PARAMETER_BYTES, PARAMETERS
from fixtrig_compiler.llvm.runtime.firmware import call_with_two, firmware
from fixtrig_compiler.llvm.runtime.layout import NULL, WORD
from fixtrig_compiler.llvm.runtime.primitives import (
    act_as,
    constant,
    fail,
    invoke,
    load,
    rare,
    shared,
    state,
    store,
)


def keyword_count(keywords: int) -> int:
    """The real number of keywords, in a function that `call_to_unpack` may pass a negative one."""
    return keywords & ~(keywords >> 31)  # max(keywords, 0), with no branch


@shared
def own_class(function: int, parameters: int) -> int:
    """The class in which a method was defined. `parameters` is how many the method has.

    A method is made before its class, so until it first runs it keeps a lambda that gives the
    class.
    """
    last_pair = function + PARAMETERS + PARAMETER_BYTES * parameters
    default = last_pair + convention.PARAMETER_DEFAULT
    value = load(32, default)
    if load(32, value) != constant("type"):
        value = call_with_two(value, NULL, NULL, 0)
        store(32, default, value)
    return value


def _named_count(function: int) -> int:
    return (functions.signature(function) >> convention.NAMED_SHIFT) & COUNT_MASK


def _positional_count(function: int) -> int:
    keyword_only = (functions.signature(function) >> convention.KEYWORD_ONLY_SHIFT) & COUNT_MASK
    return _named_count(function) - keyword_only


@rare
def _fill(function: int, given: int, arguments: int, pairs: int, end: int, ordered: int) -> int:
    """Copy each named parameter's argument to `ordered`, and return how many were keywords.

    The first `given` are at `arguments`. The keywords lie from `pairs` up to `end`.
    """
    used_keywords = 0
    index = 0
    while index < _named_count(function):
        parameter = function + PARAMETERS + PARAMETER_BYTES * index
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
            if value == load(32, state() + convention.DEFINER):  # it has no default
                fail(errors.WRONG_ARGUMENTS)
        store(32, ordered + WORD * index, value)
        index += 1
    return used_keywords


@rare
def bind(function: int, count: int, keywords: int, arguments: int, ordered: int) -> int:
    """Copy a call's arguments to `ordered`, with any defaults, and return that address."""
    act_as(load(32, function + convention.STATE), load(32, function + convention.LINE) >> 1)
    pairs = arguments + WORD * count
    end = pairs + 2 * WORD * keywords
    if count > _positional_count(function):
        fail(errors.WRONG_ARGUMENTS)
    if keywords != _fill(function, count, arguments, pairs, end, ordered):
        fail(errors.WRONG_ARGUMENTS)
    return ordered


def _is_parameter(function: int, name: int) -> bool:
    index = _named_count(function)
    while index:
        index -= 1
        if load(32, function + PARAMETERS + PARAMETER_BYTES * index) == name:
            return True
    return False


@shared
def bind_with_stars(function: int, count: int, keywords: int, arguments: int, ordered: int) -> int:
    """Do as `bind` does, and then add a tuple for a `*` and a dict for a `**`."""
    act_as(load(32, function + convention.STATE), load(32, function + convention.LINE) >> 1)
    given = _positional_count(function)
    if count < given:
        given = count
    pair = arguments + WORD * count
    end = pair + 2 * WORD * keywords
    left_over = keywords - _fill(function, given, arguments, pair, end, ordered)
    starred = ordered + WORD * _named_count(function)
    if functions.signature(function) & convention.HAS_STAR:
        rest = invoke(firmware(layout.NEW_TUPLE), count - given, arguments + WORD * given)
        store(32, starred, rest)
        starred += WORD
    elif count > given:
        fail(errors.WRONG_ARGUMENTS)
    if functions.signature(function) & convention.HAS_DOUBLE_STAR:
        store(32, starred, invoke(firmware(layout.NEW_DICT), keywords))  # as the firmware sizes it
        while pair != end:
            if not _is_parameter(function, load(32, pair)):
                name = load(32, pair)
                invoke(firmware(layout.DICT_STORE), load(32, starred), name, load(32, pair + WORD))
            pair += 2 * WORD
        # A keyword that is passed twice is stored only once, and so is left over.
        left_over -= load(32, load(32, starred) + layout.MAP) >> layout.USED_SHIFT
    if left_over:
        fail(errors.WRONG_ARGUMENTS)
    return ordered
