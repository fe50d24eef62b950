"""Viper's pointers, which here raise rather than touch the wrong memory."""

from typing import Any

from fixtrig._host.arguments import INT_MAX, INT_MIN


class Pointer:
    """Unsigned items in a buffer. Through `uint` it is also an address, to move or to subtract."""

    def __init__(self, items: Any) -> None:
        self._items = items

    def __add__(self, offset: int) -> "Pointer":
        if offset < 0 or self._items.itemsize != 1:
            raise IndexError("only a ptr8 may move, and only forwards")
        return Pointer(self._items[offset:])

    __radd__ = __add__

    def __sub__(self, other: "Pointer") -> int:
        """The distance in bytes, held to what a board's memory could span."""
        return max(INT_MIN >> 1, min(INT_MAX >> 1, self._address() - other._address()))

    def _address(self) -> int:
        import ctypes  # it is slow to import, and few programs come here

        if self._items.readonly:  # ctypes refuses it, but it is `bytes`, and far from any array
            return 0
        return ctypes.addressof((ctypes.c_char * 0).from_buffer(self._items))

    def __int__(self) -> int:
        raise TypeError("only a board has addresses")

    def __getitem__(self, index: int) -> int:
        if index < 0:
            raise IndexError("read before the start of a buffer")
        item: int = self._items[index]
        return item

    def __setitem__(self, index: int, value: int) -> None:
        if index < 0:
            raise IndexError("write before the start of a buffer")
        self._items[index] = value % (1 << (8 * self._items.itemsize))


def ptr8(source: Any) -> Pointer:
    """Viper's pointer to bytes."""
    if isinstance(source, Pointer):
        return source
    if isinstance(source, str):
        source = source.encode("utf-8", "replace")
    return Pointer(memoryview(source).cast("B"))


def _wide_pointer(source: Any, code: Any) -> Pointer:
    if isinstance(source, bytes):
        raise TypeError("frozen bytes may sit at an odd address, where only ptr8 is safe")
    return Pointer(memoryview(source).cast("B").cast(code))


def ptr16(source: Any) -> Pointer:
    """Viper's pointer to 16-bit items."""
    return _wide_pointer(source, "H")


def ptr32(source: Any) -> Pointer:
    """Viper's pointer to 32-bit items."""
    return _wide_pointer(source, "I")


def holds_16_bit_items(buf: Any) -> bool:
    """Whether an array or memoryview is one that a board would accept."""
    view: Any = memoryview(buf)
    return view.format in ("h", "H") and view.ndim == 1 and view.contiguous and not view.readonly


def typecode(buf: Any) -> int:
    """The letter of an array's or a memoryview's items, or 0 for a view that no board can make."""
    view = memoryview(buf)
    is_plain = view.ndim == 1 and view.contiguous and len(view.format) == 1
    return ord(view.format) if is_plain and (not view.readonly or type(view.obj) is bytes) else 0
