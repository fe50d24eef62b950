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
    if not functions.found_ours(init) or maps.inherited_entry(type_, cache_for("__new__")):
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


@shared
def reserve(owner: int, template: int) -> None:
    """If an instance has never had an attribute, give it a table like that of a dict.

    The firmware has made that `template` by storing the same names in the same order. So the
    instance ends up just as it would have, and its `__dict__` is in the same order.
    """
    if not layout.is_instance(owner) or maps.size_of(owner):
        return
    if (load(32, template + MAP) & layout.MAP_FLAGS) != layout.ALL_NAMES:
        return
    size = maps.size_of(template)
    table = allocate(ENTRY_BYTES * size)
    if not table:
        return
    offset = ENTRY_BYTES * size
    while offset:
        offset -= ENTRY_BYTES
        name = load(32, maps.first_entry(template) + offset)
        if name and layout.has_accessors(owner):  # one of which might store some other name
            if not setting(Setting.MAY_MEET_ACCESSORS) or not maps.is_plain_store(owner, name):
                return
        store(32, table + offset, SENTINEL if name else NULL)
        store(32, table + offset + layout.ENTRY_VALUE, _reserved_for(name))
    store(32, owner + MAP + layout.MAP_TABLE, table)
    store(32, owner + MAP + layout.MAP_SIZE, size)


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
