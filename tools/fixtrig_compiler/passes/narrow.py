"""The rules of `simplify` for integers: fold constants, drop checks, and narrow 64 bits to 32."""

from fixtrig_compiler import errors, ranges
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import CHECKED, NEVER, WRAPS, Op
from fixtrig_compiler.ir.values import BOOL, I32, I64, LIMITS, Int, Temp, Type, Value
from fixtrig_compiler.passes.facts import Facts, unknown
from fixtrig_compiler.ranges import INT32, Range

_COMMUTATIVE = ("add", "mul", "and", "or", "xor", "min", "max")
_SHIFTS = ("shl", "sar", "shr")
_IDENTITIES = dict.fromkeys(("add", "sub", "or", "xor", *_SHIFTS), 0) | {
    "mul": 1,
    "div": 1,
    "bounded_div": 1,
}
_COUNTS = Range(0, 31)  # of a shift in 32 bits
_SHARED = (ops.Arith, ops.Compare, ops.Convert, ops.CallDirect)


def _is_low_mask(value: int) -> bool:
    return value >= 0 and value & (value + 1) == 0


def _exact(operator: str, a: Range, b: Range) -> Range:
    if a.low == a.high and b.low == b.high and operator in ("and", "or", "xor", "mod"):
        value = getattr(int, f"__{operator}__")(a.low, b.low or int(operator == "mod"))
        return Range(value, value)
    return ranges.result(operator, a, b)


class Narrower(Builder):
    """A builder that simplifies each operation as it is added."""

    def __init__(self) -> None:
        super().__init__([])
        self.facts = Facts()
        self.definitions: dict[Value, Op] = {}

    def emit(self, op: Op) -> list[Value]:
        """Append an operation, or whatever is simpler. Gives what stands for its results."""
        rule = getattr(self, f"_fold_{type(op).__name__}", None)
        folded: list[Value] | None = rule(op) if rule else None
        if folded is not None:
            return folded
        if isinstance(op, _SHARED) and len(op.results) == 1:
            detail = [getattr(op, name, None) for name in ("operator", "predicate", "callee")]
            wraps = getattr(op, "overflow", None) is WRAPS
            key: tuple[object, ...] = type(op), op.results[0].type, wraps, *detail, *op.args
            if (known := self.facts.computed.setdefault(key, op.results[0])) is not op.results[0]:
                return [known]
        self.definitions.update(dict.fromkeys(op.results, op))
        return [*self.add(op, *op.args).results]

    def value(self, op: Op, result: Type, *args: Value, bounds: Range | None = None) -> Value:
        op.args, op.results = list(args), [Temp(result, bounds)]
        return self.emit(op)[0]

    def narrowed(self, value: Value) -> Value | None:
        """An integer as an i32, if it fits."""
        if value.type is not I64:
            return value
        return self.convert(value, I32, NEVER) if self.facts.range(value).within(INT32) else None

    def _words(self, op: Op) -> tuple[Value, Value] | None:
        """The arguments as i32s, if they are i64s that all fit."""
        fit = all(a.type is I64 and self.facts.range(a).within(INT32) for a in op.args)
        a, b = op.args
        return (self.convert(a, I32, NEVER), self.convert(b, I32, NEVER)) if fit else None

    def assume(self, condition: Value, is_true: bool) -> None:
        """Narrow the ranges, on the path where a condition has this outcome."""
        self._limit(condition, Range(int(is_true), int(is_true)))
        match self.definitions.get(condition):
            case ops.Arith(operator="xor", args=[opposite, Int(_, 1)]):
                self.assume(opposite, not is_true)
            case ops.Arith(operator=operator, args=parts) if operator == ("or", "and")[is_true]:
                for part in parts:
                    self.assume(part, is_true)
            case ops.Compare("lt" | "le" as predicate, args=[a, b]):
                gap = int((predicate == "lt") == is_true)
                lesser, greater = (a, b) if is_true else (b, a)
                low, high = self.facts.range(lesser).low, self.facts.range(greater).high
                self._limit(lesser, Range(low, high - gap))
                self._limit(greater, Range(low + gap, high))
            case ops.Compare("eq" | "ne" as predicate, args=[a, Int(_, number)]):
                low, high = self.facts.range(a)
                apart = Range(low + (low == number), high - (high == number))
                self._limit(a, Range(number, number) if (predicate == "eq") == is_true else apart)

    def _limit(self, value: Value, limits: Range) -> None:
        if isinstance(value, Temp) and limits.low <= limits.high:
            self.facts.ranges[value] = self.facts.range(value).meet(limits)
            made = self.definitions.get(value)
            if isinstance(made, ops.Convert) and made.overflow is not WRAPS:
                self._limit(made.args[0], limits)

    def _settle(self, op: ops.MayOverflow, exact: Range) -> list[Value] | None:
        """Give a result its range, and drop a check that cannot fail."""
        result = op.results[0]
        limits = LIMITS[result.type]
        if exact.within(limits):
            op.overflow, result.bounds = NEVER, exact
            return [Int(result.type, exact.low)] if exact.low == exact.high else None
        result.bounds = unknown(result.type, True) if op.overflow is WRAPS else exact.meet(limits)
        return None

    def _fold_Compare(self, op: ops.Compare) -> list[Value] | None:
        outcome = ranges.compared(op.predicate, *map(self.facts.range, op.args))
        if outcome is not None:
            return [Int(BOOL, int(outcome))]
        words = self._words(op)
        return [self.compare(op.predicate, *words)] if words else None

    def _fold_Convert(self, op: ops.Convert) -> list[Value] | None:
        source, wanted = op.args[0], op.results[0].type
        if source.type is not I64:
            op.overflow = WRAPS  # so that a word which has wrapped keeps its lack of a range
        exact = self.facts.range(source)
        if (constant := self._settle(op, exact)) is not None:
            return constant
        made = self.definitions.get(source)
        if isinstance(made, ops.Convert) and source.type is I64:
            return [self.convert(made.args[0], wanted)]
        if isinstance(source, Int) and op.overflow is WRAPS:
            return [Int(I32, (source.value - INT32.low) % (1 << 32) + INT32.low)]
        if op.overflow is CHECKED and isinstance(made, ops.Arith) and made.overflow is NEVER:
            is_plain = made.operator in ("add", "sub", "mul", "div")
            if is_plain and (words := self._words(made)):
                return [self.arith(made.operator, *words, CHECKED)]
            match made.operator, made.args:
                case "mul", [other, Int(_, factor)] if 0 < factor <= INT32.high:
                    return [self.arith("mul", self.convert(other, I32), factor, CHECKED)]
        if op.overflow is CHECKED and isinstance(source, Int):
            self.add(ops.Fail(errors.PAST_32_BITS))
        return None

    def _fold_Arith(self, op: ops.Arith) -> list[Value] | None:
        if op.operator in _COMMUTATIVE and isinstance(op.args[0], Int):
            op.args.reverse()
        (a, b), (of_a, of_b) = op.args, map(self.facts.range, op.args)
        if (constant := self._settle(op, _exact(op.operator, of_a, of_b))) is not None:
            return constant
        if op.operator in ("min", "max") and (of_a.high <= of_b.low or of_b.high <= of_a.low):
            return [a if (of_a.high <= of_b.low) == (op.operator == "min") else b]
        if isinstance(b, Int) and (simpler := self._with_constant(op, b.value, of_a)):
            return [simpler]
        if a.type is not I64:
            return None
        if op.operator == "sar" and of_a.within(INT32) and of_b.high > _COUNTS.high:
            return [self.arith("sar", a, self.arith("min", b, _COUNTS.high))]
        fits = self.facts.range(op.results[0]).within(INT32) and op.overflow is NEVER
        fits &= op.operator not in _SHIFTS or of_b.within(_COUNTS)
        if fits and (words := self._words(op)):
            return [self.convert(self.arith(op.operator, *words), I64)]
        return None

    def _with_constant(self, op: ops.Arith, constant: int, of_a: Range) -> Value | None:
        a, is_power = op.args[0], constant > 1 and _is_low_mask(constant - 1)
        if _IDENTITIES.get(op.operator) == constant:
            return a
        match op.operator, self.definitions.get(a):
            case "div" | "bounded_div", _ if is_power:
                return self.arith("sar", a, constant.bit_length() - 1)
            case "mod", _ if is_power:
                return self.arith("and", a, constant - 1)
            case "and", _ if _is_low_mask(constant) and of_a.within(Range(0, constant)):
                return a
            case "shl", _ if op.overflow is not WRAPS and LIMITS[a.type].holds(1 << constant):
                return self.arith("mul", a, 1 << constant, op.overflow)
            case "xor", ops.Arith(operator="xor", args=[inner, other]) if other == op.args[1]:
                return inner
        return None
