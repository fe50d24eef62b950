"""Building a group of files with LLVM, from their analysis to their .mpy files."""

import hashlib
from collections.abc import Callable

from fixtrig_compiler import program
from fixtrig_compiler.analysis.function import Function
from fixtrig_compiler.analysis.group import Group
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.errors import Refusal
from fixtrig_compiler.ir import ops
from fixtrig_compiler.llvm import entry, features, library_calls, link, machine, preamble
from fixtrig_compiler.llvm.code_map import code_map
from fixtrig_compiler.llvm.pipeline import PIPELINE
from fixtrig_compiler.llvm.preamble import Placement
from fixtrig_compiler.llvm.runtime import start
from fixtrig_compiler.llvm.targets import Target
from fixtrig_compiler.llvm.unit import START_SYMBOL, Import, Runtime, Unit
from fixtrig_compiler.mpy import Mpy
from fixtrig_compiler.passes.pipeline import optimised
from fixtrig_compiler.products import RUNTIME_PREFIX, Product, inlined_places

_ATTACH_SYMBOL = "attach"
_FOR_SIZE = "minsize optsize"
_VERSION_DIGITS = 10  # of a hash, in hex

# Makes a .mpy of a preamble and a module's own text. For None, there is only the preamble.
CompilePython = Callable[[Module | None, str, str], bytes]


class Native:
    """A `group`, built for the chip `target`. `functions` has their IR after every pass.

    Then call just one of `products`, `llvm` and `assembly`. Each gives a result for every module
    that has a built function, and under None for any runtime that they share. If it
    `maps_code`, which takes longer, each product has its `code_maps`.
    """

    def __init__(self, group: Group, target: Target, maps_code: bool = False) -> None:
        self._target = target
        self._maps_code = maps_code
        self.functions = optimised(group, PIPELINE)
        modules = [module for module in group.modules if module.functions]
        self._runtime = Runtime(
            target,
            features.of(group, list(self.functions.values())),
            features.operators(group),
            import_name=modules[0].import_name if len(modules) == 1 else "",
            is_shared=len(modules) > 1,
        )
        self._units = {module: self._write_module(module) for module in modules}
        self._write_runtime()

    # LLVM IR

    def _write_module(self, module: Module) -> Unit:
        unit = (
            Unit(self._runtime, module.import_name) if self._runtime.is_shared else self._runtime
        )
        for analysed in module.functions:
            with module.building(analysed):
                entry.write_function(
                    unit, self.functions[analysed], analysed.node, self._maps_code
                )
        if unit is not self._runtime:
            entry.write_export(unit, start.locate, START_SYMBOL, _FOR_SIZE)
            entry.write_required_functions(unit)
        return unit

    def _write_runtime(self) -> None:
        runtime = self._runtime
        runtime.state.intern("__name__")  # `start` compares it by address
        entry.write_export(runtime, start.set_up, START_SYMBOL, _FOR_SIZE)
        if runtime.is_shared:
            entry.write_export(runtime, start.attach, _ATTACH_SYMBOL, _FOR_SIZE)
        entry.write_required_functions(runtime)

    def _write_thunks(self, compiled_runtime: machine.Compiled) -> None:
        for unit in self._units.values():
            for symbol, imported in unit.imports.items():
                if isinstance(imported, ops.Function):
                    entry.write_thunk(unit, imported, compiled_runtime.interfaces[symbol])

    def llvm(self) -> dict[Module | None, str]:
        """The LLVM IR, optimised."""
        return {key: str(machine.optimised(text, self._target)) for key, text in self._texts()}

    def assembly(self) -> dict[Module | None, str]:
        """The machine code, as text to read."""
        return {key: machine.assembly(text, self._target) for key, text in self._texts()}

    def _texts(self) -> list[tuple[Module | None, str]]:
        shared: list[tuple[Module | None, str]] = []
        if self._runtime.is_shared:
            shared.append((None, self._runtime.text()))
            self._write_thunks(machine.compiled(self._runtime.text(), self._target))
        return [*((module, unit.text()) for module, unit in self._units.items()), *shared]

    # Files

    def products(self, compile_python: CompilePython) -> dict[Module | None, Product]:
        """The .mpy files."""
        products: dict[Module | None, Product] = {}
        runtime_name = None
        if self._runtime.is_shared:
            products[None] = self._runtime_product(compile_python)
            runtime_name = products[None].name
        for module in self._units:
            products[module] = self._module_product(module, runtime_name, compile_python)
        return products

    def _runtime_product(self, compile_python: CompilePython) -> Product:
        # The code must know where the firmware's table is among the constants, and the Python
        # where the code is. So mpy-cross runs both before LLVM and after.
        runtime = self._runtime
        draft = Mpy(compile_python(None, preamble.of_runtime(runtime, 0), ""))
        runtime.fun_table_index = draft.fun_table
        compiled = machine.compiled(runtime.text(), self._target)
        symbols = [START_SYMBOL, _ATTACH_SYMBOL, *sorted(runtime.exports)]
        block = self._link(compiled.elf, symbols, next(iter(self._units)))
        self._write_thunks(compiled)
        for unit in self._units.values():
            for symbol in unit.imports:
                unit.state.replace(Import(symbol), str(~block.offsets[symbol]))
        python = preamble.of_runtime(runtime, block.offsets[_ATTACH_SYMBOL])
        mpy = Mpy(compile_python(None, python, "")).with_first_viper(block.code)
        maps = (code_map(compiled.elf, block, None, {}),) if self._maps_code else ()
        return Product(RUNTIME_PREFIX + self._version(mpy), mpy, {}, code_maps=maps)

    def _version(self, runtime_mpy: bytes) -> str:
        """A hash of all that one module of the group assumes of the runtime, or of another."""
        digest = hashlib.sha256(runtime_mpy)
        for module in sorted(self._units, key=lambda module: module.import_name):
            digest.update(repr((module.import_name, module.lines)).encode(errors="surrogatepass"))
            digest.update(self._units[module].text().encode())
        return digest.hexdigest()[:_VERSION_DIGITS]

    def _module_product(
        self, module: Module, runtime_name: str | None, compile_python: CompilePython
    ) -> Product:
        unit = self._units[module]
        functions = {analysed: self.functions[analysed] for analysed in module.functions}

        def python(placements: dict[Function, Placement]) -> Mpy:
            bindings = preamble.bindings(module, unit, functions, placements)
            before = preamble.of_module(module, unit, bindings, runtime_name)
            return Mpy(compile_python(module, before, program.with_bindings(module, bindings)))

        if unit is self._runtime:  # as in `_runtime_product`
            self._runtime.fun_table_index = python(dict.fromkeys(functions, Placement())).fun_table
        compiled = machine.compiled(unit.text(), self._target)
        symbols = {analysed: entry.symbol(function) for analysed, function in functions.items()}
        block = self._link(compiled.elf, [START_SYMBOL, *symbols.values()], module)
        placements = {
            analysed: Placement(block.offsets[symbol], compiled.frame_sizes[symbol])
            for analysed, symbol in symbols.items()
        }
        sizes = {analysed: block.sizes[symbol] for analysed, symbol in symbols.items()}
        return Product(
            module.import_name,
            python(placements).with_first_viper(block.code),
            sizes,
            inlined_places(module, functions.values()),
            (code_map(compiled.elf, block, module, symbols),) if self._maps_code else (),
        )

    def _link(self, elf: bytes, symbols: list[str], blamed: Module) -> link.Block:
        try:
            return link.link([elf], symbols, lambda: library_calls.object_file(self._target))
        except link.UndefinedError as missing:
            what = f"this file, for which LLVM wants a function {missing}"
            raise blamed.refused([Refusal(None, what, "use --backend viper")]) from None
