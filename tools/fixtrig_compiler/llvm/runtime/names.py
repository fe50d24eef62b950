"""Attributes and globals. `maps.py` says what a `cache` is, and an `owner` is any object."""

from fixtrig_compiler.llvm.runtime import convention, functions, instances, layout, maps
from fixtrig_compiler.llvm.runtime.firmware import call_with_two, drain_fuel, firmware
from fixtrig_compiler.llvm.runtime.layout import (
    NULL,
    SENTINEL,
    has_accessors,
    is_instance,
    qstr,
    type_of,
)
from fixtrig_compiler.llvm.runtime.maps import name_of, value_at
from fixtrig_compiler.llvm.runtime.primitives import (
    constant,
    invoke,
    load,
    rare,
    scratch,
    setting,
    shared,
    state,
    store,
    uint,
)
from fixtrig_compiler.llvm.runtime.settings import Setting


def _our_accessor(value: int, which: int) -> int:
    """The GETTER or the SETTER, if a lookup has found a property and that is ours; else NULL."""
    if not setting(Setting.HAS_PROPERTIES) or uint(value) <= SENTINEL:
        return NULL
    if type_of(value) != constant("property"):
        return NULL
    accessor = load(32, value + which)
    return accessor if functions.is_ours(accessor) else NULL


@rare
def in_module_or_class(owner: int, cache: int) -> int:
    """A module's or a class's own value for the name, or else NULL or SENTINEL."""
    if instances.is_a_class(owner):
        return maps.inherited(owner, cache)
    entry = maps.search(maps.module_members(owner), cache)
    return value_at(entry) if entry else NULL


def _is_only_data(value: int) -> bool:
    """Whether what a lookup has found in a class is sure to be no method and no descriptor."""
    if value & layout.SMALL_TAG:
        return True
    return uint(value) > SENTINEL and type_of(value) == constant("tuple")


@rare
def get_special_attr(owner: int, cache: int) -> int:
    """Have the firmware load an attribute. For one such as `__name__`, it has its own rules."""
    return drain_fuel(invoke(firmware(layout.LOAD_ATTR), owner, qstr(name_of(cache))))


def _class_attribute(instance: int, cache: int) -> int:
    """Load an attribute that an instance does not have itself."""
    value = maps.class_attribute(load(32, instance), cache)
    getter = _our_accessor(value, layout.GETTER)
    if getter and has_accessors(instance):
        arguments = scratch(1)
        store(32, arguments, instance)
        return functions.call_implicitly(getter, 1, arguments)
    return value if _is_only_data(value) else get_special_attr(instance, cache)


@shared
def get_likely_property(owner: int, cache: int) -> int:
    """Load `owner.name`. In MicroPython an instance's own attributes come before any property."""
    if is_instance(owner) and not maps.may_have(owner, name_of(cache), name_of(cache)):
        return _class_attribute(owner, cache)
    entry = maps.search(maps.members(owner), cache)
    return value_at(entry) if entry else get_special_attr(owner, cache)


@shared
def get_attr(owner: int, cache: int) -> int:
    """Load `owner.name`, which is most likely an instance's own."""
    if is_instance(owner):
        is_found, entry = maps.look_up(owner, cache)
        if is_found:
            return value_at(entry)
    if setting(Setting.HAS_PROPERTIES) or setting(Setting.READS_SHARED_ATTRIBUTES):
        return get_likely_property(owner, cache)
    return get_special_attr(owner, cache)


@rare
def _get_shared_attr_slow_path(owner: int, cache: int) -> int:
    if is_instance(owner):
        return get_attr(owner, cache)
    value = in_module_or_class(owner, cache)
    if _is_only_data(value) or (value != NULL and maps.is_module(owner)):
        return value
    return get_special_attr(owner, cache)


@shared
def get_shared_attr(owner: int, cache: int) -> int:
    """Load `owner.name`, where the owner came from a global, and may be a module or a class."""
    is_found, entry = maps.cached_entry(maps.module_members(owner), cache)
    return value_at(entry) if is_found else _get_shared_attr_slow_path(owner, cache)


@rare
def set_special_attr(owner: int, cache: int, value: int) -> None:
    """Have the firmware assign to an attribute, or delete it if `value` is NULL."""
    drain_fuel(invoke(firmware(layout.STORE_ATTR), owner, qstr(name_of(cache)), value))


def _store_plainly(instance: int, cache: int, value: int) -> bool:
    """Store in an instance's map, if it has a place for the name. Return whether it has."""
    entry = maps.search(instance, cache)
    if entry:
        maps.set_value_at(entry, value)
        return True
    if setting(Setting.HAS_INIT):
        return instances.fill_reserved(instance, name_of(cache), value)
    return False


@shared
def _set_attr_slow_path(owner: int, cache: int, value: int) -> None:
    if is_instance(owner):
        is_plain = not has_accessors(owner)
        if not is_plain and setting(Setting.MAY_MEET_ACCESSORS):
            is_plain = maps.is_plain_store(owner, name_of(cache))
        if is_plain:
            if _store_plainly(owner, cache, value):
                return
        elif setting(Setting.HAS_PROPERTIES):
            setter = _our_accessor(maps.inherited(load(32, owner), cache), layout.SETTER)
            if setter:
                functions.call_on_pair(setter, owner, value)
                return
    set_special_attr(owner, cache, value)


@shared
def set_attr(owner: int, cache: int, value: int) -> None:
    """Assign to `owner.name`. The fast path is for a class with no accessor of any kind."""
    if is_instance(owner) and not has_accessors(owner):
        is_found, entry = maps.cached_entry(owner, cache)
        if is_found:
            maps.set_value_at(entry, value)
            return
    _set_attr_slow_path(owner, cache, value)


@rare
def _set_each(owner: int, template: int, count: int, values: int) -> None:
    cache = scratch(2)
    store(32, cache + convention.CACHED_INDEX, 0)
    position = 0
    while position < count:
        entry = maps.first_entry(template)
        while not load(32, entry) or (value_at(entry) >> 1) != position:
            entry += layout.ENTRY_BYTES
        store(32, cache, load(32, entry))
        set_attr(owner, cache - state(), load(32, values + layout.WORD * position))
        position += 1


@shared
def initialise(template: int, count: int, arguments: int) -> None:
    """Start an `__init__`, as `instances.reserve` does. `arguments` has its self and values."""
    owner = load(32, arguments)
    if not instances.reserve(owner, template, count, arguments + layout.WORD):
        _set_each(owner, template, count, arguments + layout.WORD)


# Globals


@rare
def _global_slow_path(cache: int, home: int) -> int:
    entry = maps.search(load(32, home + convention.GLOBALS), cache)
    if entry:
        return value_at(entry)
    # Bytecode switches to that module's globals, and back again even if the name is nowhere.
    definer = load(32, home + convention.DEFINER)
    return call_with_two(load(32, definer + convention.AS_MODULE), definer, name_of(cache), 2)


def _global_in(home: int, cache: int) -> int:
    """Load a global of the module whose state is at `home`, or else a builtin."""
    is_found, entry = maps.cached_entry(load(32, home + convention.GLOBALS), cache)
    return value_at(entry) if is_found else _global_slow_path(cache, home)


@shared
def get_global(cache: int) -> int:
    """Load a global, or else a builtin. NameError if there is neither."""
    return _global_in(state(), cache)


@shared
def get_global_of(function: int, cache: int) -> int:
    """The same, as it would be within one of our functions."""
    return _global_in(load(32, function + convention.STATE), cache)


@shared
def get_builtin(cache: int) -> int:
    """Load a global that, if the module lacks it, is a builtin in every firmware.

    Nothing can be raised, so it is safe to switch the firmware's globals for the lookup.
    """
    callers_globals = invoke(firmware(layout.SWAP_GLOBALS), maps.own_globals())
    value = invoke(firmware(layout.LOAD_GLOBAL), qstr(name_of(cache)))
    invoke(firmware(layout.SWAP_GLOBALS), callers_globals)
    return value


@shared
def set_global(cache: int, value: int) -> None:
    """Assign to a global."""
    entry = maps.search(maps.own_globals(), cache)
    if entry:
        maps.set_value_at(entry, value)
    else:
        invoke(firmware(layout.DICT_STORE), maps.own_globals(), name_of(cache), value)
