"""Stand-ins for what MicroPython's compiler provides, so that the library runs on CPython.

A viper function takes its arguments and wraps its integers here as it does on a 32-bit board.
Where a board would go wrong in silence, this raises: for an index outside a buffer, a wide pointer
to `bytes`, a division by 0 or one that overflows, and a shift count outside 0..31. It does not
check viper's rules for types, which only compiling can.

No board imports this. But it keeps to syntax that MicroPython parses, since people freeze the
package by dropping the whole of it into their port's modules/ folder.
"""

from collections.abc import Callable as Callable
from functools import wraps
from typing import TYPE_CHECKING, Any as Any, TypeVar, cast

from fixtrig._host.arguments import as_word
from fixtrig._host.pointers import (
    Pointer as Pointer,
    holds_16_bit_items as holds_16_bit_items,
    ptr8 as ptr8,
    ptr16 as ptr16,
    ptr32 as ptr32,
    typecode as typecode,
)
from fixtrig._host.rounding import warn_of_rounding
from fixtrig._host.saturation import HAS_SATURATED, MAX, warn_of_saturation
from fixtrig._host.words import WORD_MASK, in_32_bits

_T = TypeVar("_T")
_Function = TypeVar("_Function", bound=Callable[..., Any])


def const(value: _T) -> _T:
    """On a board, the value is compiled into the code that uses it."""
    return value


if TYPE_CHECKING:
    uint = int
    # A public function takes an int as an `object` so as to check its size. Its module imports
    # this name, and then a type checker still asks its callers for an int. A module whose viper
    # is private, and takes buffers too, imports Any under this name.
    object = int
else:
    from builtins import object as object

    def uint(value: "int | Pointer") -> "int | Pointer":
        """A word read with bit 31 as 2^31, and not as a sign. Of a pointer, its address."""
        return value if isinstance(value, Pointer) else value & WORD_MASK


class micropython:
    """The decorators that choose a code emitter."""

    @staticmethod
    def native(function: _Function) -> _Function:
        """Native code behaves as plain Python does."""
        return function

    @staticmethod
    def viper(function: _Function) -> _Function:
        """Arguments go by position only, `int` means int, and integers have 32 bits."""
        code = function.__code__
        names = code.co_varnames[: code.co_argcount]
        integers = [
            at for at, name in enumerate(names) if function.__annotations__.get(name) is int
        ]
        has_saturated = HAS_SATURATED.get(function.__name__)
        body = None

        @wraps(function)
        def call(*given: Any) -> Any:
            nonlocal body
            body = body or in_32_bits(function)  # only now, to keep importing quick
            arguments = list(given)
            if len(arguments) == len(names):  # else the call below reports the count
                for at in integers:
                    arguments[at] = as_word(given[at], names[at])
            result = body(*arguments)
            if has_saturated and abs(result) == MAX and has_saturated(*map(int, given)):
                warn_of_saturation(function.__name__)
            if function.__name__ in ("div", "muldiv"):
                warn_of_rounding(function.__name__, given, result)
            elif function.__name__ == "_parse":  # which takes a length before from_str's own two
                warn_of_rounding("from_str", given[1:], result)
            return result

        return cast(_Function, call)

    @staticmethod
    def asm_thumb(function: Callable[..., Any]) -> Callable[..., int] | None:
        """There is no assembler here, so a module that needs one cannot be imported."""
        raise ImportError("Thumb kernels need an ARM board")
