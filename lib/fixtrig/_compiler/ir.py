"""The small language between the user's Python and viper, on which the optimising is done.

An expression has no effects, so it may be dropped or repeated. All that touches an object or a
buffer is a `Do`: one line of viper, which the passes keep in order.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from fixtrig._compiler.library import Range

PREFIX = "_fast_"  # of the globals that a built file gains


class Var:
    """A local: a machine word, or else an object."""

    def __init__(self, name: str = "", is_object: bool = False) -> None:
        self.name, self.is_object = name, is_object


class Op(NamedTuple):
    """An operation on words, which wraps. A comparison gives 0 or 1.

    It is one of Python's + - * // % & | ^ << >> < ==, or `u>>` and `u<`, which are unsigned, or
    `byte`, which reads a constant table at left + right. `and` and `or` stand only in conditions.
    """

    op: str
    left: "Expr"
    right: "Expr"


COMMUTATIVE = ("+", "*", "&", "|", "^", "==")
Expr = int | str | Var | Op  # a str is the text of an object: a literal, or one of our globals

# What a `Do` may do besides set its outputs. Each includes those before it.
NOTHING, RAISES, RUNS_METHODS, CALLS = range(4)


# The lines that the passes do know.
UNBOX = "{} = int({})"
BOX = "{} = %sint({})" % PREFIX
CHECK = PREFIX + "check"  # the start of a line
LENGTH = "{} = int(%slen({}))" % PREFIX  # of a checked buffer, if its effect is NOTHING
# Guesses at how often a loop comes round.
FEW_ROUNDS, MANY_ROUNDS = 2, 32


class Set(NamedTuple):
    var: Var
    value: Expr


class Do(NamedTuple):
    """A line of viper, with a {} for each output and then for each input."""

    text: str
    outputs: Sequence[Var]
    inputs: Sequence[Expr]
    effect: int


class Call(NamedTuple):
    """A call to the library, until the ranges of its arguments are known and it is expanded."""

    var: Var
    path: str
    arguments: Sequence[Expr]
    ranges: Sequence[Range] = ()


class Assume(NamedTuple):
    """A range that is known for a reason which the arithmetic does not show."""

    var: Var
    values: Range


class Jump(NamedTuple):
    """`break`, `continue`, or a `raise` or `return` with a {} for its value."""

    text: str
    inputs: Sequence[Expr] = ()


class If(NamedTuple):
    """A choice. liveness.py fills in the locals that are read after it, and from within it on."""

    condition: Expr
    then: "Block"
    otherwise: "Block"
    is_access: bool = False  # to an item, by the pointer if `index u< length` and else the object
    live_after: frozenset[Var] = frozenset()
    live_within: frozenset[Var] = frozenset()


class Loop(NamedTuple):
    """`while True`, or with `each`, a `for` that sets one local from the object in another."""

    body: "Block"
    each: tuple[Var, Expr] | None = None
    rounds: int = 1
    live_at_top: frozenset[Var] = frozenset()
    live_after: frozenset[Var] = frozenset()


Statement = Set | Do | Call | Assume | Jump | If | Loop
Block = list[Statement]
BREAK, CONTINUE = Jump("break"), Jump("continue")


def negation(condition: Expr) -> Expr:
    """1 where a word is 0, and otherwise 0."""
    return Op("==", condition, 0)


def variables(*expressions: Expr) -> Iterator[Var]:
    """Each use of a local."""
    waiting = list(expressions)
    while waiting:
        expression = waiting.pop()
        if isinstance(expression, Op):
            waiting += [expression.left, expression.right]
        elif isinstance(expression, Var):
            yield expression


def blocks(statement: Statement) -> list[Block]:
    """The blocks directly within a statement."""
    if isinstance(statement, If):
        return [statement.then, statement.otherwise]
    return [statement.body] if isinstance(statement, Loop) else []


def with_blocks(statement: Statement, change: Callable[[Block], Block]) -> Statement:
    """A statement with a change to each of the blocks directly within it."""
    if isinstance(statement, If):
        then, otherwise = map(change, blocks(statement))
        return statement._replace(then=then, otherwise=otherwise)
    if isinstance(statement, Loop):
        return statement._replace(body=change(statement.body))
    return statement


def walk(block: Block) -> Iterator[Statement]:
    """Every statement, at any depth."""
    for statement in block:
        yield statement
        for inner in blocks(statement):
            yield from walk(inner)


def reads(statement: Statement) -> Sequence[Expr]:
    """The expressions that a statement itself works out, not counting blocks within it."""
    if isinstance(statement, (Do, Jump)):
        return statement.inputs
    if isinstance(statement, Call):
        return statement.arguments
    if isinstance(statement, Loop):
        return statement.each[1:] if statement.each else ()
    if isinstance(statement, If):
        return [statement.condition]
    return [statement.value] if isinstance(statement, Set) else ()


def with_reads(statement: Statement, change: Callable[[Expr], Expr]) -> Statement:
    """A statement with a change to each of the words that it works out itself."""
    if isinstance(statement, (Do, Jump)):
        return statement._replace(inputs=tuple(map(change, statement.inputs)))
    if isinstance(statement, If):
        return statement._replace(condition=change(statement.condition))
    return Set(statement.var, change(statement.value)) if isinstance(statement, Set) else statement


def writes(statement: Statement) -> Sequence[Var]:
    """The locals that a statement itself sets."""
    if isinstance(statement, (Set, Call)):
        return [statement.var]
    if isinstance(statement, Loop):
        return statement.each[:1] if statement.each else ()
    return statement.outputs if isinstance(statement, Do) else ()


def written_in(block: Block) -> set[Var]:
    """The locals that are set anywhere in a block."""
    return {var for statement in walk(block) for var in writes(statement)}


class Writer:
    """Gathers statements into blocks."""

    def __init__(self) -> None:
        self.block: Block = []

    def add(self, *statements: Statement) -> None:
        """Append to the block that is open."""
        self.block += statements

    def hold(self, value: Expr, name: str = "") -> Var:
        """A new local with this word, as it is now."""
        var = Var(name)
        self.add(Set(var, value))
        return var

    @contextmanager
    def into(self, block: Block) -> Iterator[Block]:
        """Open a block for a while."""
        outer, self.block = self.block, block
        yield block
        self.block = outer

    def branch(self, condition: Expr, is_access: bool = False) -> If:
        """Add an `If` whose blocks are yet to be filled."""
        choice = If(condition, [], [], is_access)
        self.add(choice)
        return choice
