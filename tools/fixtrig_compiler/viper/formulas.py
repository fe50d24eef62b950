"""`Evaluate` and `Split`. Viper has the firmware apply each operator to objects."""

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.formulas import Formula
from fixtrig_compiler.ir.values import BOOL, FALSE, I32, OBJECT, TRUE, Int, Value, literal
from fixtrig_compiler.ranges import INT32, SMALL, magnitude_bits
from fixtrig_compiler.viper.emitter import AS_WORD, Emitter
from fixtrig_compiler.viper.integers import Integers
from fixtrig_compiler.viper.support import MARK
from fixtrig_compiler.viper.tree import Local, Part, code


def _applied(formula: Formula, operands: list[Part]) -> Part:
    return code(formula.spelled(["{}" for _ in operands], builtin_prefix="$"), *operands)


class Formulas:
    """Writes these operations in the function that `emit` is building. `integers` boxes for it."""

    def __init__(self, emit: Emitter, integers: Integers) -> None:
        self._emit = emit
        self._integers = integers

    def _leaf(self, parts: list[Value]) -> Part:
        emit, (word, *rest) = self._emit, parts
        if word.type is OBJECT:
            return emit.object(word)
        if isinstance(word, Int) and not rest:
            return emit.object(literal(bool(word.value) if word.type is BOOL else word.value))
        if not rest:
            return self._integers.boxed(word, Local(is_object=True))
        is_boxed, boxed = emit.word(rest[0]), emit.object(rest[1])
        if word.type is I32:  # which is the least code
            halves = code("int({}) >> 16, int({}) & 0xFFFF", emit.word(word), emit.word(word))
            return code("$join({}, {}, {})", is_boxed, boxed, halves)
        unboxed = self._integers.boxed(word, Local(is_object=True))
        return code("({} if {} else {})", boxed, is_boxed, unboxed)

    def evaluate(self, op: ops.Evaluate) -> None:
        """Compute a formula."""
        emit, formula = self._emit, op.formula
        result = emit.object_local(op.results[0])
        leaves = [self._leaf(parts) for parts in op.leaves]
        if not formula.in_place:
            emit.let(result, "{}", formula.fold(iter(leaves), _applied))
            return
        _, right = formula.operands  # the left is the target, and so a leaf
        emit.let(result, "{}", leaves[0])
        value = leaves[1] if right is None else right.fold(iter(leaves[1:]), _applied)
        emit.do(f"{{}} {formula.operator.value}= {{}}", result, value)

    def split(self, op: ops.Split) -> None:
        """Split an object. Whatever its type, the word is never given more than 32 bits."""
        emit = self._emit
        word_value, flag_value, boxed = op.results
        word, is_boxed = emit.word_local(word_value), emit.word_local(flag_value)
        source = emit.let(emit.object_local(boxed), "{}", emit.object(op.args[0]))
        self._integers.note_word(word_value)
        bits = code(AS_WORD, source)
        if word_value.type is BOOL:
            true, false = (code(AS_WORD, emit.object(each)) for each in (TRUE, FALSE))
            emit.let(word, "int({} == {})", bits, true)
            emit.let(is_boxed, "int({} != {}) ^ {}", bits, false, word)
            return
        assert op.limits is not None
        if emit.is_rare and op.limits != SMALL:
            self._split_slowly(op, source)
            return
        emit.let(word, "{} >> 1", bits)
        emit.let(is_boxed, "{}", self._integers.is_not_small(bits, word))
        if op.limits != SMALL:
            with emit.into(emit.branch("{}", is_boxed if SMALL.within(op.limits) else 1).then):
                self._split_slowly(op, source)

    def _split_slowly(self, op: ops.Split, source: Local) -> None:
        emit = self._emit
        word, is_boxed = map(emit.word_local, op.results[:2])
        if op.wraps and op.results[0].type is I32:
            emit.let(is_boxed, "int(bool($type({}) is not $int))", source)
            emit.let(word, "(0 if {} else int({}))", is_boxed, source)
            return
        assert op.limits is not None
        limits = op.limits.meet(INT32)
        bits = magnitude_bits(limits.high)
        emit.let(word, "int($split({}, {}, {}))", source, bits, int(limits.low < 0))
        emit.let(is_boxed, "int({} == {})", word, MARK)
