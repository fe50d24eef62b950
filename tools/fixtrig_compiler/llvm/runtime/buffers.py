"""Annotated buffers, which are checked once and then indexed directly."""

from fixtrig_compiler import errors
from fixtrig_compiler.llvm.runtime import layout as at
from fixtrig_compiler.llvm.runtime.layout import type_of
from fixtrig_compiler.llvm.runtime.primitives import constant, fail, load, shared, uint


@shared
def check_buffer(owner: int, wanted: int, is_writable: bool) -> int:
    """How many bytes into its memory a buffer starts, if it has the type code that is wanted."""
    kind = type_of(owner)
    if kind == constant("bytes") and wanted == at.UINT8 and not is_writable:
        return 0
    start = 0
    if kind == constant("memoryview") and load(8, owner + at.TYPE_CODE) & at.WRITABLE:
        start = int(uint(load(32, owner + at.TYPE_CODE)) >> 8)
    elif kind != constant("bytearray") and kind != constant(at.ARRAY):
        fail(errors.WRONG_BUFFER)
    code = load(8, owner + at.TYPE_CODE) & ~at.WRITABLE
    if code == at.BYTEARRAY_CODE:
        code = at.UINT8
    elif code == at.LONG or code == at.ULONG:
        code += at.INT32 - at.LONG
    if code != wanted:
        fail(errors.WRONG_BUFFER)
    code |= at.LOWER_CASE
    return start << (0 if code == at.INT8 else 1 if code == at.INT16 else 2)


def fetch(owner: int, start: int) -> tuple[int, int]:
    """A buffer's address and its length, now."""
    return load(32, owner + at.ITEMS) + start, load(32, owner + at.LENGTH)


def checked_index(index: int, length: int, may_be_negative: bool, has_wrapped: bool) -> int:
    """An index from the start; IndexError if there is no such item.

    A sum that `has_wrapped` is negative, so that need not be tested on the usual path.
    """
    if uint(index) >= uint(length):
        if has_wrapped:
            fail(errors.PAST_32_BITS)
        index += length
        if not may_be_negative or uint(index) >= uint(length):
            fail(errors.BAD_INDEX)
    return index
