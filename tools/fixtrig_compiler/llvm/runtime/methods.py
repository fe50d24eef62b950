"""Looking up methods. Each lookup gives what to call, and its self or NULL.

`maps.py` says what a `cache` is, and an `owner` is any object.
"""

from fixtrig_compiler.llvm.runtime import functions, instances, layout, maps, names
from fixtrig_compiler.llvm.runtime.firmware import drain_fuel, firmware
from fixtrig_compiler.llvm.runtime.layout import NULL, WORD, is_instance, qstr, slot, type_of
from fixtrig_compiler.llvm.runtime.maps import name_of, value_at
from fixtrig_compiler.llvm.runtime.primitives import (
    invoke,
    load,
    rare,
    scratch,
    setting,
    shared,
    store,
    uint,
)
from fixtrig_compiler.llvm.runtime.settings import Setting


def _is_function(value: int, flags: int) -> bool:
    """Whether a lookup has found a function whose type has just these of the flags that bind."""
    if uint(value) <= layout.SENTINEL or (value & layout.NOT_A_POINTER):
        return False
    type_flags = load(16, load(32, value) + layout.FLAGS)
    return (type_flags & (layout.BINDS_SELF | layout.BUILTIN_FUNCTION)) == flags


def our_method(owner: int, cache: int) -> int:
    """The function of ours that an instance has as a method, or else NULL. It runs no Python."""
    if not is_instance(owner) or maps.may_have(owner, name_of(cache), name_of(cache)):
        return NULL
    value = maps.class_attribute(load(32, owner), cache)
    return value if functions.found_ours(value) else NULL


@rare
def get_special_method(owner: int, cache: int) -> tuple[int, int]:
    """Have the firmware look up a method."""
    found = scratch(2)
    drain_fuel(invoke(firmware(layout.LOAD_METHOD), owner, qstr(name_of(cache)), found))
    return load(32, found), load(32, found + WORD)


@rare
def get_other_method(owner: int, cache: int) -> tuple[int, int]:
    """Look up a method that `our_method` has not found."""
    type_ = type_of(owner)
    if is_instance(owner):
        entry = maps.search(owner, cache)
        if entry:
            return value_at(entry), NULL
        value = maps.inherited(type_, cache)
        if _is_function(value, layout.BINDS_SELF):
            return value, owner
    elif type_ and load(8, type_ + layout.ATTR_SLOT):
        if setting(Setting.CALLS_SHARED_FUNCTIONS):
            value = names.in_module_or_class(owner, cache)
            if _is_function(value, layout.BINDS_SELF):
                return value, NULL
            if uint(value) > layout.SENTINEL and maps.is_module(owner):
                return value, NULL
    elif type_ and load(8, type_ + layout.DICT_SLOT):
        # It is of a native type, whose methods are all in its dict.
        entry = maps.search(slot(type_, layout.DICT_SLOT), cache)
        if entry and _is_function(value_at(entry), layout.BINDS_SELF | layout.BUILTIN_FUNCTION):
            return value_at(entry), owner
    return get_special_method(owner, cache)


@shared
def get_method(owner: int, cache: int) -> tuple[int, int]:
    """Look up `owner.name`, in order to call it."""
    function = our_method(owner, cache)
    if function:
        return function, owner
    return get_other_method(owner, cache)


@rare
def find_method(owner: int, cache: int) -> int:
    """The entry of a class's map that has what `our_method` would give, or else NULL."""
    if not is_instance(owner) or maps.search(owner, cache):
        return NULL
    entry = maps.inherited_entry(load(32, owner), cache)
    return entry if uint(entry) > layout.SENTINEL and functions.is_ours(value_at(entry)) else NULL


@shared
def get_super_method(own_class: int, owner: int, cache: int) -> tuple[int, int]:
    """Look up `super(own_class, owner).name`, in order to call it."""
    parent = slot(own_class, layout.PARENT_SLOT)
    if parent and instances.is_a_class(parent):
        value = maps.inherited(parent, cache)
        if _is_function(value, layout.BINDS_SELF):
            return value, owner
    found = scratch(3)  # the firmware reads the last two words, and writes the first two
    store(32, found + WORD, own_class)
    store(32, found + 2 * WORD, owner)
    invoke(firmware(layout.LOAD_SUPER_METHOD), qstr(name_of(cache)), found)
    return load(32, found), load(32, found + WORD)
