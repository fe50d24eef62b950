"""What the folding rules of `simplify` have in common."""

from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import NEVER, Op
from fixtrig_compiler.ir.values import I32, I64, Value
from fixtrig_compiler.ir.visitor import PartialVisitor
from fixtrig_compiler.passes.range_analysis import RangeAnalysis
from fixtrig_compiler.ranges import INT32

Folded = list[Value] | None  # the values that replace an operation's results, or None to keep it


class Folder(PartialVisitor[Folded]):
    """A set of folding rules, with one `visit_` method for each class of operation that it folds.

    A rule reads and updates the `analysis`. It builds any replacement with `code`, which folds
    that in turn. A rule that keeps an operation may still improve it, as by dropping its check.
    """

    def __init__(self, code: Builder, analysis: RangeAnalysis) -> None:
        self.code = code
        self.analysis = analysis

    def default(self, op: Op) -> Folded:
        """Keep an operation that has no rule."""
        return None

    def narrowed(self, value: Value) -> Value:
        """An i64 as an i32 if it is known to fit. Any other value comes back as it is."""
        if value.type is I64 and self.analysis.range(value).within(INT32):
            return self.code.convert(value, I32, NEVER)
        return value
