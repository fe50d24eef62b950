"""The IR's builder, with what lowering a user's function adds to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.ops import CHECKED, Overflow
from fixtrig_compiler.ir.values import BOOL, I64, OBJECT, Int, Type, Value
from fixtrig_compiler.operators import Predicate


class FunctionBuilder(Builder):
    """Appends the operations of a user's function. It knows nothing of the syntax tree.

    `widest` is the largest type that the back end wants for the word of a dual. While it
    `is_compact`, code gets only its slow path.
    """

    def __init__(self, line: int, widest: Type, is_compact: bool) -> None:
        super().__init__([], line)
        self.widest = widest
        self.is_compact = is_compact

    @contextmanager
    def in_loop(self) -> Iterator[None]:
        """Append the body of a loop, which is never compact, for the length of a `with`."""
        was_compact = self.is_compact
        self.is_compact = False
        yield
        self.is_compact = was_compact

    @contextmanager
    def at_line(self, line: int) -> Iterator[None]:
        """Give new operations this line of the user's file, for the length of a `with`."""
        outer = self.line
        self.line = line
        yield
        self.line = outer

    def convert(self, value: Value, wanted: Type, overflow: Overflow = CHECKED) -> Value:
        """Convert as `Builder` does, but keep a widened constant as a constant.

        A power needs to see that its exponent is constant, in order to be unrolled.
        """
        if isinstance(value, Int) and wanted is I64:
            return Int(I64, value.value)
        return super().convert(value, wanted, overflow)

    def truth(self, value: Value) -> Value:
        """The bool that `if` would make of a value of any type."""
        if value.type is BOOL:
            return value
        if value.type is OBJECT:
            return self.value(ops.Truth(), BOOL, value)
        return self.compare(Predicate.NE, value, 0)

    def get_method(self, owner: Value, name: str) -> list[Value]:
        """Look up a method, and return the first two arguments for its `CallMethod`."""
        return self.values(ops.GetMethod(name), [OBJECT, OBJECT], owner)
