"""The rules of `simplify` for integers: fold constants, drop checks, and narrow 64 bits to 32."""

from collections.abc import Callable

from fixtrig_compiler import errors, ranges
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import CHECKED, GUARDED, NEVER, WRAPS, Op, Overflow
from fixtrig_compiler.ir.values import BITS, BOOL, I32, I64, LIMITS, Int, Value, wrapped
from fixtrig_compiler.operators import IntOperator
from fixtrig_compiler.passes.abstract_state import full_range
from fixtrig_compiler.passes.folding import Folded, Folder
from fixtrig_compiler.passes.range_analysis import RangeAnalysis
from fixtrig_compiler.ranges import INT32, Range, exactly

_COMMUTATIVE = (
    IntOperator.ADD,
    IntOperator.MUL,
    IntOperator.AND,
    IntOperator.OR,
    IntOperator.XOR,
    IntOperator.MIN,
    IntOperator.MAX,
)
_SHIFTS = (IntOperator.SHL, IntOperator.SAR, IntOperator.SHR)
_CHECKABLE_IN_I32 = (IntOperator.ADD, IntOperator.SUB, IntOperator.MUL, IntOperator.DIV)
# The right operand with which each operator gives its left operand.
_IDENTITIES = {
    IntOperator.ADD: 0,
    IntOperator.SUB: 0,
    IntOperator.OR: 0,
    IntOperator.XOR: 0,
    IntOperator.SHL: 0,
    IntOperator.SAR: 0,
    IntOperator.SHR: 0,
    IntOperator.MUL: 1,
    IntOperator.DIV: 1,
    IntOperator.BOUNDED_DIV: 1,
}
_I32_SHIFT_COUNTS = Range(0, BITS[I32] - 1)


def _is_low_mask(value: int) -> bool:
    """Whether a value is one less than a power of two."""
    return value >= 0 and value & (value + 1) == 0


def _result_range(operator: IntOperator, a: Range, b: Range) -> Range:
    """As `ranges.result`, but exact for constants even where intervals alone are not."""
    if a.is_constant and b.is_constant:
        match operator:
            case IntOperator.AND:
                return exactly(a.low & b.low)
            case IntOperator.OR:
                return exactly(a.low | b.low)
            case IntOperator.XOR:
                return exactly(a.low ^ b.low)
            case IntOperator.MOD if b.low == 0:  # this never runs, so any value will do
                return exactly(0)
            case IntOperator.MOD:
                return exactly(a.low % b.low)
    return ranges.result(operator, a, b)


def _bound_result(op: ops.MayOverflow, exact: Range) -> Int | None:
    """Give a result its bounds, and drop a check that cannot fail. Returns it if it is constant.

    `exact` holds the result as it would be in a type with no limits.
    """
    result = op.results[0]
    limits = LIMITS[result.type]
    if exact.within(limits):
        op.overflow = NEVER
        result.bounds = exact
        if exact.is_constant:
            return Int(result.type, exact.low)
    elif op.overflow is WRAPS:
        result.bounds = full_range(result.type, may_wrap=True)
    else:
        result.bounds = exact.meet(limits)
    return None


class IntegerFolder(Folder):
    """Folds `Compare`, `Convert` and `Arith`. `has_fallback` says if a guard can be added here."""

    def __init__(
        self, code: Builder, analysis: RangeAnalysis, has_fallback: Callable[[], bool]
    ) -> None:
        super().__init__(code, analysis)
        self._has_fallback = has_fallback

    def _narrowed_operands(self, op: Op) -> tuple[Value, Value] | None:
        """An operation's two arguments as i32s, if both are i64s that fit."""
        if all(arg.type is I64 and self.analysis.range(arg).within(INT32) for arg in op.args):
            return self.narrowed(op.args[0]), self.narrowed(op.args[1])
        return None

    def visit_compare(self, op: ops.Compare) -> Folded:
        a, b = op.args
        outcome = ranges.compared(op.predicate, self.analysis.range(a), self.analysis.range(b))
        if outcome is not None:
            return [Int(BOOL, int(outcome))]
        if operands := self._narrowed_operands(op):
            return [self.code.compare(op.predicate, *operands)]
        return None

    def visit_convert(self, op: ops.Convert) -> Folded:
        (source,) = op.args
        if source.type is not I64:
            op.overflow = WRAPS  # so that a word which has wrapped keeps its lack of a range
        if constant := _bound_result(op, self.analysis.range(source)):
            return [constant]
        definition = self.analysis.definitions.get(source)
        if isinstance(definition, ops.Convert) and source.type is I64:
            return [self.code.convert(definition.args[0], op.results[0].type)]
        if isinstance(source, Int):  # it does not fit, or it would have been folded above
            if op.overflow is WRAPS:
                return [wrapped(source.value, I32)]
            if op.overflow is CHECKED:
                self.code.add(ops.Fail(errors.PAST_32_BITS))
        elif op.overflow in (CHECKED, GUARDED) and isinstance(definition, ops.Arith):
            return self._checked_in_i32(definition, op.overflow)
        return None

    def _checked_in_i32(self, wide: ops.Arith, overflow: Overflow) -> Folded:
        """Do in 32 bits, with a check, some wide arithmetic whose result must fit 32 bits."""
        if wide.overflow is not NEVER:
            return None
        if wide.operator in _CHECKABLE_IN_I32 and (operands := self._narrowed_operands(wide)):
            return [self.code.arith(wide.operator, *operands, overflow)]
        match wide.operator, wide.args:
            case IntOperator.MUL, [other, Int(value=factor)] if 0 < factor <= INT32.high:
                # If the other factor does not fit, then nor does the product.
                word = self.code.convert(other, I32, overflow)
                return [self.code.arith(IntOperator.MUL, word, factor, overflow)]
        return None

    def visit_arith(self, op: ops.Arith) -> Folded:
        if op.operator in _COMMUTATIVE and isinstance(op.args[0], Int):
            op.args.reverse()  # so that each rule need only look for a constant on the right
        a, b = op.args
        exact = _result_range(op.operator, self.analysis.range(a), self.analysis.range(b))
        if constant := _bound_result(op, exact):
            return [constant]
        if chosen := self._known_extreme(op):
            return [chosen]
        if isinstance(b, Int) and (simpler := self._with_constant(op, b.value)):
            return [simpler]
        if a.type is I64 and (narrower := self._in_i32(op)):
            return [narrower]
        return None

    def _known_extreme(self, op: ops.Arith) -> Value | None:
        """The operand that a `min` or a `max` gives, if the ranges show which."""
        if op.operator not in (IntOperator.MIN, IntOperator.MAX):
            return None
        a, b = op.args
        if self.analysis.range(a).high <= self.analysis.range(b).low:
            lesser, greater = a, b
        elif self.analysis.range(b).high <= self.analysis.range(a).low:
            lesser, greater = b, a
        else:
            return None
        return lesser if op.operator == IntOperator.MIN else greater

    def _with_constant(self, op: ops.Arith, constant: int) -> Value | None:
        """Something cheaper than an operation whose right operand is this constant."""
        a = op.args[0]
        if _IDENTITIES.get(op.operator) == constant:
            return a
        is_power_of_two = constant > 1 and _is_low_mask(constant - 1)
        match op.operator:
            case IntOperator.DIV | IntOperator.BOUNDED_DIV if is_power_of_two:
                return self.code.arith(IntOperator.SAR, a, constant.bit_length() - 1)
            case IntOperator.MOD if is_power_of_two:
                return self.code.arith(IntOperator.AND, a, constant - 1)
            case IntOperator.AND if _is_low_mask(constant):
                if self.analysis.range(a).within(Range(0, constant)):
                    return a
            case IntOperator.SHL if op.overflow is not WRAPS:
                if LIMITS[a.type].holds(1 << constant):  # a product is easier to check
                    return self.code.arith(IntOperator.MUL, a, 1 << constant, op.overflow)
            case IntOperator.XOR:
                match self.analysis.definitions.get(a):
                    case ops.Arith(operator=IntOperator.XOR, args=[x, y]) if y == op.args[1]:
                        return x
        return None

    def _guarded_sum(self, op: ops.Arith) -> Value | None:
        """A sum of two words seldom passes a word, so if it has a fallback, leave that to it."""
        is_sum = op.operator in (IntOperator.ADD, IntOperator.SUB)
        if is_sum and self._has_fallback() and (operands := self._narrowed_operands(op)):
            return self.code.convert(self.code.arith(op.operator, *operands, GUARDED), I64)
        return None

    def _in_i32(self, op: ops.Arith) -> Value | None:
        """The result of an operation on i64s, by way of i32s, if everything fits."""
        a, b = op.args
        counts = self.analysis.range(b)
        is_word_shift = op.operator == IntOperator.SAR and self.analysis.range(a).within(INT32)
        if is_word_shift and counts.high > _I32_SHIFT_COUNTS.high:
            # Any longer shift leaves only the sign too. The new one is then narrowed in its turn.
            count = self.code.arith(IntOperator.MIN, b, _I32_SHIFT_COUNTS.high)
            return self.code.arith(IntOperator.SAR, a, count)
        if op.overflow is not NEVER:
            return None
        if not self.analysis.range(op.results[0]).within(INT32):
            return self._guarded_sum(op)
        if op.operator in _SHIFTS and not counts.within(_I32_SHIFT_COUNTS):
            return None
        if operands := self._narrowed_operands(op):
            return self.code.convert(self.code.arith(op.operator, *operands), I64)
        return None
