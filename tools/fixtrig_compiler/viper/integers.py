"""The operations on integers, and their boxes.

An i64 is a word and an object, as `support.MARK` says. An operation that could pass a word first
tests that its operands are small enough not to, and otherwise does it again on objects. So it
means the same where a word has 64 bits.
"""

from typing import NamedTuple

from fixtrig_compiler import errors
from fixtrig_compiler.analysis import library
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import CHECKED, WRAPS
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
from fixtrig_compiler.ranges import INT32, SMALL, Range, signed
from fixtrig_compiler.viper.function import AS_OBJECT, AS_WORD, Unit, Writer
from fixtrig_compiler.viper.support import MARK
from fixtrig_compiler.viper.tree import Code, Local, Part, code, number

_SYMBOLS = {"add": "+", "sub": "-", "mul": "*", "div": "//", "mod": "%", "shl": "<<", "sar": ">>"}
_SYMBOLS |= {"bounded_div": "//", "and": "&", "or": "|", "xor": "^", "min": "<", "max": ">"}
_SYMBOLS |= {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "ult": "<", "ule": "<="}
_SAFE_BITS = 30  # a sum or a quotient of operands with so many fits a word
_BOX = "$box(int({}) >> 16, int({}) & 0xFFFF)"
_IS_LARGE = "(({} >> 30) + 1 >> 1)"


class _Wide(NamedTuple):
    """With no object, the word is the value, whatever that is."""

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


class Integers(Writer):
    """Each result has locals of its own, which `slots` then shares out."""

    def __init__(self, unit: Unit, is_32_bit: bool) -> None:
        super().__init__(unit, is_32_bit)
        self._extended: dict[Value, Value] = {}  # the i64s that are only words

    def _wide(self, value: Value) -> _Wide:
        span = bounds(value)
        if isinstance(value, Int) and not INT32.holds(value.value):
            return _Wide(number(MARK), self.object(literal(value.value)), span)
        if isinstance(value, Int) or value.type is not I64 or value in self._extended:
            return _Wide(self.word(self._extended.get(value, value)), None, span)
        return _Wide(self.local(value), self.local(value, True), span)

    def _whole(self, operand: _Wide) -> Code:
        """An operand as an object."""
        if operand.object is None:
            return code("$int({})", operand.word)
        return code("$whole({}, {})", operand.word, operand.object)

    def _copy(self, target: Value | Var, source: _Wide) -> None:
        self.let(self.local(target), "{}", source.word)
        if source.object is None:
            self.let(self.local(target, True), AS_OBJECT, 2 * MARK + 1)
        else:
            self.let(self.local(target, True), "{}", source.object)

    def _Get(self, op: ops.Get) -> None:
        (result,), is_object = op.results, op.var.type is OBJECT
        if op.var.type is I64:
            self._copy(result, _Wide(self.local(op.var), self.local(op.var, True), bounds(result)))
        else:
            self.let(
                self.local(result, is_object), "{}", self.local(op.var, is_object), is_pure=True
            )

    def _Set(self, op: ops.Set) -> None:
        if op.var.type is I64:
            self._copy(op.var, self._wide(op.args[0]))
        elif op.var.type is OBJECT:
            self.let(self.local(op.var, True), "{}", self.object(op.args[0]))
        else:
            self.let(self.local(op.var), "{}", self.word(op.args[0]))

    def _on_words(self, result: Local, operator: str, a: Part, b: Part) -> None:
        if isinstance(a, Code) and isinstance(b, Code):  # or the parser would fold them
            a = code("int({})", a)
        if operator == "shr":
            self.let(result, "int(uint({}) >> {})", a, b, is_pure=True)
        elif operator in ("min", "max"):
            self.let(result, f"({{}} if {{}} {_SYMBOLS[operator]} {{}} else {{}})", a, a, b, b)
        else:
            self.let(result, f"({{}} {_SYMBOLS[operator]} {{}})", a, b, is_pure=True)

    def _risks(self, operator: str, a: _Wide, b: _Wide) -> list[Code]:
        """Words that are all 0 only if the operation can be done in words."""
        if operator == "mul" and b.range.low == b.range.high and b.range.size >> _SAFE_BITS == 0:
            return _beyond(a, min(_SAFE_BITS, 32 - b.range.size.bit_length()))
        risks = _beyond(a, _SAFE_BITS) + _beyond(b, _SAFE_BITS)
        if operator == "mul":  # at most one has a high half, and that times the other has 15 bits
            x, y = (
                self.let(Local(), "{} * ({} >> 31 | 1)", side.word, side.word) for side in (a, b)
            )
            crossed = "(({} >> 15) * {} + ({} >> 15) * {} >> 15)"
            return [*risks, code("({} >> 15) * ({} >> 15)", x, y), code(crossed, x, y, y, x)]
        if operator == "shl":
            bits = min(16, a.range.size.bit_length() + 1)
            return [*_beyond(a, bits), code("int(uint({}) > uint({}))", b.word, 32 - bits)]
        return (
            [*risks, code("({} >> 5)", b.word)]
            if operator == "sar" and b.range.high > 31
            else risks
        )

    def _overflows(self, operator: str, a: _Wide, b: _Wide) -> Code | None:
        """A word that is not 0 just when an operation on words passes 32 bits, if there is one.

        Half of a sum or a difference always fits, and it has 31 bits just when the whole has 32.
        """
        x, y = (
            side.word if isinstance(side.word, Local) else code("int({})", side.word)
            for side in (a, b)
        )
        if operator == "add":
            return code(_IS_LARGE, code("(({} >> 1) + ({} >> 1) + ({} & {} & 1))", x, y, x, y))
        if operator == "sub":
            return code(
                _IS_LARGE, code("(({} >> 1) - ({} >> 1) - (({} ^ 1) & {} & 1))", x, y, x, y)
            )
        if operator == "mul" and b.range.low == b.range.high > 0:
            least, most = -(-INT32.low // b.range.low), INT32.high // b.range.low
            return code("int(uint({} - {}) > uint({}))", x, least, most - least)
        return None

    def _Arith(self, op: ops.Arith) -> None:
        (result,), (a, b) = op.results, map(self._wide, op.args)
        # MicroPython's division moves the dividend away from 0, by up to the divisor.
        may_move = op.operator == "div" and not INT32.holds(a.range.size + b.range.size)
        is_plain = op.overflow is WRAPS or (op.overflow is not CHECKED and not may_move)
        if result.type is not I64 and is_plain:
            self._on_words(self.local(result), op.operator, a.word, b.word)
            return
        if result.type is I32 and (overflows := self._overflows(op.operator, a, b)):
            with self.into(self.branch("{}", overflows).then):
                self.fail(errors.PAST_32_BITS)
            self._on_words(self.local(result), op.operator, a.word, b.word)
            return
        branch = self.branch("{}", _any(self._risks(op.operator, a, b) or [number(0)]))
        with self.into(branch.otherwise):
            self._on_words(self.local(result), op.operator, a.word, b.word)
            if result.type is I64:
                self.let(self.local(result, True), AS_OBJECT, 2 * MARK + 1)
        with self.into(branch.then):
            template = f"({{}} {_SYMBOLS[op.operator]} {{}})"
            if op.operator in ("min", "max"):
                template = f"${op.operator}({{}}, {{}})"
            self._from_object(result, code(template, self._whole(a), self._whole(b)), op.overflow)

    def _from_object(self, result: Value, value: Code, overflow: ops.Overflow) -> None:
        """Take a result from an int of any size."""
        if result.type is I64:
            whole = self.let(
                self.local(result, True), "$wrap({})" if overflow is WRAPS else "{}", value
            )
            self.let(self.local(result), "int($word({}, {}))", whole, self.line)
        elif overflow is WRAPS:
            self.let(self.local(result), "int({})", value)
        else:
            self.let(self.local(result), "int($fit({}, {}))", value, self.line)

    def _Compare(self, op: ops.Compare) -> None:
        (a, b), result, symbol = (
            map(self._wide, op.args),
            self.local(op.results[0]),
            _SYMBOLS[op.predicate],
        )
        side = "uint({})" if op.predicate.startswith("u") else "{}"
        marked = [code("int({} == {})", x.word, MARK) for x in (a, b) if x.object is not None]
        branch = self.branch("{}", _any(marked)) if marked else None
        with self.into(branch.otherwise if branch else self.body):
            self.let(result, f"int({side} {symbol} {side})", a.word, b.word, is_pure=not branch)
        if branch:
            with self.into(branch.then):
                self.let(result, f"int({{}} {symbol} {{}})", self._whole(a), self._whole(b))

    def _Convert(self, op: ops.Convert) -> None:
        (result,), source = op.results, self._wide(op.args[0])
        if result.type is I64:
            self._extended[result] = op.args[0]
            return
        is_exact = source.object is None or op.overflow is ops.NEVER
        self.let(self.local(result), "{}", source.word, is_pure=is_exact)
        if source.object is not None and not is_exact:
            with self.into(self.branch("{} == {}", source.word, MARK).then):
                self._from_object(result, code("{}", source.object), op.overflow)

    def boxed(self, value: Value, result: Local) -> Local:
        """Put an integer's or a bool's object in a local."""
        source = self._wide(value)
        word = source.word
        if value.type is BOOL:
            return self.let(
                result, "({} if {} else {})", self.object(TRUE), word, self.object(FALSE)
            )
        with self.into(self.body):
            if source.object is not None:
                marked = self.branch("{} == {}", word, MARK)
                with self.into(marked.then):
                    self.let(result, "{}", source.object)
                self.body = marked.otherwise
            if self.is_rare and not source.range.within(SMALL):
                return self.let(result, _BOX, word, word)
            if not source.range.within(SMALL):
                large = self.branch(_IS_LARGE, word)
                with self.into(large.then):
                    self.let(result, _BOX, word, word)
                self.body = large.otherwise
            return self.let(result, AS_OBJECT, code("(int({}) << 1 | 1)", word))

    def _Box(self, op: ops.Box) -> None:
        self.boxed(op.args[0], self.local(op.results[0], True))

    def _Unbox(self, op: ops.Unbox) -> None:
        (result,), source = op.results, self.object(op.args[0])
        bits = self.let(Local(), AS_WORD, source)
        word = self.let(self.local(result), "{} >> 1", bits)
        if result.type is I64:
            self.let(self.local(result, True), "{}", source)
        tests = [code("({} & 1 ^ 1)", bits), *[code(_IS_LARGE, word)] * (not self.is_32_bit)]
        with self.into(self.branch("{}", _any(tests)).then):
            is_checked_word = result.type is I32 and op.overflow is not WRAPS
            value = code("{}" if is_checked_word else "$integer({}, {})", source, self.line)
            self._from_object(result, value, op.overflow)

    def _ReadTable(self, op: ops.ReadTable) -> None:
        self.let(self.local(op.results[0]), "ptr8({})[0]", self.word(op.args[0]), is_pure=True)

    def _argument(self, value: Value, bits: int | None) -> Part:
        """Viper boxes a word that it passes, which allocates nothing if that is small."""
        if bits:
            return code("int({}) & {}", self.word(value), (1 << bits) - 1)
        is_plain = self.is_rare or bounds(value).within(SMALL)
        return self.word(value) if is_plain else self.boxed(value, Local(True))

    def _CallDirect(self, op: ops.CallDirect) -> None:
        """One that was not inlined is the library's own."""
        path = op.callee.library_path
        self.unit.imports.add(path)
        arguments = list(map(self._argument, op.args, library.argument_bits(path)))
        call = f"int(${path.replace('.', '_')}({', '.join(['{}'] * len(arguments))}))"
        self.let(self.local(op.results[0]), call, *arguments)
