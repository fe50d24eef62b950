"""Lets three pairs of functions share their code on a board, where code takes heap.

cos, polar_x and acos each differ from a twin only by a quarter turn. So that twin's code takes its
turn from the placeholder `_TWIN_TURN`, which is 0 for itself, and `fixtrig._linker` then gives the
same code to the other, with a quarter turn. Each still has its own definition, which CPython and a
frozen copy run.

Reading the placeholder costs up to 30 cycles. Boxing the result by hand wins back 40: it is always
a small int, whose bits are its value * 2 + 1, and `bits if 1 else an_object` gives those the type
of an object. unboxing.py has the same trick the other way round.
"""

import ast
from typing import NamedTuple

from fixtrig_dev.generate.unparse import unparse

_TURN = "(_TWIN_TURN if 1 else 0) >> 1"
_UNTYPED = "# type: ignore[operator]"  # to a type checker, the placeholder is bytes
_TURN_THE_ANGLE = f"a = ({_TURN}) + a  {_UNTYPED}\n"
_COMPLEMENT_THE_RESULT = f"if {_TURN}:  {_UNTYPED}\n    result = _QUARTER_TURN - result\n"


class _Additions(NamedTuple):
    """What makes a function serve its twin too."""

    an_object: str  # any that the function has, as None is not an object to viper
    before: str = ""  # its body
    after: str = ""  # it has worked out its `result`


_SHARED = {
    "sin": _Additions("SINE_BULGE", before=_TURN_THE_ANGLE),
    "polar_y": _Additions("r", before=_TURN_THE_ANGLE),
    "asin": _Additions("v", after=_COMPLEMENT_THE_RESULT),
}


def is_shared(name: str) -> bool:
    """Whether another function runs this one's code. It then returns an `object`."""
    return name in _SHARED


def shared_body(name: str, body: list[ast.stmt]) -> str:
    """The source of a function's body, whose only `return` is its last statement, for sharing."""
    *work, last = body
    assert isinstance(last, ast.Return) and last.value
    an_object, before, after = _SHARED[name]
    result = unparse([ast.Expr(last.value)])
    if after:
        after, result = f"result = {result}\n{after}", "result"
    # MicroPython would make two returns of `return a if 1 else b`, so that needs a local.
    boxing = f"boxed = (({result}) << 1) | 1 if 1 else {an_object}\nreturn boxed"
    return f"{before}{unparse(work)}\n{after}{boxing}"
