"""Range analysis: the abstract state as `simplify` goes forward, narrowed by each branch."""

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import WRAPS, Op
from fixtrig_compiler.ir.values import Int, Temp, Value
from fixtrig_compiler.operators import IntOperator, Predicate
from fixtrig_compiler.passes.abstract_state import AbstractState
from fixtrig_compiler.ranges import Range, exactly


class RangeAnalysis:
    """Has the `state` at the current operation, and the `definitions` of the results so far."""

    def __init__(self) -> None:
        self.state = AbstractState()
        self.definitions: dict[Value, Op] = {}

    def range(self, value: Value) -> Range:
        """A range that holds a value at the current operation."""
        return self.state.range(value)

    def continue_from(self, state: AbstractState) -> None:
        """Go on along another path, which starts in this state."""
        self.state = state

    def define(self, op: Op) -> None:
        """Record an operation as the definition of its results."""
        for result in op.results:
            self.definitions[result] = op

    def assume(self, condition: Value, is_true: bool) -> None:
        """Narrow the ranges, on the path where a condition has this outcome."""
        self._narrow(condition, exactly(int(is_true)))
        match self.definitions.get(condition):
            case ops.Arith(operator=IntOperator.XOR, args=[opposite, Int(value=1)]):
                self.assume(opposite, not is_true)
            case ops.Arith(operator=IntOperator.AND, args=[a, b]) if is_true:
                self.assume(a, True)
                self.assume(b, True)
            case ops.Arith(operator=IntOperator.OR, args=[a, b]) if not is_true:
                self.assume(a, False)
                self.assume(b, False)
            case ops.Compare(Predicate.LT | Predicate.LE as predicate, args=[a, b]):
                is_strict = predicate == Predicate.LT
                if is_true:
                    self._assume_order(a, b, is_strict)
                else:
                    self._assume_order(b, a, not is_strict)
            case ops.Compare(Predicate.EQ | Predicate.NE as predicate, args=[a, Int(_, number)]):
                is_equal = is_true if predicate == Predicate.EQ else not is_true
                if is_equal:
                    self._narrow(a, exactly(number))
                else:
                    self._assume_unequal(a, number)

    def _assume_order(self, lesser: Value, greater: Value, is_strict: bool) -> None:
        gap = 1 if is_strict else 0
        low, high = self.range(lesser).low, self.range(greater).high
        self._narrow(lesser, Range(low, high - gap))
        self._narrow(greater, Range(low + gap, high))

    def _assume_unequal(self, value: Value, number: int) -> None:
        """A range has no holes, so it narrows only if the number is at one of its ends."""
        low, high = self.range(value)
        if low == number:
            low += 1
        if high == number:
            high -= 1
        self._narrow(value, Range(low, high))

    def _narrow(self, value: Value, limits: Range) -> None:
        """Narrow a value's range, and that of any value that it was converted from."""
        is_impossible = limits.low > limits.high
        if is_impossible or not isinstance(value, Temp):
            return
        self.state.ranges[value] = self.range(value).meet(limits)
        definition = self.definitions.get(value)
        if isinstance(definition, ops.Convert) and definition.overflow is not WRAPS:
            self._narrow(definition.args[0], limits)
