"""Annotated buffers, which are checked once and then indexed directly."""

from fixtrig_compiler import errors
from fixtrig_compiler.llvm.runtime import layout
from fixtrig_compiler.llvm.runtime.layout import type_of
from fixtrig_compiler.llvm.runtime.primitives import constant, fail, load, shared, uint


@shared
def check_buffer(owner: int, wanted_code: int, is_writable: bool) -> int:
    """Check a buffer's type, and return how many bytes into its memory it starts.

    It raises TypeError unless `owner` has items of the wanted type code, and can be written if
    `is_writable`.
    """
    type_ = type_of(owner)
    if type_ == constant("bytes") and wanted_code == layout.UINT8 and not is_writable:
        return 0
    start = 0
    if type_ == constant("memoryview") and (load(8, owner + layout.TYPE_CODE) & layout.WRITABLE):
        start = int(uint(load(32, owner + layout.TYPE_CODE)) >> layout.VIEW_START_SHIFT)
    elif type_ != constant("bytearray") and type_ != constant(layout.ARRAY):
        fail(errors.WRONG_BUFFER)
    code = load(8, owner + layout.TYPE_CODE) & ~layout.WRITABLE
    if code == layout.BYTEARRAY_CODE:
        code = layout.UINT8
    elif code == layout.LONG or code == layout.ULONG:
        code += layout.INT32 - layout.LONG  # a long is a word, so `l` and `L` count as `i` and `I`
    if code != wanted_code:
        fail(errors.WRONG_BUFFER)
    code |= layout.LOWER_CASE
    if code == layout.INT8:
        item_shift = 0
    elif code == layout.INT16:
        item_shift = 1
    else:
        item_shift = 2
    return start << item_shift


def fetch(owner: int, start: int) -> tuple[int, int]:
    """The address and the length that a buffer has now. `start` is from `check_buffer`."""
    return load(32, owner + layout.ITEMS) + start, load(32, owner + layout.LENGTH)


def checked_index(index: int, length: int, may_be_negative: bool, has_wrapped: bool) -> int:
    """Check an index against a length, and return it as counted from the start.

    An index that `has_wrapped` is a sum that overflowed. It is negative, so the fast path need not
    test for that.
    """
    if uint(index) >= uint(length):
        if has_wrapped:
            fail(errors.PAST_32_BITS)
        index += length
        if not may_be_negative or uint(index) >= uint(length):
            fail(errors.BAD_INDEX)
    return index
