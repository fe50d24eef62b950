"""Running a back end's passes, from a module's analysis to the IR that the back end writes out."""

import ast
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from fixtrig_compiler.analysis.function import Function as AnalysedFunction
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.recursion import may_recurse
from fixtrig_compiler.errors import StaysBytecode
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import Function
from fixtrig_compiler.ir.verifier import verify
from fixtrig_compiler.lowering.options import Options
from fixtrig_compiler.lowering.statements import lower

LOWERING = "lower"  # the name under which the IR can be seen before any pass has run
_MOST_OPERATIONS = 100_000  # in a function; so many make more code than a Pico can load
_BOOKKEEPING = (ops.Get, ops.Set, ops.Guarded, ops.Guard, ops.Join)

Observer = Callable[[str, Function], None]  # is given a pass's name, and a function after it


@dataclass(frozen=True)
class Context:
    """What a pass may know beyond the function that it changes.

    `helper` gives the file's function on a line, after its early passes, if that may be inlined.
    """

    helper: Callable[[int], Function | None] = lambda line: None
    may_recurse: bool = False


@dataclass(frozen=True)
class Pass:
    """A named change to a function, made in place.

    The passes named in `not_followed_by` would undo what this one promises, or rely on what it
    removes, so none of them may run after it.
    """

    name: str
    run: Callable[[Function, Context], None]
    not_followed_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pipeline:
    """A back end's passes. Every function of a file has the `early` ones before any has the rest.

    A function may be inlined if the early passes leave it at most `largest_helper` operations.
    """

    early: Sequence[Pass]
    late: Sequence[Pass]
    largest_helper: int
    lowering: Options = field(default_factory=Options)

    def __post_init__(self) -> None:
        passes = [*self.early, *self.late]
        for position, earlier in enumerate(passes):
            for later in passes[position + 1 :]:
                if later.name in earlier.not_followed_by:
                    raise ValueError(f"{earlier.name} may not run before {later.name}")

    @property
    def names(self) -> list[str]:
        """Each name after which the IR can be seen, once and in order."""
        return list(dict.fromkeys([LOWERING, *(each.name for each in (*self.early, *self.late))]))


def unobserved(name: str, function: Function) -> None:
    """The observer that does nothing."""


def _finished(name: str, function: Function, observe: Observer) -> None:
    if "FIXTRIG_VERIFY" in os.environ:
        verify(function)
    observe(name, function)


def run_passes(
    function: Function, passes: Sequence[Pass], context: Context, observe: Observer = unobserved
) -> None:
    """Run some passes on one function. With FIXTRIG_VERIFY set, verify it after each."""
    for each in passes:
        each.run(function, context)
        _finished(each.name, function, observe)


def _size(function: Function) -> int:
    return sum(1 for _ in queries.walk(function.body))


def _work(function: Function) -> int:
    """The operations on a function's usual path that are likely to become instructions."""
    return sum(1 for op in queries.walk_usual(function.body) if not isinstance(op, _BOOKKEEPING))


class _Optimiser:
    def __init__(
        self, module: Module, pipeline: Pipeline, not_inlined: Collection[int], observe: Observer
    ) -> None:
        self._module, self._pipeline, self._observe = module, pipeline, observe
        self._not_inlined = not_inlined
        self._analysed = {function.node.lineno: function for function in module.functions}
        # A function is None here while its early passes run, so that a recursion is not inlined.
        self._started: dict[int, Function | None] = {}

    def start(self, line: int) -> Function | None:
        """Lower the function on a line and run its early passes, unless that has been done."""
        if line not in self._started:
            self._started[line] = None
            with self._module.building(self._analysed[line]):
                function = lower(
                    self._analysed[line], self._module.prefix, self._pipeline.lowering
                )
                _finished(LOWERING, function, self._observe)
                run_passes(function, self._pipeline.early, Context(self._helper), self._observe)
            self._started[line] = function
        return self._started[line]

    def _helper(self, line: int) -> Function | None:
        if line not in self._analysed or line in self._not_inlined:
            return None
        function = self.start(line) if self._is_plain(self._analysed[line]) else None
        return function if function and _work(function) <= self._pipeline.largest_helper else None

    def _is_plain(self, analysed: AnalysedFunction) -> bool:
        """Whether a call of a function's name is just a run of its body, with no frame needed."""
        node = analysed.node
        has_try = any(isinstance(part, ast.Try | ast.With) for part in analysed.nodes)
        has_stars = bool(node.args.vararg or node.args.kwarg)
        is_decorated = bool(self._module.names.other_decorators(node))
        return not (has_try or has_stars or is_decorated or analysed.is_generator)

    def finish(self, function: Function) -> None:
        """Run a function's late passes."""
        analysed = self._analysed[function.line]
        with self._module.building(analysed):
            context = Context(may_recurse=may_recurse(analysed, self._module))
            run_passes(function, self._pipeline.late, context, self._observe)
            if _size(function) > _MOST_OPERATIONS:
                reason = f"it has over {_MOST_OPERATIONS} operations, which no board could load"
                raise StaysBytecode(reason)


def optimised(
    module: Module,
    pipeline: Pipeline,
    not_inlined: Collection[int] = (),
    observe: Observer = unobserved,
) -> list[Function]:
    """The IR of each `@fast` function of a file. Those on the lines `not_inlined` never are."""
    optimiser = _Optimiser(module, pipeline, not_inlined, observe)
    started = [optimiser.start(function.node.lineno) for function in module.functions]
    functions = [function for function in started if function is not None]
    for function in functions:
        optimiser.finish(function)
    return functions
