"""Knowing a function of this build, and calling it with no help from the firmware."""

from fixtrig_compiler.llvm.runtime import convention, layout, safepoints, stack
from fixtrig_compiler.llvm.runtime.layout import WORD
from fixtrig_compiler.llvm.runtime.primitives import invoke, load, scratch, state, store, uint
from fixtrig_compiler.passes.safepoints import CALL_CYCLES


def is_ours(value: int) -> bool:
    """Whether an object is a function of this build. No other has the same type."""
    function_type = load(32, state() + convention.FUNCTION_TYPE)
    return not (value & layout.NOT_A_POINTER) and load(32, value) == function_type


def found_ours(value: int) -> bool:
    """The same for the result of a lookup, which may be NULL or SENTINEL."""
    return uint(value) > layout.SENTINEL and is_ours(value)


def signature(function: int) -> int:
    """The flags and the counts that `convention` lists, for one of our functions."""
    return load(32, function + convention.SIGNATURE) >> 1


def only_reads(function: int, position: int) -> bool:
    """Whether one of our functions only reads the items of an argument, and so cannot keep it."""
    return ((signature(function) >> (convention.ONLY_READ_SHIFT + position)) & 1) != 0


def call_ours(function: int, count: int, keywords: int, arguments: int) -> int:
    """Call one of our functions, with the parameters of the calling convention."""
    stack.check_for(function)
    return invoke(load(32, function + convention.OWN_CODE), function, count, keywords, arguments)


def call_implicitly(function: int, count: int, arguments: int) -> int:
    """Call one of our functions where the source has no call, so that no loop has paid for it."""
    safepoints.draw(CALL_CYCLES)
    return call_ours(function, count, 0, arguments)


def call_on_pair(function: int, first: int, second: int) -> int:
    """Call one of our functions implicitly, with two arguments."""
    arguments = scratch(2)
    store(32, arguments, first)
    store(32, arguments + WORD, second)
    return call_implicitly(function, 2, arguments)
