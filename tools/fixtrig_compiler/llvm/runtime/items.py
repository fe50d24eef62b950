"""The items of lists, tuples and arrays.

An `owner` is any object, and an `index` is a word that is not boxed.
"""

from fixtrig_compiler.llvm.runtime import functions, layout, special_methods
from fixtrig_compiler.llvm.runtime.boxes import box_word, tagged, unbox_word
from fixtrig_compiler.llvm.runtime.firmware import call_with_two, drain_fuel, firmware
from fixtrig_compiler.llvm.runtime.layout import NULL, SMALL_TAG, WORD, type_of
from fixtrig_compiler.llvm.runtime.primitives import (
    assume,
    constant,
    invoke,
    likely,
    load,
    load_item,
    rare,
    setting,
    shared,
    shared_state,
    store,
    store_item,
    uint,
)
from fixtrig_compiler.llvm.runtime.settings import Setting
from fixtrig_compiler.llvm.runtime.special_methods import subscript

_ITEMS_IN_A_BLOCK = 2  # of a tuple, in the heap's blocks of 16 bytes
_LONGEST_INSERTION_SORT = 32  # items, which take at most 6,000 cycles
_LONGEST_SEARCH = 512  # bytes of heap, which take about as long as one more allocation
# With these added, a signed item is in the range of an unsigned one.
_INT8_BIAS = 0x80
_INT16_BIAS = 0x8000

# A `container` is an array's type code, or one of these, which no array has.
LIST = 2
_TUPLE = 3
_BYTES = 4
# The `container` for each of those that a hint can name.
CONTAINERS = {"list": LIST, "tuple": _TUPLE, "bytes": _BYTES, "bytearray": layout.BYTEARRAY_CODE}
CONTAINERS |= {code: ord(code) for code in "bBhHi"}


def _is_in_bounds(owner: int, index: int) -> bool:
    return likely(uint(index) < uint(load(32, owner + layout.LENGTH)))


def _item_address(owner: int, index: int, size: int) -> int:
    return load(32, owner + layout.ITEMS) + size * index


@rare
def new_slice(start: int, stop: int, step: int) -> int:
    """Make the slice `start:stop:step`, of three objects."""
    return invoke(firmware(layout.NEW_SLICE), start, stop, step)


@shared
def index_slow_path(owner: int, index: int, value: int) -> int:
    """`subscript`, for an index that is not boxed."""
    return subscript(owner, box_word(index), value)


def is_a(type_: int, owner: int, container: int) -> bool:
    """The guard that `owner`, whose type is `type_`, is one of the CONTAINERS."""
    if container == LIST:
        return type_ == constant("list")
    if container == _TUPLE:
        return type_ == constant("tuple")
    if container == _BYTES:
        return type_ == constant("bytes")
    if container == layout.BYTEARRAY_CODE:
        return type_ == constant("bytearray")
    return type_ == constant(layout.ARRAY) and load(8, owner + layout.TYPE_CODE) == container


def is_likely(owner: int, container: int) -> bool:
    """The guard that any object is the one of the CONTAINERS that it is expected to be."""
    is_pointer = not (owner & layout.NOT_A_POINTER)
    return likely(is_pointer) and likely(is_a(load(32, owner), owner, container))


def length_of(owner: int, container: int) -> int:
    """The length of one of the CONTAINERS."""
    return load(32, owner + (layout.TUPLE_LENGTH if container == _TUPLE else layout.LENGTH))


def item_of(owner: int, index: int, container: int) -> int:
    """Load an item as an object. The guards on the container and the index have passed."""
    item = _load(owner, index, container)
    assume(item != NULL)
    return item


def _load(owner: int, index: int, container: int) -> int:
    if container == LIST:
        return load_item(32, _item_address(owner, index, WORD))
    if container == _TUPLE:
        return load_item(32, owner + layout.TUPLE_ITEMS + WORD * index)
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
    if container == LIST:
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


def plain_item(owner: int, index: int) -> int:
    """`owner[index]` if that is plainly within one of the usual containers, or else NULL."""
    if owner & layout.NOT_A_POINTER:
        return NULL
    type_ = load(32, owner)
    if is_a(type_, owner, LIST):
        return item_of(owner, index, LIST) if _is_in_bounds(owner, index) else NULL
    if is_a(type_, owner, layout.BYTEARRAY_CODE):
        return item_of(owner, index, layout.UINT8) if _is_in_bounds(owner, index) else NULL
    if type_ == constant(layout.ARRAY):
        code = load(8, owner + layout.TYPE_CODE)
    elif is_a(type_, owner, _TUPLE):
        is_within = uint(index) < uint(length_of(owner, _TUPLE))
        return item_of(owner, index, _TUPLE) if is_within else NULL
    elif is_a(type_, owner, _BYTES):
        code = layout.UINT8
    else:
        return NULL
    if not _is_in_bounds(owner, index):
        return NULL
    if code == layout.UINT8:
        return item_of(owner, index, layout.UINT8)
    if code == layout.INT16:
        return item_of(owner, index, layout.INT16)
    if code == layout.UINT16:
        return item_of(owner, index, layout.UINT16)
    if code == layout.INT32 or code == layout.LONG:
        return item_of(owner, index, layout.INT32)
    return NULL


@shared
def find_item(owner: int, index: int) -> int:
    """`plain_item`, as a call."""
    return plain_item(owner, index)


@shared
def get_item_at(owner: int, index: int) -> int:
    """Load `owner[index]`, with a fast path for each of the usual containers."""
    if setting(Setting.HAS_SUBSCRIPTS) and layout.is_instance(owner):
        return subscript(owner, box_word(index), layout.SENTINEL)
    item = plain_item(owner, index)
    return item if item else index_slow_path(owner, index, layout.SENTINEL)


def store_plainly(owner: int, index: int, value: int) -> bool:
    """Assign to `owner[index]` if that is one of the usual containers. Return whether it was."""
    if owner & layout.NOT_A_POINTER:
        return False
    type_ = load(32, owner)
    if is_a(type_, owner, LIST):
        return _is_in_bounds(owner, index) and _set(owner, index, value, LIST)
    if is_a(type_, owner, layout.BYTEARRAY_CODE):
        return _is_in_bounds(owner, index) and _set(owner, index, value, layout.BYTEARRAY_CODE)
    if type_ != constant(layout.ARRAY):
        return False
    code = load(8, owner + layout.TYPE_CODE)
    is_known = (
        (code | layout.LOWER_CASE) == layout.INT16
        or (code | layout.LOWER_CASE) == layout.INT8
        or code == layout.INT32
    )
    return is_known and _is_in_bounds(owner, index) and _set(owner, index, value, code)


@shared
def store_plain_item(owner: int, index: int, value: int) -> bool:
    """`store_plainly`, as a call."""
    return store_plainly(owner, index, value)


@shared
def set_item_at(owner: int, index: int, value: int) -> None:
    """Assign to `owner[index]`, with a fast path for each of the usual containers."""
    if not store_plainly(owner, index, value):
        index_slow_path(owner, index, value)


@shared
def get_item(owner: int, key: int) -> int:
    """Load `owner[key]`, for any key."""
    if key & SMALL_TAG:
        return get_item_at(owner, key >> 1)
    return subscript(owner, key, layout.SENTINEL)


@shared
def set_item(owner: int, key: int, value: int) -> None:
    """Assign to `owner[key]`, for any key."""
    if key & SMALL_TAG:
        set_item_at(owner, key >> 1, value)
    else:
        subscript(owner, key, value)


def _has_item(owner: int, index: int, container: int) -> bool:
    return is_likely(owner, container) and likely(uint(index) < uint(length_of(owner, container)))


def likely_item(owner: int, index: int, container: int) -> int:
    """The same as `plain_item`, for only the container that a hint names."""
    return item_of(owner, index, container) if _has_item(owner, index, container) else NULL


def store_likely_item(owner: int, index: int, value: int, container: int) -> bool:
    """The same as `store_plainly`, for only the container that a hint names."""
    return _has_item(owner, index, container) and _set(owner, index, value, container)


def get_likely_item(owner: int, index: int, container: int, is_constructed: bool) -> int:
    """Load `owner[index]`, with a fast path for the one container that a hint names.

    If the file itself constructs the owner, no other container need be quick.
    """
    if _has_item(owner, index, container):
        return item_of(owner, index, container)
    if is_constructed:
        return index_slow_path(owner, index, layout.SENTINEL)
    return get_item_at(owner, index)


def set_likely_item(
    owner: int, index: int, value: int, container: int, is_constructed: bool
) -> None:
    """Assign to `owner[index]`, with a fast path for one container, as in `get_likely_item`."""
    if store_likely_item(owner, index, value, container):
        return
    if is_constructed:
        index_slow_path(owner, index, value)
    else:
        set_item_at(owner, index, value)


@shared
def subscript_by_tuple(owner: int, key: int, value: int) -> int:
    """`subscript`, for a key that is a tuple on the stack. Only a method of ours may see that."""
    method = special_methods.subscript_method(owner, value)
    if method and functions.only_reads(method, 1):
        return special_methods.call_subscript_method(method, owner, key, value)
    return subscript(owner, _copied(key), value)


def _copied(on_stack: int) -> int:
    return new_tuple(length_of(on_stack, _TUPLE), on_stack + layout.TUPLE_ITEMS)


@shared
def as_argument(value: int, on_stack: int, function: int, position: int) -> int:
    """An object that may be the tuple at `on_stack`, in a form that is safe to pass to any object.

    `position` is its place among the arguments.
    """
    if value != on_stack or (
        functions.is_ours(function) and functions.only_reads(function, position)
    ):
        return value
    return _copied(value)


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
def plain_length(owner: int) -> int:
    """The length of a plain sequence, or -1 for any other object."""
    offset = length_offset(owner)
    return load(32, owner + offset) if offset else -1


@shared
def length(owner: int) -> int:
    """`len(owner)` as a word, with a fast path for a plain sequence."""
    if type_of(owner) == constant("list"):
        return load(32, owner + layout.LENGTH)
    offset = length_offset(owner)
    if offset:
        return load(32, owner + offset)
    return unbox_word(call_with_two(constant("len"), owner, NULL, 1))


def unpack_likely(owner: int, count: int, scratch: int) -> int:
    """The same as `unpack`, with an inline fast path for a tuple."""
    if is_likely(owner, _TUPLE) and likely(length_of(owner, _TUPLE) == count):
        return owner + layout.TUPLE_ITEMS
    return unpack(owner, count, scratch)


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
            item = item_of(items, index, LIST)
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
def in_order(items: int) -> int:
    """`sorted(items)`, with a fast path for a short list of small ints, by insertion."""
    if type_of(items) != constant("list") or length_of(items, LIST) > _LONGEST_INSERTION_SORT:
        return call_with_two(constant("sorted"), items, NULL, 1)
    result = new_list(length_of(items, LIST), load(32, items + layout.ITEMS))
    first = load(32, result + layout.ITEMS)
    unsorted = first
    while unsorted != first + WORD * length_of(result, LIST):
        item = load_item(32, unsorted)
        if not (item & SMALL_TAG):
            return call_with_two(constant("sorted"), items, NULL, 1)
        place = unsorted
        while place != first and load_item(32, place - WORD) > item:  # tags keep the order
            store_item(32, place, load_item(32, place - WORD))
            place -= WORD
        store_item(32, place, item)
        unsorted += WORD
    return result


@shared
def new_tuple(count: int, items: int) -> int:
    """Make a tuple of the `count` objects at the address `items`.

    The allocator searches from the last object of one block that it made. With no floats there may
    be none, and then each search is longer than the last. So we make one now and then.
    """
    result = invoke(firmware(layout.NEW_TUPLE), count, items)
    filler = shared_state() + setting(Setting.FILLER)
    if count > _ITEMS_IN_A_BLOCK and uint(result - load(32, filler)) > _LONGEST_SEARCH:
        store(32, filler, invoke(firmware(layout.NEW_TUPLE), 1, 0))
    return result


@shared
def returned_tuple(count: int, items: int, keywords: int, arguments: int) -> int:
    """Make a tuple that is only returned, in the caller's frame if that has left space for it.

    `keywords` and `arguments` are what the returning function was called with, as
    `calls.call_to_unpack` explains.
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
