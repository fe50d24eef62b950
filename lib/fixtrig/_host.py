"""Stand-ins for what MicroPython's compiler provides, so that the library runs on CPython.

No board imports this. The stand-ins are stricter than viper: what would read or write the wrong
memory on a board raises here.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

_T = TypeVar("_T")
_Function = TypeVar("_Function", bound=Callable[..., Any])


def const(value: _T) -> _T:
    """On a board, the value is compiled into the code that uses it."""
    return value


if TYPE_CHECKING:
    uint = int
else:

    def uint(value: _T) -> _T:
        """On a board, this reads bit 31 as 2^31 and not as a sign. Here ints need no telling."""
        return value


class _Pointer:
    """Unsigned items in a buffer."""

    def __init__(self, items: Any, bits: int) -> None:
        self._items = items
        self._bits = bits

    def __add__(self, offset: int) -> "_Pointer":
        if offset < 0 or self._bits != 8:
            raise IndexError("only a ptr8 may move, and only forwards")
        return _Pointer(self._items[offset:], 8)

    __radd__ = __add__

    def __int__(self) -> int:
        raise TypeError("only a board has addresses")

    def __getitem__(self, index: int) -> int:
        if index < 0:
            raise IndexError("read before the start of a buffer")
        return int(self._items[index])

    def __setitem__(self, index: int, value: int) -> None:
        if index < 0:
            raise IndexError("write before the start of a buffer")
        self._items[index] = value & (1 << self._bits) - 1


def ptr8(source: Any) -> _Pointer:
    """Viper's pointer to bytes. Through `uint` it can be moved along, as an address can."""
    if isinstance(source, _Pointer):
        return source
    if isinstance(source, str):
        source = source.encode("utf-8", "replace")
    return _Pointer(memoryview(source), 8)


def _wide_pointer(source: Any, code: str, bits: int) -> _Pointer:
    if isinstance(source, bytes):
        raise TypeError("frozen bytes may sit at an odd address, where only ptr8 is safe")
    view: Any = memoryview(source)
    return _Pointer(view.cast("B").cast(code), bits)


def ptr16(source: Any) -> _Pointer:
    """Viper's pointer to 16-bit items."""
    return _wide_pointer(source, "H", 16)


def ptr32(source: Any) -> _Pointer:
    """Viper's pointer to 32-bit items."""
    return _wide_pointer(source, "I", 32)


def holds_16_bit_items(buf: Any) -> bool:
    """Whether an array or memoryview is one that a board would accept."""
    view: Any = memoryview(buf)
    return view.format in ("h", "H") and view.ndim == 1 and view.contiguous and not view.readonly


def _word(value: Any, name: str) -> int:
    """An `int` argument as a 32-bit board receives it."""
    if not hasattr(value, "__index__"):
        raise TypeError(
            f"argument {name} must be an int, not {type(value).__name__}; make angles with "
            "from_degrees() and fractions with fixtrig.fixed.div()"
        )
    sign = 1 << 31
    return (int(value.__index__()) + sign) % (2 * sign) - sign


class micropython:
    """The decorators that choose a code emitter."""

    @staticmethod
    def native(function: _Function) -> _Function:
        """Native code behaves as plain Python does."""
        return function

    @staticmethod
    def viper(function: _Function) -> _Function:
        """Check and convert arguments as viper does: by position only, and `int` means int."""
        body: Any = function
        names = body.__code__.co_varnames[: body.__code__.co_argcount]
        integers = [at for at, name in enumerate(names) if body.__annotations__.get(name) is int]

        def call(*given: Any) -> Any:
            arguments = list(given)
            if len(arguments) == len(names):  # else the call below reports the count
                for at in integers:
                    arguments[at] = _word(arguments[at], names[at])
            return body(*arguments)

        wrapper: Any = call
        for attribute in ("__module__", "__name__", "__qualname__", "__doc__", "__annotations__"):
            setattr(wrapper, attribute, getattr(body, attribute))
        wrapper.__wrapped__ = body
        checked: _Function = wrapper
        return checked

    @staticmethod
    def asm_thumb(function: Callable[..., Any]) -> Callable[..., int] | None:
        """There is no assembler here, so a module that needs one cannot be imported."""
        raise ImportError("Thumb kernels need an ARM board")
