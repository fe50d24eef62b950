"""Making instances, and testing their classes.

The firmware grows an instance's map as attributes are stored, and rehashes it each time. So a
built `__init__` first reserves the table that its attributes will come to. Each has a tombstone
in its place until it is stored, which the firmware passes over as it does a deleted key.
"""

from fixtrig_compiler import errors
from fixtrig_compiler.llvm.runtime import convention, functions, layout, maps
from fixtrig_compiler.llvm.runtime.firmware import allocate, call_with_two, firmware
from fixtrig_compiler.llvm.runtime.layout import (
    ENTRY_BYTES,
    MAP,
    NULL,
    SENTINEL,
    WORD,
    is_class,
    type_of,
)
from fixtrig_compiler.llvm.runtime.primitives import (
    act_as,
    cache_for,
    constant,
    fail,
    invoke,
    load,
    rare,
    setting,
    shared,
    store,
    store_item,
)
from fixtrig_compiler.llvm.runtime.settings import Setting


@rare
def _fail_in(init: int) -> None:
    act_as(load(32, init + convention.STATE), load(32, init + convention.LINE) >> 1)
    fail(errors.INIT_RETURNED)


@shared
def construct(type_: int, count: int, arguments: int) -> int:
    """Make an instance of a class whose `__init__` is ours, or else do nothing and return NULL.

    The word below the `count` objects at the address `arguments` is spare.
    """
    init = maps.class_attribute(type_, cache_for("__init__"))
    new = maps.name_of(cache_for("__new__"))
    if not functions.found_ours(init) or not maps.lacks(type_, new, new):
        return NULL
    instance = allocate(layout.INSTANCE_BYTES)
    if not instance:
        return NULL
    store_item(32, arguments - WORD, instance)  # at once, for the garbage collector
    store(32, instance, type_)
    store(32, instance + MAP, layout.ALL_NAMES)
    store(32, instance + MAP + layout.MAP_SIZE, 0)
    store(32, instance + MAP + layout.MAP_TABLE, NULL)
    if functions.call_ours(init, count + 1, 0, arguments - WORD) != constant("None"):
        _fail_in(init)
    return instance


def _reserved_for(name: int) -> int:
    """The value of a name's tombstone. It would be an address at the very top, so is no object."""
    return ~name << 2


def _meets_no_accessor(instance: int, template: int) -> bool:
    """Whether each name of a dict can be stored plainly. It looks for two at a time."""
    if not layout.has_accessors(instance):
        return True
    if not setting(Setting.MAY_MEET_ACCESSORS):
        return False
    waiting = maps.name_of(cache_for("__setattr__"))
    entry = maps.first_entry(template) + ENTRY_BYTES * maps.size_of(template)
    while entry != maps.first_entry(template):
        entry -= ENTRY_BYTES
        name = load(32, entry)
        if name and waiting:
            if not maps.lacks(load(32, instance), name, waiting):
                return False
            waiting = NULL
        elif name:
            waiting = name
    return not waiting or maps.lacks(load(32, instance), waiting, waiting)


def reserve(owner: int, template: int, count: int, values: int) -> bool:
    """If an instance has never had an attribute, give it a table like that of a dict.

    The firmware has made that `template` by storing the same names in the same order. So the
    instance ends up just as it would have, and its `__dict__` is in the same order. The template
    has each name's position in that order. The first `count` get the objects at the address
    `values`. It returns whether it could do all of that; otherwise it has done nothing.
    """
    if not layout.is_instance(owner) or maps.size_of(owner):
        return False
    is_hash_table = (load(32, template + MAP) & layout.MAP_FLAGS) == layout.ALL_NAMES
    if not is_hash_table or not _meets_no_accessor(owner, template):
        return False
    offset = ENTRY_BYTES * maps.size_of(template)
    table = allocate(offset)
    if not table:
        return False
    store(32, owner + MAP + layout.MAP_TABLE, table)  # at once, for the garbage collector
    while offset:
        offset -= ENTRY_BYTES
        name = load(32, maps.first_entry(template) + offset)
        position = load(32, maps.first_entry(template) + offset + layout.ENTRY_VALUE) >> 1
        value = _reserved_for(name)
        if name and position < count:
            value = load(32, values + WORD * position)
        elif name:
            name = SENTINEL
        store(32, table + offset, name)
        store(32, table + offset + layout.ENTRY_VALUE, value)
    store(32, owner + MAP, layout.ALL_NAMES | (count << layout.USED_SHIFT))
    store(32, owner + MAP + layout.MAP_SIZE, maps.size_of(template))
    return True


def fill_reserved(instance: int, name: int, value: int) -> bool:
    """Store an attribute that an instance lacks, if it has a place. Return whether it has."""
    first = maps.first_entry(instance)
    entry = first + ENTRY_BYTES * maps.size_of(instance)
    while entry != first:
        entry -= ENTRY_BYTES
        if load(32, entry + layout.ENTRY_VALUE) == _reserved_for(name):
            maps.set_value_at(entry, value)
            store(32, entry, name)
            store(32, instance + MAP, load(32, instance + MAP) + (1 << layout.USED_SHIFT))
            return True
    return False


@shared
def is_instance_of(value: int, classes: int) -> bool:
    """`isinstance(value, classes)`. The firmware has the rarer forms, and raises any error."""
    type_ = type_of(value)
    if not type_:
        type_ = invoke(firmware(layout.GET_TYPE), value)
    if type_ == classes:
        return True
    if type_of(classes) == constant("type") and classes != constant("object"):
        while load(32, type_) == constant("type"):  # and not a tuple of bases
            type_ = layout.slot(type_, layout.PARENT_SLOT)
            if type_ == classes or not type_:
                return type_ == classes
    return call_with_two(constant("isinstance"), value, classes, 2) == constant("True")


def is_a_class(value: int) -> bool:
    """Whether an object is a class that was defined in Python."""
    return type_of(value) == constant("type") and is_class(value)
