"""The operations on integers, and their boxes."""

from itertools import pairwise

from fixtrig_compiler import errors
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import CHECKED, NEVER
from fixtrig_compiler.ir.values import BITS, BOOL, I32, I64, LIMITS, Int, Value, bounds
from fixtrig_compiler.llvm.function import Writer
from fixtrig_compiler.llvm.runtime import arithmetic, boxes
from fixtrig_compiler.llvm.unit import TYPES, Unit
from fixtrig_compiler.ranges import INT32, SMALL, signed

_FAILURES = {I32: errors.PAST_32_BITS, I64: errors.PAST_64_BITS}
_INSTRUCTIONS = {"sar": "ashr", "shr": "lshr"}
_PREDICATES = {"lt": "slt", "le": "sle"}
_SHORT = signed(16)


class Integers(Writer):
    """A chip without a wide multiply or a divide gets the runtime's, and not LLVM's."""

    def __init__(self, unit: Unit, is_kernel: bool) -> None:
        super().__init__(unit, is_kernel)
        self.unchecked_sums: dict[Value, str] = {}  # each, and whether it has wrapped

    def find_index_sums(self, body: ops.Block) -> None:
        """Leave the check of `i + 1` and the like to the buffer that it indexes at once."""
        for block in queries.every_block(body):
            for op, following in pairwise(block):
                match op, following:
                    case ops.Arith(ops.Overflow.CHECKED, "add"), ops.BufferAccess(
                        _, is_within=False
                    ):
                        only_rises = any(bounds(arg).low >= 0 for arg in op.args)
                        if only_rises and following.args[:1] == op.results:
                            self.unchecked_sums[op.results[0]] = ""

    def _intrinsic(self, name: str, result: str, type: str, a: str, b: str) -> str:
        symbol = f"@llvm.{name}.{type}"
        self.unit.declare(symbol, f"declare {result} {symbol}({type}, {type})")
        return self.let(f"call {result} {symbol}({type} {a}, {type} {b})")

    def _Arith(self, op: ops.Arith) -> str:
        type, (a, b) = TYPES[op.args[0].type], map(self.operand, op.args)
        if op.results[0] in self.unchecked_sums:
            total = self.let(f"add i32 {a}, {b}")
            other = a if bounds(op.args[1]).low >= 0 else b
            self.unchecked_sums[op.results[0]] = self.let(f"icmp slt i32 {total}, {other}")
            return total
        if op.operator in ("min", "max"):
            return self._intrinsic(f"s{op.operator}", type, type, a, b)
        if op.operator in ("div", "bounded_div", "mod"):
            return self._divide(op, type, a, b)
        if op.operator == "mul" and (product := self._multiply(op, type, a, b)):
            return product
        is_variable = type == "i64" and not isinstance(op.args[1], Int) and not self.is_kernel
        if op.operator == "sar" and is_variable and not self.is_rare:
            return self.call(arithmetic.shifted_right, a, self.let(f"trunc i64 {b} to i32"))[0]
        failure = _FAILURES.get(op.args[0].type, errors.PAST_32_BITS)
        if op.overflow is CHECKED and op.operator != "shl":
            both = f"{{{type}, i1}}"
            pair = self._intrinsic(f"s{op.operator}.with.overflow", both, type, a, b)
            self.fail_if(self.let(f"extractvalue {both} {pair}, 1"), failure)
            return self.let(f"extractvalue {both} {pair}, 0")
        is_exact = op.overflow is NEVER and op.operator in ("add", "sub", "mul", "shl")
        name = _INSTRUCTIONS.get(op.operator, op.operator) + " nsw" * is_exact
        result = self.let(f"{name} {type} {a}, {b}")
        if op.overflow is CHECKED:
            undone = self.let(f"ashr {type} {result}, {b}")
            self.fail_if(self.let(f"icmp ne {type} {undone}, {a}"), failure)
        return result

    def _multiply(self, op: ops.Arith, type: str, a: str, b: str) -> str | None:
        """A product, if it takes more than LLVM's own instruction."""
        word, factor = op.args[0].type, op.args[1]
        sizes = sorted(zip(map(bounds, op.args), (a, b), strict=True), key=lambda p: -p[0].size)
        is_power = isinstance(factor, Int) and abs(factor.value).bit_count() == 1
        if word is I64 and not is_power and all(span.within(INT32) for span, _ in sizes):
            if self.unit.target.multiplies_wide:
                return self.let(f"mul nsw i64 {a}, {b}")
            words = [self.let(f"trunc i64 {operand} to i32") for _, operand in sizes]
            if sizes[1][0].within(_SHORT):
                return self.call(arithmetic.short_product, *words)[0]
            is_inlined = self.loops and not self.is_rare
            return self.call(
                arithmetic.wide_product if is_inlined else arithmetic.shared_product, *words
            )[0]
        if op.overflow is not CHECKED:
            return None
        if isinstance(factor, Int) and factor.value:
            ends = [abs(end) // abs(factor.value) for end in LIMITS[word]]
            below, above = ends if factor.value > 0 else ends[::-1]
            for predicate, end in (("slt", -below), ("sgt", min(above, LIMITS[word].high))):
                self.fail_if(self.let(f"icmp {predicate} {type} {a}, {end}"), _FAILURES[word])
            return self.let(f"mul nsw {type} {a}, {b}")
        if word is I64:
            return self.call(arithmetic.checked_product, a, b)[0]
        is_native = self.unit.target.multiplies_wide
        return None if is_native else self.call(arithmetic.checked_word_product, a, b)[0]

    def _divide(self, op: ops.Arith, type: str, a: str, b: str) -> str:
        word, (of_a, of_b) = op.args[0].type, map(bounds, op.args)
        if op.overflow is CHECKED:
            is_least = self.let(f"icmp eq {type} {a}, {LIMITS[word].low}")
            is_minus_one = self.let(f"icmp eq {type} {b}, -1")
            self.fail_if(self.let(f"and i1 {is_least}, {is_minus_one}"), _FAILURES[word])
        if word is I64:
            method = arithmetic.long_floor
        elif (
            op.operator == "bounded_div" and not self.unit.target.divides
        ):  # the firmware's floors
            method = arithmetic.quotient
        elif of_b.low >= 0:
            method = arithmetic.quotient if of_a.low >= 0 else arithmetic.floor_by_positive
        else:
            method = arithmetic.floor
        if (op.operator, word) == ("mod", I32):
            return self.call(arithmetic.remainder, a, b)[0]
        (quotient,) = self.call(method, a, b)
        if op.operator != "mod":
            return quotient
        return self.let(f"sub {type} {a}, {self.let(f'mul {type} {quotient}, {b}')}")

    def _Compare(self, op: ops.Compare | ops.Is) -> str:
        predicate, (a, b) = getattr(op, "predicate", "eq"), map(self.operand, op.args)
        return self.let(
            f"icmp {_PREDICATES.get(predicate, predicate)} {TYPES[op.args[0].type]} {a}, {b}"
        )

    _Is = _Compare

    def _Convert(self, op: ops.Convert) -> str:
        given, wanted, value = op.args[0].type, op.results[0].type, self.operand(op.args[0])
        how = "zext" if given is BOOL else "sext" if BITS[given] < BITS[wanted] else "trunc"
        result = self.let(f"{how} {TYPES[given]} {value} to {TYPES[wanted]}")
        if op.overflow is CHECKED:
            whole = self.let(f"sext i32 {result} to i64")
            self.fail_if(self.let(f"icmp ne i64 {whole}, {value}"), errors.PAST_32_BITS)
        return result

    def boxed(self, value: Value) -> str:
        """The object for an integer or a bool."""
        if value.type is BOOL:
            return self.call(boxes.box_bool, value)[0]
        if value.type is I64:
            return self.call(boxes.box_slowly if self.is_rare else boxes.box, value)[0]
        method = boxes.box_word_slowly if self.is_rare else boxes.box_word
        return self.call(boxes.tagged if bounds(value).within(SMALL) else method, value)[0]

    def _Box(self, op: ops.Box) -> str:
        return self.boxed(op.args[0])

    def _Unbox(self, op: ops.Unbox) -> str:
        value, is_word = op.args[0], op.results[0].type is I32
        if is_word and op.overflow is NEVER:
            return self.let(f"ashr i32 {self.operand(value)}, 1")
        if is_word and op.overflow is CHECKED:
            unbox_word = boxes.unbox_word_slowly if self.is_rare else boxes.unbox_word
            return self.call(unbox_word, value)[0]
        method = boxes.unbox_slowly if self.is_rare else boxes.unbox
        (whole,) = self.call(method, value, op.overflow is CHECKED)
        return self.let(f"trunc i64 {whole} to i32") if is_word else whole

    def _IsInt(self, op: ops.IsInt) -> str:
        type, every = ("i1", "true") if op.wide else ("i32", "1")
        for value in op.args:
            one = self.call(boxes.is_long, value)[0] if op.wide else self.operand(value)
            every = self.let(f"and {type} {every}, {one}")
        return self.let(f"icmp ne {type} {every}, 0")
