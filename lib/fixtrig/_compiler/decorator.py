"""`fixtrig.fast` as CPython has it."""

from array import array
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])

Uint8Array: TypeAlias = "bytearray | bytes | array[int] | memoryview"
Int16Array: TypeAlias = "array[int] | memoryview"
Uint16Array: TypeAlias = "array[int] | memoryview"
Int32Array: TypeAlias = "array[int] | memoryview"


def fast(function: _Function) -> _Function:
    """Mark a function for `fixtrig build`."""
    return function
