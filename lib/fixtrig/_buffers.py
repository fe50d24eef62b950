"""The check that comes before any buffer is touched, since viper's pointers check nothing."""

import sys
from array import array
from builtins import len, memoryview, type  # a global is found far sooner than a builtin

if sys.implementation.name != "micropython":
    from fixtrig._host import holds_16_bit_items, micropython

_NOT_A_BUFFER = (
    "a buffer must be an array('h'), an array('H') or a writable memoryview of one; "
    "fill and mix also take a bytearray itself"
)

if sys.implementation.name == "micropython":

    class _Slices:
        """MicroPython has no slice(), but a subscript makes one."""

        def __getitem__(self, key: slice) -> slice:
            return key

    _PAST_THE_END = _Slices()[(1 << 30) - 1 :]
    _NO_ITEMS = array("h")

    @micropython.viper
    def count_items(buf: object) -> int:
        """The length of a writable buffer of 16-bit items; TypeError for anything else."""
        if type(buf) is array or type(buf) is memoryview:
            # A board cannot be asked for an item size. But this writes nothing, allocates nothing,
            # and raises unless the buffer is writable and its items are the size of these.
            try:
                buf[_PAST_THE_END] = _NO_ITEMS
                return int(len(buf))
            except (TypeError, ValueError):
                pass
        raise TypeError(_NOT_A_BUFFER)

else:

    def count_items(buf: object) -> int:
        """The same for CPython, whose buffers can be asked."""
        if (type(buf) is array or type(buf) is memoryview) and holds_16_bit_items(buf):
            return len(buf)
        raise TypeError(_NOT_A_BUFFER)
