"""The rules of `simplify` for duals: see through boxing, and choose the limits of slow paths.

Where a slow path gives a dual, its word is limited to what the fast path could have given, and any
other value stays boxed. So the range that is known of the word survives where the two paths meet.
"""

from collections.abc import Callable

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import CHECKED, GUARDED, NEVER, WRAPS
from fixtrig_compiler.ir.values import (
    BOOL,
    FALSE,
    LIMITS,
    OBJECT,
    TRUE,
    UNDEFINED,
    Int,
    Literal,
    Value,
    wrapped,
)
from fixtrig_compiler.operators import COMPARISONS, PythonOperator
from fixtrig_compiler.passes.abstract_state import full_range
from fixtrig_compiler.passes.folding import Folded, Folder
from fixtrig_compiler.passes.formula_ranges import Span, formula_range
from fixtrig_compiler.passes.library_ranges import result_range
from fixtrig_compiler.passes.range_analysis import RangeAnalysis
from fixtrig_compiler.ranges import INT32, INT64, SMALL, Range, in_whole_bits

_CLEAR, _SET = Int(BOOL, 0), Int(BOOL, 1)  # as the flag of a dual


class DualFolder(Folder):
    """Folds the operations on duals. `is_rare` says whether the current one is in a rare arm."""

    def __init__(
        self, code: Builder, analysis: RangeAnalysis, is_rare: Callable[[], bool]
    ) -> None:
        super().__init__(code, analysis)
        self._is_rare = is_rare
        self._exact_splits: dict[Value, list[ops.Split]] = {}  # of each object
        self._split_within: dict[Value, Range] = {}  # the limits that each object was split within

    def _plainest(self, parts: list[Value]) -> list[Value]:
        """An object, an integer or a dual, in the plainest of those forms that it is known in."""
        definition = self.analysis.definitions.get(parts[0])
        if len(parts) == 1:
            is_boxing = isinstance(definition, ops.Box | ops.Join)
            if definition and is_boxing:
                return self._plainest(definition.args)
            return [self.narrowed(parts[0])]
        word, is_boxed, boxed = parts
        flag = self.analysis.range(is_boxed)
        if flag.is_constant:
            return [boxed] if flag.low else [self.narrowed(word)]
        made_by = self.analysis.definitions.get(is_boxed)
        if isinstance(made_by, ops.Split) and not made_by.wraps and made_by.results == parts:
            # A formula's result that is only split is never boxed, so it must gain no other use.
            source = self.analysis.definitions.get(made_by.args[0])
            if not isinstance(source, ops.Evaluate):
                return made_by.args
        return [self.narrowed(word), is_boxed, boxed]

    def _expected(self, value: Value) -> Span:
        """The range that a value would have if no dual were boxed, and each object were an int."""
        match self.analysis.definitions.get(value):
            case ops.Evaluate() as op:
                return formula_range(op.formula, [self._expected(leaf[0]) for leaf in op.leaves])
            case ops.Unbox(overflow) | ops.UnboxDual(overflow) as op if overflow is not WRAPS:
                return (self._expected(op.args[0]) or INT64).meet(LIMITS[value.type])
            case ops.CallDirect(callee) as op if callee.library_path:
                spans = [(self._expected(arg) or INT32).meet(INT32) for arg in op.args]
                return result_range(callee.library_path, spans)
        if isinstance(value, Literal) and value.value is not None:
            return Range(value.value, value.value)
        if value.type is OBJECT:
            return self._split_within.get(value, INT64)
        return self.analysis.range(value)

    def _limits_for(self, value: Value, limits: Range) -> Range:
        """The limits for the dual that a value becomes, which on a slow path may be narrower."""
        expected = self._expected(value) if self._is_rare() else None
        return in_whole_bits(expected).meet(limits) if expected else limits

    def _sure_range(self, value: Value) -> Span:
        """The range of an object that is sure to be a plain int, if that is known."""
        op = self.analysis.definitions.get(value)
        if (
            not isinstance(op, ops.Evaluate)
            or not op.on_ints
            or op.formula.operator in COMPARISONS
        ):
            return None
        spans = [
            self._expected(a) if a.type is OBJECT else self.analysis.range(a) for a in op.args
        ]
        return formula_range(op.formula, spans)

    def visit_evaluate(self, op: ops.Evaluate) -> Folded:
        leaves = [self._plainest(parts) for parts in op.leaves]
        op.args = [part for leaf in leaves for part in leaf]
        op.widths = [len(leaf) for leaf in leaves]
        has_power = any(part.operator is PythonOperator.POWER for part in op.formula.walk())
        op.on_ints = not has_power and all(map(_is_int, op.args))  # a negative power is a float
        return None

    def visit_join(self, op: ops.Join) -> Folded:
        leaf = self._plainest(op.args)
        if len(leaf) == 1:
            return [self.code.boxed(leaf[0])]
        op.args = leaf
        return None

    def visit_split(self, op: ops.Split) -> Folded:
        (source,) = op.args
        word = op.results[0]
        limits = op.limits or LIMITS[word.type]
        if isinstance(source, Literal):
            return _split_constant(op, source, limits)
        parts = self._plainest([source])
        if parts[0].type is not OBJECT:
            return self._split_known(op, parts if len(parts) > 1 else [*parts, _CLEAR, UNDEFINED])
        if op.wraps:
            word.bounds = full_range(word.type, may_wrap=True)
            return None
        if op.limits and word.type is not BOOL:
            sure = self._sure_range(source)
            if sure and sure.within(op.limits):
                return [self.code.convert(source, word.type), _CLEAR, UNDEFINED]
            if isinstance(self.analysis.definitions.get(source), ops.Evaluate):
                limits = op.limits = self._limits_for(source, op.limits)
            elif op.limits != SMALL:
                self._split_within[source] = op.limits
        word.bounds = limits
        if word.type is not BOOL:
            self._exact_splits.setdefault(source, []).append(op)
        return None

    def _split_known(self, op: ops.Split, parts: list[Value]) -> Folded:
        """Split an object that was made from a dual."""
        word, is_boxed, boxed = parts
        wanted = op.results[0].type
        if (word.type is BOOL) != (wanted is BOOL):
            return [Int(wanted, 0), _SET, op.args[0]]
        if op.wraps or wanted is BOOL:
            return [self.code.convert(word, wanted, WRAPS), is_boxed, boxed]
        narrow = ops.Narrow(op.limits or LIMITS[wanted])
        return self.code.values(narrow, [wanted, BOOL, OBJECT], *parts)

    def visit_narrow(self, op: ops.Narrow) -> Folded:
        word, is_boxed, boxed = op.args
        if isinstance(self.analysis.definitions.get(word), ops.CallDirect):
            op.limits = self._limits_for(word, op.limits)
        span = self.analysis.range(word)
        if span.within(op.limits):
            return [self.code.convert(word, op.results[0].type, NEVER), is_boxed, boxed]
        op.results[0].bounds = op.limits
        return None

    def visit_unbox(self, op: ops.Unbox) -> Folded:
        (source,) = op.args
        (result,) = op.results
        for split in self._exact_splits.get(source, []):
            unboxed, is_boxed, _ = split.results
            if self.analysis.range(is_boxed).high == 0:  # so it has been tested, on every path
                return [self.code.convert(unboxed, result.type, op.overflow)]
        parts = self._plainest([source])
        if len(parts) > 1:
            word = self.code.convert(parts[0], result.type, op.overflow)
            return [self.code.value(ops.UnboxDual(op.overflow), result.type, word, *parts[1:])]
        sure = self._sure_range(source)
        if sure and sure.within(LIMITS[result.type]):
            result.bounds = sure
        return None

    def visit_unbox_dual(self, op: ops.UnboxDual) -> Folded:
        word, is_boxed, boxed = op.args
        (result,) = op.results
        flag = self.analysis.range(is_boxed)
        overflow = CHECKED if op.overflow is GUARDED else op.overflow
        if flag.is_constant:
            return [self.code.convert(boxed, result.type, overflow) if flag.low else word]
        if op.overflow is GUARDED and not SMALL.within(self.analysis.range(word)):
            self.code.guard(self.code.negated(is_boxed))  # its range is worth keeping
            return [word]
        result.bounds = full_range(result.type, may_wrap=overflow is WRAPS)
        return None


def _is_int(value: Value) -> bool:
    """Whether a value is sure to be an int, and no bool."""
    if value.type is OBJECT:
        return isinstance(value, Literal) and value.value is not None
    return value.type is not BOOL


def _split_constant(op: ops.Split, source: Literal, limits: Range) -> list[Value]:
    type = op.results[0].type
    if type is BOOL:
        if source in (FALSE, TRUE):
            return [Int(BOOL, int(source == TRUE)), _CLEAR, UNDEFINED]
    elif source.value is not None and (op.wraps or limits.holds(source.value)):
        return [wrapped(source.value, type), _CLEAR, UNDEFINED]
    return [Int(type, 0), _SET, source]
