"""What the compiler refuses, and what built code raises. CPython's checks use the same words."""

import ast
from typing import NamedTuple


class Refusal(SyntaxError):
    """Code that cannot be built so as to behave as it does as typed.

    `node` gives the line, if it has one. `what` is the construct, and `advice` a way round it.
    """

    def __init__(self, node: ast.AST | None, what: str, advice: str) -> None:
        super().__init__(f"@fast does not take {what}; {advice}")
        # No test of its class would do, as a node that the compiler built may have no line.
        self.lineno = getattr(node, "lineno", None)


class Failure(NamedTuple):
    """An exception that built code raises itself: a builtin's name, then the cause and cure."""

    exception: str
    message: str


MESSAGE_FORMAT = "%s(), line %d: %s"  # the function, the line and the message

PAST_32_BITS = Failure("OverflowError", "over 32 bits; use an Int64 local, a mask, or a shift")
PAST_64_BITS = Failure("OverflowError", "over 64 bits; shift sooner, mask, or use muldiv")
PAST_THE_ITEM = Failure("OverflowError", "too large for the buffer's item; clamp or mask it")
NOT_AN_INT = Failure("TypeError", "arithmetic takes ints; use a fixed, or start with [] or ''")
NEGATIVE_POWER = Failure("TypeError", "a negative power makes a float; use div")
WRONG_BUFFER = Failure("TypeError", "a buffer is read-only, or not what its annotation says")
WRONG_ARGUMENTS = Failure("TypeError", "wrong arguments; see the def")
BAD_INDEX = Failure("IndexError", "index out of range; check it against len()")
ZERO_DIVISOR = Failure("ZeroDivisionError", "divide by zero; test the divisor first")
NEGATIVE_SHIFT = Failure("ValueError", "negative shift count; shift the other way")
ZERO_STEP = Failure("ValueError", "range() has a step of 0; test it first")
NO_ITEMS = Failure("ValueError", "min() or max() of nothing; give it a default")
LOOP_NEVER_RAN = Failure("NameError", "the loop never ran; set its variable before it")
ASSERTION = Failure("AssertionError", "the assertion is false")
