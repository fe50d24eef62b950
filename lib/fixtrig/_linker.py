"""Lets viper code reach an object, such as a function, at no cost to the calls that do not use it.

Naming a global would slow every call, and an `import` takes thousands of cycles and a lock. But a
constant costs nothing until it is used. So the code names a placeholder, which is a bytes
constant, and `link` puts the real object in its place, in the module's table of constants.

Python has no way to that table, so this goes by the layout of the firmware's objects. Every native
function in a .mpy file finds the table in the same way, so each format of file fixes that layout.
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


def link(names: "dict[str, Any]", values: "Callable[[], dict[bytes, Any]]") -> None:
    """Replace each placeholder with its value, in the module whose globals are `names`.

    `values` is a function of that module, since only a function leads to the table. On a board
    this module also unloads itself, and is freed once the caller has deleted `link`.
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
    if str(package.__path__).startswith(".frozen/"):  # then the table is in flash
        in_ram = names["_table"] = bytearray(_MOST_CONSTANTS * WORD_BYTES)
        table = copy(in_ram, table, len(in_ram))
        write(context + _TABLE_WORD * WORD_BYTES, table)
    for placeholder, value in replacements.items():
        for index in range(_MOST_CONSTANTS):
            entry = table + index * WORD_BYTES
            if read(entry) == addressof(placeholder):
                write(entry, addressof(value))
                break
        else:
            raise ImportError(_UNKNOWN_LAYOUT)
