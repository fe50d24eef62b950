"""The slow path of all arithmetic: an interpreter of formulas, with Python's own meaning.

It keeps an int of up to 64 bits unboxed, so that such arithmetic allocates nothing. The firmware
does the rest. A formula is a string of bytes in postfix order, which `llvm/formulas.py` writes.

A value here is a long and an object. The object is NULL if the value is the long.
"""

from fixtrig_compiler import errors
from fixtrig_compiler.llvm.runtime import arithmetic, boxes, layout, special_methods, stack
from fixtrig_compiler.llvm.runtime.firmware import call_with_two, drain_fuel, firmware, operate
from fixtrig_compiler.llvm.runtime.layout import NULL, WORD
from fixtrig_compiler.llvm.runtime.primitives import (
    constant,
    fail,
    invoke,
    load,
    long,
    rare,
    scratch,
    setting,
    shared,
    store,
    uint,
)
from fixtrig_compiler.llvm.runtime.settings import Setting
from fixtrig_compiler.lowering.terms import MOST_LEAVES

# The instructions. One below these is the firmware's number for a binary operator.
MIN, MAX, POSITIVE, NEGATIVE, INVERT, ABS, INT = range(40, 47)
# Each of these pushes a leaf. All but a constant take it from the next words of the operands.
OBJECT, WORD_LEAF, LONG_LEAF, WORD_DUAL, LONG_DUAL, BYTE_CONSTANT = range(47, 53)
END = 53  # a mode follows it

# The modes, which say what is wanted of a result. Any below these is for a dual, whose word has
# limits: it is twice the bits of the greatest word, plus 1 if a word may be negative.
AS_OBJECT, AS_LOW_BITS_DUAL, AS_LOW_BITS, AS_LONG, AS_WORD, AS_TRUTH = range(128, 134)

_PAIRS_OPERATOR, _PAIRS_MODE = 2, 4  # in the bytes OBJECT, OBJECT, an operator, END and a mode
_ENTRY_BYTES = 3 * WORD  # of the stack: an object, a low word and a high word
_STACK_WORDS = 3 * MOST_LEAVES
_LEAST = -1 << 63
_LONGEST_SHIFT = 63


def _long_at(address: int) -> long:
    return (long(load(32, address + WORD)) << 32) | long(uint(load(32, address)))


@rare
def _put(entry: int, boxed: int, number: long) -> None:
    store(32, entry, boxed)
    store(32, entry + WORD, int(number))
    store(32, entry + 2 * WORD, int(number >> 32))


def _may_be_int(boxed: int) -> bool:
    """False for an entry's object if that is in memory and no int, as a float is."""
    return not boxed or (boxed & layout.NOT_A_POINTER) != 0 or load(32, boxed) == constant("int")


@rare
def _unbox(entry: int) -> bool:
    """Whether an entry is a plain int that fits 64 bits, which its long then is."""
    boxed = load(32, entry)
    if not boxed:
        return True
    number, outcome = boxes.read_int(boxed)
    _put(entry, boxed, number)
    return outcome == boxes.FITS


@rare
def _object(entry: int) -> int:
    """An entry as an object, which it then keeps from the garbage collector."""
    if not load(32, entry):
        store(32, entry, boxes.box_slow_path(_long_at(entry + WORD)))
    return load(32, entry)


def _power(base: long, exponent: long) -> tuple[long, bool]:
    if exponent < 0 or exponent > _LONGEST_SHIFT:
        return base, False
    result = long(1)
    fits = True
    count = int(exponent)
    while count and fits:
        result, fits = arithmetic.checked_product(result, base)
        count -= 1
    return result, fits


def _on_longs(operator: int, a: long, b: long) -> tuple[long, bool]:
    """A binary operator's result, and whether that is an int which fits. None of these raises."""
    if operator == layout.ADD:
        return a + b, (((a + b) ^ a) & ((a + b) ^ b)) >= 0
    if operator == layout.SUBTRACT:
        return a - b, ((a ^ b) & (a ^ (a - b))) >= 0
    if operator == layout.AND:
        return a & b, True
    if operator == layout.OR:
        return a | b, True
    if operator == layout.XOR:
        return a ^ b, True
    if operator == MIN or operator == MAX:
        return (b if (b < a) == (operator == MIN) else a), True
    if setting(Setting.FORMULAS_SHIFT) and operator <= layout.RIGHT_SHIFT and b >= 0:
        count = _LONGEST_SHIFT if b > _LONGEST_SHIFT else int(b)
        if operator == layout.RIGHT_SHIFT:
            return a >> count, True
        return a << count, b <= _LONGEST_SHIFT and ((a << count) >> count) == a
    if setting(Setting.FORMULAS_MULTIPLY) and operator == layout.MULTIPLY:
        product, fits = arithmetic.checked_product(a, b)
        return product, fits
    if setting(Setting.FORMULAS_RAISE_TO_POWERS) and operator == layout.POWER:
        product, fits = _power(a, b)
        return product, fits
    divides = operator == layout.QUOTIENT or operator == layout.MODULO
    if setting(Setting.FORMULAS_DIVIDE) and divides and b != 0 and a != _LEAST:
        quotient = arithmetic.long_floor(a, b)
        return (quotient if operator == layout.QUOTIENT else a - quotient * b), True
    return a, False


def _compare(operator: int, a: long, b: long) -> bool:
    if a == b:
        return operator >= layout.EQUAL and operator != layout.NOT_EQUAL
    if operator == layout.EQUAL or operator == layout.NOT_EQUAL:
        return operator == layout.NOT_EQUAL
    return (a < b) == (operator == layout.LESS or operator == layout.LESS_EQUAL)


def _binary(operator: int, left: int) -> None:
    """Replace the entry `left` by an operator's result, for it and the entry after it."""
    right = left + _ENTRY_BYTES
    first = load(32, left)
    second = load(32, right)
    if _may_be_int(first) and _may_be_int(second) and _unbox(left) and _unbox(right):
        a = _long_at(left + WORD)
        b = _long_at(right + WORD)
        if operator <= layout.NOT_EQUAL:
            store(32, left, boxes.box_bool(_compare(operator, a, b)))
            return
        plain = operator
        if operator < layout.FIRST_PLAIN:
            plain += layout.FIRST_PLAIN - layout.FIRST_IN_PLACE
        result, fits = _on_longs(plain, a, b)
        if fits:
            _put(left, NULL, result)
            return
    if not first:
        first = _object(left)
    if not second:
        second = _object(right)
    if operator < MIN:
        store(32, left, special_methods.binary_op(first, second, operator))
    else:  # as in the firmware's own `min` and `max`, only True itself picks the second
        order = layout.LESS if operator == MIN else layout.GREATER
        if operate(order, second, first) == constant("True"):
            store(32, left, second)


def _unary(operator: int, entry: int) -> None:
    """Replace an entry by an operator's result for it."""
    if _unbox(entry) and _long_at(entry + WORD) != _LEAST:
        number = _long_at(entry + WORD)
        if operator == INVERT:
            _put(entry, NULL, ~number)
        elif operator == NEGATIVE or (operator == ABS and number < 0):
            _put(entry, NULL, -number)
    elif operator < ABS:
        result = invoke(firmware(layout.UNARY_OP), operator - POSITIVE, _object(entry))
        store(32, entry, drain_fuel(result))
    else:
        builtin = constant("abs") if operator == ABS else constant("int")
        store(32, entry, call_with_two(builtin, _object(entry), NULL, 1))


@rare
def _finish(entry: int, mode: int) -> tuple[long, int]:
    """An entry in the form that a mode asks for. For a dual, the object is NULL unless boxed."""
    boxed = load(32, entry)
    if mode == AS_OBJECT or (mode <= AS_LOW_BITS_DUAL and not _may_be_int(boxed)):
        return long(0), (boxed if boxed else _object(entry))
    number = _long_at(entry + WORD)
    outcome = boxes.FITS
    if boxed:
        number, outcome = boxes.read_int(boxed)
    if mode == AS_TRUTH:
        return long(boxes.truth(boxed) if boxed else number != 0), NULL
    if mode >= AS_LOW_BITS:
        if outcome != boxes.FITS:
            number = boxes.unbox_slow_path(boxed, mode - AS_LOW_BITS)
        if mode == AS_WORD and number != long(int(number)):
            fail(errors.PAST_32_BITS)
        return number, NULL
    if mode == AS_LOW_BITS_DUAL:
        is_word = outcome != boxes.NOT_AN_INT
    else:
        beyond = number >> (mode >> 1)
        is_word = outcome == boxes.FITS and (beyond == 0 or beyond == -(mode & 1))
    if is_word:
        return number, NULL
    return long(0), _object(entry)


@rare
def split_slow_path(value: int, mode: int) -> tuple[long, int]:
    """An object as a dual, in one of the modes for that."""
    entry = scratch(3)
    store(32, entry, value)
    number, boxed = _finish(entry, mode)
    return number, boxed


@rare
def evaluate(formula: int, operands: int) -> tuple[long, int]:
    """The result of a formula, by its offset among FORMULAS, for the leaves at an address.

    A dual's words are its flag, its object and then its word.
    """
    stack.check()  # as no caller's frame allows for the interpreter's
    number, boxed = _interpret(setting(Setting.FORMULAS) + formula, operands)
    return number, boxed


@shared
def evaluate_pair(formula: int, a: int, b: int) -> tuple[long, int]:
    """The same, for a formula that is one of Python's operators on two objects."""
    words = scratch(3)
    if _may_be_int(a) and _may_be_int(b):
        store(32, words, a)
        store(32, words + WORD, b)
        number, boxed = evaluate(formula, words)
        return number, boxed
    formula += setting(Setting.FORMULAS)
    result = special_methods.binary_op(a, b, load(8, formula + _PAIRS_OPERATOR))
    mode = load(8, formula + _PAIRS_MODE)
    if mode == AS_OBJECT:
        return long(0), result
    if mode == AS_TRUTH:
        return long(boxes.truth(result)), NULL
    store(32, words, result)
    number, boxed = _finish(words, mode)
    return number, boxed


@rare
def _interpret(formula: int, operands: int) -> tuple[long, int]:
    top = scratch(_STACK_WORDS) - _ENTRY_BYTES
    while True:
        instruction = load(8, formula)
        formula += 1
        if instruction == OBJECT:
            top += _ENTRY_BYTES
            store(32, top, load(32, operands))
            operands += WORD
        elif instruction == END:
            number, boxed = _finish(top, load(8, formula))
            return number, boxed
        elif instruction <= MAX:
            top -= _ENTRY_BYTES
            _binary(instruction, top)
        elif instruction < OBJECT:
            _unary(instruction, top)
        elif instruction == BYTE_CONSTANT:
            top += _ENTRY_BYTES
            _put(top, NULL, long(load(8, formula)))
            formula += 1
        else:
            top += _ENTRY_BYTES
            leaf = NULL
            if instruction >= WORD_DUAL:
                if load(32, operands):
                    leaf = load(32, operands + WORD)
                operands += 2 * WORD
            if instruction == LONG_LEAF or instruction == LONG_DUAL:
                _put(top, leaf, _long_at(operands))
                operands += WORD
            else:
                _put(top, leaf, long(load(32, operands)))
            operands += WORD
