"""What runs as a module is imported: `set_up` once, and then `_define` for each `def`.

The firmware calls these as it would viper functions, so none has the `state` primitive, and each
finds the state and mp_fun_table for itself. `convention.py` describes what they build.
"""

from fixtrig_compiler.llvm.runtime import convention, layout
from fixtrig_compiler.llvm.runtime.layout import NULL, WORD, qstr, slot
from fixtrig_compiler.llvm.runtime.primitives import (
    address_of,
    constant_offset,
    invoke,
    load,
    rare,
    setting,
    store,
)
from fixtrig_compiler.llvm.runtime.settings import Setting

# The sample objects on which `is_understood` tries the layout.
PROBES = (
    "type('_', (object,), {'_': property()})(), memoryview(bytearray(3))[1:], (0, 0), b'123', "
    "[0], -0x7000600050004"
)
# The offsets of `set_up`'s arguments: the list that holds the state, and then the PROBES.
_STATE_LIST = 0
_PROBE_INSTANCE = 1 * WORD
_PROBE_VIEW = 2 * WORD
_PROBE_TUPLE = 3 * WORD
_PROBE_BYTES = 4 * WORD
_PROBE_LIST = 5 * WORD
_PROBE_LONG = 6 * WORD
# What the PROBES should be found to hold.
_VIEW_CODE_WORD = (1 << layout.VIEW_START_SHIFT) | layout.WRITABLE | layout.BYTEARRAY_CODE
_VIEW_LENGTH = 2
_TUPLE_LENGTH = 2
_BYTES_LENGTH = 3
_LIST_LENGTH = 1  # its capacity is greater, so the two cannot be confused
_LONG_DIGITS = 4  # which is also its lowest digit
_INSTANCE_FLAGS = layout.IS_CLASS | layout.HAS_ACCESSORS
_FIRST_MAP_SIZE = 2  # the entries of a map that has had one key stored

# The offsets of `_define`'s first two arguments.
_OWN_CODE_AND_FLAGS = 0
_ENTRY_OFFSET = WORD

# A function that `_as_object` makes keeps the stub here, in a word that viper's call ignores.
STUB = 8

# Our objects take the memory of a tuple, which NEW_TUPLE is asked for by its number of items.
_TYPE_ITEMS = (convention.TYPE_BYTES - layout.TUPLE_ITEMS) // WORD
_VIPER_FUNCTION_ITEMS = (layout.CODE + WORD - layout.TUPLE_ITEMS) // WORD

# The first two words of slot numbers in our type. In the third, all are 0.
_WORD_WITH_CALL = convention.CALL_SLOT_NUMBER << (8 * (layout.CALL_SLOT % WORD))
_WORD_WITH_ATTR = convention.ATTR_SLOT_NUMBER << (8 * (layout.ATTR_SLOT % WORD))


def _word_at(table: int, index: int) -> int:
    return load(32, table + WORD * index)


@rare
def _attribute(function: int, name: int, result: int) -> None:
    """The attr slot of our functions' type, which gives them the `__name__` that viper's lack.

    `name` is a qstr. `result` is the address of a word that is NULL if this is a load.
    """
    state = load(32, function + convention.STATE)
    if not load(32, result) and name == qstr(load(32, state + constant_offset("'__name__'"))):
        store(32, result, load(32, function + convention.NAME))


def is_understood(fun_table: int, arguments: int) -> bool:
    """Whether objects are as `layout` says, judged by the `arguments` of `set_up`.

    It follows no pointer that it has not checked.
    """
    instance = load(32, arguments + _PROBE_INSTANCE)
    view = load(32, arguments + _PROBE_VIEW)
    type_ = load(32, instance)
    # Each difference from what is expected leaves some bit set.
    wrong = load(32, load(32, arguments + _STATE_LIST) + layout.LENGTH) ^ setting(
        Setting.STATE_WORDS
    )
    wrong_view_code = load(32, view + layout.TYPE_CODE) ^ _VIEW_CODE_WORD
    wrong_view_length = load(32, view + layout.LENGTH) ^ _VIEW_LENGTH
    wrong |= wrong_view_code | wrong_view_length
    wrong |= load(32, load(32, arguments + _PROBE_TUPLE) + layout.TUPLE_LENGTH) ^ _TUPLE_LENGTH
    wrong |= load(32, load(32, arguments + _PROBE_BYTES) + layout.LENGTH) ^ _BYTES_LENGTH
    wrong |= load(32, load(32, arguments + _PROBE_LIST) + layout.LENGTH) ^ _LIST_LENGTH
    wrong |= ~load(16, type_ + layout.FLAGS) & _INSTANCE_FLAGS
    long_int = load(32, arguments + _PROBE_LONG)
    wrong |= load(32, long_int + layout.DIGIT_COUNT) ^ _LONG_DIGITS
    wrong |= ~load(32, long_int + layout.LONG_FLAGS) & layout.IS_NEGATIVE
    if setting(Setting.HANDLES_EXCEPTIONS):
        wrong |= _word_at(fun_table, layout.SETJMP)
    if wrong or load(layout.DIGIT_BITS, load(32, long_int + layout.DIGITS)) != _LONG_DIGITS:
        return False

    state = load(32, load(32, arguments + _STATE_LIST) + layout.ITEMS)
    name = load(32, state + constant_offset("'__name__'"))
    if (name & layout.NOT_A_POINTER) != layout.NAME_TAG or (
        slot(type_, layout.PARENT_SLOT) != load(32, state + constant_offset("object"))
    ):
        return False

    if setting(Setting.SHARES_VARIABLES):
        closure = load(32, state + constant_offset(layout.A_CLOSURE))
        if load(32, closure + layout.CLOSURE_CELL_COUNT) != 1:
            return False
        if (
            load(32, load(32, closure + layout.CLOSURE_CELLS) + layout.CELL_VALUE)
            != layout.SMALL_ZERO
        ):
            return False

    # Store one attribute, and see that the instance's map shows it.
    invoke(_word_at(fun_table, layout.STORE_ATTR), instance, qstr(name), view)
    members = instance + layout.MAP
    has_one_member = (load(32, members) >> layout.USED_SHIFT) == 1 and (
        load(32, members + layout.MAP_SIZE) == _FIRST_MAP_SIZE
    )
    return has_one_member and slot(type_, layout.DICT_SLOT) != NULL


def _new_type(viper_type: int, fun_table: int, flags: int) -> int:
    """Make the type for one of our functions, which has these flags of the calling convention."""
    ours = invoke(_word_at(fun_table, layout.NEW_TUPLE), _TYPE_ITEMS, NULL)
    store(32, ours, load(32, viper_type))
    store(32, ours + layout.FLAGS, load(32, viper_type + layout.FLAGS))
    store(32, ours + layout.SLOT_NUMBERS, _WORD_WITH_CALL)
    store(32, ours + layout.SLOT_NUMBERS + WORD, _WORD_WITH_ATTR)
    store(32, ours + layout.SLOT_NUMBERS + 2 * WORD, 0)
    store(
        32,
        ours + convention.TYPE_CALL,
        load(32, viper_type + layout.SLOTS + WORD * load(8, viper_type + layout.CALL_SLOT)),
    )
    store(32, ours + convention.TYPE_ATTR, address_of(_attribute))
    store(32, ours + convention.MARK, ours + convention.OURS + flags)
    return ours


@rare
def _define(define: int, count: int, keywords: int, arguments: int) -> int:
    """Make a function object. The arguments become its words, from OWN_CODE on.

    The first two are small ints that hold offsets into the block of code, and are then replaced by
    addresses. The first also has the function's flags, in its low FLAG_BITS. With no arguments it
    does nothing, for `stack.check`.
    """
    if not count:
        return layout.SMALL_ZERO
    state = load(32, define + convention.STATE)
    fun_table = load(32, state + convention.FIRMWARE)
    code_and_flags = load(32, arguments + _OWN_CODE_AND_FLAGS) >> 1
    type_ = _new_type(load(32, define), fun_table, code_and_flags & convention.ALL_FLAGS)
    function = invoke(_word_at(fun_table, layout.NEW_TUPLE), count, arguments)
    store(32, function, type_)
    store(32, function + convention.STATE, state)
    store(
        32,
        function + convention.OWN_CODE,
        setting(Setting.START_ADDRESS) + (code_and_flags >> convention.FLAG_BITS),
    )
    loaded_at = load(32, load(32, define + STUB) + layout.CODE)
    store(32, function + convention.ENTRY, loaded_at + (load(32, arguments + _ENTRY_OFFSET) >> 1))
    state_offset = load(32, function + convention.STATE_OFFSET) >> 1
    if state_offset:
        store(32, state + state_offset, function)
    return function


@rare
def _get_global(function: int, count: int, keywords: int, arguments: int) -> int:
    """Look up the one argument, a name, in the globals that are current and then the builtins."""
    fun_table = load(32, load(32, function + convention.STATE) + convention.FIRMWARE)
    return invoke(_word_at(fun_table, layout.LOAD_GLOBAL), qstr(load(32, arguments)))


@rare
def _as_object(stub: int, state: int, address: int) -> int:
    """Make a viper function for the code at an address. It holds the stub, to keep that alive."""
    new_tuple = _word_at(load(32, state + convention.FIRMWARE), layout.NEW_TUPLE)
    function = invoke(new_tuple, _VIPER_FUNCTION_ITEMS, NULL)
    store(32, function, load(32, stub))
    store(32, function + convention.STATE, state)
    store(32, function + STUB, stub)
    store(
        32,
        function + layout.CODE,
        load(32, stub + layout.CODE) + address - setting(Setting.START_ADDRESS),
    )
    return function


def set_up(stub: int, count: int, keywords: int, arguments: int) -> int:
    """Fill in the state's fixed words. The preamble calls this, as the code of its viper `stub`.

    The arguments are the state, as a list, and then the PROBES. It returns `_define` as an object,
    or 0 if the firmware's objects are not as `layout` says.
    """
    context = load(32, stub + layout.CONTEXT)
    fun_table = _word_at(load(32, context + layout.CONSTANTS), setting(Setting.FUN_TABLE_INDEX))
    if not is_understood(fun_table, arguments):
        return layout.SMALL_ZERO
    state = load(32, load(32, arguments + _STATE_LIST) + layout.ITEMS)
    store(32, state + convention.FIRMWARE, fun_table)
    store(32, state + convention.GLOBALS, load(32, context + layout.GLOBALS))
    store(32, state + convention.NO_MEMBERS, 0)
    safepoints = state + convention.SAFEPOINTS
    store(32, safepoints, load(32, load(32, safepoints) + layout.ITEMS))  # a bytearray till now
    if setting(Setting.READS_GLOBALS):
        store(32, state + convention.GET_GLOBAL, _as_object(stub, state, address_of(_get_global)))
    define = _as_object(stub, state, address_of(_define))
    store(32, state + convention.DEFINE, define)
    return define
