"""The passes that this back end runs on our own IR, before LLVM sees it."""

from fixtrig_compiler.ir import ops
from fixtrig_compiler.lowering.options import Options
from fixtrig_compiler.passes import catalogue as passes
from fixtrig_compiler.passes.pipeline import Pipeline
from fixtrig_compiler.passes.safepoints import CALL_CYCLES, Costs

_PLAIN_OPERATION_CYCLES = 1
_FAST_PATH_CYCLES = 100  # a slow path drains the fuel itself


def _cycles_of_code(op: ops.Op) -> int:
    """The fuel to draw for an operation that may run any Python."""
    return CALL_CYCLES if isinstance(op, ops.Call) else _FAST_PATH_CYCLES


PIPELINE = Pipeline(
    early=[passes.inline_helpers(is_sparing=False), passes.SIMPLIFY, passes.DEAD_CODE],
    late=[
        passes.SPECULATE,
        passes.SIMPLIFY,
        passes.DEAD_CODE,
        passes.VERSION_LOOPS,
        passes.SIMPLIFY,
        passes.DEAD_CODE,
        passes.SIMPLIFY,  # each time, the ranges at the heads of loops get tighter
        passes.short_forms(in_method_calls=True),
        passes.DEAD_CODE,
        passes.JOIN_CALLS,
        passes.FIND_SLOTS,
        passes.insert_safepoints(Costs(_PLAIN_OPERATION_CYCLES, _cycles_of_code)),
        passes.FORGET_SLOTS,
        passes.HOIST_INDEX_CHECKS,
        passes.SIMPLIFY,
        passes.DEAD_CODE,
        passes.LOWER_COUNTED_LOOPS,
        passes.LOWER_DUALS,
        passes.ROOTS,
    ],
    largest_helper=48,
    lowering=Options(reads_objects=True),
)
# A low-level function only has its constants folded.
LOW_LEVEL_PASSES = [passes.SIMPLIFY, passes.DEAD_CODE]
