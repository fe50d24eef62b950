"""MicroPython's own objects and tables on a 32-bit board, from 1.23 on. Offsets are in bytes.

`start.is_understood` checks the offsets at import. The first word of every object is its type.
`convention.py` describes the objects that are ours.
"""

from fixtrig_compiler.llvm.runtime.primitives import load, load_pointer
from fixtrig_compiler.operators import PythonOperator

WORD = 4

# What a word may be
NULL = 0  # no object
SENTINEL = 4  # no object either; it asks SUBSCRIPT for a load
SMALL_TAG = 1  # a small int is its value * 2 + 1
SMALL_ZERO = 1  # the object for 0
NAME_TAG = 2  # the low two bits of an interned string
NOT_A_POINTER = 3  # the bits that are clear in the address of an object

# A list, bytes, a bytearray, an array or a memoryview
LENGTH = 8
ITEMS = 12  # the address of the items
TYPE_CODE = 4  # a byte, in all but a list
VIEW_START_SHIFT = 8  # the rest of that word is the index of a memoryview's first item
INT8, UINT8, INT16, UINT16, INT32, UINT32, LONG, ULONG = b"bBhHiIlL"
INT64 = ord("q")
BYTEARRAY_CODE = 1
LOWER_CASE = 0x20  # with this bit, a type code is the signed one
WRITABLE = 0x80  # a bit of a memoryview's type code
ARRAY = "__import__('array').array"  # the source of the type of arrays, for `constant`

# A tuple
TUPLE_LENGTH = 4
TUPLE_ITEMS = 8  # the items themselves

# A long int, which has its magnitude in digits
LONG_FLAGS = 4
IS_NEGATIVE = 1  # a bit of those
DIGIT_COUNT = 8
DIGITS = 12  # the address of the digits, of which the lowest is first
DIGIT_BITS = 16

# A closure and a cell
CLOSURE_FUNCTION = 4
CLOSURE_CELL_COUNT = 8
CLOSURE_CELLS = 12  # the cells themselves
CELL_VALUE = 4  # which is NULL if it has none
A_CLOSURE = "(lambda x: lambda: x)(0)"  # the source of one, for `constant`

# A property
GETTER = 4
SETTER = 8

# A native generator. `generators.driver_arguments` checks these at each use.
GENERATOR = "type((lambda: (yield))())"  # the source of its type, for `constant`
PENDING = 4  # None, or NULL while it runs, or an exception to throw into it
GENERATOR_FUNCTION = 8
GENERATOR_POSITION = 12  # which is NULL once it has ended
GENERATOR_WORDS = 20  # 16 bits: the length of its state
GENERATOR_STATE = 28  # its last word has the first argument, and so on down

# An instance of a class with no native base
INSTANCE_BYTES = 16

# The firmware's nlr_buf_t, which a `try` registers. A chip with an FPU needs the most words.
HANDLER_WORDS = 19
HANDLER_EXCEPTION = 4

# A map, which is a hash table
MAP = 4  # where a dict or an instance has its map
ALL_NAMES = 1  # a bit of a map's first word: all of its keys are interned
MAP_FLAGS = 7  # that bit, and those for a map that is fixed or ordered
USED_SHIFT = 3  # from this bit up, that word is the number of keys
MAP_SIZE = 4  # the number of entries, used or not
MAP_TABLE = 8  # the address of the entries
ENTRY_SHIFT = 3
ENTRY_BYTES = 1 << ENTRY_SHIFT  # an entry is a key and a value
ENTRY_VALUE = 4

# A type
FLAGS = 4  # 16 bits, of which we use these four
HAS_ACCESSORS = 0x2  # a property, a descriptor or __setattr__
BINDS_SELF = 0x20
BUILTIN_FUNCTION = 0x40
IS_CLASS = 0x200  # it was defined in Python
SLOT_NUMBERS = 8  # three words, in which each byte is a slot's number, or 0 for no such slot
CALL_SLOT = 10
ATTR_SLOT = 13
PARENT_SLOT = 18
DICT_SLOT = 19
SLOTS = 16  # where slot number 0 would be

# A function
CONTEXT = 4
CODE = 12

# A context, which is also a module
GLOBALS = 4
CONSTANTS = 12

# Indexes in mp_fun_table, which py/nativeglue.h declares
SWAP_GLOBALS = 5
LOAD_GLOBAL = 7
LOAD_ATTR = 9
LOAD_METHOD = 10
LOAD_SUPER_METHOD = 11
STORE_ATTR = 14
SUBSCRIPT = 15
IS_TRUE = 16
UNARY_OP = 17
BINARY_OP = 18
NEW_TUPLE = 19
NEW_LIST = 20
NEW_DICT = 21
LIST_APPEND = 24
DICT_STORE = 25
CALL = 27
CALL_SPREAD = 29
GET_ITERATOR = 30
NEXT = 31
PUSH_HANDLER = 32
POP_HANDLER = 33
RAISE = 34
NEW_SLICE = 38
UNPACK = 39
UNPACK_WITH_STAR = 40
FLOOR_DIVIDE = 46
SETJMP = 49  # which is NULL unless the firmware needs that after PUSH_HANDLER
REALLOCATE = 52
GET_TYPE = 56
GET_ARRAY_ITEM = 70
KEYWORDS_SHIFT = 8  # CALL takes the number of keywords above the number of other arguments

# The binary operators, in the order of py/runtime0.h. The comparisons come first, then `is` and
# the match of an exception, then the arithmetic in place, and then the plain arithmetic.
_COMPARISONS = [PythonOperator(spelling) for spelling in ("<", ">", "==", "<=", ">=", "!=", "in")]
_ARITHMETIC = [
    PythonOperator(spelling)
    for spelling in ("|", "^", "&", "<<", ">>", "+", "-", "*", "@", "//", "/", "%", "**")
]
_EXCEPTION_MATCH = 8
FIRST_IN_PLACE = 9
FIRST_PLAIN = FIRST_IN_PLACE + len(_ARITHMETIC)
OPERATOR_COUNT = FIRST_PLAIN + len(_ARITHMETIC)
FIRST_REFLECTED = OPERATOR_COUNT + 2  # as for `__radd__`; `divmod` and `__contains__` lie between


def operator_number(operator: PythonOperator, in_place: bool = False) -> int:
    """The number by which BINARY_OP knows an operator. This function runs on the host."""
    if operator in _COMPARISONS:
        return _COMPARISONS.index(operator)
    if operator is PythonOperator.EXCEPTION_MATCH:
        return _EXCEPTION_MATCH
    first = FIRST_IN_PLACE if in_place else FIRST_PLAIN
    return first + _ARITHMETIC.index(operator)


LESS = operator_number(PythonOperator.LESS)
GREATER = operator_number(PythonOperator.GREATER)
EQUAL = operator_number(PythonOperator.EQUAL)
LESS_EQUAL = operator_number(PythonOperator.LESS_EQUAL)
GREATER_EQUAL = operator_number(PythonOperator.GREATER_EQUAL)
NOT_EQUAL = operator_number(PythonOperator.NOT_EQUAL)  # the last of these six
OR = operator_number(PythonOperator.OR)
XOR = operator_number(PythonOperator.XOR)
AND = operator_number(PythonOperator.AND)
LEFT_SHIFT = operator_number(PythonOperator.LEFT_SHIFT)
RIGHT_SHIFT = operator_number(PythonOperator.RIGHT_SHIFT)
ADD = operator_number(PythonOperator.ADD)
SUBTRACT = operator_number(PythonOperator.SUBTRACT)
MULTIPLY = operator_number(PythonOperator.MULTIPLY)
QUOTIENT = operator_number(PythonOperator.FLOOR_DIVIDE)
MODULO = operator_number(PythonOperator.MODULO)
POWER = operator_number(PythonOperator.POWER)
POSITIVE, NEGATIVE, INVERT = range(3)  # the numbers for UNARY_OP


def type_of(value: int) -> int:
    """An object's type, or NULL for one that is not in memory, such as a small int or a name."""
    return NULL if value & NOT_A_POINTER else load_pointer(value)


def is_class(type_: int) -> bool:
    """Whether a type was defined in Python."""
    return (load(16, type_ + FLAGS) & IS_CLASS) != 0


def is_instance(value: int) -> bool:
    """Whether an object is of a class that was defined in Python."""
    return not (value & NOT_A_POINTER) and is_class(load(32, value))


def has_accessors(instance: int) -> bool:
    """Whether an instance's class has any property, descriptor or `__setattr__`."""
    return (load(16, load(32, instance) + FLAGS) & HAS_ACCESSORS) != 0


def slot(type_: int, which: int) -> int:
    """What a type has in a slot, or NULL. `which` is CALL_SLOT or the like."""
    number = load(8, type_ + which)
    return load_pointer(type_ + SLOTS + WORD * number) if number else NULL


def qstr(name: int) -> int:
    """The number of an interned string, whose object ends in 010, or 0110 in representation C."""
    return name >> (3 + ((name >> 2) & 1))
