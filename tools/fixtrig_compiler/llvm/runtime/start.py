"""What runs as a module is imported: `set_up` once, and then `_define` for each `def`."""

from fixtrig_compiler.llvm.runtime import layout as at
from fixtrig_compiler.llvm.runtime.calls import KEPT_AT, NAME, OWN_CODE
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
# The memory for `layout.SAFEPOINTS`. The first module leaves it on the package for the others.
SHARED_WORDS = "__import__('fixtrig').__dict__.setdefault('_safepoints', bytearray(8))"
_VIEW_WORD = 1 << 8 | at.WRITABLE | at.BYTEARRAY_CODE
_STUB = 8  # in the functions that `_as_object` makes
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


def _new_type(viper: int, table: int, flags: int) -> int:
    """Viper's type of function, with a `__name__`."""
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
    store(32, ours + at.MARK, ours + at.OURS + flags)
    return ours


@rare
def _define(define: int, count: int, keywords: int, given: int) -> int:
    """Make a function. Its arguments become the words of the function, from OWN_CODE on.

    The first two are offsets into this code: 4 times that of the function's own, plus its flags,
    and that of what the firmware is to call. `calls` describes the rest.
    """
    state = load(32, define + at.CONTEXT)
    table = load(32, state + at.FIRMWARE)
    own_code = load(32, given) >> 1
    kind = _new_type(load(32, define), table, own_code & 3)
    function = invoke(_function(table, at.NEW_TUPLE), count, given)
    store(32, function, kind)
    store(32, function + at.CONTEXT, state)
    store(32, function + OWN_CODE, setting("entry") + (own_code >> 2))
    loaded_at = load(32, load(32, define + _STUB) + at.CODE)
    store(32, function + at.CODE, loaded_at + (load(32, given + WORD) >> 1))
    kept_at = load(32, function + KEPT_AT) >> 1
    if kept_at:
        store(32, state + kept_at, function)
    return function


@rare
def _get_global(function: int, count: int, keywords: int, given: int) -> int:
    """Look up a name in the globals that are current, and then in the builtins."""
    table = load(32, load(32, function + at.CONTEXT) + at.FIRMWARE)
    return invoke(_function(table, at.LOAD_GLOBAL), qstr(load(32, given)))


@rare
def _as_object(stub: int, state: int, address: int) -> int:
    """A viper function for some of this code. It holds the stub, and so keeps the code alive."""
    function = invoke(_function(load(32, state + at.FIRMWARE), at.NEW_TUPLE), 2, 0)
    store(32, function, load(32, stub))
    store(32, function + at.CONTEXT, state)
    store(32, function + _STUB, stub)
    store(32, function + at.CODE, load(32, stub + at.CODE) + address - setting("entry"))
    return function


def set_up(stub: int, count: int, keywords: int, given: int) -> int:
    """Take the state as a list, and then the PROBES. Give `_define`, or 0 for unknown firmware."""
    context = load(32, stub + at.CONTEXT)
    table = _function(load(32, context + at.CONSTANTS), setting("fun_table"))
    if not is_understood(table, given):
        return SMALL_TAG
    state = load(32, load(32, given) + at.ITEMS)
    store(32, state + at.FIRMWARE, table)
    store(32, state + at.OUR_GLOBALS, load(32, context + at.GLOBALS))
    store(32, state + at.NO_MEMBERS, 0)
    store(32, state + at.SAFEPOINTS, load(32, load(32, state + at.SAFEPOINTS) + at.ITEMS))
    if setting("reads_globals"):
        store(32, state + at.GET_GLOBAL, _as_object(stub, state, address_of(_get_global)))
    define = _as_object(stub, state, address_of(_define))
    store(32, state + at.DEFINE, define)
    return define
