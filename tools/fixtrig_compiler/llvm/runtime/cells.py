"""Cells and closures, which are the firmware's own, so that bytecode can share variables."""

from fixtrig_compiler.llvm.runtime import layout
from fixtrig_compiler.llvm.runtime.firmware import firmware
from fixtrig_compiler.llvm.runtime.layout import NULL
from fixtrig_compiler.llvm.runtime.primitives import (
    constant,
    invoke,
    load,
    load_item,
    shared,
    store,
    store_item,
)


def open_closure(closure: int) -> tuple[int, int]:
    """A closure's function, and its first cell."""
    return load(32, closure + layout.CLOSURE_FUNCTION), load(32, closure + layout.CLOSURE_CELLS)


@shared
def new_cell() -> int:
    """Make a cell with no value, in the memory of a tuple."""
    cell = invoke(firmware(layout.NEW_TUPLE), 1, NULL)
    store(32, cell, load(32, load(32, constant(layout.A_CLOSURE) + layout.CLOSURE_CELLS)))
    store_item(32, cell + layout.CELL_VALUE, NULL)
    return cell


def get_cell(cell: int) -> tuple[bool, int]:
    """Whether a cell has a value, and that value."""
    value = load_item(32, cell + layout.CELL_VALUE)
    return value != NULL, value


def set_cell(cell: int, value: int) -> None:
    """Give a cell a value, or with NULL, none."""
    store_item(32, cell + layout.CELL_VALUE, value)
