"""The operations on integers, and their boxes.

An i64 is a word and an object, as `support.MARK` says. An operation that could pass a word first
tests that its operands are small enough not to, and otherwise fails a guard, or outside any
`Guarded` does it again on objects. So it means the same where a word has 64 bits.
"""

from typing import NamedTuple

from fixtrig_compiler import errors
from fixtrig_compiler.analysis import library
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import CHECKED, GUARDED, WRAPS
from fixtrig_compiler.ir.values import (
    BOOL,
    FALSE,
    I32,
    I64,
    OBJECT,
    TRUE,
    Int,
    Value,
    Var,
    bounds,
    literal,
)
from fixtrig_compiler.operators import IntOperator, Predicate
from fixtrig_compiler.ranges import INT32, SMALL, Range, signed
from fixtrig_compiler.viper.emitter import AS_OBJECT, AS_WORD, Emitter
from fixtrig_compiler.viper.guards import Guards
from fixtrig_compiler.viper.support import MARK
from fixtrig_compiler.viper.tree import Code, Local, Part, code, number

_SYMBOLS = {
    IntOperator.ADD: "+",
    IntOperator.SUB: "-",
    IntOperator.MUL: "*",
    IntOperator.DIV: "//",
    IntOperator.BOUNDED_DIV: "//",
    IntOperator.MOD: "%",
    IntOperator.SHL: "<<",
    IntOperator.SAR: ">>",
    IntOperator.AND: "&",
    IntOperator.OR: "|",
    IntOperator.XOR: "^",
    IntOperator.MIN: "<",
    IntOperator.MAX: ">",
}
_BUILTINS = {IntOperator.MIN: "$min", IntOperator.MAX: "$max"}
_COMPARISONS = {
    Predicate.EQ: "==",
    Predicate.NE: "!=",
    Predicate.LT: "<",
    Predicate.LE: "<=",
    Predicate.ULT: "<",
    Predicate.ULE: "<=",
}
_SAFE_BITS = 30  # a sum or a quotient of operands with so many fits a word
_BOX = "$box(int({}) >> 16, int({}) & 0xFFFF)"
_IS_LARGE = "(({} >> 30) + 1 >> 1)"


class _Wide(NamedTuple):
    """An operand and its range. With no object, the word is the value, even if it is MARK."""

    word: Part
    object: Part | None
    range: Range


def _beyond(operand: _Wide, bits: int) -> list[Code]:
    """A word that is not 0 unless an operand fits so many bits, signed; or none, if it must."""
    if operand.object is None and operand.range.within(signed(bits)):
        return []
    return [code("int(uint({} + {}) >> {})", operand.word, 1 << bits - 1, bits)]


def _any(tests: list[Code]) -> Code:
    return Code(" | ".join(["{}"] * len(tests)), tuple(tests))


class Integers:
    """Writes the operations on variables and integers in the function that `emit` is building.

    Each result has locals of its own, which `slots` then shares out.
    """

    def __init__(self, emit: Emitter, guards: Guards) -> None:
        self._emit = emit
        self._guards = guards
        self._extended: dict[Value, Value] = {}  # the i64s that are only words

    def note_word(self, value: Value) -> None:
        """Note that a value is only a word, even if it is an i64."""
        self._extended[value] = value

    def is_not_small(self, bits: Part, word: Part) -> Code:
        """A word that is 0 just for a small int. It takes the object's bits, and half of those."""
        if self._emit.is_32_bit:
            return code("({} & 1 ^ 1)", bits)
        return code("({} & 1 ^ 1 | int({} != 0))", bits, code(_IS_LARGE, word))

    def _wide(self, value: Value) -> _Wide:
        emit = self._emit
        span = bounds(value)
        if isinstance(value, Int) and not INT32.holds(value.value):
            return _Wide(number(MARK), emit.object(literal(value.value)), span)
        if isinstance(value, Int) or value.type is not I64 or value in self._extended:
            return _Wide(emit.word(self._extended.get(value, value)), None, span)
        return _Wide(emit.word_local(value), emit.object_local(value), span)

    def _whole(self, operand: _Wide) -> Code:
        """An operand as an object."""
        if operand.object is None:
            return code("$int({})", operand.word)
        return code("$whole({}, {})", operand.word, operand.object)

    def _copy(self, target: Value | Var, source: _Wide) -> None:
        emit = self._emit
        emit.let(emit.word_local(target), "{}", source.word)
        if source.object is None:
            emit.let(emit.object_local(target), AS_OBJECT, 2 * MARK + 1)
        else:
            emit.let(emit.object_local(target), "{}", source.object)

    def get(self, op: ops.Get) -> None:
        """Read a variable of any type."""
        emit = self._emit
        (result,) = op.results
        if op.var.type is I64:
            self._copy(
                result, _Wide(emit.word_local(op.var), emit.object_local(op.var), bounds(result))
            )
        elif op.var.type is OBJECT:
            emit.let(emit.object_local(result), "{}", emit.object_local(op.var), is_pure=True)
        else:
            emit.let(emit.word_local(result), "{}", emit.word_local(op.var), is_pure=True)

    def set(self, op: ops.Set) -> None:
        """Assign to a variable of any type."""
        emit = self._emit
        if op.var.type is I64:
            self._copy(op.var, self._wide(op.args[0]))
        elif op.var.type is OBJECT:
            emit.let(emit.object_local(op.var), "{}", emit.object(op.args[0]))
        else:
            emit.let(emit.word_local(op.var), "{}", emit.word(op.args[0]))

    def _on_words(self, result: Local, operator: IntOperator, a: Part, b: Part) -> None:
        emit = self._emit
        if isinstance(a, Code) and isinstance(b, Code):  # or the parser would fold them
            a = code("int({})", a)
        if operator == IntOperator.SHR:
            emit.let(result, "int(uint({}) >> {})", a, b, is_pure=True)
        elif operator in _BUILTINS:
            emit.let(result, f"({{}} if {{}} {_SYMBOLS[operator]} {{}} else {{}})", a, a, b, b)
        else:
            emit.let(result, f"({{}} {_SYMBOLS[operator]} {{}})", a, b, is_pure=True)

    def _risks(self, operator: IntOperator, a: _Wide, b: _Wide) -> list[Code]:
        """Words that are all 0 only if the operation can be done in words."""
        if (
            operator == IntOperator.MUL
            and b.range.low == b.range.high
            and b.range.size >> _SAFE_BITS == 0
        ):
            return _beyond(a, min(_SAFE_BITS, 32 - b.range.size.bit_length()))
        risks = _beyond(a, _SAFE_BITS) + _beyond(b, _SAFE_BITS)
        if (
            operator == IntOperator.MUL
        ):  # at most one has a high half, and that times the other has 15 bits
            x, y = (
                self._emit.let(Local(), "{} * ({} >> 31 | 1)", side.word, side.word)
                for side in (a, b)
            )
            crossed = "(({} >> 15) * {} + ({} >> 15) * {} >> 15)"
            return [*risks, code("({} >> 15) * ({} >> 15)", x, y), code(crossed, x, y, y, x)]
        if operator == IntOperator.SHL:
            bits = min(16, a.range.size.bit_length() + 1)
            return [*_beyond(a, bits), code("int(uint({}) > uint({}))", b.word, 32 - bits)]
        if operator == IntOperator.SAR and b.range.high > 31:
            risks.append(code("({} >> 5)", b.word))
        return risks

    def _overflows(self, operator: IntOperator, a: _Wide, b: _Wide) -> Code | None:
        """A word that is not 0 just when an operation on words passes 32 bits, if there is one.

        Half of a sum or a difference always fits, and it has 31 bits just when the whole has 32.
        """
        x, y = (
            side.word if isinstance(side.word, Local) else code("int({})", side.word)
            for side in (a, b)
        )
        if operator == IntOperator.ADD:
            return code(_IS_LARGE, code("(({} >> 1) + ({} >> 1) + ({} & {} & 1))", x, y, x, y))
        if operator == IntOperator.SUB:
            return code(
                _IS_LARGE, code("(({} >> 1) - ({} >> 1) - (({} ^ 1) & {} & 1))", x, y, x, y)
            )
        if operator == IntOperator.MUL and b.range.low == b.range.high > 0:
            least, most = -(-INT32.low // b.range.low), INT32.high // b.range.low
            return code("int(uint({} - {}) > uint({}))", x, least, most - least)
        return None

    def arith(self, op: ops.Arith) -> None:
        """Apply an operator to words, or to objects where words might not hold the result."""
        emit = self._emit
        (result,) = op.results
        a, b = map(self._wide, op.args)
        # MicroPython's division moves the dividend away from 0, by up to the divisor.
        may_move = op.operator == IntOperator.DIV and not INT32.holds(a.range.size + b.range.size)
        is_plain = op.overflow is WRAPS or (op.overflow not in (CHECKED, GUARDED) and not may_move)
        if result.type is not I64 and is_plain:
            self._on_words(emit.word_local(result), op.operator, a.word, b.word)
            return
        if result.type is I32 and (overflows := self._overflows(op.operator, a, b)):
            if op.overflow is GUARDED:
                self._guards.fail_if(overflows)
            else:
                with emit.into(emit.branch("{}", overflows).then):
                    emit.fail(errors.PAST_32_BITS)
            self._on_words(emit.word_local(result), op.operator, a.word, b.word)
            return
        if self._guards.can_fail:
            if risks := self._risks(op.operator, a, b):
                self._guards.fail_if(_any(risks))
            self._on_words(emit.word_local(result), op.operator, a.word, b.word)
            self.note_word(result)
            return
        branch = emit.branch("{}", _any(self._risks(op.operator, a, b) or [number(0)]))
        with emit.into(branch.otherwise):
            self._on_words(emit.word_local(result), op.operator, a.word, b.word)
            if result.type is I64:
                emit.let(emit.object_local(result), AS_OBJECT, 2 * MARK + 1)
        with emit.into(branch.then):
            template = f"({{}} {_SYMBOLS[op.operator]} {{}})"
            if op.operator in _BUILTINS:
                template = f"{_BUILTINS[op.operator]}({{}}, {{}})"
            self._from_object(result, code(template, self._whole(a), self._whole(b)), op.overflow)

    def _from_object(self, result: Value, value: Code, overflow: ops.Overflow) -> None:
        """Take a result from an int of any size."""
        emit = self._emit
        if result.type is I64:
            whole = emit.let(
                emit.object_local(result), "$wrap({})" if overflow is WRAPS else "{}", value
            )
            emit.let(emit.word_local(result), "int($word({}, {}))", whole, emit.line)
        elif overflow is WRAPS:
            emit.let(emit.word_local(result), "int({})", value)
        else:
            emit.let(emit.word_local(result), "int($fit({}, {}))", value, emit.line)

    def compare(self, op: ops.Compare) -> None:
        """Compare two words, or two objects if either operand is too large for its word."""
        emit = self._emit
        a, b = map(self._wide, op.args)
        result = emit.word_local(op.results[0])
        symbol = _COMPARISONS[op.predicate]
        side = "uint({})" if op.predicate in (Predicate.ULT, Predicate.ULE) else "{}"
        on_words = f"int({side} {symbol} {side})"
        marked = [code("int({} == {})", x.word, MARK) for x in (a, b) if x.object is not None]
        if not marked:
            emit.let(result, on_words, a.word, b.word, is_pure=True)
            return
        branch = emit.branch("{}", _any(marked))
        with emit.into(branch.otherwise):
            emit.let(result, on_words, a.word, b.word)
        with emit.into(branch.then):
            emit.let(result, f"int({{}} {symbol} {{}})", self._whole(a), self._whole(b))

    def convert(self, op: ops.Convert) -> None:
        """Change an integer's type. Widening needs no code."""
        emit = self._emit
        (result,) = op.results
        source = self._wide(op.args[0])
        if result.type is I64:
            self._extended[result] = op.args[0]
            return
        is_exact = source.object is None or op.overflow is ops.NEVER
        emit.let(emit.word_local(result), "{}", source.word, is_pure=is_exact)
        if not is_exact and op.overflow is GUARDED:
            self._guards.fail_if(code("int({} == {})", source.word, MARK))
        elif source.object is not None and not is_exact:
            with emit.into(emit.branch("{} == {}", source.word, MARK).then):
                self._from_object(result, code("{}", source.object), op.overflow)

    def boxed(self, value: Value, result: Local) -> Local:
        """Put an integer's or a bool's object in a local."""
        emit = self._emit
        source = self._wide(value)
        if value.type is BOOL:
            true, false = emit.object(TRUE), emit.object(FALSE)
            emit.let(result, "({} if {} else {})", true, source.word, false)
        elif source.object is None:
            self._box_word(source, result)
        else:
            marked = emit.branch("{} == {}", source.word, MARK)
            with emit.into(marked.then):
                emit.let(result, "{}", source.object)
            with emit.into(marked.otherwise):
                self._box_word(source, result)
        return result

    def _box_word(self, source: _Wide, result: Local) -> None:
        emit = self._emit
        word = source.word
        tagged = code("(int({}) << 1 | 1)", word)
        if source.range.within(SMALL):
            emit.let(result, AS_OBJECT, tagged)
        elif emit.is_rare:
            emit.let(result, _BOX, word, word)
        else:
            large = emit.branch(_IS_LARGE, word)
            with emit.into(large.then):
                emit.let(result, _BOX, word, word)
            with emit.into(large.otherwise):
                emit.let(result, AS_OBJECT, tagged)

    def box(self, op: ops.Box) -> None:
        """Turn an integer or a bool into an object."""
        self.boxed(op.args[0], self._emit.object_local(op.results[0]))

    def unbox(self, op: ops.Unbox) -> None:
        """Turn an object into an integer, with no call if it is a small int."""
        emit = self._emit
        (result,) = op.results
        source = emit.object(op.args[0])
        bits = emit.let(Local(), AS_WORD, source)
        word = emit.let(emit.word_local(result), "{} >> 1", bits)
        if result.type is I64:
            emit.let(emit.object_local(result), "{}", source)
        with emit.into(emit.branch("{}", self.is_not_small(bits, word)).then):
            is_checked_word = result.type is I32 and op.overflow is not WRAPS
            value = code("{}" if is_checked_word else "$integer({}, {})", source, emit.line)
            self._from_object(result, value, op.overflow)

    def read_table(self, op: ops.ReadTable) -> None:
        """Read a byte of a constant table."""
        emit = self._emit
        emit.let(
            emit.word_local(op.results[0]), "ptr8({})[0]", emit.word(op.args[0]), is_pure=True
        )

    def _argument(self, value: Value, bits: int | None) -> Part:
        """Viper boxes a word that it passes, which allocates nothing if that is small."""
        emit = self._emit
        if bits:
            return code("int({}) & {}", emit.word(value), (1 << bits) - 1)
        is_plain = emit.is_rare or bounds(value).within(SMALL)
        return emit.word(value) if is_plain else self.boxed(value, Local(is_object=True))

    def call_direct(self, op: ops.CallDirect) -> None:
        """Call the library's own function, for a kernel that was not inlined."""
        emit = self._emit
        path = op.callee.library_path
        callee = emit.preamble.library_function(path)
        arguments = list(map(self._argument, op.args, library.argument_bits(path)))
        call = f"int({callee}({', '.join(['{}'] * len(arguments))}))"
        emit.let(emit.word_local(op.results[0]), call, *arguments)
