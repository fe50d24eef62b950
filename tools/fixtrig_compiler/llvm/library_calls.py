"""The functions that LLVM calls by name where a chip has no instruction, as it would libgcc's."""

from collections.abc import Callable
from functools import cache

from fixtrig_compiler.llvm import entry, machine
from fixtrig_compiler.llvm.runtime import arithmetic
from fixtrig_compiler.llvm.targets import Target
from fixtrig_compiler.llvm.unit import Runtime

# Each function of the runtime, with its names in ARM's ABI and in libgcc's.
_SYMBOLS: dict[Callable[..., int], list[str]] = {
    arithmetic.multiply: ["__aeabi_lmul", "__muldi3"],
    arithmetic.shift_left: ["__aeabi_llsl", "__ashldi3"],
    arithmetic.shift_right: ["__aeabi_lasr", "__ashrdi3"],
    arithmetic.shift_right_unsigned: ["__aeabi_llsr", "__lshrdi3"],
    arithmetic.unsigned_quotient: ["__aeabi_uidiv", "__udivsi3"],
    arithmetic.unsigned_remainder: ["__umodsi3"],
    arithmetic.unsigned_long_quotient: ["__udivdi3"],
    arithmetic.unsigned_long_remainder: ["__umoddi3"],
}


@cache
def object_file(target: Target) -> bytes:
    """An ELF file that has all of these functions, for one chip."""
    unit = Runtime(target)
    for function, symbols in _SYMBOLS.items():
        for symbol in symbols:
            entry.write_export(unit, function, symbol)
    entry.write_required_functions(unit)
    return machine.compiled(unit.text(), target).elf
