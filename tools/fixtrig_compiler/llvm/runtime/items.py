"""The items of lists, tuples and arrays: by index, by loop, and through an annotated buffer."""

from fixtrig_compiler import errors
from fixtrig_compiler.llvm.runtime import layout as at
from fixtrig_compiler.llvm.runtime.boxes import box_word, tagged, unbox_word
from fixtrig_compiler.llvm.runtime.calls import call_with_two
from fixtrig_compiler.llvm.runtime.layout import NULL, SMALL_TAG, WORD, firmware, type_of
from fixtrig_compiler.llvm.runtime.primitives import (
    constant,
    fail,
    invoke,
    load,
    load_item,
    rare,
    shared,
    store,
    store_item,
    uint,
)

ITERATOR_WORDS = 4
_ARRAY = "__import__('array').array"
_INT8, _UINT8, _INT16, _UINT16, _INT32, _UINT32, _LONG, _ULONG = b"bBhHiIlL"


def _holds(owner: int, index: int) -> bool:
    return uint(index) < uint(load(32, owner + at.LENGTH))


def _item(owner: int, index: int, size: int) -> int:
    return load(32, owner + at.ITEMS) + size * index


def subscript(owner: int, key: int, value: int) -> int:
    """The firmware's own: a load for SENTINEL, `del` for NULL, and else a store."""
    return invoke(firmware(at.SUBSCRIPT), owner, key, value)


def new_slice(start: int, stop: int, step: int) -> int:
    """`start:stop:step`"""
    return invoke(firmware(at.NEW_SLICE), start, stop, step)


@rare
def _subscript_at(owner: int, index: int, value: int) -> int:
    return subscript(owner, box_word(index), value)


@shared
def get_item_at(owner: int, index: int) -> int:
    """`owner[index]`"""
    if not owner & at.NOT_A_POINTER:
        kind = load(32, owner)
        if kind == constant("list"):
            if _holds(owner, index):
                return load_item(32, _item(owner, index, WORD))
        elif kind == constant(_ARRAY):
            if _holds(owner, index):
                code = load(8, owner + at.TYPE_CODE)
                if code == _INT16:
                    return tagged(load_item(16, _item(owner, index, 2)) << 16 >> 16)
                if code == _UINT16:
                    return tagged(load_item(16, _item(owner, index, 2)))
                if code == _INT32 or code == _LONG:
                    return box_word(load_item(32, _item(owner, index, WORD)))
                if code == _UINT8:
                    return tagged(load_item(8, _item(owner, index, 1)))
        elif kind == constant("bytearray") or kind == constant("bytes"):
            if _holds(owner, index):
                return tagged(load_item(8, _item(owner, index, 1)))
        elif kind == constant("tuple") and uint(index) < uint(load(32, owner + at.TUPLE_LENGTH)):
            return load(32, owner + at.TUPLE_ITEMS + WORD * index)
    return _subscript_at(owner, index, at.SENTINEL)


@shared
def set_item_at(owner: int, index: int, value: int) -> None:
    """`owner[index] = value`. What does not fit an item is left to the firmware."""
    if not owner & at.NOT_A_POINTER:
        kind = load(32, owner)
        if kind == constant("list"):
            if _holds(owner, index):
                store_item(32, _item(owner, index, WORD), value)
                return
        elif (kind == constant("bytearray") or kind == constant(_ARRAY)) and value & SMALL_TAG:
            code = load(8, owner + at.TYPE_CODE)
            item = value >> 1
            if _holds(owner, index):
                if (code == at.BYTEARRAY_CODE or code == _UINT8) and not item >> 8:
                    store_item(8, _item(owner, index, 1), item)
                    return
                if (
                    (code == _INT16
                    and item << 16 >> 16 == item)
                    or (code == _UINT16
                    and not item >> 16)
                ):
                    store_item(16, _item(owner, index, 2), item)
                    return
                if code == _INT32 or code == _LONG:
                    store_item(32, _item(owner, index, WORD), item)
                    return
    _subscript_at(owner, index, value)


def get_list_item(owner: int, index: int) -> int:
    """`get_item_at`, at once for a list."""
    if type_of(owner) == constant("list") and _holds(owner, index):
        return load_item(32, _item(owner, index, WORD))
    return get_item_at(owner, index)


def get_bytearray_item(owner: int, index: int) -> int:
    """`get_item_at`, at once for a bytearray."""
    if type_of(owner) == constant("bytearray") and _holds(owner, index):
        return tagged(load_item(8, _item(owner, index, 1)))
    return get_item_at(owner, index)


def get_bytes_item(owner: int, index: int) -> int:
    """`get_item_at`, at once for bytes."""
    if type_of(owner) == constant("bytes") and _holds(owner, index):
        return tagged(load_item(8, _item(owner, index, 1)))
    return get_item_at(owner, index)


def set_list_item(owner: int, index: int, value: int) -> None:
    """`set_item_at`, at once for a list."""
    if type_of(owner) == constant("list") and _holds(owner, index):
        store_item(32, _item(owner, index, WORD), value)
    else:
        set_item_at(owner, index, value)


def set_bytearray_item(owner: int, index: int, value: int) -> None:
    """`set_item_at`, at once for a bytearray."""
    is_byte = value & ~(0xFF << 1) == SMALL_TAG
    if is_byte and type_of(owner) == constant("bytearray") and _holds(owner, index):
        store_item(8, _item(owner, index, 1), value >> 1)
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
    if kind == constant(_ARRAY) or kind == constant("bytes"):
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


def start_loop(owner: int, iterator: int, is_reverse: bool) -> tuple[int, int]:
    """The `length_offset` and the first index. Any other object is left to an iterator."""
    offset = length_offset(owner)
    if offset:
        return offset, load(32, owner + offset) - 1 if is_reverse else 0
    if is_reverse:
        kind = type_of(owner)
        if kind and not load(16, kind + at.FLAGS) & at.IS_CLASS:  # so it has no __reversed__
            return at.LENGTH, length(owner) - 1
        owner = call_with_two(constant("reversed"), owner, 0, 1)
    invoke(firmware(at.GET_ITERATOR), owner, iterator)
    return 0, 0


def next_item(owner: int, iterator: int, is_reverse: bool, offset: int, index: int) -> int:
    """The item at an index, or the iterator's next; NULL at the end."""
    if not offset:
        return invoke(firmware(at.NEXT), iterator)
    is_over = index < 0 if is_reverse else index >= load(32, owner + offset)
    return NULL if is_over else get_item_at(owner, index)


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
    invoke(firmware(at.UNPACK), owner, count, room)  # it gives them last first
    first = room + WORD * count
    while count:
        count -= 1
        store(32, first + WORD * count, load(32, room))
        room += WORD
    return first


def new_tuple(count: int, items: int) -> int:
    """Of the objects at an address."""
    return invoke(firmware(at.NEW_TUPLE), count, items)


def new_list(count: int, items: int) -> int:
    """Of the objects at an address."""
    return invoke(firmware(at.NEW_LIST), count, items)


# Annotated buffers


@shared
def check_buffer(owner: int, wanted: int, is_writable: bool) -> int:
    """How many items into its memory a buffer starts, if it has the type code that is wanted."""
    kind = type_of(owner)
    if kind == constant("bytes") and wanted == _UINT8 and not is_writable:
        return 0
    start = 0
    if kind == constant("memoryview") and load(8, owner + at.TYPE_CODE) & at.WRITABLE:
        start = int(uint(load(32, owner + at.TYPE_CODE)) >> 8)
    elif kind != constant("bytearray") and kind != constant(_ARRAY):
        fail(errors.WRONG_BUFFER)
    code = load(8, owner + at.TYPE_CODE) & ~at.WRITABLE
    if code == at.BYTEARRAY_CODE:
        code = _UINT8
    elif code == _LONG or code == _ULONG:
        code += _INT32 - _LONG
    if code != wanted:
        fail(errors.WRONG_BUFFER)
    return start


def buffer_length(owner: int) -> int:
    """Read at each use, which LLVM hoists from a loop where nothing could resize it."""
    return load(32, owner + at.LENGTH)


def item_address(owner: int, start: int, size: int, index: int, may_be_negative: bool) -> int:
    """That of a buffer's item; IndexError if it has none there."""
    if not _holds(owner, index):
        index += load(32, owner + at.LENGTH)
        if not may_be_negative or not _holds(owner, index):
            fail(errors.BAD_INDEX)
    return _item(owner, start, size) + size * index
