"""Viper as a tree, before its locals have names."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(eq=False)
class Local:
    """A viper local, which holds words or else objects."""

    is_object: bool = False


class Code(NamedTuple):
    """An expression or a simple statement, with a {} for each of its parts.

    A `$` in the template stands for the module's prefix.
    """

    template: str
    parts: tuple["Part", ...] = ()


class After(NamedTuple):
    """A value, within an expression, that some statements must come before."""

    statements: list["Statement"]
    value: "Part"


Part = Local | Code | After


@dataclass(eq=False)
class Simple:
    """Assigns a value to any targets. If it `is_pure`, it is arithmetic on words, and can move."""

    targets: list[Local]
    value: Part
    is_pure: bool = False
    is_expression: bool = True  # unlike a jump or a store


@dataclass(eq=False)
class Branch:
    """`if`, on a word."""

    value: Part
    then: list["Statement"] = field(default_factory=list)
    otherwise: list["Statement"] = field(default_factory=list)


@dataclass(eq=False)
class While:
    """`while True`. Unless it `repeats`, it is only there for `break` to leave."""

    repeats: bool
    body: list["Statement"] = field(default_factory=list)


Statement = Simple | Branch | While


def code(template: str, *parts: Part | int) -> Code:
    """An expression, in which a part may be a number."""
    return Code(template, tuple(number(part) if isinstance(part, int) else part for part in parts))


def verbatim(text: str) -> Code:
    """Text that has no parts, whatever braces it has. A `$` in it is within a string."""
    return Code(text.replace("{", "{{").replace("}", "}}").replace("$", "\\x24"))


def number(value: int) -> Code:
    """A word. From 2^30 up a literal is an object, so a cast stops the parser making one."""
    if abs(value) < 1 << 30:
        return Code(f"int({value})" if value < 0 or value >> 8 else str(value))
    return Code(f"(int({value >> 16}) << 16 | {value & 0xFFFF})")


def blocks(statement: Statement) -> list[list[Statement]]:
    """Those directly within a statement."""
    if isinstance(statement, Branch):
        return [statement.then, statement.otherwise]
    return [statement.body] if isinstance(statement, While) else []


class Use(NamedTuple):
    """A place where a local is read or written."""

    local: Local
    is_write: bool


def events(node: Statement | Part | list[Statement]) -> Iterator[Use | While]:
    """Each use of a local, in the order of running; and each loop, as it starts and ends."""
    if isinstance(node, Local):
        yield Use(node, False)
    elif isinstance(node, Code | After | list):
        for part in node.parts if isinstance(node, Code) else node:
            yield from events(part)
    elif isinstance(node, While):
        yield from [node] * node.repeats
        yield from events(node.body)
        yield from [node] * node.repeats
    else:
        yield from events(node.value)
        yield from (Use(target, True) for target in getattr(node, "targets", ()))
        for block in blocks(node):
            yield from events(block)
