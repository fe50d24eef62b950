"""Every pass by its name, with its place among the others. A back end lists those that it wants."""

from fixtrig_compiler.ir.ops import Function
from fixtrig_compiler.passes import (
    counted_loops,
    dead_code,
    index_checks,
    inline,
    roots,
    safepoints,
    simplify,
    speculate,
)
from fixtrig_compiler.passes.pipeline import Context, Pass

SIMPLIFY = Pass("simplify", lambda function, _: simplify.simplify(function))
DEAD_CODE = Pass("dead-code", lambda function, _: dead_code.remove_dead_code(function))
VERSION_LOOPS = Pass("version-loops", lambda function, _: speculate.version_loops(function))
VERSION_EXPRESSIONS = Pass(
    "version-expressions", lambda function, _: speculate.version_expressions(function)
)
INLINE_KERNELS = Pass("inline-kernels", lambda function, _: inline.inline_kernels(function))
HOIST_INDEX_CHECKS = Pass(
    "hoist-index-checks",
    lambda function, _: index_checks.hoist_index_checks(function),
    never_before=("safepoints",),  # a callback may resize a buffer
)
LOWER_COUNTED_LOOPS = Pass(
    "lower-counted-loops",
    lambda function, _: counted_loops.lower_counted_loops(function),
    never_before=("safepoints", "hoist-index-checks"),  # they look for counted loops
)
ROOTS = Pass(
    "roots",
    lambda function, _: roots.insert_roots(function),
    never_before=("simplify", "safepoints"),  # they change what is live across what
)


def inline_helpers(in_method_calls: bool) -> Pass:
    """Inline small functions of the file; among a method's arguments only if `in_method_calls`."""
    return Pass(
        "inline-helpers",
        lambda function, context: inline.inline_helpers(function, context.helper, in_method_calls),
    )


def short_forms(in_method_calls: bool) -> Pass:
    """Simplify, and give each call of the library the shortest form that its ranges allow."""
    return Pass(
        "short-forms", lambda function, _: simplify.simplify(function, True, in_method_calls)
    )


def insert_safepoints(costs: safepoints.Costs) -> Pass:
    """Give loops and recursion their safepoints, by a back end's estimates of time."""

    def run(function: Function, context: Context) -> None:
        safepoints.insert_safepoints(function, costs, context.may_recurse)

    return Pass("safepoints", run)
