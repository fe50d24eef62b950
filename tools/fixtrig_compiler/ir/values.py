"""The types of the IR, and the things that its operations take, give and name."""

import ast
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from fixtrig_compiler.analysis.hints import Hint
from fixtrig_compiler.buffers import BufferType
from fixtrig_compiler.ranges import INT32, INT64, Range


class Type(Enum):
    """The type of a value."""

    BOOL = "bool"
    I32 = "i32"
    I64 = "i64"
    OBJECT = "object"


BOOL, I32, I64, OBJECT = Type
LIMITS = {BOOL: Range(0, 1), I32: INT32, I64: INT64, OBJECT: INT64}
BITS = {BOOL: 1, I32: 32, I64: 64}


@dataclass(eq=False)
class Temp:
    """A temporary: the result of one operation, or a parameter. It is assigned only once.

    `bounds` is a range that is known to hold it, by a promise or by analysis.
    """

    type: Type
    bounds: Range | None = None


@dataclass(frozen=True)
class Int:
    """A constant integer or bool."""

    type: Type
    value: int


@dataclass(frozen=True)
class Literal:
    """An object that is made once, at import, from a Python expression.

    `value` is the int that the expression gives, if it gives one.
    """

    source: str
    value: int | None = None
    type: Type = OBJECT


@dataclass(frozen=True)
class Built:
    """The function object that the `def` on a line makes, in the module with this import name."""

    line: int
    module: str = ""
    type: Type = OBJECT


@dataclass(frozen=True)
class Table:
    """The address of a constant table of bytes."""

    name: str
    data: bytes = field(repr=False)
    type: Type = I32


Value = Temp | Int | Literal | Built | Table

NONE, FALSE, TRUE = Literal("None"), Literal("False"), Literal("True")
UNDEFINED = Literal("undefined")  # the object of a dual that is not boxed, which nothing reads


@dataclass(eq=False)
class Var:
    """A variable. One that `may_wrap` can hold the result of an operation that `WRAPS`.

    For the flag of a dual, `flag_of` is the variable that has the dual's object. One that
    `is_transient` only carries a value out of a branch, and is read straight after that. One that
    `is_slot` has what `FindSlot` gave, or 0.
    """

    name: str
    type: Type
    may_wrap: bool = False
    flag_of: "Var | None" = None
    is_transient: bool = False
    is_slot: bool = False


@dataclass(eq=False)
class Buffer:
    """The items of an annotated buffer, which `Bind` chooses."""

    name: str
    kind: BufferType


@dataclass(eq=False)
class Cursor:
    """How far a loop has gone through an iterable, forwards or in reverse."""

    is_reverse: bool = False
    hint: Hint | None = None


@dataclass(eq=False)
class Label:
    """The name of a scope or a loop, by which a `Break` leaves it."""


def literal(value: Any) -> Literal:
    """The object for a constant: a number, text, None, or a tuple of them."""
    if type(value) is int:  # CPython limits the digits of a decimal, but not of hex
        return Literal(hex(value) if value.bit_length() > 64 else str(value), value)
    return Literal(ast.unparse(ast.Constant(value)))  # unlike `repr`, it can write an infinity


def wrapped(value: int, type: Type) -> Int:
    """The constant of a type that has the same low bits as an int."""
    half = 1 << (BITS[type] - 1)
    return Int(type, (value + half) % (2 * half) - half)


def bounds(value: Value) -> Range:
    """A range that holds an integer value."""
    if isinstance(value, Int):
        return Range(value.value, value.value)
    if isinstance(value, Temp) and value.bounds:
        return value.bounds
    return LIMITS[value.type]
