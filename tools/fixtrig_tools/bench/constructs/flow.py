"""A generator and a `try`, each with a twin that does the same work without it."""

from fixtrig.fast import Int16Array, fast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


@fast
def each(items: Int16Array) -> "Iterator[int]":
    for item in items:  # noqa: UP028, since `yield from` would leave it as bytecode
        yield item


@fast
def over_generator(items: Int16Array) -> int:
    total = 0
    for item in each(items):
        total += item
    return total


@fast
def over_items(items: Int16Array) -> int:
    total = 0
    for item in items:
        total += item
    return total


@fast
def index_in_try(table: list[int], keys: Int16Array) -> int:
    total = 0
    for key in keys:
        try:
            total += table[key]
        except IndexError:
            total -= 1
    return total


@fast
def index(table: list[int], keys: Int16Array) -> int:
    total = 0
    for key in keys:
        total += table[key]
    return total


@fast
def look_up_in_try(table: dict[int, int], keys: Int16Array) -> int:
    """The firmware searches a dict, so here it is the firmware that might raise."""
    total = 0
    for key in keys:
        try:
            total += table[key]
        except KeyError:
            total -= 1
    return total


@fast
def look_up(table: dict[int, int], keys: Int16Array) -> int:
    total = 0
    for key in keys:
        total += table[key]
    return total
