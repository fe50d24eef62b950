"""The items of lists, tuples and arrays, by index and by loop."""

from fixtrig_compiler.llvm.runtime import layout as at
from fixtrig_compiler.llvm.runtime.boxes import box_word, tagged, unbox_word
from fixtrig_compiler.llvm.runtime.calls import call_with_two
from fixtrig_compiler.llvm.runtime.layout import NULL, SMALL_TAG, WORD, firmware, slowly, type_of
from fixtrig_compiler.llvm.runtime.primitives import (
    constant,
    invoke,
    load,
    load_item,
    rare,
    shared,
    state,
    store,
    store_item,
    uint,
)

ITERATOR_WORDS = 4
_ITEMS_IN_A_BLOCK = 2  # of a tuple, in the heap's blocks of 16 bytes
_LONGEST_SEARCH = 512  # bytes of heap, which take about as long as one more allocation
_LIST, _TUPLE, _BYTES = 2, 3, 4  # like type codes, which no array has
SORTS = {"list": _LIST, "tuple": _TUPLE, "bytes": _BYTES, "bytearray": at.BYTEARRAY_CODE}
SORTS |= {code: ord(code) for code in "bBhHi"}


def _holds(owner: int, index: int) -> bool:
    return uint(index) < uint(load(32, owner + at.LENGTH))


def _item(owner: int, index: int, size: int) -> int:
    return load(32, owner + at.ITEMS) + size * index


def subscript(owner: int, key: int, value: int) -> int:
    """The firmware's own: a load for SENTINEL, `del` for NULL, and else a store."""
    return slowly(invoke(firmware(at.SUBSCRIPT), owner, key, value))


def new_slice(start: int, stop: int, step: int) -> int:
    """`start:stop:step`"""
    return invoke(firmware(at.NEW_SLICE), start, stop, step)


@rare
def _subscript_at(owner: int, index: int, value: int) -> int:
    return subscript(owner, box_word(index), value)


def _is_a(kind: int, owner: int, sort: int) -> bool:
    """Whether an object, of this type, is of one of the SORTS."""
    if sort == _LIST:
        return kind == constant("list")
    if sort == _TUPLE:
        return kind == constant("tuple")
    if sort == _BYTES:
        return kind == constant("bytes")
    if sort == at.BYTEARRAY_CODE:
        return kind == constant("bytearray")
    return kind == constant(at.ARRAY) and load(8, owner + at.TYPE_CODE) == sort


def _length(owner: int, sort: int) -> int:
    return load(32, owner + (at.TUPLE_LENGTH if sort == _TUPLE else at.LENGTH))


def _get(owner: int, index: int, sort: int) -> int:
    if sort == _LIST:
        return load_item(32, _item(owner, index, WORD))
    if sort == _TUPLE:
        return load(32, owner + at.TUPLE_ITEMS + WORD * index)
    if sort == at.INT32:
        return box_word(load_item(32, _item(owner, index, WORD)))
    if sort == at.INT16 or sort == at.UINT16:
        item = load_item(16, _item(owner, index, 2))
        return tagged(item << 16 >> 16 if sort == at.INT16 else item)
    item = load_item(8, _item(owner, index, 1))
    return tagged(item << 24 >> 24 if sort == at.INT8 else item)


def _set(owner: int, index: int, value: int, sort: int) -> bool:
    """Whether it could. What does not fit an item is left to the firmware."""
    item = value >> 1
    if sort == _LIST:
        store_item(32, _item(owner, index, WORD), value)
    elif not value & SMALL_TAG or sort == _TUPLE or sort == _BYTES:
        return False
    elif sort == at.INT32:
        store_item(32, _item(owner, index, WORD), item)
    elif sort == at.INT16 or sort == at.UINT16:
        if (item + 0x8000 if sort == at.INT16 else item) >> 16:
            return False
        store_item(16, _item(owner, index, 2), item)
    else:
        if (item + 0x80 if sort == at.INT8 else item) >> 8:
            return False
        store_item(8, _item(owner, index, 1), item)
    return True


@shared
def get_item_at(owner: int, index: int) -> int:
    """`owner[index]`"""
    if not owner & at.NOT_A_POINTER:
        kind = load(32, owner)
        if _holds(owner, index):  # as all but a tuple have their length in one place
            if _is_a(kind, owner, _LIST):
                return _get(owner, index, _LIST)
            if kind == constant(at.ARRAY):
                code = load(8, owner + at.TYPE_CODE)
                if code == at.INT16:
                    return _get(owner, index, at.INT16)
                if code == at.UINT16:
                    return _get(owner, index, at.UINT16)
                if code == at.INT32 or code == at.LONG:
                    return _get(owner, index, at.INT32)
                if code == at.UINT8:
                    return _get(owner, index, at.UINT8)
            elif _is_a(kind, owner, at.BYTEARRAY_CODE) or _is_a(kind, owner, _BYTES):
                return _get(owner, index, at.UINT8)
        if _is_a(kind, owner, _TUPLE) and uint(index) < uint(_length(owner, _TUPLE)):
            return _get(owner, index, _TUPLE)
    return _subscript_at(owner, index, at.SENTINEL)


@shared
def set_item_at(owner: int, index: int, value: int) -> None:
    """`owner[index] = value`"""
    if not owner & at.NOT_A_POINTER:
        kind = load(32, owner)
        sort = _LIST
        if kind == constant("bytearray") or kind == constant(at.ARRAY):
            sort = load(8, owner + at.TYPE_CODE)
        elif kind != constant("list"):
            sort = 0
        is_known = sort == _LIST or sort == at.BYTEARRAY_CODE or sort == at.INT32
        is_known = is_known or sort | at.LOWER_CASE == at.INT16 or sort | at.LOWER_CASE == at.INT8
        if is_known and _holds(owner, index) and _set(owner, index, value, sort):
            return
    _subscript_at(owner, index, value)


def get_likely_item(owner: int, index: int, sort: int, is_made: bool) -> int:
    """`get_item_at`, at once for one sort. If that `is_made` here, no other need be quick."""
    if _is_a(type_of(owner), owner, sort) and uint(index) < uint(_length(owner, sort)):
        return _get(owner, index, sort)
    return _subscript_at(owner, index, at.SENTINEL) if is_made else get_item_at(owner, index)


def set_likely_item(owner: int, index: int, value: int, sort: int, is_made: bool) -> None:
    """The same for `set_item_at`."""
    if _is_a(type_of(owner), owner, sort) and uint(index) < uint(_length(owner, sort)):
        if _set(owner, index, value, sort):
            return
    if is_made:
        _subscript_at(owner, index, value)
    else:
        set_item_at(owner, index, value)


@rare
def subscript_slowly(owner: int, key: int, value: int) -> int:
    """`subscript`, for a key that is no small int."""
    return subscript(owner, key, value)


# Sequences


@shared
def length_offset(owner: int) -> int:
    """Where a plain sequence has its length, or 0 for any other object."""
    kind = type_of(owner)
    if kind == constant("list") or kind == constant("bytearray"):
        return at.LENGTH
    if kind == constant(at.ARRAY) or kind == constant("bytes"):
        return at.LENGTH
    return at.TUPLE_LENGTH if kind == constant("tuple") else 0


@shared
def length(owner: int) -> int:
    """`len(owner)`"""
    if type_of(owner) == constant("list"):
        return load(32, owner + at.LENGTH)
    offset = length_offset(owner)
    if offset:
        return load(32, owner + offset)
    return unbox_word(call_with_two(constant("len"), owner, 0, 1))


def start_loop(owner: int, iterator: int, is_reverse: bool, sort: int) -> tuple[int, int]:
    """The `length_offset` and the first index. Any other object is left to an iterator.

    A `sort` other than 0 is the only one that need be quick.
    """
    offset = at.TUPLE_LENGTH if sort == _TUPLE else at.LENGTH
    if not sort:
        offset = length_offset(owner)
    elif not _is_a(type_of(owner), owner, sort):
        offset = 0
    if offset:
        return offset, load(32, owner + offset) - 1 if is_reverse else 0
    if is_reverse:
        kind = type_of(owner)
        if kind and not load(16, kind + at.FLAGS) & at.IS_CLASS:  # so it has no __reversed__
            return at.LENGTH, length(owner) - 1
        owner = call_with_two(constant("reversed"), owner, 0, 1)
    slowly(invoke(firmware(at.GET_ITERATOR), owner, iterator))
    return 0, 0


def next_item(
    owner: int, iterator: int, offset: int, index: int, is_reverse: bool, sort: int
) -> int:
    """The item at an index, or the iterator's next; NULL at the end."""
    if not offset:
        return slowly(invoke(firmware(at.NEXT), iterator))
    if is_reverse:
        if index < 0:
            return NULL
        return get_likely_item(owner, index, sort, True) if sort else get_item_at(owner, index)
    if sort:
        return _get(owner, index, sort) if index < _length(owner, sort) else NULL
    return get_item_at(owner, index) if index < load(32, owner + offset) else NULL


@shared
def unpack(owner: int, count: int, room: int) -> int:
    """The address of exactly so many items. `room` is for twice as many."""
    kind = type_of(owner)
    if kind == constant("tuple") and load(32, owner + at.TUPLE_LENGTH) == count:
        return owner + at.TUPLE_ITEMS
    if kind == constant("list") and load(32, owner + at.LENGTH) == count:
        return load(32, owner + at.ITEMS)
    return _unpack_slowly(owner, count, room)


@rare
def _unpack_slowly(owner: int, count: int, room: int) -> int:
    slowly(invoke(firmware(at.UNPACK), owner, count, room))  # it gives them last first
    first = room + WORD * count
    while count:
        count -= 1
        store(32, first + WORD * count, load(32, room))
        room += WORD
    return first


@shared
def total(items: int) -> int:
    """`sum(items)`, at once for a list of small ints whose sum is small all the way."""
    if type_of(items) == constant("list"):
        twice = 0
        index = 0
        while _holds(items, index):
            item = _get(items, index, _LIST)
            before = twice
            twice += item - SMALL_TAG
            if not item & SMALL_TAG or (before ^ twice) & (item ^ twice) < 0:
                break
            index += 1
        if not _holds(items, index):
            return slowly(twice + SMALL_TAG)
    return call_with_two(constant("sum"), items, 0, 1)


@shared
def new_tuple(count: int, items: int) -> int:
    """Of the objects at an address.

    The allocator searches from the last object of one block that it made. With no floats there may
    be none, and then each search is longer than the last. So we make one now and then.
    """
    made = invoke(firmware(at.NEW_TUPLE), count, items)
    if count > _ITEMS_IN_A_BLOCK and uint(made - load(32, state() + at.FILLER)) > _LONGEST_SEARCH:
        store(32, state() + at.FILLER, invoke(firmware(at.NEW_TUPLE), 1, 0))
    return made


@shared
def returned_tuple(count: int, items: int, keywords: int, arguments: int) -> int:
    """`new_tuple`, but in the room that `calls.call_to_unpack` gives, if that was the caller."""
    if keywords != 0 - count:
        return new_tuple(count, items)
    room = arguments - WORD * count - at.TUPLE_ITEMS
    store(32, room, constant("tuple"))
    store(32, room + at.TUPLE_LENGTH, count)
    while count:
        count -= 1
        store(32, room + at.TUPLE_ITEMS + WORD * count, load(32, items + WORD * count))
    return room


def new_list(count: int, items: int) -> int:
    """Of the objects at an address."""
    return invoke(firmware(at.NEW_LIST), count, items)


def append(owner: int, item: int) -> None:
    """`owner.append(item)`, for a list."""
    invoke(firmware(at.LIST_APPEND), owner, item)
