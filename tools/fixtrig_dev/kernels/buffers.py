"""The checks that come before any buffer is touched, since viper's pointers check nothing.

They use the names that `fixtrig._buffers.TOOLS` unpacks to: one global is found much sooner than
seven.
"""

from array import array
from typing import Any

from fixtrig._buffers import NOT_A_BUFFER, OVERLAP
from fixtrig._host import ptr16, uint

# What TOOLS holds beside builtins, for the linters.
probing: bool = False
past_the_end: Any = None
no_items: Any = None


def item_count(buf: Any, kind: object) -> int:
    """The length of a writable buffer of 16-bit items whose type is `kind`, or else TypeError.

    A board cannot be asked for an item size. But the assignment writes nothing, allocates nothing,
    and raises unless the buffer is writable and its items are the size of no_items'.
    """
    if kind is not array and kind is not memoryview:
        raise TypeError(NOT_A_BUFFER)
    try:
        if probing:
            buf[past_the_end] = no_items
    except (TypeError, ValueError):
        raise TypeError(NOT_A_BUFFER)  # noqa: B904
    return int(len(buf))


def sample_count(buf: Any) -> int:
    """item_count, but a bytearray will do too, as little-endian samples."""
    kind = type(buf)
    if kind is not bytearray:
        return item_count(buf, kind)
    size = int(len(buf))
    if size & 1:
        raise ValueError("the bytearray ends in half a sample; give it an even length")
    return size >> 1


def bytes_apart(first: object, second: object) -> int:
    """How far the start of one checked buffer is past that of another."""
    return int(uint(ptr16(first)) - uint(ptr16(second)))


def refuse_overlap(distance: int, first_items: int, second_items: int) -> None:
    """ValueError if so many 16-bit items, of two buffers that are bytes_apart, share any byte."""
    if distance < second_items << 1 and 0 - distance < first_items << 1:
        raise ValueError(OVERLAP)


def checked_points(count: int, source_items: int, room: int) -> None:
    """ValueError unless `count` points fit a source of pairs, and a destination's room."""
    if source_items & 1:
        raise ValueError("the source ends in half a pair; give it an even length")
    if uint(count) > uint(source_items >> 1):
        raise ValueError("count must be from 0 to the number of points in the source")
    if count > room:
        raise ValueError("the destination is too short; make it longer, or pass a count")
