"""What the compiler refuses, and what built code raises. CPython's checks use the same words."""

import ast
from typing import NamedTuple


class Refusal(SyntaxError):
    """A file that no board could run, at the line of `node`. `advice` is a way round it."""

    def __init__(self, node: ast.AST | None, what: str, advice: str) -> None:
        super().__init__(f"@fast does not take {what}; {advice}")
        # No test of its class would do, as a node that the compiler built may have no line.
        self.lineno = getattr(node, "lineno", None)


class StaysBytecode(Exception):
    """A function is left as it is. The message completes "f stays bytecode, since ..."."""


class Failure(NamedTuple):
    """An exception that built code raises itself: a builtin's name, then the cause and cure."""

    exception: str
    message: str


MESSAGE_FORMAT = "%s(), line %d: %s"  # the function, the line and the message

PAST_32_BITS = Failure("OverflowError", "over 32 bits; mask or shift it, or use Int64")
PAST_64_BITS = Failure("OverflowError", "over 64 bits; mask or shift it, or drop the Int64")
PAST_THE_ITEM = Failure("OverflowError", "too large for the buffer's item; clamp or mask it")
ENDLESS_RANGE = Failure("OverflowError", "range() has counted past 32 bits; use while")
NOT_AN_INT = Failure("TypeError", "an int is needed; use int(), or fixed point")
WRONG_BUFFER = Failure("TypeError", "a buffer is read-only, or not what its annotation says")
WRONG_ARGUMENTS = Failure("TypeError", "wrong arguments; see the def")
BAD_INDEX = Failure("IndexError", "index out of range; check it against len()")
ZERO_STEP = Failure("ValueError", "range() has a step of 0; test it first")
NO_ITEMS = Failure("ValueError", "min() or max() of nothing; give it a default")
INIT_RETURNED = Failure("TypeError", "__init__ has returned a value; return None")
UNSET_LOCAL = Failure("NameError", "a local has no value; set it first")
