"""The entry to the viper back end: from a file's analysis to the Python that is built for it."""

from collections.abc import Collection

from fixtrig_compiler import program
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.passes.pipeline import Observer, optimised, unobserved
from fixtrig_compiler.viper.function import function_text
from fixtrig_compiler.viper.pipeline import pipeline_for
from fixtrig_compiler.viper.preamble import Preamble
from fixtrig_compiler.viper.wrappers import Wrappers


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
        self._architecture = architecture
        self._wrappers = Wrappers(module, keywords)
        wrapped = {f.node.lineno for f in module.functions if self._wrappers.is_wrapped(f)}
        self.functions = optimised(
            module, pipeline_for(module), not_inlined=wrapped, observe=observe
        )

    def python(self) -> tuple[str, str]:
        """The preamble, which defines the viper, and the user's text to follow it."""
        module = self._module
        preamble = Preamble()
        definitions = []
        bindings = {}
        for analysed, function in zip(module.functions, self.functions, strict=True):
            with module.reporting_refusals(analysed):
                text = function_text(function, preamble, self._architecture, module.prefix)
            definitions.append(f"\n# {function.name}, from line {function.line}\n{text}")
            bindings[analysed.node] = self._wrappers.binding(analysed, function)
        user_text = program.with_bindings(module, bindings)
        return preamble.text(module, "".join(definitions), user_text), user_text
