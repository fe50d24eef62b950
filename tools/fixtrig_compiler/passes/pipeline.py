"""Running a back end's passes, from a group's analysis to the IR that the back end writes out."""

import ast
import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from fixtrig_compiler.analysis.call_graph import CallGraph
from fixtrig_compiler.analysis.function import Function as AnalysedFunction
from fixtrig_compiler.analysis.group import Group
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.errors import StaysBytecode
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.copier import copied
from fixtrig_compiler.ir.ops import Function
from fixtrig_compiler.ir.values import Built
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

    `helper` gives another function after its early passes, if that may be inlined in this one.
    A function `is_hot` if a loop may call it. Its group `has_threads` if that imports `_thread`.
    """

    helper: Callable[[Built], Function | None] = lambda built: None
    may_recurse: bool = False
    is_hot: bool = False
    has_threads: bool = False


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
    """A back end's passes. Every function of a group has the `early` ones before any has the rest.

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


def _is_plain(analysed: AnalysedFunction) -> bool:
    """Whether a call of a function's name is just a run of its body, with no frame needed."""
    node = analysed.node
    has_try = any(isinstance(part, ast.Try | ast.With) for part in analysed.nodes)
    has_stars = bool(node.args.vararg or node.args.kwarg)
    is_decorated = bool(analysed.names.other_decorators(node))
    return not (has_try or has_stars or is_decorated or analysed.is_generator)


def _moved(helper: Function, built: Built, home: Module, module: Module) -> Function:
    """A copy of a function of the file `home`, that means the same within another `module`."""
    body = copied(helper.body, {})
    for op in queries.walk(body):
        if op.line != ops.CALLERS_LINE:
            op.line = module.borrow(home.place(op.line))
        if isinstance(op, ops.GetGlobal) and not op.args:
            op.args = [built]
    return replace(helper, body=body)


class _Optimiser:
    def __init__(
        self, group: Group, pipeline: Pipeline, not_inlined: Collection[int], observe: Observer
    ) -> None:
        self._group, self._pipeline, self._observe = group, pipeline, observe
        self._not_inlined = not_inlined
        self._calls = CallGraph(group)
        self._analysed = {
            Built(function.node.lineno, group.home(function).import_name): function
            for function in group.functions
        }
        # A function is None here while its early passes run, so that a recursion is not inlined.
        self._started: dict[AnalysedFunction, Function | None] = {}

    def start(self, analysed: AnalysedFunction) -> Function | None:
        """Lower a function and run its early passes, unless that has been done."""
        if analysed not in self._started:
            self._started[analysed] = None
            module = self._group.home(analysed)
            with module.building(analysed):
                function = lower(analysed, self._group, self._pipeline.lowering)
                _finished(LOWERING, function, self._observe)
                context = Context(partial(self._helper, module))
                run_passes(function, self._pipeline.early, context, self._observe)
            self._started[analysed] = function
        return self._started[analysed]

    def _helper(self, module: Module, built: Built) -> Function | None:
        analysed = self._analysed[built]
        if built.line in self._not_inlined or not _is_plain(analysed):
            return None
        function = self.start(analysed)
        if function is None or _work(function) > self._pipeline.largest_helper:
            return None
        home = self._group.home(analysed)
        return function if home is module else _moved(function, built, home, module)

    def finish(self, analysed: AnalysedFunction) -> Function:
        """Run a started function's late passes, and return it."""
        function = self._started[analysed]
        assert function is not None
        with self._group.home(analysed).building(analysed):
            context = Context(
                may_recurse=self._calls.may_recurse(analysed),
                is_hot=analysed in self._calls.called_by_loops,
                has_threads=self._group.has_threads,
            )
            run_passes(function, self._pipeline.late, context, self._observe)
            if _size(function) > _MOST_OPERATIONS:
                reason = f"it has over {_MOST_OPERATIONS} operations, which no board could load"
                raise StaysBytecode(reason)
        return function


def optimised(
    group: Group,
    pipeline: Pipeline,
    not_inlined: Collection[int] = (),
    observe: Observer = unobserved,
) -> dict[AnalysedFunction, Function]:
    """The IR of each built function of a group. Those on the lines `not_inlined` never are."""
    optimiser = _Optimiser(group, pipeline, not_inlined, observe)
    for module in group.modules:
        module.borrowed.clear()
    for function in group.functions:
        optimiser.start(function)
    return {function: optimiser.finish(function) for function in group.functions}
