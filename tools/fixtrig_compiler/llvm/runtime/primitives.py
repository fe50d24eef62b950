"""What the runtime cannot write for itself. `llvm.function` emits each of these in place."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])

Detail = Any  # a first argument that is constant, and of any type
long = int  # a cast to 64 bits
uint = int

ATTRIBUTES: dict[Callable[..., Any], str] = {}  # LLVM's, for the functions that are not inlined


def shared(function: _Function) -> _Function:
    """A module has one copy of this, made to be quick. An unmarked function is inlined."""
    ATTRIBUTES[function] = "noinline"
    return function


def rare(function: _Function) -> _Function:
    """A module has one copy of this, made to be small."""
    ATTRIBUTES[function] = "noinline cold minsize optsize"
    return function


def _primitive(function: _Function) -> _Function:
    function.is_primitive = True  # type: ignore[attr-defined]
    return function


@_primitive
def load(bits: Detail, address: int) -> int:
    """So many bits of an object's own fields, unsigned."""
    raise NotImplementedError


@_primitive
def load_pointer(address: int) -> int:
    """A field that is never NULL or SENTINEL."""
    raise NotImplementedError


@_primitive
def store(bits: Detail, address: int, value: int) -> None:
    """Write to an object's own fields."""


@_primitive
def load_item(bits: Detail, address: int) -> int:
    """What an object holds, which an interrupt may change, so it is read afresh each time."""
    raise NotImplementedError


@_primitive
def store_item(bits: Detail, address: int, value: int) -> None:
    """Write what an object holds. That changes no object's own fields."""


@_primitive
def invoke(function: int, *arguments: int) -> int:
    """Call a C function by its address."""
    raise NotImplementedError


@_primitive
def compute(function: int, *arguments: int) -> int:
    """`invoke`, for a function that only gives a result."""
    raise NotImplementedError


@_primitive
def scratch(words: Detail) -> int:
    """The address of some room on the stack."""
    raise NotImplementedError


@_primitive
def state() -> int:
    """The address of the module's state, which began as the items of a list."""
    raise NotImplementedError


@_primitive
def place(source: Detail) -> int:
    """The offset in the state of the object that a Python expression gives at import.

    A `$` at its start stands for the module's prefix.
    """
    raise NotImplementedError


@_primitive
def constant(source: Detail) -> int:
    """That object."""
    raise NotImplementedError


@_primitive
def setting(name: Detail) -> int:
    """A number that depends on the chip or the module."""
    raise NotImplementedError


@_primitive
def address_of(function: Detail) -> int:
    """That of a function of the runtime, for C to call. It may not use `state`."""
    raise NotImplementedError


@_primitive
def divide(a: int, b: int) -> int:
    """The chip's own division, which truncates."""
    raise NotImplementedError


@_primitive
def fail(failure: Detail) -> NoReturn:
    """Raise one of our own errors, at the user's line."""
    raise NotImplementedError
