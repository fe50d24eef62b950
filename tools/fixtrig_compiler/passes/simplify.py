"""Goes once through a function: forwards variables, folds, and drops the branches not taken.

This module follows the control flow, and shares common subexpressions. `range_analysis` tracks
what is known, and the `fold_` modules have the rules for single operations.

Expects: that the `bounds` of each temporary are true. It trusts them, most of all at the head of
a loop, whose body it has yet to see. So a second run may find tighter ranges than the first.

Promises:
- The results of arithmetic, and the induction variable of each `CountedLoop`, have `bounds`.
- A check for overflow that the ranges show cannot fail is gone, and so is unreachable code.
- A `Guarded` whose guards cannot fail is replaced by its body.
- A constant operand of a commutative operator is on the right.
- It makes no code after a loop use a temporary from within it, so a loop can be copied alone.

Leaves alone: the order of side effects, and the operations whose results it has made needless.
`dead_code` removes those.
"""

from collections.abc import Sequence

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import WRAPS, Block, Function, Op
from fixtrig_compiler.ir.rewriter import Rewriter
from fixtrig_compiler.ir.values import Label, Temp, Type, Value
from fixtrig_compiler.passes.abstract_state import AbstractState, Expression
from fixtrig_compiler.passes.fold_calls import LibraryCallFolder
from fixtrig_compiler.passes.fold_duals import DualFolder
from fixtrig_compiler.passes.fold_integers import IntegerFolder
from fixtrig_compiler.passes.fold_objects import ObjectFolder
from fixtrig_compiler.passes.fold_variables import VariableFolder
from fixtrig_compiler.passes.range_analysis import RangeAnalysis
from fixtrig_compiler.ranges import Range


def _expression(op: Op) -> Expression | None:
    """What an operation computes, if its results depend only on its arguments."""
    detail: tuple[object, ...]
    match op:
        case ops.Arith():
            detail = (op.operator, op.overflow is WRAPS)
        case ops.Convert():
            detail = (op.overflow is WRAPS,)
        case ops.Compare():
            detail = (op.predicate,)
        case ops.CallDirect() if len(op.results) == 1:
            detail = (op.callee,)
        case ops.Unbox() | ops.UnboxDual():
            detail = (op.overflow is WRAPS,)
        case ops.Split():
            detail = (op.limits, op.wraps)
        case ops.Members():
            detail = (op.map_of,)
        case _:
            return None
    return (type(op), op.results[0].type, *detail, *op.args)


class _Simplifier(Rewriter):
    """Folds each operation that it visits, and each that a folding rule builds with it."""

    def __init__(self, reduce_strength: bool, in_method_calls: bool) -> None:
        super().__init__()
        self._reduce_strength = reduce_strength
        self._reduce_in_method_calls = in_method_calls
        self._analysis = RangeAnalysis()
        self._folders = [
            VariableFolder(self, self._analysis),
            IntegerFolder(self, self._analysis, lambda: self._has_kept_guard),
            DualFolder(self, self._analysis, lambda: self.is_rare),
            ObjectFolder(self, self._analysis),
            LibraryCallFolder(self, self._analysis, self._may_reduce_strength),
        ]
        self._replacements: dict[Value, Value] = {}
        self._states_at_breaks: dict[Label, list[AbstractState]] = {}
        self._is_reachable = True
        self._has_failed_guard = False  # one of the current `Guarded` that is sure to fail
        self._has_kept_guard = False  # in the body of the current `Guarded`, so far
        self._loops_seen = 0

    def _may_reduce_strength(self) -> bool:
        if self.in_method_call and not self._reduce_in_method_calls:
            return False
        return self._reduce_strength

    # Operations with no blocks

    def visit(self, op: Op) -> None:
        op.args = [self._replacements.get(arg, arg) for arg in op.args]
        super().visit(op)

    def default(self, op: Op) -> None:
        self._replacements.update(zip(op.results, self._fold(op), strict=True))

    def value(self, op: Op, result: Type, *args: Value, bounds: Range | None = None) -> Value:
        op.args = list(args)
        op.results = [Temp(result, bounds)]
        return self._fold(op)[0]

    def values(self, op: Op, results: Sequence[Type], *args: Value) -> list[Value]:
        op.args = list(args)
        op.results = [Temp(result) for result in results]
        return self._fold(op)

    def guard(self, condition: Value) -> None:
        outcomes = self._analysis.range(condition)
        if not outcomes.is_constant:
            super().guard(condition)
            self._has_kept_guard = True
            self._analysis.assume(condition, True)
        elif not outcomes.low:
            self._has_failed_guard = True
            self.drop_rest()

    def visit_guard(self, op: ops.Guard) -> None:
        self.guard(op.args[0])

    def _fold(self, op: Op) -> list[Value]:
        """Append an operation, or whatever is simpler. Returns what stands for its results."""
        for folder in self._folders:
            folded = op.accept(folder)
            if folded is not None:
                return folded
        expression = _expression(op)
        if expression is not None:
            available = self._analysis.state.available
            if expression in available:
                return available[expression]
            available[expression] = list(op.results)
        self._analysis.define(op)
        self.add(op, *op.args)
        return list(op.results)

    # Control flow

    def _follow(self, block: Block, is_rare: bool = False) -> list[AbstractState]:
        """Simplify a block. Returns a list of the state at its end, or an empty one if none is."""
        self.rewrite(block, is_rare)
        has_jumped = bool(block) and block[-1].is_jump
        falls_through = self._is_reachable and not has_jumped
        self._is_reachable = True
        return [self._analysis.state] if falls_through else []

    def _merge(self, before: AbstractState, ends: list[AbstractState], has_loop: bool) -> None:
        """Go on after an operation, from the `ends` of the paths that come out of it."""
        if not ends:
            self._is_reachable = False
            self.drop_rest()
        elif len(ends) == 1 and not has_loop:
            self._analysis.continue_from(ends[0])
        else:  # a join forgets the temporaries within, as is promised for a loop
            self._analysis.continue_from(before.join(ends))

    def visit_if(self, op: ops.If) -> None:
        (condition,) = op.args
        before = self._analysis.state
        outcomes = before.range(condition)
        if outcomes.is_constant:
            self.visit_instead(op.then if outcomes.low else op.otherwise)
            return
        self.keep(op)
        ends = []
        for arm, is_true in ((op.then, True), (op.otherwise, False)):
            self._analysis.continue_from(before.copy())
            self._analysis.assume(condition, is_true)
            ends += self._follow(arm, queries.is_rare_arm(op, arm))
        self._merge(before, ends, has_loop=False)  # a loop in an arm has had its own join

    def visit_guarded(self, op: ops.Guarded) -> None:
        before = self._analysis.state
        self._analysis.continue_from(before.copy())
        self._has_failed_guard = False
        ends = self._follow(op.body)
        self._has_kept_guard = False
        if self._has_failed_guard:
            self._analysis.continue_from(before)
            self.visit_instead(op.fallback)
            return
        if any(map(queries.is_guard, queries.walk(op.body))):
            self.keep(op)
            self._analysis.continue_from(before.copy())
            ends += self._follow(op.fallback, is_rare=True)
        else:
            self.block.extend(op.body)
        self._merge(before, ends, has_loop=False)

    def visit_try(self, op: ops.Try) -> None:
        self.keep(op)
        before = self._analysis.state
        at_raise = before.copy()
        at_raise.widen(op)
        self._analysis.continue_from(before.copy())
        ends = self._follow(op.body)
        self._analysis.continue_from(at_raise)
        ends += self._follow(op.handler, is_rare=True)
        self._merge(before, ends, has_loop=False)

    def visit_break(self, op: ops.Break) -> None:
        self._states_at_breaks[op.label].append(self._analysis.state)
        self.keep(op)

    def _follow_body(self, op: ops.Scope) -> tuple[list[AbstractState], list[AbstractState]]:
        """Keep a scope or a loop. Returns the states at its body's end, and at its breaks."""
        self.keep(op)
        self._states_at_breaks[op.label] = []
        self._analysis.continue_from(self._analysis.state.copy())
        at_end = self._follow(op.body, op.rare)
        return at_end, self._states_at_breaks.pop(op.label)

    def visit_scope(self, op: ops.Scope) -> None:
        before = self._analysis.state
        loops_before = self._loops_seen
        at_end, at_breaks = self._follow_body(op)
        # A break may come straight out of a loop within.
        self._merge(before, at_end + at_breaks, has_loop=self._loops_seen > loops_before)

    def visit_loop(self, op: ops.Loop) -> None:
        self._loops_seen += 1
        at_head = self._analysis.state
        at_head.widen(op)
        _, ends = self._follow_body(op)
        if isinstance(op, ops.CountedLoop):  # it also ends at its head, when the count is done
            ends = [at_head, *ends]
        self._merge(at_head, ends, has_loop=True)

    def visit_counted_loop(self, op: ops.CountedLoop) -> None:
        start, stop = map(self._analysis.range, op.args)
        span = Range(start.low, stop.high - 1) if op.step > 0 else Range(stop.low + 1, start.high)
        if span.low > span.high:  # it makes no rounds
            return
        (counter,) = op.results
        counter.bounds = span if counter.bounds is None else span.meet(counter.bounds)
        self.visit_loop(op)


def simplify(
    function: Function, reduce_strength: bool = False, in_method_calls: bool = True
) -> None:
    """Simplify a function in place.

    With `reduce_strength`, each call of the library takes the shortest form that its ranges allow.
    One between a method's lookup and its call does so only if `in_method_calls` is true too.
    """
    _Simplifier(reduce_strength, in_method_calls).rewrite(function.body)
