"""The items of lists, tuples and arrays, by index and by loop.

An `owner` is any object, and an `index` is a word that is not boxed.
"""

from fixtrig_compiler.llvm.runtime import convention, layout
from fixtrig_compiler.llvm.runtime.boxes import box_word, tagged, unbox_word
from fixtrig_compiler.llvm.runtime.calls import call_with_two
from fixtrig_compiler.llvm.runtime.firmware import drain_fuel, firmware
from fixtrig_compiler.llvm.runtime.layout import NULL, SMALL_TAG, WORD, type_of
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

ITERATOR_WORDS = 4  # the size of the firmware's mp_obj_iter_buf_t
_ITEMS_IN_A_BLOCK = 2  # of a tuple, in the heap's blocks of 16 bytes
_LONGEST_SEARCH = 512  # bytes of heap, which take about as long as one more allocation
# With these added, a signed item is in the range of an unsigned one.
_INT8_BIAS = 0x80
_INT16_BIAS = 0x8000

# A `container` is an array's type code, or one of these, which no array has.
ANY_CONTAINER = 0
_LIST = 2
_TUPLE = 3
_BYTES = 4
# The `container` for each of those that a hint can name.
CONTAINERS = {"list": _LIST, "tuple": _TUPLE, "bytes": _BYTES, "bytearray": layout.BYTEARRAY_CODE}
CONTAINERS |= {code: ord(code) for code in "bBhHi"}


def _is_in_bounds(owner: int, index: int) -> bool:
    return uint(index) < uint(load(32, owner + layout.LENGTH))


def _item_address(owner: int, index: int, size: int) -> int:
    return load(32, owner + layout.ITEMS) + size * index


def subscript(owner: int, key: int, value: int) -> int:
    """Have the firmware store `owner[key]`; or load it for SENTINEL, or delete it for NULL."""
    return drain_fuel(invoke(firmware(layout.SUBSCRIPT), owner, key, value))


def new_slice(start: int, stop: int, step: int) -> int:
    """Make the slice `start:stop:step`, of three objects."""
    return invoke(firmware(layout.NEW_SLICE), start, stop, step)


@rare
def _index_slow_path(owner: int, index: int, value: int) -> int:
    return subscript(owner, box_word(index), value)


def _is_a(type_: int, owner: int, container: int) -> bool:
    """The guard that `owner`, whose type is `type_`, is one of the CONTAINERS."""
    if container == _LIST:
        return type_ == constant("list")
    if container == _TUPLE:
        return type_ == constant("tuple")
    if container == _BYTES:
        return type_ == constant("bytes")
    if container == layout.BYTEARRAY_CODE:
        return type_ == constant("bytearray")
    return type_ == constant(layout.ARRAY) and load(8, owner + layout.TYPE_CODE) == container


def _length(owner: int, container: int) -> int:
    return load(32, owner + (layout.TUPLE_LENGTH if container == _TUPLE else layout.LENGTH))


def _get(owner: int, index: int, container: int) -> int:
    """Load an item as an object. The guards on the container and the index have passed."""
    if container == _LIST:
        return load_item(32, _item_address(owner, index, WORD))
    if container == _TUPLE:
        return load(32, owner + layout.TUPLE_ITEMS + WORD * index)
    if container == layout.INT32:
        return box_word(load_item(32, _item_address(owner, index, WORD)))
    if container == layout.INT16 or container == layout.UINT16:
        item = load_item(16, _item_address(owner, index, 2))
        return tagged(((item << 16) >> 16) if container == layout.INT16 else item)
    item = load_item(8, _item_address(owner, index, 1))
    return tagged(((item << 24) >> 24) if container == layout.INT8 else item)


def _set(owner: int, index: int, value: int, container: int) -> bool:
    """Store an item, after the guards, and return whether it could.

    A value that does not fit the container's items is left to the firmware.
    """
    item = value >> 1
    if container == _LIST:
        store_item(32, _item_address(owner, index, WORD), value)
    elif not (value & SMALL_TAG) or container == _TUPLE or container == _BYTES:
        return False
    elif container == layout.INT32:
        store_item(32, _item_address(owner, index, WORD), item)
    elif container == layout.INT16 or container == layout.UINT16:
        if ((item + _INT16_BIAS) if container == layout.INT16 else item) >> 16:
            return False
        store_item(16, _item_address(owner, index, 2), item)
    else:
        if ((item + _INT8_BIAS) if container == layout.INT8 else item) >> 8:
            return False
        store_item(8, _item_address(owner, index, 1), item)
    return True


@shared
def get_item_at(owner: int, index: int) -> int:
    """Load `owner[index]`, with a fast path for each of the usual containers."""
    if not (owner & layout.NOT_A_POINTER):
        type_ = load(32, owner)
        if _is_in_bounds(owner, index):  # all but a tuple have their length at one offset
            if _is_a(type_, owner, _LIST):
                return _get(owner, index, _LIST)
            if type_ == constant(layout.ARRAY):
                code = load(8, owner + layout.TYPE_CODE)
                if code == layout.INT16:
                    return _get(owner, index, layout.INT16)
                if code == layout.UINT16:
                    return _get(owner, index, layout.UINT16)
                if code == layout.INT32 or code == layout.LONG:
                    return _get(owner, index, layout.INT32)
                if code == layout.UINT8:
                    return _get(owner, index, layout.UINT8)
            elif _is_a(type_, owner, layout.BYTEARRAY_CODE) or _is_a(type_, owner, _BYTES):
                return _get(owner, index, layout.UINT8)
        if _is_a(type_, owner, _TUPLE) and uint(index) < uint(_length(owner, _TUPLE)):
            return _get(owner, index, _TUPLE)
    return _index_slow_path(owner, index, layout.SENTINEL)


@shared
def set_item_at(owner: int, index: int, value: int) -> None:
    """Assign to `owner[index]`, with a fast path for each of the usual containers."""
    if not (owner & layout.NOT_A_POINTER):
        type_ = load(32, owner)
        container = _LIST
        if type_ == constant("bytearray") or type_ == constant(layout.ARRAY):
            container = load(8, owner + layout.TYPE_CODE)
        elif type_ != constant("list"):
            container = ANY_CONTAINER
        is_known = (
            container == _LIST or container == layout.BYTEARRAY_CODE or container == layout.INT32
        )
        is_known = (
            is_known
            or (container | layout.LOWER_CASE) == layout.INT16
            or (container | layout.LOWER_CASE) == layout.INT8
        )
        if is_known and _is_in_bounds(owner, index) and _set(owner, index, value, container):
            return
    _index_slow_path(owner, index, value)


def get_likely_item(owner: int, index: int, container: int, is_constructed: bool) -> int:
    """Load `owner[index]`, with a fast path for the one container that a hint names.

    If the file itself constructs the owner, no other container need be quick.
    """
    if _is_a(type_of(owner), owner, container) and uint(index) < uint(_length(owner, container)):
        return _get(owner, index, container)
    return (
        _index_slow_path(owner, index, layout.SENTINEL)
        if is_constructed
        else get_item_at(owner, index)
    )


def set_likely_item(
    owner: int, index: int, value: int, container: int, is_constructed: bool
) -> None:
    """Assign to `owner[index]`, with a fast path for one container, as in `get_likely_item`."""
    if _is_a(type_of(owner), owner, container) and uint(index) < uint(_length(owner, container)):
        if _set(owner, index, value, container):
            return
    if is_constructed:
        _index_slow_path(owner, index, value)
    else:
        set_item_at(owner, index, value)


@rare
def subscript_slow_path(owner: int, key: int, value: int) -> int:
    """Call `subscript` out of line, for a key that is no small int."""
    return subscript(owner, key, value)


# Sequences


@shared
def length_offset(owner: int) -> int:
    """The offset at which a plain sequence has its length, or 0 for any other object."""
    type_ = type_of(owner)
    if type_ == constant("list") or type_ == constant("bytearray"):
        return layout.LENGTH
    if type_ == constant(layout.ARRAY) or type_ == constant("bytes"):
        return layout.LENGTH
    return layout.TUPLE_LENGTH if type_ == constant("tuple") else 0


@shared
def length(owner: int) -> int:
    """`len(owner)` as a word, with a fast path for a plain sequence."""
    if type_of(owner) == constant("list"):
        return load(32, owner + layout.LENGTH)
    offset = length_offset(owner)
    if offset:
        return load(32, owner + offset)
    return unbox_word(call_with_two(constant("len"), owner, NULL, 1))


def start_loop(owner: int, iterator: int, is_reverse: bool, container: int) -> tuple[int, int]:
    """Start a loop over `owner`. Return its `length_offset` and the first index.

    An object that is no plain sequence gets the offset 0, and an iterator in the ITERATOR_WORDS at
    the address `iterator`. Unless `container` is ANY_CONTAINER, only that one need be quick.
    """
    offset = layout.TUPLE_LENGTH if container == _TUPLE else layout.LENGTH
    if container == ANY_CONTAINER:
        offset = length_offset(owner)
    elif not _is_a(type_of(owner), owner, container):
        offset = 0
    if offset:
        return offset, ((load(32, owner + offset) - 1) if is_reverse else 0)
    if is_reverse:
        type_ = type_of(owner)
        if type_ and not (
            load(16, type_ + layout.FLAGS) & layout.IS_CLASS
        ):  # so it has no __reversed__
            return layout.LENGTH, length(owner) - 1
        owner = call_with_two(constant("reversed"), owner, NULL, 1)
    drain_fuel(invoke(firmware(layout.GET_ITERATOR), owner, iterator))
    return 0, 0


def next_item(
    owner: int, iterator: int, offset: int, index: int, is_reverse: bool, container: int
) -> int:
    """The next item of a loop, or NULL at its end. The parameters are as in `start_loop`.

    `offset` is what that returned, and the caller moves `index` on after each item.
    """
    if not offset:
        return drain_fuel(invoke(firmware(layout.NEXT), iterator))
    if is_reverse:
        if index < 0:
            return NULL
        if container != ANY_CONTAINER:
            return get_likely_item(owner, index, container, True)
        return get_item_at(owner, index)
    if container != ANY_CONTAINER:
        return _get(owner, index, container) if index < _length(owner, container) else NULL
    return get_item_at(owner, index) if index < load(32, owner + offset) else NULL


@shared
def unpack(owner: int, count: int, scratch: int) -> int:
    """The address of the items of `owner`, which must have exactly `count`.

    `scratch` is the address of twice as many words, for the slow path.
    """
    type_ = type_of(owner)
    if type_ == constant("tuple") and load(32, owner + layout.TUPLE_LENGTH) == count:
        return owner + layout.TUPLE_ITEMS
    if type_ == constant("list") and load(32, owner + layout.LENGTH) == count:
        return load(32, owner + layout.ITEMS)
    return _unpack_slow_path(owner, count, scratch)


@rare
def _unpack_slow_path(owner: int, count: int, scratch: int) -> int:
    drain_fuel(invoke(firmware(layout.UNPACK), owner, count, scratch))  # it gives them last first
    first = scratch + WORD * count
    while count:
        count -= 1
        store(32, first + WORD * count, load(32, scratch))
        scratch += WORD
    return first


def unpack_with_star(owner: int, counts: int, scratch: int) -> None:
    """Put the items of `owner` at `scratch`, last first, with a list for those in the middle.

    `counts` is the number before the list, plus the number after it times 256.
    """
    drain_fuel(invoke(firmware(layout.UNPACK_WITH_STAR), owner, counts, scratch))


@shared
def total(items: int) -> int:
    """`sum(items)`, with a fast path for a list of small ints whose sum stays small."""
    if type_of(items) == constant("list"):
        twice_sum = 0
        index = 0
        while _is_in_bounds(items, index):
            item = _get(items, index, _LIST)
            before = twice_sum
            twice_sum += item - SMALL_TAG
            # A sum has overflowed if its sign differs from that of both terms.
            if not (item & SMALL_TAG) or ((before ^ twice_sum) & (item ^ twice_sum)) < 0:
                break
            index += 1
        if not _is_in_bounds(items, index):
            return drain_fuel(twice_sum + SMALL_TAG)
    return call_with_two(constant("sum"), items, NULL, 1)


@shared
def new_tuple(count: int, items: int) -> int:
    """Make a tuple of the `count` objects at the address `items`.

    The allocator searches from the last object of one block that it made. With no floats there may
    be none, and then each search is longer than the last. So we make one now and then.
    """
    result = invoke(firmware(layout.NEW_TUPLE), count, items)
    if (
        count > _ITEMS_IN_A_BLOCK
        and uint(result - load(32, state() + convention.FILLER)) > _LONGEST_SEARCH
    ):
        store(32, state() + convention.FILLER, invoke(firmware(layout.NEW_TUPLE), 1, 0))
    return result


@shared
def returned_tuple(count: int, items: int, keywords: int, arguments: int) -> int:
    """Make a tuple that is only returned, in the caller's frame if that has left space for it.

    `keywords` and `arguments` are what the returning function was called with. `convention.py`
    explains them, under RETURNS_ON_STACK.
    """
    if keywords != -count:
        return new_tuple(count, items)
    result = arguments - WORD * count - layout.TUPLE_ITEMS
    store(32, result, constant("tuple"))
    store(32, result + layout.TUPLE_LENGTH, count)
    while count:
        count -= 1
        store(32, result + layout.TUPLE_ITEMS + WORD * count, load(32, items + WORD * count))
    return result


def new_list(count: int, items: int) -> int:
    """Make a list of the `count` objects at the address `items`."""
    return invoke(firmware(layout.NEW_LIST), count, items)


def append(owner: int, item: int) -> None:
    """Append an item to `owner`, which is known to be a list."""
    invoke(firmware(layout.LIST_APPEND), owner, item)
