"""`Evaluate` and `Split`, which call the interpreter in `runtime/formulas.py`."""

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.formulas import Formula
from fixtrig_compiler.ir.values import BOOL, FALSE, I32, I64, OBJECT, TRUE, Int, Type, Value
from fixtrig_compiler.llvm import calls, integers
from fixtrig_compiler.llvm.emitter import LIKELY
from fixtrig_compiler.llvm.function import TYPES, Argument, FunctionBuilder
from fixtrig_compiler.llvm.runtime import boxes, formulas as runtime, layout, special_methods
from fixtrig_compiler.operators import COMPARISONS, Builtin, PythonOperator, UnaryOperator
from fixtrig_compiler.ranges import SMALL, Range, magnitude_bits

_INSTRUCTIONS = {
    UnaryOperator.POSITIVE: runtime.POSITIVE,
    UnaryOperator.NEGATIVE: runtime.NEGATIVE,
    UnaryOperator.INVERT: runtime.INVERT,
    Builtin.ABS: runtime.ABS,
    Builtin.INT: runtime.INT,
    Builtin.MIN: runtime.MIN,
    Builtin.MAX: runtime.MAX,
}
_BYTE = Range(0, 0xFF)


def _with_instruction(formula: Formula, operands: list[bytes]) -> bytes:
    if isinstance(formula.operator, PythonOperator):
        instruction = layout.operator_number(formula.operator, formula.in_place)
    else:
        instruction = _INSTRUCTIONS[formula.operator]
    return b"".join(operands) + bytes([instruction])


def _mode(consumer: ops.Op | None) -> int:
    """The mode in which a value suits the operation that takes it."""
    match consumer:
        case ops.Split(_, wraps=True):
            return runtime.AS_LOW_BITS_DUAL
        case ops.Split(Range(low, high)):
            return 2 * magnitude_bits(high) + int(low < 0)
        case ops.Unbox(ops.WRAPS):
            return runtime.AS_LOW_BITS
        case ops.Unbox():
            return runtime.AS_WORD if consumer.results[0].type is I32 else runtime.AS_LONG
        case ops.Truth():
            return runtime.AS_TRUTH
    return runtime.AS_OBJECT


class Formulas:
    """Writes the formulas of `function`, and its operations that split an object."""

    def __init__(self, code: FunctionBuilder, function: ops.Function) -> None:
        self._code = code
        self._let = code.text.let
        # What only goes on to one of these is never boxed, and the interpreter does their work.
        self._consumers: dict[ops.Op, ops.Op] = {}
        for kind in (ops.Split, ops.Unbox, ops.Truth):
            for op, consumer in queries.consumed_at_once(
                function.body, ops.Evaluate, kind
            ).items():
                if kind is not ops.Split or consumer.results[0].type is not BOOL:
                    self._consumers[op] = consumer
        self._results: dict[ops.Op, list[str]] = {}  # for each of those consumers

    def results_of(self, consumer: ops.Op) -> list[str] | None:
        """The results of an operation, if the `Evaluate` before it has given them."""
        return self._results.get(consumer)

    def _words(self, value: Value) -> list[Argument]:
        operand = self._code.operand(value)
        if value.type is not I64:
            return [operand]
        high = self._let(f"lshr i64 {operand}, 32")
        return [self._let(f"trunc i64 {half} to i32") for half in (operand, high)]

    def _leaf(self, parts: list[Value]) -> tuple[list[int], list[Argument]]:
        """The bytes that push a leaf, and the words that they take from the operands."""
        word = parts[0]
        if word.type is BOOL:
            boxed = integers.box(self._code, word)
            if len(parts) > 1:
                flag, other = self._code.operands(parts[1:])
                boxed = self._let(f"select i1 {flag}, i32 {other}, i32 {boxed}")
            return [runtime.OBJECT], [boxed]
        if word.type is OBJECT:
            return [runtime.OBJECT], [word]
        if len(parts) > 1:
            flag = self._let(f"zext i1 {self._code.operand(parts[1])} to i32")
            kind = runtime.LONG_DUAL if word.type is I64 else runtime.WORD_DUAL
            return [kind], [flag, parts[2], *self._words(word)]
        if isinstance(word, Int) and _BYTE.holds(word.value):
            return [runtime.BYTE_CONSTANT, word.value], []
        return [runtime.LONG_LEAF if word.type is I64 else runtime.WORD_LEAF], self._words(word)

    def _pair_of_objects(self, op: ops.Evaluate) -> list[Argument] | None:
        """The operands of a formula that is one of Python's operators on two objects."""
        is_operator = isinstance(op.formula.operator, PythonOperator)
        if not is_operator or op.formula.operands != (None, None) or op.widths != [1, 1]:
            return None
        objects: list[Argument] = []
        for value in op.args:
            if isinstance(value, Int) and value.type is not BOOL and SMALL.holds(value.value):
                objects.append(boxes.tagged(value.value))
            elif value.type is OBJECT:
                objects.append(value)
            else:
                return None
        return objects

    def _formula(self, formula: Formula, pushes: list[list[int]], mode: int) -> int:
        """The offset of a formula among the build's, where these bytes push its leaves."""
        data = formula.fold(map(bytes, pushes), _with_instruction)
        return self._code.unit.runtime.formula(data + bytes([runtime.END, mode]))

    def evaluate(self, op: ops.Evaluate) -> str:
        """Compute a formula, and return its object. That is of no use if it has a consumer."""
        code, consumer = self._code, self._consumers.get(op)
        pair = self._pair_of_objects(op)
        if pair and op.formula.operator in COMPARISONS:  # which allocates nothing for ints
            pair.append(layout.operator_number(op.formula.operator))
            if not isinstance(consumer, ops.Truth):
                return code.result_of(special_methods.binary_op, *pair)
            self._results[consumer] = code.call(boxes.test, *pair)
            return "undef"

        mode = _mode(consumer)
        may_fail = isinstance(consumer, ops.Unbox)
        if pair:
            formula = self._formula(op.formula, [[runtime.OBJECT], [runtime.OBJECT]], mode)
            number, boxed = code.call(runtime.evaluate_pair, formula, *pair, may_fail=may_fail)
        else:
            leaves = [self._leaf(parts) for parts in op.leaves]
            formula = self._formula(op.formula, [pushes for pushes, _ in leaves], mode)
            operands = calls.spill_array(code, [word for _, words in leaves for word in words])
            number, boxed = code.call(runtime.evaluate, formula, operands, may_fail=may_fail)
        if consumer is not None:
            type = consumer.results[0].type
            is_split = isinstance(consumer, ops.Split)
            dual = self._dual(number, boxed, type)
            self._results[consumer] = dual if is_split else dual[:1]
        return boxed

    def _dual(self, number: str, boxed: str, type: Type) -> list[str]:
        """The parts of a dual, from what the interpreter gives."""
        word = number if type is I64 else self._let(f"trunc i64 {number} to {TYPES[type]}")
        return [word, self._let(f"icmp ne i32 {boxed}, {layout.NULL}"), boxed]

    def split(self, op: ops.Split) -> list[str]:
        """Split an object, and return the parts of the dual."""
        code, let, type = self._code, self._let, op.results[0].type
        value = code.operand(op.args[0])
        if type is BOOL:
            is_true = let(f"icmp eq i32 {value}, {code.operand(TRUE)}")
            is_false = let(f"icmp eq i32 {value}, {code.operand(FALSE)}")
            return [is_true, let(f"icmp eq i1 {is_true}, {is_false}"), value]

        is_small = let(f"icmp ne i32 {let(f'and i32 {value}, {layout.SMALL_TAG}')}, 0")
        small = integers.untag(code, value)
        if type is I64:
            small = let(f"sext i32 {small} to i64")
        if op.limits == SMALL:
            return [small, let(f"xor i1 {is_small}, true"), value]

        text = code.text
        fast_path, slow_path, end = map(text.fresh, ("small", "large", "end"))
        has_fast_path = op.limits is not None and SMALL.within(op.limits) and not code.is_rare
        text.branch(is_small if has_fast_path else "false", fast_path, slow_path, LIKELY)
        text.start_block(fast_path)
        text.set_slot((op, "word"), small, TYPES[type])
        text.set_slot((op, "flag"), "false", "i1")
        text.jump(end)
        text.start_block(slow_path)
        number, boxed = code.call(runtime.split_slow_path, value, _mode(op), may_fail=False)
        word, flag, _ = self._dual(number, boxed, type)
        text.set_slot((op, "word"), word, TYPES[type])
        text.set_slot((op, "flag"), flag, "i1")
        text.start_block(end)
        return [text.get_slot((op, "word"), TYPES[type]), text.get_slot((op, "flag"), "i1"), value]
