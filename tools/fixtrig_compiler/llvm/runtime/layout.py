"""Where things are in MicroPython's objects on a 32-bit board, from 1.23 on. Offsets are in bytes.

`start.is_understood` checks these at import. The first word of every object is its type.
"""

from fixtrig_compiler.llvm.runtime.primitives import invoke, load, load_pointer, state, store_item

WORD = 4
NULL, SENTINEL = 0, 4  # no object; and what asks `SUBSCRIPT` for a load
SMALL_TAG = 1  # a small int is its value * 2 + 1
NOT_A_POINTER = 3  # the bits that are clear in the address of an object

LENGTH, ITEMS = 8, 12  # of a list, bytes, a bytearray, an array or a memoryview
TUPLE_LENGTH, TUPLE_ITEMS = 4, 8
TYPE_CODE = 4  # of an array or the like; the other 24 bits are a memoryview's first item
INT8, UINT8, INT16, UINT16, INT32, UINT32, LONG, ULONG = b"bBhHiIlL"
LOWER_CASE = 0x20  # with it, a type code is the signed one
ARRAY = "__import__('array').array"  # their type, as a `constant`
BYTEARRAY_CODE, WRITABLE = 1, 0x80  # the latter is in a memoryview's type code

MAP = 4  # in a dict or an instance
ALL_NAMES, USED_SHIFT = 1, 3  # in a map's first word: all keys are interned; and their number
MAP_SIZE, MAP_TABLE = 4, 8
ENTRY_BYTES, ENTRY_VALUE = 8, 4  # a table's entry is a key and a value

FLAGS = 4  # of a type
HAS_ACCESSORS, BINDS_SELF, BUILTIN_FUNCTION, IS_CLASS = 0x2, 0x20, 0x40, 0x200
CALL_SLOT, ATTR_SLOT, PARENT_SLOT, DICT_SLOT = 10, 13, 18, 19  # each byte is a slot's number, or 0
SLOTS = 16  # where slot number 0 would be

MARK = 28  # past the slots of one of our functions' types: its own address, plus these flags
IS_LEAF, TAKES_ROOM = 1, 2  # `calls` explains them
OURS = 8  # which changes with the calling convention. No other type points into itself there.

CONTEXT, CODE = 4, 12  # of a function
GLOBALS, CONSTANTS = 4, 12  # of a context, which is a module

# The first words of our own state. A name takes two more: itself, and where it was last found.
FIRMWARE, OUR_GLOBALS, NO_MEMBERS = 0, 4, 8  # the last is 0, as the size of a map
FILLER = 12  # `items.new_tuple` explains it
SAFEPOINTS = 16  # the address of the two words below, which all built modules share
DEFINE = 20  # the function that each `def` calls, which also stands for "no default"
GET_GLOBAL = 24  # a function that looks up a global for whichever bytecode calls it
FIXED_WORDS = 7
LAST_FOUND = 4

FUEL, LAST_SERVED = 0, 4

# Places in mp_fun_table, which py/nativeglue.h declares.
SWAP_GLOBALS, LOAD_GLOBAL, LOAD_ATTR, LOAD_METHOD = 5, 7, 9, 10
LOAD_SUPER_METHOD = 11
STORE_ATTR, SUBSCRIPT, IS_TRUE, BINARY_OP, NEW_TUPLE, NEW_LIST = 14, 15, 16, 18, 19, 20
LIST_APPEND = 24
DICT_STORE, CALL, GET_ITERATOR, NEXT, RAISE, NEW_SLICE, UNPACK = 25, 27, 30, 31, 34, 38, 39
FLOOR_DIVIDE, GET_ARRAY_ITEM, SET_ARRAY_ITEM = 46, 70, 71

# The numbers of the binary operators, which py/runtime0.h gives.
_COMPARISONS = "< > == <= >= != in is match"
_ARITHMETIC = "| ^ & << >> + - * @ // / % **"
OPERATORS = [
    *_COMPARISONS.split(),
    *(f"{op}=" for op in _ARITHMETIC.split()),
    *_ARITHMETIC.split(),
]
LESS, MORE, EQUAL, LESS_EQUAL, MORE_EQUAL, NOT_EQUAL = range(6)
ADD = OPERATORS.index("+")


def firmware(function: int) -> int:
    """The address of one of the firmware's functions."""
    return load(32, load(32, state() + FIRMWARE) + WORD * function)


def slowly(result: int) -> int:
    """Pass on the result of work that may have taken any time. The next safepoint will poll."""
    store_item(32, load(32, state() + SAFEPOINTS) + FUEL, 0)
    return result


def type_of(value: int) -> int:
    """An object's type, or NULL if it is not in memory, as a small int or a name is not."""
    return NULL if value & NOT_A_POINTER else load_pointer(value)


def slot(kind: int, which: int) -> int:
    """What a type has in one of its slots, or NULL."""
    number = load(8, kind + which)
    return load_pointer(kind + SLOTS + WORD * number) if number else NULL


def qstr(name: int) -> int:
    """A name's number. Its object ends in the bits 010, or 0110 with representation C."""
    return name >> (3 + ((name >> 2) & 1))


def operate(operator: int, a: int, b: int) -> int:
    """MicroPython's own binary operator."""
    return slowly(invoke(firmware(BINARY_OP), operator, a, b))
