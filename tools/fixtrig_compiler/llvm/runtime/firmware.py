"""Reaching the firmware's functions, in which the slow paths end."""

from fixtrig_compiler.llvm.runtime import convention, layout
from fixtrig_compiler.llvm.runtime.layout import NULL, WORD
from fixtrig_compiler.llvm.runtime.primitives import (
    invoke,
    load,
    rare,
    scratch,
    state,
    store,
    store_item,
)


def firmware(index: int) -> int:
    """The address of the function at an index of mp_fun_table, such as `layout.CALL`."""
    return load(32, load(32, state() + convention.FIRMWARE) + WORD * index)


def drain_fuel(result: int) -> int:
    """Make the next safepoint poll, after work that may have taken any time. Return its result."""
    store_item(32, load(32, state() + convention.SAFEPOINTS) + convention.FUEL, 0)
    return result


def operate(operator: int, a: int, b: int) -> int:
    """Have the firmware apply the binary operator with this number to two objects."""
    return drain_fuel(invoke(firmware(layout.BINARY_OP), operator, a, b))


def allocate(size: int) -> int:
    """The address of so many bytes of the heap, or NULL if there is no room or it is locked."""
    return invoke(firmware(layout.REALLOCATE), NULL, size, 0)


def call_slow_path(function: int, count: int, arguments: int) -> int:
    """Have the firmware call an object with the `count` objects at the address `arguments`."""
    return drain_fuel(invoke(firmware(layout.CALL), function, count, arguments))


@rare
def call_with_two(function: int, first: int, second: int, count: int) -> int:
    """Have the firmware call an object with the first `count` of two arguments."""
    arguments = scratch(2)
    store(32, arguments, first)
    store(32, arguments + WORD, second)
    return call_slow_path(function, count, arguments)
