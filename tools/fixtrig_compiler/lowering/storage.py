"""Storage: the variables that keep a term, for a local or for a part of an expression."""

from dataclasses import replace

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.ops import GUARDED, WRAPS
from fixtrig_compiler.ir.values import BITS, BOOL, NONE, OBJECT, UNDEFINED, Int, Type, Value, Var
from fixtrig_compiler.lowering import numbers
from fixtrig_compiler.lowering.builder import FunctionBuilder
from fixtrig_compiler.lowering.integers import fast_path, guard_leaves, type_for
from fixtrig_compiler.lowering.terms import Dual, Term, Tree


class PlainStorage:
    """One variable. It holds any object, or else it raises for all but an int of its type."""

    def __init__(self, builder: FunctionBuilder, name: str, type: Type) -> None:
        self._builder = builder
        self._variable = Var(name, type)

    def load(self) -> Value:
        """What it holds."""
        return self._builder.get(self._variable)

    def store(self, term: Term) -> None:
        """Apply any operators of a term, and keep its value."""
        builder, type = self._builder, self._variable.type
        if type is OBJECT:
            builder.set(self._variable, numbers.as_object(builder, term))
        else:
            builder.set(self._variable, numbers.as_integer(builder, term, type))

    def clear(self) -> None:
        """Give it a value that keeps no object alive."""
        type = self._variable.type
        self._builder.set(self._variable, NONE if type is OBJECT else Int(type, 0))


class DualStorage:
    """Three variables that hold any value, as a dual whose word has this `type`."""

    def __init__(
        self, builder: FunctionBuilder, name: str, type: Type, may_wrap: bool = False
    ) -> None:
        self._builder = builder
        self._type = type
        boxed = Var(f"{name}.object", OBJECT)
        is_boxed = Var(f"{name}.is_boxed", BOOL, flag_of=boxed)
        self._variables = [Var(name, type, may_wrap), is_boxed, boxed]

    def load(self) -> Dual:
        """What it holds."""
        word, is_boxed, boxed = map(self._builder.get, self._variables)
        return Dual(word, is_boxed, boxed)

    def set(self, dual: Dual) -> None:
        """Keep a dual whose word has the storage's own type."""
        for variable, part in zip(self._variables, dual.parts, strict=True):
            self._builder.set(variable, part)

    def store(self, term: Term) -> None:
        """Apply any operators of a term, and keep its value."""
        builder = self._builder
        if isinstance(term, Tree):
            numbers.on_each_path(builder, term, self._store_from_a_path)
        elif isinstance(term, Dual):
            self.set(self._fitted(term))
        elif term.type is OBJECT:
            self.set(numbers.split(builder, term, self._type))
        else:
            self.set(self._fitted(Dual.of_word(term)))

    def clear(self) -> None:
        """Give it a value that keeps no object alive."""
        self.set(Dual(Int(self._type, 0), Int(BOOL, 0), UNDEFINED))

    def _store_from_a_path(self, value: Value) -> None:
        if BOOL not in (value.type, self._type) and value.type is not OBJECT:
            value = self._builder.convert(value, self._type, GUARDED)
        self.store(value)

    def _fitted(self, dual: Dual) -> Dual:
        builder, type = self._builder, dual.word.type
        if (type is BOOL) != (self._type is BOOL):  # True is not 1, so it stays an object
            return numbers.split(builder, numbers.as_object(builder, dual), self._type)
        if BITS[type] > BITS[self._type]:
            return numbers.narrowed(builder, dual, self._type)
        return replace(dual, word=builder.convert(dual.word, self._type))


Storage = PlainStorage | DualStorage


def settled(builder: FunctionBuilder, term: Term, word: Type | None = None) -> Value | Dual:
    """Apply any operators of a term now, so that other code can come before its user.

    `word` is the type for an int that is exact, by default the widest.
    """
    if not isinstance(term, Tree):
        return term
    if builder.is_compact:
        return numbers.slow_path(builder, term)
    if term.demand is None:
        storage = DualStorage(
            builder, "part", BOOL if term.is_comparison else word or builder.widest
        )
        storage.store(term)
        return storage.load()

    type = type_for(term.demand)
    storage = DualStorage(builder, "part", type, may_wrap=True)
    guarded = builder.add(ops.Guarded())
    with builder.into(guarded.body):
        guard_leaves(builder, [term])
        storage.set(Dual.of_word(builder.convert(fast_path(builder, term), type, WRAPS)))
    with builder.into(guarded.fallback):
        storage.set(Dual(Int(type, 0), Int(BOOL, 1), numbers.slow_path(builder, term)))
    return replace(storage.load(), whole=term)
