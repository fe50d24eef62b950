"""What a checked function calls as it runs. Each check takes the place in the user's file."""

import builtins
import operator
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeGuard

from fixtrig_compiler import errors
from fixtrig_compiler.analysis.low_bits import MOST_BITS, Demand
from fixtrig_compiler.buffers import BufferType
from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ranges import INT32, INT64, Range

_LONGEST_SHOWN = 100  # bits
_PYTHONS_OWN = ("builtins", "enum")
_NO_OPERATORS = ("__doc__", "__new__", "__repr__", "__hash__")
_OPERATOR_NAMES = {name for name in vars(int) if name[:2] == "__" and name not in _NO_OPERATORS}
_WORD_MASK = (1 << MOST_BITS) - 1


class Location(NamedTuple):
    """Where a check is."""

    function: str
    line: int

    def error(self, failure: Failure, detail: str = "") -> Exception:
        """Built code's exception, with what only CPython can afford to add."""
        kind: type[Exception] = getattr(builtins, failure.exception)
        message = errors.MESSAGE_FORMAT % (self.function, self.line, failure.message)
        return kind(f"{message} ({detail})" if detail else message)


def _within(place: Location, value: int, limits: Range, failure: Failure) -> int:
    if limits.holds(value):
        return value
    bits = value.bit_length()
    detail = f"it is {value}" if bits < _LONGEST_SHOWN else f"it has {bits} bits"
    raise place.error(failure, detail)


def _is_plain_int(value: object) -> TypeGuard[int]:
    """Whether it is an int, and of no subclass that has operators of its own."""
    if not isinstance(value, int):
        return False
    subclasses = (kind for kind in type(value).__mro__ if kind.__module__ not in _PYTHONS_OWN)
    return not any(name in _OPERATOR_NAMES for kind in subclasses for name in vars(kind))


def integer(place: Location, value: object, demand: Demand = None) -> int:
    """An operand: an int, which fits 64 bits unless only its low ones are wanted."""
    if not _is_plain_int(value):
        detail = f"this is a {type(value).__name__}"
        if isinstance(value, str | bytes | list | tuple):
            detail += "; to join them, start with a literal, as in [] + a + b"
        raise place.error(errors.NOT_AN_INT, detail)
    if demand is not None:
        return int(value) & _WORD_MASK
    return _within(place, int(value), INT64, errors.PAST_64_BITS)


def word(place: Location, value: object) -> int:
    """An int that fits 32 bits."""
    if not _is_plain_int(value):
        integer(place, value)
    return _within(place, int(value), INT32, errors.PAST_32_BITS)  # type: ignore[call-overload]


def operate(
    place: Location,
    op: Callable[..., int],
    demand: Demand,
    demands: Sequence[Demand],
    *given: object,
) -> int:
    """One operator. Where only low bits are wanted, the result is right in 64 of them."""
    values = [integer(place, *pair) for pair in zip(given, demands, strict=True)]
    is_masked = demands[0] is not None
    if op in (operator.lshift, operator.rshift) and values[1] < 0:
        raise place.error(errors.NEGATIVE_SHIFT)
    if op is operator.pow and values[1] < 0:
        raise place.error(errors.NEGATIVE_POWER)
    if op is operator.mod and is_masked:
        values[1] = given[1]  # type: ignore[call-overload]
    if op in (operator.floordiv, operator.mod) and values[1] == 0:
        raise place.error(errors.ZERO_DIVISOR)
    if op is operator.pow and is_masked:
        return pow(values[0], values[1], _WORD_MASK + 1)
    if op is operator.lshift or (op is operator.pow and abs(values[0]) > 1):
        values[1] = min(values[1], MOST_BITS)  # any more has the same outcome, and takes longer
    return integer(place, op(*values), demand)


def mask(place: Location, exact_side: int, recheck: Callable[[], object], *given: object) -> int:
    """`&` with a variable mask. A negative one keeps the high bits, so those must be right."""
    demands = [None if side == exact_side else MOST_BITS for side in range(2)]
    values = [integer(place, *pair) for pair in zip(given, demands, strict=True)]
    if values[exact_side] < 0:
        values[1 - exact_side] = integer(place, recheck())
    return values[0] & values[1]


def compare(place: Location, op: Callable[..., bool], left: object, right: object) -> bool:
    """A comparison of integers."""
    return op(integer(place, left), integer(place, right))


def arguments(place: Location, demands: Sequence[Demand], *given: object) -> list[int]:
    """Those of one of the library's functions, or of range()."""
    return [
        word(place, value) if bits is None else integer(place, value, bits) % (1 << bits)
        for value, bits in zip(given, demands, strict=True)
    ]


def reduce(place: Location, function: Callable[..., int], *given: object) -> int:
    """abs, min, max or int, on integers."""
    return integer(place, function(*[integer(place, value) for value in given]))


def total(place: Location, items: Iterable[object], start: object = 0) -> int:
    """sum, on integers."""
    result = integer(place, start)
    for item in items:
        result = integer(place, result + integer(place, item))
    return result


def extreme(place: Location, function: Callable[..., int], items: Iterable[int]) -> int:
    """min or max of a generator of integers."""
    found = function(map(int, items), default=None)
    if found is None:
        raise place.error(errors.NO_ITEMS)
    return found


def numbered(place: Location, items: Iterable[object], start: object) -> Iterator[object]:
    """enumerate, whose count has 32 bits."""
    pairs = enumerate(items, word(place, start))
    return ((word(place, number), item) for number, item in pairs)


def hold(held: dict[int, Any], key: int, value: Any) -> Any:
    """A value, which is also kept. This is `:=`, which a comprehension would refuse."""
    held[key] = value
    return value


def buffer(place: Location, value: Any, kind: BufferType, stored_to: bool) -> Any:
    """A value for a name that is annotated as a buffer."""
    if type(value) is bytes and kind.codes == "B" and not stored_to:
        return value
    if type(value) in (bytearray, array, memoryview):
        with memoryview(value) as view:
            right_items = view.format in kind.codes and view.itemsize * 8 == kind.bits
            if right_items and view.ndim == 1 and view.contiguous and not view.readonly:
                return value
    plain = "a bytearray, " if kind.codes == "B" else ""
    takes = f"{kind.name} takes {plain}an array('{kind.codes[0]}') or a writable view of one"
    raise place.error(errors.WRONG_BUFFER, takes)


class Items:
    """A buffer as built code indexes it."""

    def __init__(self, place: Location, items: Any, kind: BufferType) -> None:
        self._place, self._items, self._kind = place, items, kind

    def _index(self, index: int) -> int:
        if not -len(self._items) <= index < len(self._items):
            raise self._place.error(errors.BAD_INDEX, f"it is {index}")
        return index

    def __getitem__(self, index: object) -> Any:
        return self._items[self._index(word(self._place, index))]

    def __setitem__(self, index: object, value: object) -> None:
        at, item = word(self._place, index), integer(self._place, value)
        if not self._kind.items.holds(item):
            raise self._place.error(errors.PAST_THE_ITEM, f"it is {item}")
        self._items[self._index(at)] = item
