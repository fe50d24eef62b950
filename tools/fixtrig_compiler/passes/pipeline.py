"""The passes in their order, from a module's analysis to the IR that a back end takes."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.analysis.recursion import may_recurse
from fixtrig_compiler.errors import Refusal
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.copier import copied
from fixtrig_compiler.ir.ops import Function
from fixtrig_compiler.ir.verifier import verify
from fixtrig_compiler.lowering.statements import lower
from fixtrig_compiler.passes.counted_loops import lower_counted_loops
from fixtrig_compiler.passes.dead_code import remove_dead_code
from fixtrig_compiler.passes.index_checks import hoist_index_checks
from fixtrig_compiler.passes.inline import inline_helpers, inline_kernels
from fixtrig_compiler.passes.roots import insert_roots
from fixtrig_compiler.passes.safepoints import Costs, insert_safepoints
from fixtrig_compiler.passes.simplify import simplify
from fixtrig_compiler.passes.speculate import version_expressions, version_loops

Pass = Callable[[Function], None]
_MOST_OPERATIONS = 100_000  # in a function; so many make more code than a Pico can load


@dataclass(frozen=True)
class Settings:
    """What a back end asks of the passes."""

    largest_helper: int  # the operations in a function that is still inlined
    costs: Costs
    has_cheap_calls: bool  # if not, kernels are inlined, and no code is made twice


def _run(function: Function, *passes: Pass) -> None:
    for run in passes:
        run(function)
        if "FIXTRIG_VERIFY" in os.environ:
            verify(function)


def _size(function: Function) -> int:
    return sum(1 for _ in ops.walk(function.body))


def _finish(function: Function, settings: Settings, recurses: bool) -> None:
    if settings.has_cheap_calls:
        _run(function, version_loops, simplify, remove_dead_code, version_expressions)
    _run(function, simplify)  # each time, the ranges at the heads of loops get tighter
    shorten = partial(simplify, choose_forms=True, in_arguments=settings.has_cheap_calls)
    _run(function, shorten, remove_dead_code)
    _run(function, partial(insert_safepoints, costs=settings.costs, may_recurse=recurses))
    if settings.has_cheap_calls:
        _run(function, hoist_index_checks, simplify, remove_dead_code)
        _run(function, lower_counted_loops, insert_roots)
    else:
        _run(function, lower_counted_loops, inline_kernels, simplify, remove_dead_code)
    if _size(function) > _MOST_OPERATIONS:
        what = f"a function of over {_MOST_OPERATIONS} operations"
        raise Refusal(None, what, "no board could load it, so loop over what repeats")


def optimised(
    module: Module, settings: Settings, wrapped: frozenset[int] = frozenset()
) -> list[Function]:
    """The IR of each `@fast` function. Those on the `wrapped` lines are never inlined."""
    facts = {function.node.lineno: function for function in module.functions}
    started: dict[int, Function | None] = {}  # None while it is under way, which ends a recursion

    def start(line: int) -> Function | None:
        if line not in started:
            started[line] = None
            with module.working_on(facts[line]):
                function = lower(facts[line])
                inline = partial(
                    inline_helpers, helpers=helper, into_arguments=settings.has_cheap_calls
                )
                _run(function, lambda _: None, inline, simplify, remove_dead_code)
            started[line] = function
        return started[line]

    def helper(line: int) -> Function | None:
        is_plain = (
            line in facts and line not in wrapped and not facts[line].node.decorator_list[1:]
        )
        function = start(line) if is_plain else None
        return function if function and _size(function) <= settings.largest_helper else None

    functions = [function for function in map(start, facts) if function]
    for function in functions:
        with module.working_on(facts[function.line]):
            _finish(function, settings, may_recurse(facts[function.line], module))
    return functions


def simplified_kernel(kernel: Function) -> Function:
    """A copy of a kernel, with its constants folded."""
    function = replace(kernel, body=copied(kernel.body, {}))
    _run(function, simplify, remove_dead_code)
    return function
