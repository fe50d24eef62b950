"""Turns each `Join`, `Narrow` and `UnboxDual` into a branch on its flag.

Expects: that no later pass needs to see those.

Promises: none of them is left, so a back end need not write one.

Leaves alone: `Split` and `Evaluate`.
"""

from collections.abc import Callable

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import NEVER
from fixtrig_compiler.ir.rewriter import Rewriter
from fixtrig_compiler.ir.values import BOOL, OBJECT, UNDEFINED, Int, Temp, Value, Var, bounds
from fixtrig_compiler.operators import IntOperator, Predicate

_Arm = Callable[[], list[Value]]


class _DualLowerer(Rewriter):
    def _choose(self, is_rare: Value, rare: _Arm, usual: _Arm, results: list[Temp]) -> None:
        """Define some results as the values that one of two arms gives."""
        variables = [
            Var("part", result.type, may_wrap=True, is_transient=True) for result in results
        ]
        branch = self.branch(is_rare, rare=True)
        for block, arm in ((branch.then, rare), (branch.otherwise, usual)):
            with self.into(block):
                for variable, value in zip(variables, arm(), strict=True):
                    self.set(variable, value)
        for variable, result in zip(variables, results, strict=True):
            self.add(ops.Get(variable, results=[result]))

    def visit_join(self, op: ops.Join) -> None:
        word, is_boxed, boxed = op.args
        if is_boxed == Int(BOOL, 0):
            self.add(ops.Box(results=op.results), word)
        else:
            self._choose(is_boxed, lambda: [boxed], lambda: [self.boxed(word)], op.results)

    def _joined(self, parts: list[Value]) -> Value:
        """Build the object for a dual."""
        result = Temp(OBJECT)
        self.visit_join(ops.Join(args=parts, results=[result]))
        return result

    def visit_unbox_dual(self, op: ops.UnboxDual) -> None:
        word, is_boxed, boxed = op.args
        self._choose(
            is_boxed,
            lambda: [self.convert(boxed, word.type, op.overflow)],
            lambda: [word],
            op.results,
        )

    def visit_narrow(self, op: ops.Narrow) -> None:
        word, stays_boxed, _ = op.args
        type = op.results[0].type
        if bounds(word).low < op.limits.low:
            is_below = self.compare(Predicate.LT, word, op.limits.low)
            stays_boxed = self.arith(IntOperator.OR, stays_boxed, is_below)
        if bounds(word).high > op.limits.high:
            is_above = self.compare(Predicate.GT, word, op.limits.high)
            stays_boxed = self.arith(IntOperator.OR, stays_boxed, is_above)
        self._choose(
            stays_boxed,
            lambda: [Int(type, 0), Int(BOOL, 1), self._joined(op.args)],
            lambda: [self.convert(word, type, NEVER), Int(BOOL, 0), UNDEFINED],
            op.results,
        )


def lower_duals(function: ops.Function) -> None:
    """Leave no `Join`, `Narrow` or `UnboxDual` in a function."""
    _DualLowerer().rewrite(function.body)
