"""The code of the stub, `_fast_code`, which the preamble and each `def` call."""

from fixtrig_compiler.llvm.runtime import layout as at
from fixtrig_compiler.llvm.runtime.calls import NAME
from fixtrig_compiler.llvm.runtime.layout import SMALL_TAG, WORD, qstr, slot
from fixtrig_compiler.llvm.runtime.primitives import (
    address_of,
    invoke,
    load,
    place,
    rare,
    setting,
    store,
)

# What the preamble gives `is_understood`, after the state.
PROBES = (
    "type('_', (object,), {'_': property()})(), memoryview(bytearray(3))[1:], (0, 0), b'123', [0]"
)
_VIEW_WORD = 1 << 8 | at.WRITABLE | at.BYTEARRAY_CODE
_TYPE_WORDS = 8  # a header of five, two slots and the mark


def _function(table: int, number: int) -> int:
    return load(32, table + WORD * number)


@rare
def _attribute(function: int, name: int, result: int) -> None:
    """The attr slot of our functions' type, which gives them the `__name__` that viper's lack."""
    state = load(32, function + at.CONTEXT)
    if not load(32, result) and name == qstr(load(32, state + place("'__name__'"))):
        store(32, result, load(32, function + NAME))


def is_understood(table: int, given: int) -> bool:
    """Whether objects are as `layout` says. It follows no pointer that it has not checked."""
    instance = load(32, given + WORD)
    view = load(32, given + 2 * WORD)
    kind = load(32, instance)
    wrong = load(32, load(32, given) + at.LENGTH) ^ setting("state_words")
    wrong |= load(32, view + at.TYPE_CODE) ^ _VIEW_WORD | load(32, view + at.LENGTH) ^ 2
    wrong |= load(32, load(32, given + 3 * WORD) + at.TUPLE_LENGTH) ^ 2
    wrong |= load(32, load(32, given + 4 * WORD) + at.LENGTH) ^ 3
    wrong |= load(32, load(32, given + 5 * WORD) + at.LENGTH) ^ 1  # it has room for more
    wrong |= ~load(16, kind + at.FLAGS) & (at.IS_CLASS | at.HAS_ACCESSORS)
    if wrong:
        return False
    state = load(32, load(32, given) + at.ITEMS)
    name = load(32, state + place("'__name__'"))
    if name & 3 != 2 or slot(kind, at.PARENT_SLOT) != load(32, state + place("object")):
        return False
    invoke(_function(table, at.STORE_ATTR), instance, qstr(name), view)
    members = instance + at.MAP
    is_one_of_two = (
        load(32, members) >> at.USED_SHIFT == 1 and load(32, members + at.MAP_SIZE) == 2
    )
    return is_one_of_two and slot(kind, at.DICT_SLOT) != 0


def _new_type(stub: int, table: int, flags: int) -> int:
    """Viper's type of function, with a `__name__`."""
    viper = load(32, stub)
    ours = invoke(_function(table, at.NEW_TUPLE), _TYPE_WORDS - 2, 0)  # only for its memory
    store(32, ours, load(32, viper))
    store(32, ours + at.FLAGS, load(32, viper + at.FLAGS))
    store(32, ours + 2 * WORD, 1 << 8 * (at.CALL_SLOT % WORD))
    store(32, ours + 3 * WORD, 2 << 8 * (at.ATTR_SLOT % WORD))
    store(32, ours + 4 * WORD, 0)
    store(
        32,
        ours + at.SLOTS + WORD,
        load(32, viper + at.SLOTS + WORD * load(8, viper + at.CALL_SLOT)),
    )
    store(32, ours + at.SLOTS + 2 * WORD, address_of(_attribute))
    store(32, ours + at.MARK, ours + flags)
    return ours


@rare
def start(stub: int, count: int, keywords: int, given: int) -> int:
    """With a name, load that global. With the state and the PROBES, set up, or else give 0.

    With the state, 4 times an offset into this code plus flags, a name, the parameters, and where
    the state keeps it or else 0, make a function. The collector sees only pointers to a block's
    start, so the state holds the stub.
    """
    table = _function(load(32, load(32, stub + at.CONTEXT) + at.CONSTANTS), setting("fun_table"))
    if count == 1:
        return invoke(_function(table, at.LOAD_GLOBAL), qstr(load(32, given)))
    offset = load(32, given + WORD)
    if not offset & SMALL_TAG and not is_understood(table, given):
        return SMALL_TAG
    state = load(32, load(32, given) + at.ITEMS)
    if not offset & SMALL_TAG:
        store(32, state + at.FIRMWARE, table)
        store(32, state + at.OUR_GLOBALS, load(32, load(32, stub + at.CONTEXT) + at.GLOBALS))
        store(32, state + at.NO_MEMBERS, 0)
        # Not every word is an object, so none may be printed. The collector sees them anyway.
        store(32, load(32, given) + at.LENGTH, 0)
        return stub
    kind = _new_type(stub, table, offset >> 1 & 3)
    function = invoke(_function(table, at.NEW_TUPLE), count, given)
    store(32, function, kind)
    store(32, function + at.CONTEXT, state)
    store(32, function + at.CODE, load(32, stub + at.CODE) + (offset >> 3))
    kept_at = load(32, given + WORD * (count - 1)) >> 1
    if kept_at:
        store(32, state + kept_at, function)
    return function
