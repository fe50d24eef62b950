"""Kinds, which say what a value may be, and abstract states, which give each local a kind."""

from collections.abc import Mapping
from enum import Flag, auto

from fixtrig_compiler.buffers import BufferType
from fixtrig_compiler.ranges import INT32, INT64


class Kind(Flag):
    """Everything that a value may be. `a | b` is the kind of a value that may be either."""

    NOTHING = 0  # no path gives it a value
    BOOL = auto()
    INT = auto()  # an integer of 32 bits
    LONG = auto()  # an integer of 64 bits
    COMPUTED = auto()  # an expression's 64 bits, which must fit 32 to go in an ordinary local
    OBJECT = auto()
    SEQUENCE = auto()  # an object whose operators are not arithmetic, such as text or a list
    UNSET = auto()  # a local that has not been assigned, or has been deleted
    UNSET_BY_EMPTY_LOOP = auto()  # the variable of a `for` that may have had no items


ANY_INTEGER = Kind.INT | Kind.LONG | Kind.COMPUTED
ANY_OBJECT = Kind.OBJECT | Kind.SEQUENCE
ANY_UNSET = Kind.UNSET | Kind.UNSET_BY_EMPTY_LOOP

# The abstract state at one point of a function: the kind of each local, or None if no path
# reaches that point. A state is never changed once it exists, so it can be shared.
State = Mapping[str, Kind] | None


def join(a: State, b: State) -> State:
    """The abstract state where two paths meet."""
    if a is None:
        return b
    if b is None:
        return a
    return {name: kind | b[name] for name, kind in a.items()}


def is_word(kind: Kind) -> bool:
    """Whether a value of this kind is surely an int or a bool, and so needs no object."""
    return not kind & ANY_OBJECT


def of_constant(value: object) -> Kind:
    """The kind of a constant."""
    if isinstance(value, bool):
        return Kind.BOOL
    if isinstance(value, int) and INT32.holds(value):
        return Kind.INT
    if isinstance(value, int) and INT64.holds(value):
        return Kind.LONG
    if isinstance(value, str | bytes | tuple):
        return Kind.SEQUENCE
    return Kind.OBJECT


def of_item(buffer: BufferType) -> Kind:
    """The kind of an item of an annotated buffer."""
    return of_constant(buffer.items.high)
