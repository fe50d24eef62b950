"""Attributes, methods and globals. A `name` is the offset in the state of a name and its cache.

The cache is only a guess at the name's entry in a table, so nothing can make it stale.
"""

from fixtrig_compiler.llvm.runtime import layout as at
from fixtrig_compiler.llvm.runtime.calls import call_with_two
from fixtrig_compiler.llvm.runtime.layout import NULL, WORD, firmware, qstr, slot, slowly, type_of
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


def _key(name: int) -> int:
    return load(32, state() + name)


def _is_class(kind: int) -> bool:
    return load(16, kind + at.FLAGS) & at.IS_CLASS != 0


def _guess(table: int, name: int) -> tuple[bool, int]:
    """Whether a map has the name where it was last found, and that entry."""
    number = load(32, state() + name + at.LAST_FOUND)
    if uint(number) >= uint(load(32, table + at.MAP_SIZE)):
        return False, NULL
    entry = load(32, table + at.MAP_TABLE) + at.ENTRY_BYTES * number
    return load(32, entry) == _key(name), entry


def _scan(table: int, name: int) -> tuple[bool, int]:
    """`_guess`, but sure, and it corrects the cache. A hash would take a division."""
    key = _key(name)
    first = load(32, table + at.MAP_TABLE)
    offset = at.ENTRY_BYTES * load(32, table + at.MAP_SIZE) - at.ENTRY_BYTES
    while offset >= 0:
        if load(32, first + offset) == key:
            store(32, state() + name + at.LAST_FOUND, offset >> 3)
            return True, first + offset
        offset -= at.ENTRY_BYTES
    return False, NULL


def _has(table: int, key: int) -> bool:
    """Whether a map has a key. It looks from both ends at once, to halve the loop's own cost."""
    first = load(32, table + at.MAP_TABLE)
    last = first + at.ENTRY_BYTES * (load(32, table + at.MAP_SIZE) - 1)
    while last - first >= 0:
        if load(32, first) == key or load(32, last) == key:
            return True
        first += at.ENTRY_BYTES
        last -= at.ENTRY_BYTES
    return False


@shared
def _search(table: int, name: int) -> int:
    """The address of the name's value in a map, or NULL."""
    is_there, entry = _scan(table, name)
    return entry + at.ENTRY_VALUE if is_there else NULL


def members(owner: int) -> int:
    """An instance's map; for any other object, one with no entries. That can never change."""
    is_instance = not owner & at.NOT_A_POINTER and _is_class(load(32, owner))
    return owner + at.MAP if is_instance else state() + at.NO_MEMBERS - at.MAP_SIZE


def _value(table: int, name: int) -> int:
    """The name's value in a map, or NULL."""
    is_there, entry = _guess(table, name)
    if is_there:
        return load_item(32, entry + at.ENTRY_VALUE)
    entry = _search(table, name)
    return load_item(32, entry) if entry else NULL


def _dict_of(kind: int) -> int:
    """A class's map. It always has one."""
    return load(32, kind + at.SLOTS + WORD * load(8, kind + at.DICT_SLOT)) + at.MAP


@shared
def _inherited(kind: int, name: int) -> int:
    """What a class or its bases have for the name; else NULL, or SENTINEL if we cannot tell."""
    while True:
        is_there, entry = _scan(_dict_of(kind), name)
        if is_there:
            return load(32, entry + at.ENTRY_VALUE)
        if not load(32, _dict_of(kind)) & at.ALL_NAMES:
            return at.SENTINEL
        parent = slot(kind, at.PARENT_SLOT)
        if not parent or load(32, parent) != load(32, kind) or not _is_class(parent):
            # It is a tuple of bases, or a native one.
            return at.SENTINEL if parent and parent != constant("object") else NULL
        kind = parent
        is_there, entry = _guess(_dict_of(kind), name)
        if is_there:
            return load(32, entry + at.ENTRY_VALUE)


def _is_module(owner: int) -> bool:
    return load(32, owner) == constant("type(__import__('sys'))")


def _in_module_or_class(owner: int, name: int) -> int:
    """A module's or a class's own value for the name, or else NULL or SENTINEL."""
    if load(32, owner) == constant("type"):
        return _inherited(owner, name) if _is_class(owner) else NULL
    return _value(load(32, owner + at.GLOBALS) + at.MAP, name) if _is_module(owner) else NULL


def _load_attr(owner: int, name: int) -> int:
    return slowly(invoke(firmware(at.LOAD_ATTR), owner, qstr(_key(name))))


@shared
def get_shared_attr(owner: int, name: int) -> int:
    """`owner.name`, where the owner is a global, and so may well be a module."""
    is_module = not owner & at.NOT_A_POINTER and _is_module(owner)
    return get_attr(
        owner, load(32, owner + at.GLOBALS) + at.MAP if is_module else members(owner), name
    )


@rare
def find_attr(owner: int, name: int) -> int:
    """`owner.name`, with no guess."""
    kind = type_of(owner)
    if kind and _is_class(kind):
        entry = _search(owner + at.MAP, name)
        if entry:
            return load_item(32, entry)
    if kind and setting("reads_shared_attributes"):
        value = _inherited(kind, name) if _is_class(kind) else _in_module_or_class(owner, name)
        if uint(value) > at.SENTINEL or value & at.SMALL_TAG:
            # What a class has may be a method or a descriptor, unless it is one of these.
            if value & at.SMALL_TAG or type_of(value) == constant("tuple") or _is_module(owner):
                return value
    return _load_attr(owner, name)


def get_attr(owner: int, table: int, name: int) -> int:
    """`owner.name`, given its `members`. In MicroPython, those come before any property."""
    is_there, entry = _guess(table, name)
    return load_item(32, entry + at.ENTRY_VALUE) if is_there else find_attr(owner, name)


def get_special_attr(owner: int, name: int) -> int:
    """`owner.__name__` and the like, for which the firmware has rules of its own."""
    return _load_attr(owner, name)


def set_special_attr(owner: int, name: int, value: int) -> None:
    """The firmware's own store, which for a NULL is `del`."""
    slowly(invoke(firmware(at.STORE_ATTR), owner, qstr(_key(name)), value))


@rare
def change_attr(owner: int, name: int, value: int) -> None:
    """`set_attr`, with no guess."""
    kind = type_of(owner)
    if kind and _is_class(kind):
        is_plain = not load(16, kind + at.FLAGS) & at.HAS_ACCESSORS
        if not is_plain and setting("may_meet_accessors"):
            is_plain = not _inherited(kind, name) | _inherited(kind, setting("setattr"))
        if is_plain:
            entry = _search(owner + at.MAP, name)
            if entry:
                store_item(32, entry, value)
                return
    set_special_attr(owner, name, value)


@shared
def set_attr(owner: int, name: int, value: int) -> None:
    """`owner.name = value`, in place if the class has no property, descriptor or __setattr__."""
    if not owner & at.NOT_A_POINTER:
        flags = load(16, load(32, owner) + at.FLAGS)
        if flags & at.IS_CLASS and not flags & at.HAS_ACCESSORS:
            is_there, entry = _guess(owner + at.MAP, name)
            if is_there:
                store_item(32, entry + at.ENTRY_VALUE, value)
                return
    change_attr(owner, name, value)


def _is_function(value: int, flags: int) -> bool:
    """Whether `_inherited` has found a function, whose type has these of the flags that bind."""
    if uint(value) <= at.SENTINEL or value & at.NOT_A_POINTER:
        return False
    return load(16, load(32, value) + at.FLAGS) & (at.BINDS_SELF | at.BUILTIN_FUNCTION) == flags


@rare
def get_special_method(owner: int, name: int) -> tuple[int, int]:
    """The firmware's own `get_method`."""
    found = scratch(2)
    slowly(invoke(firmware(at.LOAD_METHOD), owner, qstr(_key(name)), found))
    return load(32, found), load(32, found + WORD)


@rare
def _find_method(owner: int, name: int) -> tuple[int, int]:
    kind = type_of(owner)
    if kind and _is_class(kind):
        member = _search(owner + at.MAP, name)
        if member:
            return load_item(32, member), NULL
    elif kind and load(8, kind + at.ATTR_SLOT):
        if setting("calls_shared_functions"):
            value = _in_module_or_class(owner, name)
            if _is_function(value, at.BINDS_SELF):
                return value, NULL
    elif kind and load(8, kind + at.DICT_SLOT):  # a native type, whose methods are all in its dict
        value = _value(slot(kind, at.DICT_SLOT) + at.MAP, name)
        if _is_function(value, at.BINDS_SELF | at.BUILTIN_FUNCTION):
            return value, owner
    return get_special_method(owner, name)


@shared
def get_method(owner: int, name: int) -> tuple[int, int]:
    """What `owner.name(...)` calls; and the owner if that takes a self, or else NULL."""
    if not owner & at.NOT_A_POINTER and _is_class(load(32, owner)):
        if _has(owner + at.MAP, _key(name)):
            return _find_method(owner, name)
        is_there, entry = _guess(_dict_of(load(32, owner)), name)
        value = load(32, entry + at.ENTRY_VALUE) if is_there else _inherited(load(32, owner), name)
        if _is_function(value, at.BINDS_SELF):
            return value, owner
    return _find_method(owner, name)


@shared
def get_super_method(own_class: int, owner: int, name: int) -> tuple[int, int]:
    """The same for `super().name(...)`."""
    parent = slot(own_class, at.PARENT_SLOT)
    if parent and load(32, parent) == constant("type") and _is_class(parent):
        value = _inherited(parent, name)
        if _is_function(value, at.BINDS_SELF):
            return value, owner
    found = scratch(3)
    store(32, found + WORD, own_class)
    store(32, found + 2 * WORD, owner)
    invoke(firmware(at.LOAD_SUPER_METHOD), qstr(_key(name)), found)
    return load(32, found), load(32, found + WORD)


def _globals() -> int:
    return load(32, state() + at.OUR_GLOBALS)


@rare
def find_global(name: int) -> int:
    """`get_global`, with no guess."""
    entry = _search(_globals() + at.MAP, name)
    if entry:
        return load_item(32, entry)
    # Bytecode switches to our globals, and back again even if the name is nowhere.
    get = load(32, state() + at.GET_GLOBAL)
    return call_with_two(constant("lambda get, name: get(name)"), get, _key(name), 2)


def get_global(name: int) -> int:
    """A global's value, or a builtin's."""
    is_there, entry = _guess(_globals() + at.MAP, name)
    return load_item(32, entry + at.ENTRY_VALUE) if is_there else find_global(name)


@shared
def get_builtin(name: int) -> int:
    """`get_global`, for a name that every firmware has, so that nothing is raised."""
    others = invoke(firmware(at.SWAP_GLOBALS), _globals())
    value = invoke(firmware(at.LOAD_GLOBAL), qstr(_key(name)))
    invoke(firmware(at.SWAP_GLOBALS), others)
    return value


@shared
def set_global(name: int, value: int) -> None:
    """Assign to a global."""
    is_there, entry = _guess(_globals() + at.MAP, name)
    entry = entry + at.ENTRY_VALUE if is_there else _search(_globals() + at.MAP, name)
    if entry:
        store_item(32, entry, value)
    else:
        invoke(firmware(at.DICT_STORE), _globals(), _key(name), value)
