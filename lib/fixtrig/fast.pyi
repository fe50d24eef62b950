"""`fixtrig.fast` as a type checker sees it."""

from array import array
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar

_T = TypeVar("_T")
_Function = TypeVar("_Function", bound=Callable[..., Any])

MYPY = False  # which mypy takes as True
if MYPY:
    from typing import Final as Final
else:
    # pyright knows typing.Final only where a file imports it from typing, and else rejects it.
    Final: TypeAlias = Annotated[_T, "final"]

Int32: TypeAlias = int
Int64: TypeAlias = int

Int8Array: TypeAlias = array[int] | memoryview
# Any stands for bytes, which may be passed to be read. Naming it would forbid every store.
Uint8Array: TypeAlias = bytearray | array[int] | memoryview | Any
Int16Array: TypeAlias = array[int] | memoryview
Uint16Array: TypeAlias = array[int] | memoryview
Int32Array: TypeAlias = array[int] | memoryview
Uint32Array: TypeAlias = array[int] | memoryview

def fast(function: _Function) -> _Function:
    """Mark a function, or each method of a class, for `fixtrig build`."""

def const(value: _T) -> _T:
    """On a board, the value is compiled into the code that uses it."""
