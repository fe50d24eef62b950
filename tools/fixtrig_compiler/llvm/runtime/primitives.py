"""The intrinsics: what the runtime cannot write for itself in the low-level dialect.

They are only declared here. `llvm/primitives.py` writes the instructions for each use.
"""

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])

Detail = Any  # marks a first parameter that is a constant of any type, known at build time
long = int  # a cast to 64 bits
uint = int  # a cast to an unsigned word

ATTRIBUTES: dict[Callable[..., Any], str] = {}  # LLVM's, for the functions that are not inlined


def shared(function: _Function) -> _Function:
    """Mark a function as one that is not inlined, and is optimised for speed.

    A build has one copy of it. A function with no mark is inlined.
    """
    ATTRIBUTES[function] = "noinline"
    return function


def rare(function: _Function) -> _Function:
    """Mark a function as one that is seldom run, is not inlined, and is optimised for size."""
    ATTRIBUTES[function] = "noinline cold minsize optsize"
    return function


def _primitive(function: _Function) -> _Function:
    function.is_primitive = True  # type: ignore[attr-defined]
    return function


@_primitive
def load(bits: Detail, address: int) -> int:
    """Load so many bits of an object's own fields, as an unsigned number."""
    raise NotImplementedError


@_primitive
def load_pointer(address: int) -> int:
    """Load a field that is never NULL or SENTINEL, so that LLVM can drop tests for those."""
    raise NotImplementedError


@_primitive
def store(bits: Detail, address: int, value: int) -> None:
    """Store the low bits of a value in an object's own fields."""


@_primitive
def load_item(bits: Detail, address: int) -> int:
    """Load so many bits of what an object holds, afresh, as an interrupt may change it."""
    raise NotImplementedError


@_primitive
def store_item(bits: Detail, address: int, value: int) -> None:
    """Store the low bits of a value in what an object holds. No object's fields change."""


@_primitive
def invoke(function: int, *arguments: int) -> int:
    """Call a C function by its address."""
    raise NotImplementedError


@_primitive
def invoke_twice(function: int, *arguments: int) -> int:
    """Call a C function that may return again later, as `setjmp` does."""
    raise NotImplementedError


@_primitive
def scratch(words: Detail) -> int:
    """The address of so many words on the stack, which last until the function returns."""
    raise NotImplementedError


@_primitive
def state() -> int:
    """The address of the module's state, which began as the items of a list."""
    raise NotImplementedError


@_primitive
def act_as(state: int, line: int) -> None:
    """Use this state and this line in place of the caller's. It must come first in a function."""


@_primitive
def shared_state() -> int:
    """The address of the state that all the modules of a build share."""
    raise NotImplementedError


@_primitive
def cache_for(name: Detail) -> int:
    """The runtime's own inline cache for a name, as an offset from `state()`."""
    raise NotImplementedError


@_primitive
def stack_pointer() -> int:
    """The lowest address of the stack that is in use."""
    raise NotImplementedError


@_primitive
def assume(condition: bool) -> None:
    """Promise LLVM that a condition holds."""


@_primitive
def likely(condition: bool) -> bool:
    """A condition that nearly always holds, so that the code for when it does comes first."""
    raise NotImplementedError


@_primitive
def doubled(value: int) -> tuple[int, bool]:
    """Twice a word, and whether that has overflowed."""
    raise NotImplementedError


@_primitive
def constant_offset(source: Detail) -> int:
    """The offset in the shared state of the object that a Python expression gives at import."""
    raise NotImplementedError


@_primitive
def constant(source: Detail) -> int:
    """What a Python expression gave at import. A first `$` is the runtime's prefix."""
    raise NotImplementedError


@_primitive
def setting(name: Detail) -> int:
    """The value of a `settings.Setting`, which depends on the chip or the module."""
    raise NotImplementedError


@_primitive
def address_of(function: Detail) -> int:
    """The address of a function of the runtime, for C to call. That may not use `state`."""
    raise NotImplementedError


@_primitive
def divide(a: int, b: int) -> int:
    """Divide with the chip's own instruction, which truncates."""
    raise NotImplementedError


@_primitive
def fail(failure: Detail) -> NoReturn:
    """Raise one of our own errors, at the user's line."""
    raise NotImplementedError
