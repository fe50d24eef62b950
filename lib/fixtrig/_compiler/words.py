"""The checks that a `@fast` function makes as it runs on CPython. Each takes the user's line."""

from array import array
from collections.abc import Callable
from typing import Any, NamedTuple

from fixtrig import TURN
from fixtrig._compiler.kinds import BufferType
from fixtrig._compiler.library import INT_MAX, INT_MIN

_LONGEST_SHOWN = 100  # bits


class Wrapped(NamedTuple):
    """A value part-way through an expression, and the different one that a board has there."""

    true: int
    word: int


def wrap(value: int) -> int:
    """The low 32 bits, signed."""
    return ((value - INT_MIN) & 0xFFFFFFFF) + INT_MIN


def _both(value: object, line: int) -> tuple[int, int]:
    if isinstance(value, Wrapped):
        return value
    if not isinstance(value, int):
        advice = "for a fraction, use a fixed"
        if isinstance(value, (str, bytes, list, tuple)):
            advice = 'to join them, start with a literal, as in "" + a + b'
        kind = type(value).__name__
        raise TypeError(
            "line %d: @fast works in ints, and this is a %s; %s" % (line, kind, advice)
        )
    return value, wrap(value)


def _overflow(value: int, room: str, line: int) -> OverflowError:
    bits = value.bit_length()
    shown = str(value) if bits < _LONGEST_SHOWN else "a value of %d bits" % bits
    return OverflowError(
        "line %d: %s does not fit %s, so built code would wrap; "
        "scale it down, mask it, or use mul or muldiv" % (line, shown, room)
    )


def fit(value: object, line: int) -> int:
    """An operand or a result that must be an int, and right in all of its bits."""
    if type(value) is int and INT_MIN <= value <= INT_MAX:
        return value
    true, word = _both(value, line)
    if true != word:
        if INT_MIN <= true <= INT_MAX:
            raise _overflow(true, "32 bits on the way to it", line)
        raise _overflow(true, "32 bits, signed", line)
    return word


def angle(value: object, line: int) -> int:
    """An argument of which only the low 24 bits must be right."""
    true, word = _both(value, line)
    return fit(value, line) if (true - word) % TURN else word


def operate(operation: Callable[..., int], line: int, *operands: object) -> int | Wrapped:
    """One operator, worked both as Python does it and as a 32-bit board does."""
    trues, words = zip(*[_both(operand, line) for operand in operands], strict=True)
    true = operation(*trues)
    word = wrap(true if trues == words else operation(*words))
    return word if true == word else Wrapped(true, word)


def operate_exactly(operation: Callable[..., int], line: int, *operands: object) -> object:
    """An operation to which every bit of each operand matters."""
    return operate(operation, line, *[fit(operand, line) for operand in operands])


def shift(operation: Callable[..., int], line: int, value: object, count: object) -> object:
    """A shift, to which every bit of the count matters."""
    return operate(operation, line, value, fit(count, line))


def compare(operation: Callable[..., bool], line: int, left: object, right: object) -> bool:
    """A comparison of words."""
    return operation(fit(left, line), fit(right, line))


def call(function: Callable[..., int], angles: list[int], line: int, *arguments: object) -> int:
    """A call that the build expands."""
    checks = [angle if at in angles else fit for at in range(len(arguments))]
    return function(*[check(value, line) for check, value in zip(checks, arguments, strict=True)])


def buffer(value: Any, kind: BufferType, stored_to: bool, line: int) -> Any:
    """A value for a name that is annotated as a buffer."""
    if type(value) is bytes and kind.bits == 8 and not stored_to:
        return value
    if type(value) in (bytearray, array, memoryview):
        with memoryview(value) as view:
            right_items = view.format in kind.codes and view.itemsize * 8 == kind.bits
            if right_items and view.ndim == 1 and view.contiguous and not view.readonly:
                return value
    raise TypeError(
        "line %d: %s takes %san array('%s') or a writable memoryview of one"
        % (line, kind.name, "a bytearray, " if kind.bits == 8 else "", kind.codes[0])
    )


class Items:
    """A buffer as built code indexes it."""

    def __init__(self, items: Any, kind: BufferType, line: int) -> None:
        self._items, self._kind, self._line = items, kind, line

    def __getitem__(self, index: object) -> Any:
        return self._items[fit(index, self._line)]

    def __setitem__(self, index: object, value: object) -> None:
        index, value = fit(index, self._line), fit(value, self._line)
        self._items[index]  # an IndexError comes first
        lowest = -(1 << (self._kind.bits - 1)) if self._kind.signed else 0
        if not lowest <= value < lowest + (1 << self._kind.bits):
            raise _overflow(value, "an item of this " + self._kind.name, self._line)
        self._items[index] = value
