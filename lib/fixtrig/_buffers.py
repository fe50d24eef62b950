"""The check that comes before any buffer is touched, since viper's pointers check nothing."""

import sys
from array import array
from builtins import (  # a global is found far sooner than a builtin
    bytearray,
    len,
    memoryview,
    type,
)

if sys.implementation.name != "micropython":
    from fixtrig._host import Any, holds_16_bit_items, micropython

OVERLAP = "two buffers overlap; give the results a buffer of their own"
_NOT_A_BUFFER = (
    "a buffer must be an array('h'), an array('H') or a writable memoryview of one; "
    "samples may also be a bytearray itself"
)

# What a check needs, in one tuple, because one global is found much sooner than five.
TOOLS: "tuple[Any, Any, Any, Any, Any]"

if sys.implementation.name == "micropython":

    class _Slices:
        """MicroPython has no slice(), but a subscript makes one."""

        def __getitem__(self, key: slice) -> slice:
            return key

    TOOLS = type, len, array, _Slices()[(1 << 30) - 1 :], array("h")

    @micropython.viper
    def count_items(buf: object) -> int:
        """The length of a writable buffer of 16-bit items; TypeError for anything else."""
        type_of, length_of, plain_array, past_the_end, no_items = TOOLS
        kind = type_of(buf)
        if kind is plain_array or kind is memoryview:
            # A board cannot be asked for an item size. But this writes nothing, allocates nothing,
            # and raises unless the buffer is writable and its items are the size of these.
            try:
                buf[past_the_end] = no_items  # type: ignore[index]
                return int(length_of(buf))
            except (TypeError, ValueError):
                pass
        raise TypeError(_NOT_A_BUFFER)

else:
    TOOLS = type, len, None, None, None  # with no plain array, every check calls count_items

    def count_items(buf: object) -> int:
        """The same for CPython, whose buffers can be asked."""
        if (type(buf) is array or type(buf) is memoryview) and holds_16_bit_items(buf):
            return len(buf)
        raise TypeError(_NOT_A_BUFFER)


@micropython.viper
def count_samples(buf: object) -> int:
    """count_items, but a bytearray will do too, as little-endian samples."""
    if type(buf) is not bytearray:
        return int(count_items(buf))
    size = int(len(buf))
    if size & 1:
        raise ValueError("the bytearray ends in half a sample; give it an even length")
    return size >> 1
