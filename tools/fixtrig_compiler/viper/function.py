"""One function as a viper tree: its values and its control flow."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.ops import Block, Op, SideEffect
from fixtrig_compiler.ir.values import Built, Int, Label, Literal, Table, Value
from fixtrig_compiler.ranges import SMALL
from fixtrig_compiler.viper import support
from fixtrig_compiler.viper.tree import (
    Branch,
    Code,
    Local,
    Part,
    Simple,
    Statement,
    While,
    code,
    number,
    verbatim,
)

AS_WORD, AS_OBJECT = "({} if 1 else 0)", '({} if 1 else "")'  # `support` explains these


@dataclass
class Unit:
    """What a file's functions share: its failures, and a global for each constant."""

    failures: list[Failure] = field(default_factory=lambda: list(support.FAILURES))
    constants: dict[str, str] = field(default_factory=dict)  # by their sources
    imports: set[str] = field(default_factory=set)  # the paths of the library's functions
    tables: dict[str, bytes] = field(default_factory=dict)
    counters: int = support.FIXED_COUNTERS  # each function that may recurse adds one


def built_name(line: int, prefix: str = "$") -> str:
    """The global that holds the viper for the `def` on a line."""
    return f"{prefix}line{line}"


@dataclass
class _Open:
    """A `while` that is being written. A `break` from deeper within leaves it by a flag."""

    labels: list[Label]
    flag: Local | None = None
    passed: dict[Local, None] = field(default_factory=dict)  # the flags of those further out


class Writer:
    """Has a method for each operation on control. Its subclasses have the rest."""

    def __init__(self, unit: Unit, is_32_bit: bool) -> None:
        self.unit, self.is_32_bit = unit, is_32_bit
        self.body: list[Statement] = []
        self.entry: list[Statement] = []
        self.line, self.is_rare = 0, False
        self._locals: dict[Hashable, Local] = {}
        self._open: list[_Open] = []

    def local(self, key: Hashable, is_object: bool = False) -> Local:
        """The same local, for the same key."""
        return self._locals.setdefault((key, is_object), Local(is_object))

    def let(
        self, target: Local, template: str, *parts: Part | int, is_pure: bool = False
    ) -> Local:
        """Assign to a local."""
        self.body.append(Simple([target], code(template, *parts), is_pure))
        return target

    def do(self, template: str, *parts: Part | int, is_expression: bool = False) -> None:
        """Append a statement that assigns to no local."""
        self.body.append(Simple([], code(template, *parts), is_expression=is_expression))

    @contextmanager
    def into(self, block: list[Statement]) -> Iterator[None]:
        """Append to another block meanwhile."""
        outer, self.body = self.body, block
        yield
        self.body = outer

    def branch(self, template: str, *parts: Part | int) -> Branch:
        """An `if` whose arms are yet to be filled."""
        self.body.append(branch := Branch(code(template, *parts)))
        return branch

    def word(self, value: Value) -> Part:
        """An integer's word."""
        if isinstance(value, Int):
            return number(value.value)
        if not isinstance(value, Table):
            return self.local(value)
        if (value, False) not in self._locals:  # a pointer costs a call, so it is fetched once
            self.unit.tables[value.name] = value.data
            with self.into(self.entry):
                self.let(self.local(value), f"int(ptr8(${value.name}))")
        return self.local(value)

    def object(self, value: Value) -> Part:
        """An object. Viper gives other types to None, True and numbers, so those need more."""
        if isinstance(value, Built):
            return Code(built_name(value.line))
        if not isinstance(value, Literal):
            return self.local(value, True)
        if value.value is not None and SMALL.holds(value.value):
            return self.let(Local(True), AS_OBJECT, 2 * value.value + 1)
        if value.source.removeprefix("b").startswith(("'", '"')):
            return verbatim(value.source)
        constants = self.unit.constants
        return Code(constants.setdefault(value.source, f"$constant{len(constants)}"))

    def fail(self, failure: Failure) -> None:
        """Raise one of our own errors."""
        self.unit.failures += [failure] * (failure not in self.unit.failures)
        index = self.unit.failures.index(failure)
        self.do("$raise({}, {})", index, self.line, is_expression=True)

    def block(self, block: Block) -> None:
        """Write each operation."""
        for op in block:
            self.line = op.line
            getattr(self, f"_{type(op).__name__}")(op)
            if op.side_effect is SideEffect.RUNS_CODE and not isinstance(op, ops.GetMethod):
                self.after_code()

    def after_code(self) -> None:
        """What must follow an operation that may have run any Python."""

    def at_a_meeting(self) -> None:
        """Forget what only one path knew."""

    def _Fail(self, op: ops.Fail) -> None:
        self.fail(op.failure)

    def _Return(self, op: Op) -> None:
        is_none = op.args == [Literal("None")]
        self.do(
            "return" if is_none else "return {}", *([] if is_none else map(self.object, op.args))
        )

    def _Raise(self, op: Op) -> None:
        # Viper would ignore None, which raises TypeError as typed, as 0 does.
        exception = self.object(op.args[0])
        self.do("raise {}({})", self.object(Literal("lambda e: 0 if e is None else e")), exception)

    def _If(self, op: ops.If) -> None:
        branch, was_rare = self.branch("{}", self.word(op.args[0])), self.is_rare
        for arm, block in ((branch.then, op.then), (branch.otherwise, op.otherwise)):
            self.is_rare = was_rare or (op.rare and block is op.then)
            with self.into(arm):
                self.block(block)
            self.at_a_meeting()

    def _Scope(self, op: ops.Scope) -> None:
        earlier = (inner for inner in queries.walk(op.body[:-1]) if isinstance(inner, ops.Break))
        if isinstance(op.body[-1], ops.Loop) and all(
            jump.label is not op.label for jump in earlier
        ):
            self.block(op.body[:-1])  # to leave the loop is to leave the scope
            self._while(op.body[-1], [op.label])
        else:
            self._while(op, [])

    def _Loop(self, op: ops.Loop) -> None:
        self._while(op, [])

    def _while(self, op: ops.Scope, aliases: list[Label]) -> None:
        loop = While(repeats=isinstance(op, ops.Loop))
        self._open.append(ours := _Open([op.label, *aliases]))
        self.at_a_meeting()
        with self.into(loop.body):
            self.block(op.body)
            if not loop.repeats:
                self.do("break")
        self._open.pop()
        self.at_a_meeting()
        if ours.flag:
            self.let(ours.flag, "0")
        self.body.append(loop)
        for flag in ours.passed:
            with self.into(self.branch("{}", flag).then):
                self.do("break")

    def _Break(self, op: ops.Break) -> None:
        depth = next(at for at, outer in enumerate(self._open) if op.label in outer.labels)
        target, crossed = self._open[depth], self._open[depth + 1 :]
        if crossed:
            target.flag = self.let(target.flag or Local(), "1")
            for inner in crossed:
                inner.passed[target.flag] = None
        self.do("break")
