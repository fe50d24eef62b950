"""What runs as a module is imported: `set_up` or `attach` once, and then `_define` for each `def`.

The firmware calls these as it would viper functions, so each finds the state for itself.
`convention.py` describes what they build.
"""

from fixtrig_compiler.llvm.runtime import convention, layout, stack
from fixtrig_compiler.llvm.runtime.firmware import firmware
from fixtrig_compiler.llvm.runtime.layout import NULL, SMALL_TAG, WORD, qstr, slot
from fixtrig_compiler.llvm.runtime.primitives import (
    act_as,
    address_of,
    constant,
    constant_offset,
    invoke,
    load,
    rare,
    setting,
    shared_state,
    state,
    store,
)
from fixtrig_compiler.llvm.runtime.settings import Setting

# The sample objects on which `is_understood` tries the layout.
PROBES = (
    "type('_', (object,), {'_': property()})(), memoryview(bytearray(3))[1:], (0, 0), b'123', "
    "[0], -0x7000600050004, property(0, 1)"
)
# The offsets of the arguments of `set_up` and `attach`. The first three are the module's own.
_STATE_LIST = 0
_PLACES = 1 * WORD
_AS_MODULE = 2 * WORD
# `set_up` then has the PROBES.
_PROBE_INSTANCE = 3 * WORD
_PROBE_VIEW = 4 * WORD
_PROBE_TUPLE = 5 * WORD
_PROBE_BYTES = 6 * WORD
_PROBE_LIST = 7 * WORD
_PROBE_LONG = 8 * WORD
_PROBE_PROPERTY = 9 * WORD
# `attach` has the module's stub, and what that returns.
_STUB = 3 * WORD
_LOCATION = 4 * WORD

# What the PROBES should be found to hold.
_VIEW_CODE_WORD = (1 << layout.VIEW_START_SHIFT) | layout.WRITABLE | layout.BYTEARRAY_CODE
_VIEW_LENGTH = 2
_TUPLE_LENGTH = 2
_BYTES_LENGTH = 3
_LIST_LENGTH = 1  # its capacity is greater, so the two cannot be confused
_LONG_DIGITS = 4  # which is also its lowest digit
_INSTANCE_FLAGS = layout.IS_CLASS | layout.HAS_ACCESSORS
_SMALL_ONE = 2 + SMALL_TAG
_FIRST_MAP_SIZE = 2  # the entries of a map that has had one key stored

# Our objects take the memory of a tuple, which NEW_TUPLE is asked for by its number of items.
_TYPE_ITEMS = (convention.TYPE_BYTES - layout.TUPLE_ITEMS) // WORD
_DEFINER_ITEMS = (convention.DEFINER_BYTES - layout.TUPLE_ITEMS) // WORD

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
    act_as(load(32, function + convention.STATE), 0)
    if not load(32, result) and name == qstr(constant("'__name__'")):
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
    if setting(Setting.HAS_PROPERTIES):
        accessors = load(32, arguments + _PROBE_PROPERTY)
        wrong |= load(32, accessors + layout.GETTER) ^ layout.SMALL_ZERO
        wrong |= load(32, accessors + layout.SETTER) ^ _SMALL_ONE
    if setting(Setting.HANDLES_EXCEPTIONS):
        wrong |= _word_at(fun_table, layout.SETJMP)
    if wrong or load(layout.DIGIT_BITS, load(32, long_int + layout.DIGITS)) != _LONG_DIGITS:
        return False

    words = load(32, load(32, arguments + _STATE_LIST) + layout.ITEMS)
    name = load(32, words + constant_offset("'__name__'"))
    if (name & layout.NOT_A_POINTER) != layout.NAME_TAG or (
        slot(type_, layout.PARENT_SLOT) != load(32, words + constant_offset("object"))
    ):
        return False

    if setting(Setting.SHARES_VARIABLES):
        closure = load(32, words + constant_offset(layout.A_CLOSURE))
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


def _new_type(viper_type: int) -> int:
    """Make the type of our functions."""
    ours = invoke(firmware(layout.NEW_TUPLE), _TYPE_ITEMS, NULL)
    store(32, ours, load(32, viper_type))
    store(32, ours + layout.FLAGS, load(32, viper_type + layout.FLAGS))
    store(32, ours + layout.SLOT_NUMBERS, _WORD_WITH_CALL)
    store(32, ours + layout.SLOT_NUMBERS + WORD, _WORD_WITH_ATTR)
    store(32, ours + layout.SLOT_NUMBERS + 2 * WORD, 0)
    viper_call = load(
        32, viper_type + layout.SLOTS + WORD * load(8, viper_type + layout.CALL_SLOT)
    )
    store(32, ours + convention.TYPE_CALL, viper_call)
    store(32, ours + convention.TYPE_ATTR, address_of(_attribute))
    store(32, ours + convention.TYPE_BYTES - WORD, NULL)
    return ours


def _as_loaded(address: int) -> int:
    """Where the firmware has loaded the code of the runtime that runs at an address."""
    stub = load(32, shared_state() + setting(Setting.STUB))
    return load(32, stub + layout.CODE) + address - setting(Setting.START_ADDRESS)


def _keep(function: int, which: int, words: int) -> None:
    """Put a new function in the state at `words`, if its OWN_SLOT or SHARED_SLOT asks for that."""
    offset = load(32, function + which) >> 1
    if offset:
        store(32, words + offset, function)


@rare
def _define(definer: int, count: int, keywords: int, arguments: int) -> int:
    """Make a function object. The arguments become its words, from OWN_CODE on.

    The first is the offset of its code in the module's block. A definer has two other uses. With
    no arguments it does nothing, for `stack.check`. With one, it looks up that name in the globals
    that are current, and then in the builtins.
    """
    act_as(load(32, definer + convention.STATE), 0)
    if not count:
        return layout.SMALL_ZERO
    if count == 1:
        return invoke(firmware(layout.LOAD_GLOBAL), qstr(load(32, arguments)))
    function = invoke(firmware(layout.NEW_TUPLE), count, arguments)
    store(32, function, load(32, state() + convention.FUNCTION_TYPE))
    store(32, function + convention.STATE, state())
    offset = load(32, arguments) >> 1
    store(
        32, function + convention.OWN_CODE, load(32, definer + convention.START_ADDRESS) + offset
    )
    _keep(function, convention.OWN_SLOT, state())
    _keep(function, convention.SHARED_SLOT, shared_state())
    store(32, function + convention.LAST_CHECKED, NULL)
    entry = load(32, load(32, definer + convention.STUB) + layout.CODE) + offset
    if load(32, function + convention.FRAME_BYTES) != layout.SMALL_ZERO:
        entry = _as_loaded(address_of(stack.enter_large_frame))
    store(32, function + convention.ENTRY, entry)
    return function


@rare
def _new_definer(stub: int, start_address: int, arguments: int, words: int) -> int:
    """Complete a module's state, whose shared `words` are filled in, and return its definer."""
    act_as(words, 0)
    context = load(32, stub + layout.CONTEXT)
    store(32, words + convention.GLOBALS, load(32, context + layout.GLOBALS))
    definer = invoke(firmware(layout.NEW_TUPLE), _DEFINER_ITEMS, NULL)
    store(32, definer, load(32, stub))
    store(32, definer + convention.STATE, words)
    store(32, definer + convention.STUB, stub)
    store(32, definer + layout.CODE, _as_loaded(address_of(_define)))
    store(32, definer + convention.START_ADDRESS, start_address)
    store(32, definer + convention.PLACES, load(32, arguments + _PLACES))
    store(32, definer + convention.AS_MODULE, load(32, arguments + _AS_MODULE))
    store(32, words + convention.DEFINER, definer)
    return definer


def _words_of(arguments: int) -> int:
    return load(32, load(32, arguments + _STATE_LIST) + layout.ITEMS)


def set_up(stub: int, count: int, keywords: int, arguments: int) -> int:
    """Start the runtime. Its preamble calls this, as the code of its viper `stub`.

    It returns the definer, or 0 if the firmware's objects are not as `layout` says.
    """
    words = _words_of(arguments)
    act_as(words, 0)
    context = load(32, stub + layout.CONTEXT)
    fun_table = _word_at(load(32, context + layout.CONSTANTS), setting(Setting.FUN_TABLE_INDEX))
    if not is_understood(fun_table, arguments):
        return layout.SMALL_ZERO
    store(32, words + convention.FIRMWARE, fun_table)
    store(32, words + convention.SHARED, words)
    store(32, words + convention.NO_MEMBERS, 0)
    store(32, words + setting(Setting.STUB), stub)
    safepoints = words + convention.SAFEPOINTS
    store(32, safepoints, load(32, load(32, safepoints) + layout.ITEMS))  # a bytearray till now
    store(32, words + convention.FUNCTION_TYPE, _new_type(load(32, stub)))
    return _new_definer(stub, setting(Setting.START_ADDRESS), arguments, words)


def locate(stub: int, count: int, keywords: int, arguments: int) -> int:
    """The code of the stub of a module that shares a runtime. It returns its own address.

    That is marked as a small int. On a Thumb, it was odd already.
    """
    return setting(Setting.START_ADDRESS) | SMALL_TAG


def attach(function: int, count: int, keywords: int, arguments: int) -> int:
    """Start a module that shares this runtime, and return its definer.

    Each negative small int in its state is the complement of an offset in the runtime's block,
    and becomes the address of the function or the table there.
    """
    act_as(load(32, function + convention.STATE), 0)
    words = _words_of(arguments)
    offset = WORD * load(32, load(32, arguments + _STATE_LIST) + layout.LENGTH)
    while offset:
        offset -= WORD
        word = load(32, words + offset)
        if offset < WORD * convention.SHARED_WORDS:
            store(32, words + offset, load(32, state() + offset))
        elif word & SMALL_TAG and word < 0:
            store(32, words + offset, setting(Setting.START_ADDRESS) + ~(word >> 1))
    thumb_bit = load(32, function + convention.OWN_CODE) & 1
    start_address = load(32, arguments + _LOCATION) - SMALL_TAG + thumb_bit
    return _new_definer(load(32, arguments + _STUB), start_address, arguments, words)
