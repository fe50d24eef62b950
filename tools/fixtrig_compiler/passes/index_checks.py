"""Checks the indices of a small inner loop once, before it, where they go up by ones.

This is loop versioning. The loop gets a second version without those checks. The first stays, for
when the guard fails: an index may be negative, or the loop may leave before it gets too far.

Expects: that every safepoint is in place, since a callback may resize a buffer at any of them,
and that counted loops are not yet lowered. It finds more after `simplify`, which leaves one `Get`
of a variable in a round, and puts the 1 of `1 + n` on the right.

Promises: an access that it marks `is_within` is in range, while no safepoint is added later.

Leaves alone: rare arms, and any loop that is large, has a loop within it, has a step other than 1
or a stop that may change, or may run Python or bind a buffer.
"""

from collections import Counter

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.copier import copied
from fixtrig_compiler.ir.ops import NEVER, WRAPS, Function, SideEffect
from fixtrig_compiler.ir.rewriter import Rewriter
from fixtrig_compiler.ir.values import BOOL, I32, I64, Int, Value, Var
from fixtrig_compiler.operators import IntOperator, Predicate

_MOST_TERMS = 2  # in an index; the sum of two words is under 2^32, as the guard needs
_LARGEST_LOOP = 48  # operations; in a larger one the checks are too small a part


def _is_candidate(loop: ops.CountedLoop) -> bool:
    """Whether a loop is short, has a known number of rounds, and can change no buffer's length."""
    if loop.step != 1 or loop.through is not None or loop.until is not None:
        return False
    return len(list(queries.walk_usual(loop.body))) <= _LARGEST_LOOP and not any(
        op.side_effect is SideEffect.RUNS_CODE or isinstance(op, ops.Loop | ops.Bind)
        for op in queries.walk(loop.body)
    )


class _IndexAnalysis:
    """Finds a loop's indices that are one induction variable plus loop-invariant values."""

    def __init__(self, loop: ops.CountedLoop) -> None:
        self._loop = loop
        self._definitions = queries.definitions(loop.body)
        # Each temporary that goes up by 1 a round, and what holds its value for the first round.
        self._first_values: dict[Value, Value | Var] = {loop.results[0]: loop.args[0]}
        assignments = Counter(op.var for op in queries.walk(loop.body) if isinstance(op, ops.Set))
        for op in loop.body:  # only what is directly in the body is sure to run in each round
            if isinstance(op, ops.Set) and assignments[op.var] == 1:
                self._note_if_increment(op)

    def _note_if_increment(self, assignment: ops.Set) -> None:
        match self._definitions.get(assignment.args[0]):
            case ops.Arith(operator=IntOperator.ADD, args=[before, Int(value=1)]):
                source = self._definitions.get(before)
                if isinstance(source, ops.Get) and source.var is assignment.var:
                    self._first_values[before] = assignment.var

    def _terms(self, index: Value) -> list[Value] | None:
        """The induction variables and invariants whose sum is an index, if it is such a sum."""
        if index in self._first_values or index not in self._definitions:
            return [index]
        match self._definitions[index]:
            case ops.Arith(overflow, IntOperator.ADD, args=[a, b]) if overflow is not WRAPS:
                left, right = self._terms(a), self._terms(b)
                if left is not None and right is not None:
                    return left + right
        return None

    def hoistable_accesses(self) -> dict[ops.BufferAccess, list[Value]]:
        """Each checked access whose index goes up by 1 a round, and the terms of that index."""
        accesses = {}
        for op in queries.walk(self._loop.body):
            if isinstance(op, ops.BufferAccess) and not op.is_within:
                terms = self._terms(op.args[0])
                if terms is None or len(terms) > _MOST_TERMS:
                    continue
                rising = [term for term in terms if term in self._first_values]
                if len(rising) == 1:
                    accesses[op] = terms
        return accesses

    def first_index(self, code: Builder, terms: list[Value]) -> Value:
        """Build, before the loop, the i64 that is the sum of some terms in the first round."""
        total: Value = Int(I64, 0)
        for term in terms:
            source = self._first_values.get(term, term)
            value = code.get(source) if isinstance(source, Var) else source
            total = code.arith(IntOperator.ADD, total, code.convert(value, I64))
        return total


class _CheckHoister(Rewriter):
    def visit_counted_loop(self, op: ops.CountedLoop) -> None:
        if self.is_rare or not _is_candidate(op):
            self.default(op)
            return
        analysis = _IndexAnalysis(op)
        accesses = analysis.hoistable_accesses()
        if not accesses:
            self.keep(op)
            return
        start, stop = op.args
        # This is unsigned. If the loop makes no rounds, any number will do.
        rounds = self.arith(IntOperator.SUB, stop, start, WRAPS)
        all_within: Value = Int(BOOL, 1)
        for access, terms in accesses.items():
            is_within = self._stays_within(access, analysis.first_index(self, terms), rounds)
            all_within = self.arith(IntOperator.AND, all_within, is_within)
        guard = self.branch(self.negated(all_within), rare=True)
        guard.then.extend(copied([op], {}))
        guard.otherwise.append(op)
        _remove_checks(op, list(accesses))

    def _stays_within(self, access: ops.BufferAccess, wide_first: Value, rounds: Value) -> Value:
        """Build the test of whether so many indices, from the i64 `wide_first`, are in range."""
        # `wide_first` is under 2^32. So unless it is negative, its low word is all of it.
        first = self.convert(wide_first, I32, WRAPS)
        length = self.value(ops.Length(access.buffer), I32)
        is_not_negative = self.compare(Predicate.GE, wide_first, 0)
        is_not_past_end = self.compare(Predicate.ULE, first, length)
        starts_within = self.arith(IntOperator.AND, is_not_negative, is_not_past_end)
        items_left = self.arith(IntOperator.SUB, length, first, WRAPS)
        ends_within = self.compare(Predicate.ULE, rounds, items_left)
        return self.arith(IntOperator.AND, starts_within, ends_within)


def _remove_checks(loop: ops.CountedLoop, accesses: list[ops.BufferAccess]) -> None:
    definitions = queries.definitions(loop.body)
    for access in accesses:
        access.is_within = True
        index = definitions.get(access.args[0])
        if isinstance(index, ops.Arith):  # a sum that is within a buffer has not overflowed
            index.overflow = NEVER


def hoist_index_checks(function: Function) -> None:
    """Give each suitable loop of a function a version whose indices are checked before it."""
    _CheckHoister().rewrite(function.body)
