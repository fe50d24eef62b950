"""Running LLVM's optimiser and its code generator."""

from functools import cache
from typing import Any

from llvmlite import binding

from fixtrig_compiler.llvm.targets import Target

# Each of these passes makes more values live at once than a Cortex-M0 has registers for.
_LEFT_OUT = ("machine-sink", "machine-cse", "machine-licm", "lsr", "constant-hoisting")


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
    """An LLVM module, as at -O2 but with no loop unrolled, since code takes a board's RAM."""
    module = binding.parse_assembly(text)
    module.name = "fixtrig"
    module.data_layout = str(_machine(target).target_data)
    module.verify()
    options = binding.create_pipeline_tuning_options(speed_level=2)
    options.loop_unrolling = options.loop_vectorization = options.slp_vectorization = False
    options.loop_interleaving = False
    builder = binding.create_pass_builder(_machine(target), options)
    builder.getModulePassManager().run(module, builder)
    return module


def object_file(text: str, target: Target) -> bytes:
    """An ELF file."""
    return bytes(_machine(target).emit_object(optimised(text, target)))


def assembly(text: str, target: Target) -> str:
    """The same code, to read."""
    return str(_machine(target).emit_assembly(optimised(text, target)))
