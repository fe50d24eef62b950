"""Every pass by its name, and the orders that it forbids. A back end lists those that it wants.

Each pass's own module gives its contract. A `Pipeline` checks the part in `not_followed_by`.
"""

from fixtrig_compiler.ir.ops import Function
from fixtrig_compiler.passes import (
    calls_by_name,
    counted_loops,
    dead_code,
    duals,
    forget_slots,
    index_checks,
    inline,
    roots,
    safepoints,
    simplify,
    slots,
    speculation,
    versioning,
)
from fixtrig_compiler.passes.pipeline import Context, Pass

SIMPLIFY = Pass("simplify", lambda function, _: simplify.simplify(function))
DEAD_CODE = Pass("dead-code", lambda function, _: dead_code.remove_dead_code(function))
SPECULATE = Pass(
    "speculate",
    lambda function, _: speculation.speculate_small_ints(function),
    not_followed_by=("inline-helpers",),  # an inlined body would have splits with no limits
)
VERSION_LOOPS = Pass("version-loops", lambda function, _: versioning.version_loops(function))
JOIN_CALLS = Pass(
    "join-calls",
    lambda function, _: calls_by_name.join_calls(function),
    not_followed_by=("inline-helpers",),
)
FIND_SLOTS = Pass(
    "find-slots",
    lambda function, context: slots.find_slots(function, context.is_hot, context.has_threads),
    not_followed_by=("inline-helpers", "version-loops"),  # a cache's miss is too common to restart
)
FORGET_SLOTS = Pass(
    "forget-slots",
    lambda function, _: forget_slots.forget_slots(function),
    not_followed_by=("safepoints", "find-slots"),
)
LOWER_DUALS = Pass(
    "lower-duals",
    lambda function, _: duals.lower_duals(function),
    not_followed_by=("inline-helpers", "version-loops"),  # both look for duals
)
INLINE_KERNELS = Pass(
    "inline-kernels",
    lambda function, _: inline.inline_kernels(function),
    not_followed_by=("short-forms",),  # it looks for calls of the library
)
HOIST_INDEX_CHECKS = Pass(
    "hoist-index-checks",
    lambda function, _: index_checks.hoist_index_checks(function),
    not_followed_by=("safepoints",),  # a callback may resize a buffer
)
LOWER_COUNTED_LOOPS = Pass(
    "lower-counted-loops",
    lambda function, _: counted_loops.lower_counted_loops(function),
    # The first two look for counted loops, and the last may bring in more.
    not_followed_by=("safepoints", "hoist-index-checks", "inline-helpers"),
)
ROOTS = Pass(
    "roots",
    lambda function, _: roots.insert_roots(function),
    # Each of these changes which objects are live across which operations.
    not_followed_by=(
        "simplify",
        "short-forms",
        "safepoints",
        "inline-helpers",
        "version-loops",
        "lower-duals",
    ),
)


def inline_helpers(is_sparing: bool) -> Pass:
    """Inline small functions and methods. A back end whose code is large `is_sparing`."""
    return Pass(
        "inline-helpers",
        lambda function, context: inline.inline_helpers(function, context.helper, is_sparing),
    )


def short_forms(in_method_calls: bool) -> Pass:
    """Simplify with strength reduction; among a method's arguments only if `in_method_calls`."""

    def run(function: Function, context: Context) -> None:
        simplify.simplify(function, reduce_strength=True, in_method_calls=in_method_calls)

    return Pass("short-forms", run)


def insert_safepoints(costs: safepoints.Costs) -> Pass:
    """Give loops and recursion their safepoints, by a back end's estimates of time."""

    def run(function: Function, context: Context) -> None:
        safepoints.insert_safepoints(function, costs, context.may_recurse)

    # The loops of a helper that was inlined later would have no safepoints.
    return Pass("safepoints", run, not_followed_by=("inline-helpers",))
