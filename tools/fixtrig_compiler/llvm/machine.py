"""Running LLVM's optimiser and its code generator."""

import io
import re
from functools import cache
from typing import Any, NamedTuple

from elftools.dwarf.callframe import FDE
from elftools.elf.elffile import ELFFile
from llvmlite import binding

from fixtrig_compiler.llvm.targets import Target

# Each of these passes makes more values live at once than a Cortex-M0 has registers for.
_LEFT_OUT = ("machine-sink", "machine-cse", "machine-licm", "lsr", "constant-hoisting")
_DEEPEST_CALLS = 6  # within the runtime
_FOR_CALLERS = re.compile(r"\bmemory\([^)]*\)|\b(?:cold|noreturn|willreturn)\b")


@cache
def _initialise() -> None:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    for name in _LEFT_OUT:
        binding.set_option("fixtrig", f"-disable-{name}")


@cache
def _machine(target: Target) -> Any:
    _initialise()
    return binding.Target.from_triple(target.triple).create_target_machine(
        target.cpu, target.features, opt=2, reloc="pic", codemodel="small", abiname=target.abi
    )


def optimised(text: str, target: Target) -> Any:
    """Parse and optimise LLVM IR, as at -O2. No loop is unrolled, since code takes RAM."""
    module = binding.parse_assembly(text)
    module.name = "fixtrig"
    module.data_layout = str(_machine(target).target_data)
    module.verify()
    options = binding.create_pipeline_tuning_options(speed_level=2)
    options.loop_unrolling = options.loop_vectorization = options.slp_vectorization = False
    options.loop_interleaving = False
    builder = binding.create_pass_builder(_machine(target), options)
    passes = builder.getModulePassManager()
    for _ in range(_DEEPEST_CALLS):  # each run goes one call further up, among exported functions
        passes.add_dead_arg_elimination_pass()
    passes.run(module, builder)
    return module


class Interface(NamedTuple):
    """What LLVM has found of a function: its attributes that a caller can use, and its needs."""

    attributes: list[str]
    used_parameters: set[str]


class Compiled(NamedTuple):
    """An ELF file, and for each function by its symbol, its bytes of stack and its interface."""

    elf: bytes
    frame_sizes: dict[str, int]
    interfaces: dict[str, Interface]


def _interface(function: Any) -> Interface:
    attributes = b" ".join(function.attributes).decode()
    _, _, body = str(function).partition("{\n")
    return Interface(_FOR_CALLERS.findall(attributes), set(re.findall(r"%\w+", body)))


def _frame_sizes(elf: bytes) -> list[int]:
    """For each function in order, the furthest that its call frame information moves the stack."""
    dwarf = ELFFile(io.BytesIO(elf)).get_dwarf_info(relocate_dwarf_sections=False)
    tables = (entry.get_decoded().table for entry in dwarf.CFI_entries() if isinstance(entry, FDE))
    return [max(row["cfa"].offset for row in table) for table in tables]


def compiled(text: str, target: Target) -> Compiled:
    """The machine code for some LLVM IR."""
    module = optimised(text, target)
    functions = [function for function in module.functions if not function.is_declaration]
    interfaces = {function.name: _interface(function) for function in functions}
    elf = bytes(_machine(target).emit_object(module))
    # The machine outliner may add functions, but only at the end.
    return Compiled(elf, dict(zip(interfaces, _frame_sizes(elf), strict=False)), interfaces)


def assembly(text: str, target: Target) -> str:
    """The machine code for some LLVM IR, as text to read."""
    return str(_machine(target).emit_assembly(optimised(text, target)))
