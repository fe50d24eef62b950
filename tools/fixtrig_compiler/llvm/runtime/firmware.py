"""Reaching the firmware's functions, in which the slow paths end."""

from fixtrig_compiler.llvm.runtime import convention, layout
from fixtrig_compiler.llvm.runtime.layout import WORD
from fixtrig_compiler.llvm.runtime.primitives import invoke, load, state, store_item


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
