"""Calling any object, and raising.

`arguments` is the address of some objects, and `count` their number. The word below them is spare,
so that a self can be put before them.
"""

from fixtrig_compiler.llvm.runtime import convention, functions, instances, layout, maps, methods
from fixtrig_compiler.llvm.runtime.firmware import (
    call_slow_path,
    drain_fuel,
    firmware,
)
from fixtrig_compiler.llvm.runtime.layout import SMALL_TAG, WORD, slot, type_of
from fixtrig_compiler.llvm.runtime.primitives import (
    cache_for,
    constant,
    invoke,
    load,
    rare,
    scratch,
    setting,
    shared,
    state,
    store,
)
from fixtrig_compiler.llvm.runtime.settings import Setting


@shared
def _call_other(function: int, count: int, arguments: int) -> int:
    """Call an object that is not one of our functions."""
    if setting(Setting.HAS_INIT) and instances.is_a_class(function):
        instance = instances.construct(function, count, arguments)
        if instance:
            return instance
    if setting(Setting.HAS_CALLABLES) and layout.is_instance(function):
        method = maps.inherited(load(32, function), cache_for("__call__"))
        if functions.found_ours(method):
            store(32, arguments - WORD, function)
            return functions.call_ours(method, count + 1, 0, arguments - WORD)
    type_ = type_of(function)
    if type_ and slot(type_, layout.CALL_SLOT):
        return drain_fuel(invoke(slot(type_, layout.CALL_SLOT), function, count, 0, arguments))
    return invoke(firmware(layout.CALL), function, count, arguments)  # it raises TypeError


def _call(function: int, count: int, arguments: int) -> int:
    if functions.is_ours(function):
        return functions.call_ours(function, count, 0, arguments)
    return _call_other(function, count, arguments)


@shared
def call(function: int, count: int, arguments: int) -> int:
    """Call any object."""
    return _call(function, count, arguments)


def with_self(count: int, arguments: int) -> tuple[int, int]:
    """The count and the address of a method's arguments, less the first if that is NULL."""
    if load(32, arguments):
        return count, arguments
    return count - 1, arguments + WORD


@shared
def call_method(function: int, count: int, arguments: int) -> int:
    """Call what a lookup of a method gave. The first argument is its self, which may be NULL."""
    count, arguments = with_self(count, arguments)
    return _call(function, count, arguments)


@shared
def call_by_name(cache: int, count: int, arguments: int) -> int:
    """Look up a method of the first argument, and call it."""
    function = methods.our_method(load(32, arguments), cache)
    if function:
        return functions.call_ours(function, count, 0, arguments)
    function, its_self = methods.get_other_method(load(32, arguments), cache)
    store(32, arguments, its_self)
    return call_method(function, count, arguments)


@shared
def call_to_unpack(function: int, count: int, arguments: int, length: int) -> int:
    """Call an object whose result is only unpacked, into `length` items.

    The caller has left space for such a tuple just below the arguments. A function that
    RETURNS_ON_STACK is told so by a count of keywords of -length.
    """
    if functions.is_ours(function) and functions.signature(function) & convention.RETURNS_ON_STACK:
        return functions.call_ours(function, count, -length, arguments)
    return call(function, count, arguments)


@rare
def call_with_keywords(function: int, count: int, arguments: int, keywords: int) -> int:
    """Call an object. After `count` arguments come `keywords` pairs of a name and a value."""
    return call_slow_path(function, count | (keywords << layout.KEYWORDS_SHIFT), arguments)


@rare
def call_spread(has_self: int, counts: int, arguments: int) -> int:
    """Make a call that has a `*` or a `**`, with its words as the firmware's bytecode has them."""
    return drain_fuel(invoke(firmware(layout.CALL_SPREAD), has_self, counts, arguments))


def throw(exception: int) -> None:
    """Raise an object. The firmware would ignore None, and refuses any other that is not one."""
    invoke(
        firmware(layout.RAISE), layout.SMALL_ZERO if exception == constant("None") else exception
    )


@rare
def throw_failure(failure: int, line: int) -> None:
    """Raise the error that the preamble's `error` makes for a failure's number and a line."""
    arguments = scratch(3)
    store(32, arguments, 2 * failure + SMALL_TAG)
    store(32, arguments + WORD, 2 * line + SMALL_TAG)
    places = load(32, load(32, state() + convention.DEFINER) + convention.PLACES)
    store(32, arguments + 2 * WORD, places)
    invoke(firmware(layout.RAISE), call_slow_path(constant("$error"), 3, arguments))
