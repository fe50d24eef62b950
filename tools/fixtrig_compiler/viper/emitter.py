"""Appending statements to a function's tree, and naming the IR's values within them."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import UNDEFINED, Built, Int, Literal, Table, Value
from fixtrig_compiler.ranges import SMALL
from fixtrig_compiler.viper.preamble import Preamble, built_name
from fixtrig_compiler.viper.tree import (
    Branch,
    Code,
    Local,
    Part,
    Simple,
    Statement,
    code,
    number,
    verbatim,
)

# Templates that keep a value's bits and change its type. `support` explains them.
AS_WORD = "({} if 1 else 0)"
AS_OBJECT = '({} if 1 else "")'


class Emitter:
    """Builds the tree of one function. Every part of the writer appends through it.

    `preamble` takes what the function needs of its module. `is_32_bit` says that a word is known
    to have 32 bits; otherwise the code must also be right for 64.

    A method that takes a `template` and `parts` passes them to `tree.code`.
    """

    def __init__(self, preamble: Preamble, is_32_bit: bool) -> None:
        self.preamble = preamble
        self.is_32_bit = is_32_bit
        self.line = ops.CALLERS_LINE  # of the operation that is being written
        self.is_rare = False  # whether that is seldom run, and so should be small
        self._entry: list[Statement] = []
        self._body: list[Statement] = []
        self._block = self._body
        self._locals: dict[tuple[Hashable, bool], Local] = {}
        self._table_addresses: dict[Table, Local] = {}

    def statements(self) -> list[Statement]:
        """The function's statements so far."""
        return [*self._entry, *self._body]

    # Where statements go

    @property
    def block(self) -> list[Statement]:
        """The block to which statements are being appended."""
        return self._block

    def start_line(self, line: int) -> None:
        """Report errors at this line of the user's file from now on."""
        self.line = line

    @contextmanager
    def into(self, block: list[Statement], is_rare: bool = False) -> Iterator[None]:
        """Append to another block, for the length of a `with` statement."""
        outer_block, was_rare = self._block, self.is_rare
        self._block = block
        self.is_rare = was_rare or is_rare
        yield
        self._block = outer_block
        self.is_rare = was_rare

    @contextmanager
    def at_entry(self) -> Iterator[None]:
        """Append to the statements that run first, for the length of a `with` statement."""
        with self.into(self._entry):
            yield

    def position(self) -> int:
        """The end of the current block, for `take_since`."""
        return len(self._block)

    def take_since(self, position: int) -> list[Statement]:
        """Remove the statements that follow a position in the current block, and return them."""
        taken = self._block[position:]
        del self._block[position:]
        return taken

    # Statements

    def add(self, *statements: Statement) -> None:
        """Append statements that are already built."""
        self._block.extend(statements)

    def let(
        self, target: Local, template: str, *parts: Part | int, is_pure: bool = False
    ) -> Local:
        """Assign to a local, and return it. A value that `is_pure` may move to its use."""
        self.add(Simple([target], code(template, *parts), is_pure))
        return target

    def do(self, template: str, *parts: Part | int, is_expression: bool = False) -> None:
        """Append a statement that assigns to no local. A bare call `is_expression`."""
        self.add(Simple([], code(template, *parts), is_expression=is_expression))

    def branch(self, template: str, *parts: Part | int) -> Branch:
        """Append an `if`, whose arms the caller then fills."""
        branch = Branch(code(template, *parts))
        self.add(branch)
        return branch

    def fail(self, failure: Failure) -> None:
        """Raise one of our own errors, at the current line."""
        failure_number = self.preamble.failure_number(failure)
        self.do("$raise({}, {})", failure_number, self.line, is_expression=True)

    # Values

    def word_local(self, key: Hashable) -> Local:
        """The local for the word that belongs to a key, such as a temporary or a variable."""
        return self._locals.setdefault((key, False), Local())

    def object_local(self, key: Hashable) -> Local:
        """The local for the object that belongs to a key. A key may have a word as well."""
        return self._locals.setdefault((key, True), Local(is_object=True))

    def word(self, value: Value) -> Part:
        """An expression for an integer or a bool, as a word."""
        match value:
            case Int():
                return number(value.value)
            case Table():
                return self._table_address(value)
        return self.word_local(value)

    def _table_address(self, table: Table) -> Local:
        """Taking a pointer costs a call, so that is done once, at the function's entry."""
        if table not in self._table_addresses:
            with self.at_entry():
                address = self.let(Local(), f"int(ptr8({self.preamble.table(table)}))")
            self._table_addresses[table] = address
        return self._table_addresses[table]

    def object(self, value: Value) -> Part:
        """An expression for a value whose type is object."""
        match value:
            case Built():
                return Code(built_name(value.line))
            case Literal():
                return self._literal(value)
        return self.object_local(value)

    def _literal(self, literal: Literal) -> Part:
        """Viper gives other types to None, True and numbers, so only a string is left as it is."""
        if literal == UNDEFINED:
            return Code("''")
        if literal.value is not None and SMALL.holds(literal.value):
            tagged = 2 * literal.value + 1
            return self.let(Local(is_object=True), AS_OBJECT, tagged)
        if literal.source.removeprefix("b").startswith(("'", '"')):
            return verbatim(literal.source)
        return Code(self.preamble.constant(literal.source))
