"""The tree of a viper function, in which locals do not yet have names.

`function.py` builds the tree, `slots.py` makes its locals few, and `printer.py` writes its text.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_SMALL_INT_LIMIT = 1 << 30  # from this magnitude up, viper takes a literal for an object
_LARGEST_BARE_LITERAL = 0xFF


@dataclass(eq=False)
class Local:
    """A viper local, which holds either objects or machine words."""

    is_object: bool = False


class Code(NamedTuple):
    """An expression or a simple statement, whose `template` has a {} for each of its `parts`.

    A `$` in the template stands for the prefix that the module's generated names have.
    """

    template: str
    parts: tuple["Part", ...] = ()


class After(NamedTuple):
    """An expression that runs some `statements`, and then gives a `value`."""

    statements: list["Statement"]
    value: "Part"


Part = Local | Code | After


@dataclass(eq=False)
class Simple:
    """A statement of one line, which assigns its `value` to its `targets`, if it has any.

    One that `is_pure` has no side effect, so it can move. `is_expression` is false for what Python
    allows only as a statement: a jump, a store or an unpacking. In the last, the target at the
    position `star` has a `*`.
    """

    targets: list[Local]
    value: Part
    is_pure: bool = False
    is_expression: bool = True
    star: int | None = None


@dataclass(eq=False)
class Branch:
    """An `if`, whose condition is the word `value`."""

    value: Part
    then: list["Statement"] = field(default_factory=list)
    otherwise: list["Statement"] = field(default_factory=list)


@dataclass(eq=False)
class While:
    """A `while True`. Unless it `repeats`, it is only there for `break` to leave."""

    repeats: bool
    body: list["Statement"] = field(default_factory=list)


Statement = Simple | Branch | While


def code(template: str, *parts: Part | int) -> Code:
    """An expression from a template and its parts, of which any may be a number."""
    return Code(template, tuple(number(part) if isinstance(part, int) else part for part in parts))


def verbatim(text: str) -> Code:
    """A string literal as an expression. Its braces and any `$` stand for themselves."""
    return Code(text.replace("{", "{{").replace("}", "}}").replace("$", "\\x24"))


def number(value: int) -> Code:
    """An expression for a constant word.

    The casts stop MicroPython's parser from folding constants into one that is an object.
    """
    if 0 <= value <= _LARGEST_BARE_LITERAL:
        return Code(str(value))
    if abs(value) < _SMALL_INT_LIMIT:
        return Code(f"int({value})")
    return Code(f"(int({value >> 16}) << 16 | {value & 0xFFFF})")


def blocks(statement: Statement) -> list[list[Statement]]:
    """The blocks that are directly within a statement."""
    match statement:
        case Branch():
            return [statement.then, statement.otherwise]
        case While():
            return [statement.body]
    return []


def is_expressible(statements: list[Statement]) -> bool:
    """Whether some statements can run within an expression, as those of an `After` must."""
    for statement in statements:
        match statement:
            case Simple() if not statement.is_expression or len(statement.targets) > 1:
                return False
            case Branch() if not all(map(is_expressible, blocks(statement))):
                return False
            case While():
                return False
    return True


class Use(NamedTuple):
    """One read or one write of a local."""

    local: Local
    is_write: bool


class LoopStart:
    """Marks the start of a loop that repeats."""


class LoopEnd:
    """Marks the end of the innermost loop that has started."""


def events(node: Statement | Part | list[Statement]) -> Iterator[Use | LoopStart | LoopEnd]:
    """Each use of a local and each edge of a loop within a node, in the order of running."""
    match node:
        case Local():
            yield Use(node, is_write=False)
        case Code():
            for part in node.parts:
                yield from events(part)
        case After():
            yield from events(node.statements)
            yield from events(node.value)
        case Simple():
            yield from events(node.value)
            for target in node.targets:
                yield Use(target, is_write=True)
        case Branch():
            yield from events(node.value)
            yield from events(node.then)
            yield from events(node.otherwise)
        case While(repeats=True):
            yield LoopStart()
            yield from events(node.body)
            yield LoopEnd()
        case While():
            yield from events(node.body)
        case list():
            for statement in node:
                yield from events(statement)
