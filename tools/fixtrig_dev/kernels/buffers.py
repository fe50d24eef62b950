"""Checks of buffers, for the calls that are too short to afford another call."""

from collections.abc import Callable
from typing import Any

from fixtrig._buffers import OVERLAP, TOOLS
from fixtrig._host import Pointer, uint

# A function that has a copy of item_count first unpacks these.
type_of, length_of, plain_array, past_the_end, no_items = TOOLS


def item_count(buf: Any, count: Callable[[Any], int]) -> Any:
    """count(buf), but without the call for an array. `_buffers.count_items` has the method."""
    if type_of(buf) is not plain_array:
        return count(buf)
    try:
        buf[past_the_end] = no_items
    except ValueError:
        count(buf)
    return length_of(buf)


def refuse_overlap(first: Pointer, first_items: int, second: Pointer, second_items: int) -> None:
    """ValueError if so many 16-bit items, from each of two pointers, share a byte."""
    gap = int(uint(first) - uint(second))
    if gap >> 1 < second_items and (0 - gap) >> 1 < first_items:
        raise ValueError(OVERLAP)


def refuse_misfit(count: int, source_items: int, room: int) -> None:
    """ValueError unless `count` points fit a source of pairs, and a destination's room."""
    if source_items & 1:
        raise ValueError("the source ends in half a pair; give it an even length")
    if uint(count) > uint(source_items >> 1):
        raise ValueError("count must be from 0 to the number of points in the source")
    if count > room:
        raise ValueError("the destination is too short; make it longer, or pass a count")
