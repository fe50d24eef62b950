"""Building one file with LLVM: from its analysis, by way of machine code, to its .mpy."""

from collections.abc import Callable

from fixtrig_compiler import program
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.errors import Refusal
from fixtrig_compiler.llvm import entry, features, library_calls, link, machine, preamble
from fixtrig_compiler.llvm.pipeline import PIPELINE
from fixtrig_compiler.llvm.preamble import Placement
from fixtrig_compiler.llvm.runtime import stack, start
from fixtrig_compiler.llvm.targets import Target
from fixtrig_compiler.llvm.unit import START_SYMBOL, Unit
from fixtrig_compiler.mpy import Mpy
from fixtrig_compiler.passes.pipeline import optimised

_STACK_PROBE_SYMBOL = "enter_large_frame"


class Native:
    """The file `module`, built for the chip `target`. `functions` is its IR after every pass."""

    def __init__(self, module: Module, target: Target) -> None:
        self._module = module
        self._target = target
        self.functions = optimised(module, PIPELINE)
        self._unit = Unit(target, module.prefix, features.of(module, self.functions))
        self._unit.intern("__name__")  # `start` compares it by address
        for analysed, function in zip(module.functions, self.functions, strict=True):
            class_name = module.classes.get(analysed, "")
            with module.building(analysed):
                entry.write_function(self._unit, function, analysed.node, class_name)
        entry.write_export(self._unit, start.set_up, START_SYMBOL, "minsize optsize")
        entry.write_export(self._unit, stack.enter_large_frame, _STACK_PROBE_SYMBOL)
        entry.write_required_functions(self._unit)

    def llvm(self) -> str:
        """The LLVM IR, optimised."""
        return str(machine.optimised(self._unit.text(), self._target))

    def assembly(self) -> str:
        """The machine code, as text to read."""
        return machine.assembly(self._unit.text(), self._target)

    def mpy(self, cross_compile: Callable[[str, str], bytes]) -> bytes:
        """The .mpy, where `cross_compile` makes one of a preamble and the user's text.

        The code must know where the firmware's table is among the constants, and each `def` where
        its code is. So mpy-cross runs both before LLVM and after.
        """

        def compile_python(placements: list[Placement]) -> Mpy:
            bindings = preamble.bindings(self._module, self._unit, self.functions, placements)
            before = preamble.preamble(self._module, self._unit, bindings)
            return Mpy(cross_compile(before, program.with_bindings(self._module, bindings)))

        draft = compile_python([Placement()] * len(self.functions))
        code, placements = self._machine_code(draft.fun_table)
        return compile_python(placements).with_first_viper(code)

    def _machine_code(self, fun_table_index: int) -> tuple[bytes, list[Placement]]:
        """The linked block of code, and where each of the user's functions is in it."""
        elf, frame_sizes = machine.compiled(self._unit.text(fun_table_index), self._target)
        symbols = [entry.symbol(function) for function in self.functions]
        probed = {
            symbol
            for symbol, function in zip(symbols, self.functions, strict=True)
            if entry.needs_stack_probe(function, frame_sizes[symbol])
        }
        exported = [START_SYMBOL, *symbols]
        if probed:
            exported.append(_STACK_PROBE_SYMBOL)
        code, offsets = self._link(elf, exported)
        placements = []
        for symbol in symbols:
            entry_symbol = _STACK_PROBE_SYMBOL if symbol in probed else symbol
            placements.append(
                Placement(offsets[symbol], offsets[entry_symbol], frame_sizes[symbol])
            )
        return code, placements

    def _link(self, elf: bytes, symbols: list[str]) -> tuple[bytes, dict[str, int]]:
        """The code that these symbols need, and each one's offset in it."""
        try:
            code, offsets = link.link(
                [elf], symbols, lambda: library_calls.object_file(self._target)
            )
        except link.UndefinedError as missing:
            what = f"this file, for which LLVM wants a function {missing}"
            raise self._module.refused([Refusal(None, what, "use --backend viper")]) from None
        return code, dict(zip(symbols, offsets, strict=True))
