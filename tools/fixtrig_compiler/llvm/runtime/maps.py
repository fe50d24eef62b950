"""Finding a name in a map or in a class, through an inline cache. Nothing here runs any Python.

A `cache` is the offset from the state of an inline cache: a name, and the index of the entry where
it was last found. Each use compares the key at that index with the name, so a cache can miss but
is never stale. A `holder` is an instance or a dict, each of which has its map at the same offset.
An `entry` is the address of a key and its value.
"""

from fixtrig_compiler.llvm.runtime import convention, layout
from fixtrig_compiler.llvm.runtime.layout import (
    ENTRY_BYTES,
    NULL,
    SENTINEL,
    WORD,
    is_class,
    slot,
)
from fixtrig_compiler.llvm.runtime.primitives import (
    cache_for,
    constant,
    likely,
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


def size_of(holder: int) -> int:
    """The number of entries in a map, used or not."""
    return load(32, holder + layout.MAP + layout.MAP_SIZE)


def first_entry(holder: int) -> int:
    """The start of a map's table."""
    return load(32, holder + layout.MAP + layout.MAP_TABLE)


def cached_entry(holder: int, cache: int) -> tuple[bool, int]:
    """Whether the entry at the cached index has the name; and that entry, or else NULL."""
    index = load(32, state() + cache + convention.CACHED_INDEX)
    if likely(uint(index) < uint(size_of(holder))):
        entry = first_entry(holder) + ENTRY_BYTES * index
        if likely(load(32, entry) == name_of(cache)):
            return True, entry
    return False, NULL


def scan(holder: int, cache: int) -> tuple[bool, int]:
    """Whether any entry has the name; and that entry, whose index is then cached, or else NULL.

    It tries each entry, since a hash would take a division.
    """
    name = name_of(cache)
    first = first_entry(holder)
    offset = ENTRY_BYTES * size_of(holder) - ENTRY_BYTES
    while offset >= 0:
        if load(32, first + offset) == name:
            store(32, state() + cache + convention.CACHED_INDEX, offset >> layout.ENTRY_SHIFT)
            return True, first + offset
        offset -= ENTRY_BYTES
    return False, NULL


def look_up(holder: int, cache: int) -> tuple[bool, int]:
    """The same as `scan`, but it tries the inline cache first."""
    is_found, entry = cached_entry(holder, cache)
    if is_found:
        return True, entry
    return scan(holder, cache)


@shared
def search(holder: int, cache: int) -> int:
    """The entry that `look_up` gives, as a call."""
    _, entry = look_up(holder, cache)
    return entry


def _is_either(key: int, name: int, other_name: int) -> bool:
    # Each test is marked, or LLVM would join the two with arithmetic that takes longer.
    return not likely(key != name) or not likely(key != other_name)


def may_have(holder: int, name: int, other_name: int) -> bool:
    """False only if a map has neither of two names, which may be the same.

    It takes two entries at a time. They share a block of the heap, so the second can be read even
    if the map ends before it.
    """
    entry = first_entry(holder)
    end = entry + ENTRY_BYTES * size_of(holder)
    while uint(entry) < uint(end):
        if _is_either(load(32, entry), name, other_name):
            return True
        if _is_either(load(32, entry + ENTRY_BYTES), name, other_name):
            return True
        entry += 2 * ENTRY_BYTES
    return False


# The holders of objects' names. One of which only the size may be read stands for an empty one.


def _empty() -> int:
    return state() + convention.NO_MEMBERS - layout.MAP - layout.MAP_SIZE


def members(owner: int) -> int:
    """An instance itself, or an empty holder for any other object."""
    if likely(not (owner & layout.NOT_A_POINTER)) and likely(is_class(load(32, owner))):
        return owner
    return _empty()


def is_module(owner: int) -> bool:
    """Whether an object is a module."""
    return layout.type_of(owner) == constant("type(__import__('sys'))")


def module_members(owner: int) -> int:
    """A module's globals, or an empty holder for any other object."""
    return load(32, owner + layout.GLOBALS) if likely(is_module(owner)) else _empty()


def own_globals() -> int:
    """This module's globals."""
    return load(32, state() + convention.GLOBALS)


def globals_of(function: int) -> int:
    """The globals of one of our functions."""
    return load(32, load(32, function + convention.STATE) + convention.GLOBALS)


# Classes


def _dict_of(type_: int) -> int:
    """The dict of a class's own attributes. Every class has one."""
    return load(32, type_ + layout.SLOTS + WORD * load(8, type_ + layout.DICT_SLOT))


def _next_to_search(type_: int) -> int:
    """A class's base, or NULL for none; or SENTINEL if only the firmware can go on from here."""
    if not (load(32, _dict_of(type_) + layout.MAP) & layout.ALL_NAMES):
        return SENTINEL
    parent = slot(type_, layout.PARENT_SLOT)
    if not parent:
        return NULL
    if load(32, parent) == load(32, type_) and is_class(parent):  # and so not several, or native
        return parent
    return NULL if parent == constant("object") else SENTINEL


@shared
def inherited_entry(type_: int, cache: int) -> int:
    """The name's entry in a class or its bases; else NULL, or SENTINEL if we cannot tell."""
    while True:
        is_found, entry = scan(_dict_of(type_), cache)
        if is_found:
            return entry
        type_ = _next_to_search(type_)
        if uint(type_) <= SENTINEL:
            return type_
        is_found, entry = cached_entry(_dict_of(type_), cache)
        if is_found:
            return entry


def class_attribute(type_: int, cache: int) -> int:
    """What a class or its bases have for the name; else NULL, or SENTINEL if we cannot tell."""
    is_found, entry = cached_entry(_dict_of(type_), cache)
    if not is_found:
        entry = inherited_entry(type_, cache)
        if uint(entry) <= SENTINEL:
            return entry
    return value_at(entry)


@shared
def inherited(type_: int, cache: int) -> int:
    """`class_attribute`, as a call."""
    return class_attribute(type_, cache)


@shared
def lacks(type_: int, name: int, other_name: int) -> bool:
    """Whether a class and its bases are sure to have neither of two names."""
    while uint(type_) > SENTINEL:
        if may_have(_dict_of(type_), name, other_name):
            return False
        type_ = _next_to_search(type_)
    return type_ == NULL


def is_plain_store(instance: int, name: int) -> bool:
    """Whether an assignment to an attribute is sure to meet no accessor."""
    hook = name_of(cache_for("__setattr__"))  # which MicroPython also looks for in the instance
    return lacks(load(32, instance), name, hook) and not may_have(instance, hook, hook)
