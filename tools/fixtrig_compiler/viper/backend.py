"""The entry to the viper back end: from a file's analysis to the Python that is built for it."""

import ast
import re
from collections.abc import Collection

from fixtrig_compiler import program
from fixtrig_compiler.analysis.group import Group
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.mpy import Mpy
from fixtrig_compiler.passes.pipeline import Observer, optimised, unobserved
from fixtrig_compiler.products import CodeMap, Product, Span, inlined_places
from fixtrig_compiler.viper.function import function_text
from fixtrig_compiler.viper.pipeline import pipeline_for
from fixtrig_compiler.viper.preamble import Preamble, built_name
from fixtrig_compiler.viper.wrappers import Wrappers

_VIPER_DEF = re.compile(r"^@micropython\.viper\ndef (\w+)", re.MULTILINE)


class Viper:
    """Compiles the `@fast` functions of a `module` to viper. `functions` has their optimised IR.

    An `architecture` of None asks for text that suits any. `keywords` has the names that the
    project's other files call with keywords, as `keyword_calls` finds them. `observe` is as for
    `optimised`.
    """

    def __init__(
        self,
        module: Module,
        architecture: str | None,
        keywords: Collection[str],
        observe: Observer = unobserved,
    ) -> None:
        self._module = module
        _leave_what_viper_lacks(module)
        wrappers = Wrappers(module, keywords)
        wrapped = {f.node.lineno for f in module.functions if wrappers.is_wrapped(f)}
        alone = Group([module])  # viper has nothing to gain from the other files
        self.functions = list(optimised(alone, pipeline_for(module), wrapped, observe).values())
        self._preamble = Preamble()
        self._definitions = ""
        self._bindings: program.Bindings = {}
        for analysed, function in zip(module.functions, self.functions, strict=True):
            with module.building(analysed):
                text = function_text(function, self._preamble, architecture, module.prefix)
            self._definitions += f"\n# {function.name}, from line {function.line}\n{text}"
            self._bindings[analysed.node] = wrappers.binding(analysed, function)

    def python(self) -> tuple[str, str]:
        """The preamble, which defines the viper, and the user's text to follow it."""
        module = self._module
        if not module.functions:
            return "", "\n".join(module.lines)
        outlines = program.outlines(module, self._bindings)
        preamble = self._preamble.text(module, outlines, self._definitions)
        return preamble, program.with_bindings(module, self._bindings)

    def product(self, mpy: bytes) -> Product:
        """All that is known of the .mpy that was made of `python`."""
        module = self._module
        # A .mpy has no names for viper functions, but keeps their order. Any of the user's follow.
        preamble, _ = self.python()
        by_name = dict(zip(_VIPER_DEF.findall(preamble), Mpy(mpy).top_level_vipers, strict=False))
        sizes, maps = {}, []
        for function in module.functions:
            name = built_name(function.node.lineno, module.prefix)
            # One with a large frame is in two parts, of which the first only probes the stack.
            parts = [by_name[part] for part in (name, f"{name}_large") if part in by_name]
            sizes[function] = sum(map(len, parts))
            place = module.place(function.node.lineno)
            maps += [CodeMap(part, [Span(range(len(part)), place)], []) for part in parts]
        inlined = inlined_places(module, self.functions)
        return Product(module.import_name, mpy, sizes, inlined, tuple(maps))


def _leave_what_viper_lacks(module: Module) -> None:
    for function in list(module.functions):
        if function.is_generator:
            module.leave(function, "it is a generator, which only LLVM builds")
        elif function.cell_names or function.free_names:
            module.leave(function, "it shares a variable with another function, which needs LLVM")
        elif any(isinstance(node, ast.Try | ast.With) for node in function.nodes):
            module.leave(function, "it has a try or a with, which only LLVM builds")
