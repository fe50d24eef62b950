"""A kind is a set of bits, for all that a value may be."""

from fixtrig_compiler.ranges import INT32, INT64

BOOL = 1
INT = 2  # of 32 bits
LONG = 4  # of 64
COMPUTED = 8  # an expression's 64 bits, which must fit 32 to be an ordinary local's
OBJECT = 16
SEQUENCE = 32  # an object whose operators are not arithmetic, such as text or a list
UNSET = 64
UNLOOPED = 128  # unset, because it is the variable of a loop that has not run
BITS = 8

INTEGER = INT | LONG | COMPUTED


def is_word(kind: int) -> bool:
    """Whether a value of this kind is surely an int or a bool."""
    return not kind & (OBJECT | SEQUENCE)


def of_constant(value: object) -> int:
    """The kind of a constant."""
    if isinstance(value, bool):
        return BOOL
    if isinstance(value, int):
        return INT if INT32.holds(value) else LONG if INT64.holds(value) else OBJECT
    return SEQUENCE if isinstance(value, str | bytes | tuple) else OBJECT
