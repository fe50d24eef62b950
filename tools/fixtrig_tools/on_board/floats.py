"""The recorder for `fixtrig ranges`. ranges/hooks.py puts calls of it in the script.

Each place in the script that stores a value is a site. A site has a record for each of its slots,
which are the places in a list. A record is a few words, however long the run is. A key has a
site's number, then how deep in lists the value lies, and then its slot.

A float's operators are slow, so this works on its bits. Without the sign, those are in the order
of the magnitudes. It keeps to "Viper's rules" in docs/maintaining.md, which also explain
`x if 1 else 0`. An int allocates nothing here, so a hard interrupt handler still works.
"""

from array import array

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    def ptr32(buffer: object) -> Any: ...


# The words of a record, which ranges/records.py reads in this order.
_KEY = const(0)
_COUNT = const(1)
_LARGEST = const(2)
_SMALLEST = const(3)  # of those that are not 0
_FIRST = const(4)
_FLAGS = const(5)
_RECENT_LOW = const(6)  # since the count was last a power of two
_RECENT_HIGH = const(7)
_EARLIER_LOW = const(8)  # between the two powers before that
_EARLIER_HIGH = const(9)
_SUM = const(10)  # of the magnitudes. It is a mantissa of up to 29 bits, for this exponent:
_SUM_EXPONENT = const(11)
_RECORD_BYTES = const(48)
_HAS_CHANGED = const(1)
_WAS_POSITIVE = const(2)
_WAS_NEGATIVE = const(4)

# The slots, as in ranges/records.py: a flat list's first items, then a matrix's, then all others.
_SIDE = const(6)
_MATRIX = const(_SIDE * _SIDE)
_OTHERS = const(2 * _MATRIX)
_SLOT_MASK = const(0x7F)
_ONE_DEEPER = const(0x80)
_DEPTH_MASK = const(3 * _ONE_DEEPER)
_SITE_SHIFT = const(9)

# The directory is a hash table of the records' addresses, after two words of its own.
_FLOAT_TYPE = const(0)  # if a float is an object whose next word is its bits, and else 0
_INDEX_MASK = const(1)
_ENTRIES = const(2)
_SPREAD = const(41)  # between the entries for one site and the next
_LEAST_ENTRIES = const(512)

# `largest_ints` has its own length, and then the magnitude of the largest int at each site.
_LENGTH = const(0)
_FIRST_SITE = const(1)

_FRACTION_BITS = const(23)
_FRACTION_MASK = const((1 << _FRACTION_BITS) - 1)
_LOW_30_BITS = const((1 << 30) - 1)
_ONE_AS_FLOAT = const(0x3F800000)
_NOT_FINITE = const(255)  # as an exponent
_MOST = const(1 << 29)  # of a count or a sum
_WORD_BITS = const(32)
_RESERVE_BYTES = const(1024)
HOLDERS = list, tuple, array, dict

directory = array("i")
largest_ints = array("i")
records: "list[array[int]]" = []
subsites: "dict[int, dict[object, int]]" = {}  # for an attribute, a site for each class of owner
last_lists: "dict[int, Any]" = {}  # of each site that keeps its list alive anyway
visits: "dict[int, tuple[int, int]]" = {}  # a site's last long list, by id, and how often it came
site_count = 0
is_whole = True
reserve = bytearray(_RESERVE_BYTES)  # so that a script that fills the heap still gets a report
scratch: "Any" = array("f", [0])


@micropython.viper
def note(value: object, key: int) -> object:
    """A value is stored. This returns it, as `note_item` does."""
    bits = value if 1 else 0  # type: Any
    if bits & 1:  # a small int
        if key & (_DEPTH_MASK | _SLOT_MASK) == 0:
            words = ptr32(largest_ints)
            at = _FIRST_SITE + (key >> _SITE_SHIFT)
            size = bits >> 1 if bits >= 0 else 0 - (bits >> 1)
            if at < words[_LENGTH] and size > words[at]:
                words[at] = size
        return value
    words = ptr32(directory)
    if bits & 2 == 0 and ptr32(bits)[0] == words[_FLOAT_TYPE]:
        bits = ptr32(bits)[1]
    elif type(value) is float:
        scratch[0] = value
        bits = ptr32(scratch)[0]
    else:
        if type(value) in HOLDERS:
            note_holder(value, key)
        return value
    size = ((bits >> 1) & _LOW_30_BITS) << 1 | bits & 1  # a mask of 31 bits would be an object
    exponent = size >> _FRACTION_BITS
    if exponent == _NOT_FINITE:  # as in `best = float("inf")`
        return value

    key &= ~_DEPTH_MASK
    at = (key >> _SITE_SHIFT) * _SPREAD + key
    while True:
        at &= words[_INDEX_MASK]
        if not words[_ENTRIES + at]:
            if not new_record(key):
                return value
            words[_ENTRIES + at] = int(ptr32(records[-1]))
        if ptr32(words[_ENTRIES + at])[_KEY] == key:
            break
        at += 1
    words = ptr32(words[_ENTRIES + at])

    at = 0  # for the stores
    count = words[_COUNT]
    if count == 0:
        words[at + _FIRST] = bits
        words[at + _RECENT_LOW] = size
    if count & (count - 1) == 0 and count < _MOST:
        words[at + _EARLIER_LOW] = words[_RECENT_LOW]
        words[at + _EARLIER_HIGH] = words[_RECENT_HIGH]
        words[at + _RECENT_LOW] = size
        words[at + _RECENT_HIGH] = size
    elif size < words[_RECENT_LOW]:
        words[at + _RECENT_LOW] = size
    elif size > words[_RECENT_HIGH]:
        words[at + _RECENT_HIGH] = size
    if bits != words[_FIRST]:
        words[at + _FLAGS] = words[_FLAGS] | _HAS_CHANGED
    if count < _MOST:
        words[at + _COUNT] = count + 1
    if size == 0:
        return value

    words[at + _FLAGS] = words[_FLAGS] | (_WAS_POSITIVE if bits == size else _WAS_NEGATIVE)
    if size > words[_LARGEST]:
        words[at + _LARGEST] = size
    if size < words[_SMALLEST] or words[_SMALLEST] == 0:
        words[at + _SMALLEST] = size
    if count < _MOST:
        total = words[_SUM]
        shift = words[_SUM_EXPONENT] - exponent
        if shift < 0:
            total = total >> (0 - shift) if shift > -_WORD_BITS else 0
            words[at + _SUM_EXPONENT] = exponent
            shift = 0
        if shift < _WORD_BITS:
            total += (size & _FRACTION_MASK | 1 << _FRACTION_BITS) >> shift
        if total >= _MOST:
            total >>= 1
            words[at + _SUM_EXPONENT] = words[_SUM_EXPONENT] + 1
        words[at + _SUM] = total
    return value


def new_record(key: int) -> bool:
    """Append one to `records`, unless there is no room in the heap or in the directory."""
    global is_whole
    try:
        if len(records) < directory[_INDEX_MASK]:
            record = array("i", bytes(_RECORD_BYTES))
            record[_KEY] = key
            records.append(record)
            return True
    except MemoryError:
        pass
    is_whole = False
    return False


@micropython.viper
def item_key(key: int, index: object) -> int:
    """The key for an item of what has this one."""
    bits = index if 1 else 0  # type: Any
    column = bits >> 1 if bits & 1 else -1
    slot = key & _SLOT_MASK
    key += _ONE_DEEPER - slot
    if column >= 0 and key & _DEPTH_MASK == _ONE_DEEPER and column < _MATRIX:
        return key + column
    if column >= 0 and key & _DEPTH_MASK == 2 * _ONE_DEEPER and column < _SIDE and slot < _SIDE:
        return key + _MATRIX + _SIDE * slot + column
    return key + _OTHERS


@micropython.native
def note_item(value: object, key: int, row: object, column: object) -> object:
    """A value is stored as an item. `row` is None in a flat list."""
    return note(value, item_key(key if row is None else item_key(key, row), column))


def is_due(items: "Any", key: int) -> bool:
    """Whether to read a long list again. While it is the same one, that is ever more seldom."""
    last, count = visits.get(key, (0, 0))
    count = count + 1 if last == id(items) else 1
    try:
        visits[key] = id(items), count
    except MemoryError:  # as in a hard interrupt
        return False
    return count & (count - 1) == 0


@micropython.native
def note_holder(items: "Any", key: int) -> None:
    if key in last_lists:
        last_lists[key] = items
    if not items or key & _DEPTH_MASK == _DEPTH_MASK:
        return
    kind = type(items)
    if kind is dict:
        place = 0  # `enumerate` would allocate
        for name in items:
            note(items[name], item_key(key, place))
            place += 1  # noqa: SIM113
        return
    first, size = items[0], len(items)
    if kind is array and type(first) is not float:
        return
    if not key & _DEPTH_MASK:
        whole_size = size * len(first) if type(first) is kind else size
        if whole_size > _MATRIX and not is_due(items, key):
            return
    for index in range(size):
        note(items[index], item_key(key, index))


def key_for(owner: object, key: int) -> int:
    """The key of the site for an attribute of an `owner`, whose class only the board can tell."""
    global site_count
    kind = owner if type(owner) is type or type(owner) is type(micropython) else type(owner)
    try:
        known = subsites[key] if key in subsites else subsites.setdefault(key, {})
        if kind not in known:
            known[kind] = site_count << _SITE_SHIFT
            site_count += 1
    except MemoryError:
        return key
    return known[kind]


@micropython.viper
def learn_floats(one: object):  # type: ignore[no-untyped-def]
    """Put the type of floats in the directory, if the float 1.0 is laid out as `note` hopes."""
    bits = one if 1 else 0  # type: Any
    if bits & 3 == 0 and ptr32(bits)[1] == _ONE_AS_FLOAT:
        ptr32(directory)[_FLOAT_TYPE] = ptr32(bits)[0]


def begin(sites: int, lasting: "list[int]") -> None:
    """The script has so many sites. Those with the keys `lasting` are globals and attributes."""
    global directory, largest_ints, site_count
    site_count = sites
    entries = _LEAST_ENTRIES
    while entries < 4 * sites:
        entries *= 2
    directory = array("i", bytes(4 * (_ENTRIES + entries)))
    directory[_INDEX_MASK] = entries - 1
    largest_ints = array("i", bytes(4 * (_FIRST_SITE + 2 * sites)))  # `key_for` adds sites
    largest_ints[_LENGTH] = len(largest_ints)
    learn_floats(1.0)
    for key in lasting:
        last_lists[key] = None


def end() -> "Iterator[tuple[Any, ...]]":
    """Whether the records are whole; then the sites that were added, the records and the ints."""
    global reserve
    reserve = bytearray()
    visits.clear()
    for key in last_lists:  # another name may have changed its items
        note(last_lists[key], key)
    yield "whole", is_whole
    for key, known in subsites.items():
        for kind, subsite in known.items():
            is_module = type(kind) is type(micropython)
            yield "site", subsite, key, kind.__name__, is_module  # type: ignore[attr-defined]
    for record in records:
        yield "record", record[_KEY], list(record[_COUNT:])
    for at in range(_FIRST_SITE, len(largest_ints)):
        if largest_ints[at]:
            yield "int", (at - _FIRST_SITE) << _SITE_SHIFT, largest_ints[at]
