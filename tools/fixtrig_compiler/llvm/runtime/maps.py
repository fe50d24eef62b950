"""Finding a name in a map or in a class, through an inline cache. Nothing here runs any Python.

A `cache` is the offset from the state of an inline cache: a name, and the index of the entry where
it was last found. Each use compares the key at that index with the name, so a cache can miss but
is never stale. A `table` is the address of a map, and an `entry` that of a key and its value.
"""

from fixtrig_compiler.llvm.runtime import convention, layout
from fixtrig_compiler.llvm.runtime.layout import (
    ENTRY_BYTES,
    NULL,
    SENTINEL,
    WORD,
    is_class,
    is_instance,
    slot,
)
from fixtrig_compiler.llvm.runtime.primitives import (
    assume,
    cache_for,
    constant,
    load,
    load_item,
    shared,
    state,
    store,
    store_item,
    uint,
)


def name_of(cache: int) -> int:
    """The interned string that an inline cache is for."""
    return load(32, state() + cache)


def value_at(entry: int) -> int:
    """The value of an entry."""
    return load_item(32, entry + layout.ENTRY_VALUE)


def set_value_at(entry: int, value: int) -> None:
    """Give an entry another value."""
    store_item(32, entry + layout.ENTRY_VALUE, value)


def cached_entry(table: int, cache: int) -> int:
    """The entry at the cached index if that has the name, or else NULL."""
    index = load(32, state() + cache + convention.CACHED_INDEX)
    if uint(index) >= uint(load(32, table + layout.MAP_SIZE)):
        return NULL
    entry = load(32, table + layout.MAP_TABLE) + ENTRY_BYTES * index
    if load(32, entry) != name_of(cache):
        return NULL
    assume(entry != NULL)
    return entry


def scan(table: int, cache: int) -> int:
    """The name's entry, whose index is then cached, or NULL.

    It tries each entry, since a hash would take a division.
    """
    name = name_of(cache)
    first = load(32, table + layout.MAP_TABLE)
    offset = ENTRY_BYTES * load(32, table + layout.MAP_SIZE) - ENTRY_BYTES
    while offset >= 0:
        if load(32, first + offset) == name:
            store(32, state() + cache + convention.CACHED_INDEX, offset >> layout.ENTRY_SHIFT)
            assume(first + offset != NULL)
            return first + offset
        offset -= ENTRY_BYTES
    return NULL


@shared
def search(table: int, cache: int) -> int:
    """The name's entry, or NULL. It tries the inline cache first."""
    entry = cached_entry(table, cache)
    return entry if entry else scan(table, cache)


def may_have(table: int, name: int, other_name: int) -> bool:
    """False only if a map has neither of two names, which may be the same.

    It takes two entries at a time. They share a block of the heap, so the second can be read even
    if the map ends before it.
    """
    entry = load(32, table + layout.MAP_TABLE)
    end = entry + ENTRY_BYTES * load(32, table + layout.MAP_SIZE)
    while uint(entry) < uint(end):
        key = load(32, entry)
        if key == name or key == other_name:
            return True
        key = load(32, entry + ENTRY_BYTES)
        if key == name or key == other_name:
            return True
        entry += 2 * ENTRY_BYTES
    return False


# The maps of objects


def _empty_map() -> int:
    """A map of which only the size may be read."""
    return state() + convention.NO_MEMBERS - layout.MAP_SIZE


def members(owner: int) -> int:
    """The map of an instance's attributes, or an empty map for any other object."""
    return (owner + layout.MAP) if is_instance(owner) else _empty_map()


def is_module(owner: int) -> bool:
    """Whether an object is a module."""
    return layout.type_of(owner) == constant("type(__import__('sys'))")


def module_members(owner: int) -> int:
    """The map of a module's globals, or an empty map for any other object."""
    return (load(32, owner + layout.GLOBALS) + layout.MAP) if is_module(owner) else _empty_map()


def own_globals() -> int:
    """The map of this module's globals."""
    return load(32, state() + convention.GLOBALS)


def globals_of(function: int) -> int:
    """The map of the globals of one of our functions."""
    return load(32, load(32, function + convention.STATE) + convention.GLOBALS)


# Classes


def _dict_of(type_: int) -> int:
    """The map of a class's own attributes. Every class has one."""
    return load(32, type_ + layout.SLOTS + WORD * load(8, type_ + layout.DICT_SLOT)) + layout.MAP


def _next_to_search(type_: int) -> int:
    """A class's base, or NULL for none; or SENTINEL if only the firmware can go on from here."""
    if not (load(32, _dict_of(type_)) & layout.ALL_NAMES):
        return SENTINEL
    parent = slot(type_, layout.PARENT_SLOT)
    if not parent or parent == constant("object"):
        return NULL
    if load(32, parent) != load(32, type_) or not is_class(parent):  # several bases, or native
        return SENTINEL
    return parent


@shared
def inherited(type_: int, cache: int) -> int:
    """What a class or its bases have for the name; else NULL, or SENTINEL if we cannot tell."""
    while True:
        entry = cached_entry(_dict_of(type_), cache)
        if not entry:
            entry = scan(_dict_of(type_), cache)
        if entry:
            return value_at(entry)
        type_ = _next_to_search(type_)
        if uint(type_) <= SENTINEL:
            return type_


def inherited_entry(type_: int, cache: int) -> int:
    """The entry for a name that `inherited` has just found."""
    while not search(_dict_of(type_), cache):
        type_ = _next_to_search(type_)
    return search(_dict_of(type_), cache)


def class_attribute(type_: int, cache: int) -> int:
    """The same as `inherited`, with a fast path for what the class itself has."""
    entry = cached_entry(_dict_of(type_), cache)
    return value_at(entry) if entry else inherited(type_, cache)


@shared
def is_plain_store(instance: int, name: int) -> bool:
    """Whether an assignment to an attribute is sure to meet no accessor."""
    hook = name_of(cache_for("__setattr__"))
    type_ = load(32, instance)
    while uint(type_) > SENTINEL:
        if may_have(_dict_of(type_), name, hook):
            return False
        type_ = _next_to_search(type_)
    return type_ == NULL and not may_have(instance + layout.MAP, hook, hook)
