"""What a checked function calls as it runs. Each check takes its place in the user's file."""

import builtins
from array import array
from numbers import Number
from typing import Any, NamedTuple

from fixtrig_compiler import errors
from fixtrig_compiler.buffers import BufferType
from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ranges import INT32, INT64, Range

_LONGEST_SHOWN = 100  # bits


class Location(NamedTuple):
    """Where a check is."""

    function: str
    line: int

    def error(self, failure: Failure, detail: str = "") -> Exception:
        """Built code's exception, with what only CPython can afford to add."""
        kind: type[Exception] = getattr(builtins, failure.exception)
        message = errors.MESSAGE_FORMAT % (self.function, self.line, failure.message)
        return kind(f"{message} ({detail})" if detail else message)


def integer(place: Location, value: Any, limits: Range) -> int:
    """A value as a plain int, which must fit INT32 or INT64. It may just have `__int__`."""
    stands_for_int = hasattr(value, "__int__") and not isinstance(value, Number)
    if not isinstance(value, int) and not stands_for_int:
        raise place.error(errors.NOT_AN_INT, f"this is a {type(value).__name__}")
    number = int(value)
    if limits.holds(number):
        return number
    bits = number.bit_length()
    detail = f"it is {number}" if bits < _LONGEST_SHOWN else f"it has {bits} bits"
    raise place.error(errors.PAST_32_BITS if limits == INT32 else errors.PAST_64_BITS, detail)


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
        return self._items[self._index(integer(self._place, index, INT32))]

    def __setitem__(self, index: object, value: object) -> None:
        item = integer(self._place, value, INT64)
        if not self._kind.items.holds(item):
            raise self._place.error(errors.PAST_THE_ITEM, f"it is {item}")
        self._items[self._index(integer(self._place, index, INT32))] = item
