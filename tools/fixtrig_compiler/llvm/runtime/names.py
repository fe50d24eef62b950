"""Attributes, methods and globals, which are looked up through inline caches.

A `cache` is the offset in the state of an inline cache: a name, and the index of the entry where
it was last found. Each use compares the key at that index with the name, so a cache can miss but
is never stale. A `table` is the address of a map, and an `owner` is any object.
"""

from fixtrig_compiler.llvm.runtime import convention, layout
from fixtrig_compiler.llvm.runtime.calls import call_with_two
from fixtrig_compiler.llvm.runtime.firmware import drain_fuel, firmware
from fixtrig_compiler.llvm.runtime.layout import NULL, WORD, qstr, slot, type_of
from fixtrig_compiler.llvm.runtime.primitives import (
    constant,
    invoke,
    load,
    load_item,
    rare,
    scratch,
    setting,
    shared,
    state,
    store,
    store_item,
    uint,
)
from fixtrig_compiler.llvm.runtime.settings import Setting


def _name(cache: int) -> int:
    """The interned string that an inline cache is for."""
    return load(32, state() + cache)


def _is_class(type_: int) -> bool:
    return (load(16, type_ + layout.FLAGS) & layout.IS_CLASS) != 0


def _check_cache(table: int, cache: int) -> tuple[bool, int]:
    """Whether a map has the name at the cached index, and the address of that entry."""
    index = load(32, state() + cache + convention.CACHED_INDEX)
    if uint(index) >= uint(load(32, table + layout.MAP_SIZE)):
        return False, NULL
    entry = load(32, table + layout.MAP_TABLE) + layout.ENTRY_BYTES * index
    return load(32, entry) == _name(cache), entry


def _scan_and_cache(table: int, cache: int) -> tuple[bool, int]:
    """Whether a map has the name anywhere, and that entry, whose index is then cached.

    It tries each entry, since a hash would take a division.
    """
    name = _name(cache)
    first = load(32, table + layout.MAP_TABLE)
    offset = layout.ENTRY_BYTES * load(32, table + layout.MAP_SIZE) - layout.ENTRY_BYTES
    while offset >= 0:
        if load(32, first + offset) == name:
            store(32, state() + cache + convention.CACHED_INDEX, offset >> layout.ENTRY_SHIFT)
            return True, first + offset
        offset -= layout.ENTRY_BYTES
    return False, NULL


def _has(table: int, name: int) -> bool:
    """Whether a map has a name. It looks from both ends at once, to halve the loop's own cost."""
    first = load(32, table + layout.MAP_TABLE)
    last = first + layout.ENTRY_BYTES * (load(32, table + layout.MAP_SIZE) - 1)
    while last - first >= 0:
        if load(32, first) == name or load(32, last) == name:
            return True
        first += layout.ENTRY_BYTES
        last -= layout.ENTRY_BYTES
    return False


@shared
def _search(table: int, cache: int) -> int:
    """The address of the name's value in a map, or NULL. It updates the inline cache."""
    is_found, entry = _scan_and_cache(table, cache)
    return (entry + layout.ENTRY_VALUE) if is_found else NULL


def members(owner: int) -> int:
    """The map of an instance's attributes, or an empty map for any other object.

    The answer for an object never changes, so several reads can share this guard.
    """
    is_instance = not (owner & layout.NOT_A_POINTER) and _is_class(load(32, owner))
    # The empty map is placed so that its size, which is all that is read of it, is NO_MEMBERS.
    return (
        (owner + layout.MAP)
        if is_instance
        else (state() + convention.NO_MEMBERS - layout.MAP_SIZE)
    )


def _look_up(table: int, cache: int) -> int:
    """The name's value in a map, or NULL. It tries the inline cache first."""
    is_found, entry = _check_cache(table, cache)
    if is_found:
        return load_item(32, entry + layout.ENTRY_VALUE)
    entry = _search(table, cache)
    return load_item(32, entry) if entry else NULL


def _dict_of(type_: int) -> int:
    """The map of a class's own attributes. Every class has one."""
    return load(32, type_ + layout.SLOTS + WORD * load(8, type_ + layout.DICT_SLOT)) + layout.MAP


@shared
def _inherited(type_: int, cache: int) -> int:
    """What a class or its bases have for the name; else NULL, or SENTINEL if we cannot tell."""
    while True:
        is_found, entry = _scan_and_cache(_dict_of(type_), cache)
        if is_found:
            return load(32, entry + layout.ENTRY_VALUE)
        if not (load(32, _dict_of(type_)) & layout.ALL_NAMES):
            return layout.SENTINEL
        parent = slot(type_, layout.PARENT_SLOT)
        if not parent or load(32, parent) != load(32, type_) or not _is_class(parent):
            # It is a tuple of bases, or a native one.
            return layout.SENTINEL if parent and parent != constant("object") else NULL
        type_ = parent
        is_found, entry = _check_cache(_dict_of(type_), cache)
        if is_found:
            return load(32, entry + layout.ENTRY_VALUE)


def _is_module(owner: int) -> bool:
    return load(32, owner) == constant("type(__import__('sys'))")


def _in_module_or_class(owner: int, cache: int) -> int:
    """A module's or a class's own value for the name, or else NULL or SENTINEL."""
    if load(32, owner) == constant("type"):
        return _inherited(owner, cache) if _is_class(owner) else NULL
    return (
        _look_up(load(32, owner + layout.GLOBALS) + layout.MAP, cache)
        if _is_module(owner)
        else NULL
    )


def _load_attr(owner: int, cache: int) -> int:
    return drain_fuel(invoke(firmware(layout.LOAD_ATTR), owner, qstr(_name(cache))))


@shared
def get_shared_attr(owner: int, cache: int) -> int:
    """Load `owner.name`, where the owner came from a global, and so may well be a module."""
    is_module = not (owner & layout.NOT_A_POINTER) and _is_module(owner)
    table = (load(32, owner + layout.GLOBALS) + layout.MAP) if is_module else members(owner)
    return get_attr(owner, table, cache)


@rare
def get_attr_slow_path(owner: int, cache: int) -> int:
    """Load `owner.name`, when the inline cache has missed or is not worth trying."""
    type_ = type_of(owner)
    if type_ and _is_class(type_):
        entry = _search(owner + layout.MAP, cache)
        if entry:
            return load_item(32, entry)
    if type_ and setting(Setting.READS_SHARED_ATTRIBUTES):
        value = _inherited(type_, cache) if _is_class(type_) else _in_module_or_class(owner, cache)
        if uint(value) > layout.SENTINEL or (value & layout.SMALL_TAG):
            # What a class has may be a method or a descriptor, unless it is one of these.
            if (
                (value & layout.SMALL_TAG)
                or type_of(value) == constant("tuple")
                or _is_module(owner)
            ):
                return value
    return _load_attr(owner, cache)


def get_attr(owner: int, table: int, cache: int) -> int:
    """Load `owner.name`, where `table` is the owner's `members`.

    In MicroPython an instance's own attributes come before any property, so a hit needs no other
    guard.
    """
    is_found, entry = _check_cache(table, cache)
    return (
        load_item(32, entry + layout.ENTRY_VALUE) if is_found else get_attr_slow_path(owner, cache)
    )


def get_special_attr(owner: int, cache: int) -> int:
    """Have the firmware load an attribute such as `__name__`, for which it has its own rules."""
    return _load_attr(owner, cache)


def set_special_attr(owner: int, cache: int, value: int) -> None:
    """Have the firmware assign to an attribute, or delete it if `value` is NULL."""
    drain_fuel(invoke(firmware(layout.STORE_ATTR), owner, qstr(_name(cache)), value))


@rare
def set_attr_slow_path(owner: int, cache: int, value: int) -> None:
    """Assign to `owner.name`, when a guard of `set_attr` has failed."""
    type_ = type_of(owner)
    if type_ and _is_class(type_):
        is_plain = not (load(16, type_ + layout.FLAGS) & layout.HAS_ACCESSORS)
        if not is_plain and setting(Setting.MAY_MEET_ACCESSORS):
            is_plain = not (
                _inherited(type_, cache) | _inherited(type_, setting(Setting.SETATTR_CACHE))
            )
        if is_plain:
            entry = _search(owner + layout.MAP, cache)
            if entry:
                store_item(32, entry, value)
                return
    set_special_attr(owner, cache, value)


@shared
def set_attr(owner: int, cache: int, value: int) -> None:
    """Assign to `owner.name`. The fast path is for a class with no accessor of any kind."""
    if not (owner & layout.NOT_A_POINTER):
        flags = load(16, load(32, owner) + layout.FLAGS)
        if (flags & layout.IS_CLASS) and not (flags & layout.HAS_ACCESSORS):
            is_found, entry = _check_cache(owner + layout.MAP, cache)
            if is_found:
                store_item(32, entry + layout.ENTRY_VALUE, value)
                return
    set_attr_slow_path(owner, cache, value)


def _is_function(value: int, flags: int) -> bool:
    """Whether a lookup has found a function whose type has just these of the flags that bind."""
    if uint(value) <= layout.SENTINEL or (value & layout.NOT_A_POINTER):
        return False
    type_flags = load(16, load(32, value) + layout.FLAGS)
    return (type_flags & (layout.BINDS_SELF | layout.BUILTIN_FUNCTION)) == flags


@rare
def get_special_method(owner: int, cache: int) -> tuple[int, int]:
    """Have the firmware look up a method. The results are those of `get_method`."""
    found = scratch(2)
    drain_fuel(invoke(firmware(layout.LOAD_METHOD), owner, qstr(_name(cache)), found))
    return load(32, found), load(32, found + WORD)


@rare
def _get_method_slow_path(owner: int, cache: int) -> tuple[int, int]:
    """Look up a method that is not a plain function of an instance's class."""
    type_ = type_of(owner)
    if type_ and _is_class(type_):
        member = _search(owner + layout.MAP, cache)
        if member:
            return load_item(32, member), NULL
    elif type_ and load(8, type_ + layout.ATTR_SLOT):
        if setting(Setting.CALLS_SHARED_FUNCTIONS):
            value = _in_module_or_class(owner, cache)
            if _is_function(value, layout.BINDS_SELF):
                return value, NULL
    elif type_ and load(8, type_ + layout.DICT_SLOT):
        # It is of a native type, whose methods are all in its dict.
        value = _look_up(slot(type_, layout.DICT_SLOT) + layout.MAP, cache)
        if _is_function(value, layout.BINDS_SELF | layout.BUILTIN_FUNCTION):
            return value, owner
    return get_special_method(owner, cache)


@shared
def get_method(owner: int, cache: int) -> tuple[int, int]:
    """Return what `owner.name(...)` calls; and the owner if that takes a self, or else NULL."""
    if not (owner & layout.NOT_A_POINTER) and _is_class(load(32, owner)):
        if _has(owner + layout.MAP, _name(cache)):
            return _get_method_slow_path(owner, cache)
        is_found, entry = _check_cache(_dict_of(load(32, owner)), cache)
        value = (
            load(32, entry + layout.ENTRY_VALUE)
            if is_found
            else _inherited(load(32, owner), cache)
        )
        if _is_function(value, layout.BINDS_SELF):
            return value, owner
    return _get_method_slow_path(owner, cache)


@shared
def get_super_method(own_class: int, owner: int, cache: int) -> tuple[int, int]:
    """Return what `super(own_class, owner).name(...)` calls, and its self or NULL."""
    parent = slot(own_class, layout.PARENT_SLOT)
    if parent and load(32, parent) == constant("type") and _is_class(parent):
        value = _inherited(parent, cache)
        if _is_function(value, layout.BINDS_SELF):
            return value, owner
    found = scratch(3)  # the firmware reads the last two words, and writes the first two
    store(32, found + WORD, own_class)
    store(32, found + 2 * WORD, owner)
    invoke(firmware(layout.LOAD_SUPER_METHOD), qstr(_name(cache)), found)
    return load(32, found), load(32, found + WORD)


def _globals() -> int:
    return load(32, state() + convention.GLOBALS)


@rare
def get_global_slow_path(cache: int) -> int:
    """Load a global or a builtin, when the inline cache has missed or is not worth trying."""
    entry = _search(_globals() + layout.MAP, cache)
    if entry:
        return load_item(32, entry)
    # Bytecode switches to our globals, and back again even if the name is nowhere.
    get = load(32, state() + convention.GET_GLOBAL)
    return call_with_two(constant("lambda get, name: get(name)"), get, _name(cache), 2)


def get_global(cache: int) -> int:
    """Load a global, or else a builtin. NameError if there is neither."""
    is_found, entry = _check_cache(_globals() + layout.MAP, cache)
    return load_item(32, entry + layout.ENTRY_VALUE) if is_found else get_global_slow_path(cache)


@shared
def get_builtin(cache: int) -> int:
    """Load a global that, if the module lacks it, is a builtin in every firmware.

    Nothing can be raised, so it is safe to switch the firmware's globals for the lookup.
    """
    callers_globals = invoke(firmware(layout.SWAP_GLOBALS), _globals())
    value = invoke(firmware(layout.LOAD_GLOBAL), qstr(_name(cache)))
    invoke(firmware(layout.SWAP_GLOBALS), callers_globals)
    return value


@shared
def set_global(cache: int, value: int) -> None:
    """Assign to a global."""
    is_found, entry = _check_cache(_globals() + layout.MAP, cache)
    entry = (entry + layout.ENTRY_VALUE) if is_found else _search(_globals() + layout.MAP, cache)
    if entry:
        store_item(32, entry, value)
    else:
        invoke(firmware(layout.DICT_STORE), _globals(), _name(cache), value)
