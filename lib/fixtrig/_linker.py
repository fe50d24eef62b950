"""Lets viper code reach an object, such as a function, at no cost to the calls that do not use it.

Naming a global would slow every call, and an `import` takes thousands of cycles and a lock. But a
constant costs nothing until it is used. So the code names a placeholder, which is a bytes
constant, and `link` puts the real object in its place, in the module's table of constants.

Python has no way to that table, so this goes by the layout of the firmware's objects. Every native
function in a .mpy file finds the table in the same way, so each format of file fixes that layout.

MicroPython never frees an interned name, so the names here are ones that the firmware already has.
"""

import sys
from array import array

# This module has the first native code that the package runs, and a message here keeps no heap.
if "ESP32C2" in getattr(sys.implementation, "_machine", ""):
    raise ImportError("an ESP32-C2 cannot run native code; use a C3 or C6")

if sys.implementation.name != "micropython":
    from fixtrig._host import Any, Any as object, Callable, const, micropython, ptr8, uint

WORD_BYTES = len(bytes(array("l", [0])))
_CONTEXT_WORD = const(1)  # of a function, which is an mp_obj_fun_bc_t
_GLOBALS_WORD = const(1)  # of that context, which is an mp_module_context_t
_TABLE_WORD = const(3)  # of the context too
_FUNCTION_WORDS = const(4)  # its type, context, children and code
_CONTEXT_WORDS = const(4)  # its type, globals, names and table
_MOST_CONSTANTS = const(24)  # a table does not hold its length, so a test keeps ours within this
_UNKNOWN_LAYOUT = const("fixtrig does not know this MicroPython's modules; update fixtrig")


@micropython.viper
def addressof(value: object) -> uint:
    """An object's own bits, which are its address. id() gets one from 2^30 to 2^31 wrong."""
    bits = value if 1 else 0
    return uint(bits)


@micropython.viper
def copy(target: object, source: object, count: int) -> uint:
    """Copy bytes, and return the target's address. Each end is a buffer or an address."""
    target_bytes = ptr8(target)
    source_bytes = ptr8(source)
    for at in range(count):
        target_bytes[at] = source_bytes[at]
    return uint(target_bytes)


def read(addr: int) -> int:
    """The word at an address."""
    word = bytearray(WORD_BYTES)
    copy(word, addr, WORD_BYTES)
    return int.from_bytes(word, "little")


def write(addr: int, value: int) -> None:
    """Set the word at an address."""
    copy(addr, value.to_bytes(WORD_BYTES, "little"), WORD_BYTES)


def find(addr: int, value: int) -> int:
    """A word's offset in the table at an address. If it is not there, that is past any table."""
    offset = 0
    while offset < _MOST_CONSTANTS * WORD_BYTES and read(addr + offset) != value:
        offset += WORD_BYTES
    return offset


def link(
    names: "dict[str, Any]",
    values: "Callable[[], dict[bytes, Any]]",
    twins: "tuple[tuple[Any, Any], ...]" = (),
    changes: "dict[bytes, Any] | None" = None,
) -> None:
    """Replace each placeholder with its value, in the module whose globals are `names`.

    `values` is a function of that module, since only a function leads to the table. In each pair
    of viper functions in `twins`, the second must do what the first does with `changes` to those
    values. Where code takes heap, it then runs the first one's code, and its own is freed.

    On a board this module also unloads itself, and is freed once the caller has deleted `link`.
    """
    replacements = values()
    if sys.implementation.name != "micropython":  # here a const is a plain global
        for name, value in names.items():
            if type(value) is bytes and value in replacements:
                names[name] = replacements[value]
        return

    package = sys.modules["fixtrig"]
    if sys.modules.pop(__name__, None):
        del package._linker

    context = read(addressof(values) + _CONTEXT_WORD * WORD_BYTES)
    if read(context + _GLOBALS_WORD * WORD_BYTES) != addressof(names):
        raise ImportError(_UNKNOWN_LAYOUT)
    table = read(context + _TABLE_WORD * WORD_BYTES)
    table_bytes = find(table, 0)  # no constant is 0, so this covers them all, and maybe more
    offsets = {key: find(table, addressof(key)) for key in replacements}
    if max(offsets.values()) >= table_bytes:
        raise ImportError(_UNKNOWN_LAYOUT)

    # Each bytearray below outlives its name, as the collector follows the address that is written.
    is_in_flash = str(package.__path__).startswith(".frozen/")
    if is_in_flash:
        in_ram = bytearray(table_bytes)
        table = copy(in_ram, table, table_bytes)
        write(context + _TABLE_WORD * WORD_BYTES, table)
    for placeholder, value in replacements.items():
        write(table + offsets[placeholder], addressof(value))

    if changes and not is_in_flash:
        context_bytes = _CONTEXT_WORDS * WORD_BYTES
        context_and_table = bytearray(context_bytes + table_bytes)
        context = copy(context_and_table, context, context_bytes)
        table = copy(context + context_bytes, table, table_bytes)
        write(context + _TABLE_WORD * WORD_BYTES, table)
        for placeholder, value in changes.items():
            write(table + offsets[placeholder], addressof(value))
        for first, second in twins:
            copy(addressof(second), addressof(first), _FUNCTION_WORDS * WORD_BYTES)
            write(addressof(second) + _CONTEXT_WORD * WORD_BYTES, context)
