"""The rule of `simplify` for a call of the library: bound its result, or compute it now."""

from collections.abc import Callable

from fixtrig_compiler.analysis import library
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.values import I32, Int
from fixtrig_compiler.passes.folding import Folded, Folder
from fixtrig_compiler.passes.library_ranges import result_range
from fixtrig_compiler.passes.range_analysis import RangeAnalysis
from fixtrig_compiler.passes.strength_reduction import reduce_call


def _constant_result(call: ops.CallDirect) -> int | None:
    """A call's result, if its arguments are constant and it does not raise."""
    constants = [arg.value for arg in call.args if isinstance(arg, Int)]
    if len(constants) < len(call.args):
        return None
    return library.constant_result(call.callee.library_path, constants)


class LibraryCallFolder(Folder):
    """Folds `CallDirect`. `may_reduce` says whether the current call may take a short form."""

    def __init__(
        self, code: Builder, analysis: RangeAnalysis, may_reduce: Callable[[], bool]
    ) -> None:
        super().__init__(code, analysis)
        self._may_reduce = may_reduce

    def visit_call_direct(self, op: ops.CallDirect) -> Folded:
        if not op.callee.library_path:
            return None
        ranges = [self.analysis.range(arg) for arg in op.args]
        op.results[0].bounds = result_range(op.callee.library_path, ranges)
        constant = _constant_result(op)
        if constant is not None:
            return [Int(I32, constant)]
        if self._may_reduce():
            reduce_call(op, ranges)
        return None
