"""Loops over any iterable.

A loop has an inline fast path for the one container that it most likely meets. Any other object
is left to these functions, which keep their position in the ITERATOR_WORDS at the address
`iterator`. Those are the firmware's own iterator, or else a plain sequence and an index.
"""

from fixtrig_compiler.llvm.runtime import generators, items, layout
from fixtrig_compiler.llvm.runtime.firmware import call_with_two, drain_fuel, firmware
from fixtrig_compiler.llvm.runtime.layout import NULL, SENTINEL, type_of
from fixtrig_compiler.llvm.runtime.primitives import (
    constant,
    invoke,
    likely,
    load,
    setting,
    shared,
    store,
)
from fixtrig_compiler.llvm.runtime.settings import Setting

ITERATOR_WORDS = 4  # the size of the firmware's mp_obj_iter_buf_t

# The firmware's words for an iterator that is an object of its own, of which the first is NULL.
_OBJECT = 4
_DRIVER_ARGUMENTS = 8  # which it does not use, so we keep `generators.driver_arguments` there
# The words for a sequence. The first is SENTINEL, where an iterator has a type or NULL.
_SEQUENCE = 4
_INDEX = 8
_LENGTH_OFFSET = 12


def _start_sequence(iterator: int, sequence: int, index: int, length_offset: int) -> None:
    store(32, iterator, SENTINEL)
    store(32, iterator + _SEQUENCE, sequence)
    store(32, iterator + _INDEX, index)
    store(32, iterator + _LENGTH_OFFSET, length_offset)


@shared
def start(owner: int, iterator: int) -> None:
    """Start a loop over any object."""
    offset = items.length_offset(owner)
    if offset:
        _start_sequence(iterator, owner, 0, offset)
    else:
        drain_fuel(invoke(firmware(layout.GET_ITERATOR), owner, iterator))
        if setting(Setting.HAS_GENERATORS) and not load(32, iterator):
            third = generators.driver_arguments(load(32, iterator + _OBJECT))
            store(32, iterator + _DRIVER_ARGUMENTS, third)


@shared
def advance(iterator: int) -> int:
    """The next item of a loop that `start` began, or NULL at its end."""
    if setting(Setting.HAS_GENERATORS) and not load(32, iterator):
        third = load(32, iterator + _DRIVER_ARGUMENTS)
        item = generators.next_item(load(32, iterator + _OBJECT), third) if third else NULL
        if item:
            return item
    if load(32, iterator) != SENTINEL:
        return drain_fuel(invoke(firmware(layout.NEXT), iterator))
    sequence = load(32, iterator + _SEQUENCE)
    index = load(32, iterator + _INDEX)
    if index >= load(32, sequence + load(32, iterator + _LENGTH_OFFSET)):
        return NULL
    store(32, iterator + _INDEX, index + 1)
    return items.get_item_at(sequence, index)


@shared
def start_reversed(owner: int, iterator: int) -> None:
    """Start a loop over `reversed(owner)`."""
    if type_of(owner) and not layout.is_instance(owner):  # so it has no __reversed__
        _start_sequence(iterator, owner, items.length(owner) - 1, 0)
    else:
        backwards = call_with_two(constant("reversed"), owner, NULL, 1)
        drain_fuel(invoke(firmware(layout.GET_ITERATOR), backwards, iterator))


@shared
def advance_reversed(iterator: int) -> int:
    """The next item of a loop that `start_reversed` began, or NULL at its end."""
    if load(32, iterator) != SENTINEL:
        return drain_fuel(invoke(firmware(layout.NEXT), iterator))
    index = load(32, iterator + _INDEX)
    if index < 0:
        return NULL
    store(32, iterator + _INDEX, index - 1)
    return items.get_item_at(load(32, iterator + _SEQUENCE), index)


def start_likely(owner: int, iterator: int, container: int) -> int:
    """Start a loop. Return its first index if `owner` is the likely container, or else -1."""
    if items.is_likely(owner, container):
        return 0
    start(owner, iterator)
    return -1


def attempt_likely(owner: int, index: int, container: int) -> tuple[int, int]:
    """The likely container's next item, or NULL; and the index after that. It skips any other."""
    if index < 0 or index >= items.length_of(owner, container):
        return NULL, index
    return items.item_of(owner, index, container), index + 1


def advance_likely(owner: int, iterator: int, index: int, container: int) -> tuple[int, int]:
    """The same as `attempt_likely`, for any loop that `start_likely` began."""
    if likely(index >= 0):
        return attempt_likely(owner, index, container)
    return advance(iterator), index
