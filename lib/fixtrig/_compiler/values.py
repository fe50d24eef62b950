"""Python's values as viper's locals.

Viper gives each local one type, and a conversion costs a call. So a value that may be an object
is kept in up to two forms, each with a flag that says whether it is there yet, and is converted
only when the program first needs the other form. Most of the flags prove constant, and vanish.
"""

from collections.abc import Sequence
from typing import NamedTuple

from fixtrig._compiler import ir
from fixtrig._compiler.ir import PREFIX, Do, Expr, Op, Set, Var, negation
from fixtrig._compiler.kinds import BOOL, INT, OBJECT, BufferType, is_word

_MOST_WAYS = 2  # values of uncertain form for which a line is written both ways
_MOST_GLOBALS = 24  # that are kept as words; each call must forget them all


class Value(NamedTuple):
    """A value and its kind. A form is valid where its flag is not 0."""

    kind: int
    word: Expr
    has_word: Expr
    object: Expr
    has_object: Expr


def word_value(word: Expr, kind: int = INT) -> Value:
    """An int, or a bool as 0 or 1."""
    return Value(kind, word, 1, "", 0)


class Variable(NamedTuple):
    """The locals that can hold a value of any kind."""

    word: Var
    has_word: Var
    object: Var
    has_object: Var

    def value(self, kind: int) -> Value:
        """What it holds, where the analysis says that it is of this kind."""
        if kind in (INT, BOOL):
            return word_value(self.word, kind)
        has_word = 1 if is_word(kind) else self.has_word
        return Value(kind, self.word, has_word, self.object, self.has_object if kind & INT else 1)


def variable(name: str = "") -> Variable:
    """A new one, named after the user's."""
    return Variable(Var(name), Var(), Var(name, True), Var())


class Buffer(NamedTuple):
    """A checked buffer. Unless `fresh`, its length is 0, so that no index takes the pointer."""

    kind: BufferType
    object: Var
    address: Var
    length: Var
    fresh: Var


class Converter(ir.Writer):
    """Writes the lines that touch objects, with the conversions that they need."""

    def __init__(self, wide: bool) -> None:
        super().__init__()
        self.wide = wide  # whether a word may have 64 bits
        self.buffers: list[Buffer] = []
        self.globals: dict[str, tuple[Var, Var]] = {}  # the word, and whether it is there

    def add_do(self, do: Do) -> None:
        """Add a line that may run the user's code."""
        self.add(do)
        self.distrust(do.effect)

    def distrust(self, effect: int) -> None:
        """Give up what code with this effect could have changed."""
        if effect >= ir.RUNS_METHODS:
            for buffer in self.buffers:
                self.add(Set(buffer.fresh, 0), Set(buffer.length, 0))
        if effect >= ir.CALLS:
            self.forget_globals()

    def forget_globals(self) -> None:
        """Have each global looked up again when it is next used."""
        self.add(*[Set(has_word, 0) for _, has_word in self.globals.values()])

    def _unbox(self, word: Var, has_word: Var, source: Expr) -> Var:
        with self.into(self.branch(has_word).otherwise):
            # The cast may run an __int__ method.
            self.add_do(Do(ir.UNBOX, [word], [source], ir.RUNS_METHODS))
            self.add(Set(has_word, 1))
        return word

    def global_word(self, name: str) -> Var:
        """A global as a word. It is looked up once, until a call or a `while` comes round."""
        if name not in self.globals and len(self.globals) == _MOST_GLOBALS:
            return self._unbox(self.hold(0), self.hold(0), name)
        word, has_word = self.globals.setdefault(name, (Var(name.lower()), Var()))
        return self.hold(self._unbox(word, has_word, name))

    def word(self, value: Value) -> Expr:
        """A value as an operand of arithmetic."""
        if value.has_word == 1:
            return value.word
        assert isinstance(value.word, Var) and isinstance(value.has_word, Var)
        return self._unbox(value.word, value.has_word, value.object)

    def object(self, value: Value) -> Expr:
        """A value as an object. Viper has no cast that boxes, so this calls int or bool."""
        if value.has_object == 1:
            return value.object
        boxed = Var(is_object=True)
        text = "{} = %sbool({})" % PREFIX if value.kind == BOOL else ir.BOX
        boxing = Do(text, [boxed], [value.word], ir.NOTHING)
        if value.has_object == 0:
            self.add(boxing)
        else:
            self.add(ir.If(value.has_object, [Set(boxed, value.object)], [boxing]))
        return boxed

    def truth(self, value: Value) -> Expr:
        """A word that is 0 if a value is false."""
        if is_word(value.kind):
            return value.word
        truth = Var()
        choice = self.branch(value.has_word if value.kind & INT else 0)
        choice.then.append(Set(truth, value.word))
        with self.into(choice.otherwise):
            self.add_do(Do("{} = int(bool({}))", [truth], [value.object], ir.RUNS_METHODS))
        return truth

    def store(self, target: Variable, value: Value) -> None:
        """Assign, with no conversion, except that only an object remembers that it is a bool."""
        if value.kind == BOOL:
            value = value._replace(object=self.object(value), has_object=1)
        if value.has_object != 0:
            self.add(Set(target.object, value.object))
        self.add(Set(target.word, value.word), Set(target.has_word, value.has_word))
        self.add(Set(target.has_object, value.has_object))

    def temporary(self) -> Variable:
        """A new variable. Its object is set, or it would seem to be needed from the first line."""
        new = variable()
        self.add(Set(new.object, '""'))
        return new

    def kept(self, value: Value) -> Value:
        """A copy that later assignments do not change."""
        copy = self.temporary()
        self.store(copy, value)
        return copy.value(value.kind)

    def object_value(self, source: Expr) -> Value:
        """The value of an object local, or of a literal."""
        return Value(OBJECT, self.hold(0), self.hold(0), source, 1)

    def do(
        self, text: str, outputs: Sequence[Var], inputs: Sequence[Value | Expr], effect: int
    ) -> None:
        """Add a line in which viper itself boxes each input that is given as a Value."""
        mixed = [
            at
            for at, v in enumerate(inputs)
            if isinstance(v, Value) and isinstance(v.has_object, Var)
        ]
        ready = list(inputs)
        if 0 < len(mixed) <= _MOST_WAYS:
            value = inputs[mixed[0]]
            assert isinstance(value, Value)
            choice = self.branch(value.has_object)
            for block, form in ((choice.then, value.object), (choice.otherwise, value.word)):
                ready[mixed[0]] = form
                with self.into(block):
                    self.do(text, outputs, ready, effect)
        else:
            self.add_do(Do(text, outputs, list(map(self._boxable, ready)), effect))

    def _boxable(self, value: Value | Expr) -> Expr:
        if not isinstance(value, Value):
            return value
        if value.has_object != 0:
            return self.object(value)
        return Op("bool", value.word, 0) if value.kind == BOOL else value.word

    def result(self, text: str, inputs: Sequence[Value | Expr], effect: int) -> Value:
        """The object that a viper expression gives."""
        var = Var(is_object=True)
        self.do("{} = " + text, [var], inputs, effect)
        return self.object_value(var)

    def leave_unless(self, condition: Expr) -> None:
        """Break out of the open loop if a word is 0."""
        self.branch(negation(condition)).then.append(ir.BREAK)
