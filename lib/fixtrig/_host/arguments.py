"""An object that viper makes into an `int`, as a 32-bit board receives it."""

import operator
from typing import Any

INT_MIN = -(1 << 31)
INT_MAX = (1 << 31) - 1


def as_word(value: Any, name: str) -> int:
    """The signed low 32 bits of the argument with this name; TypeError if it is no integer."""
    if type(value) is int and INT_MIN <= value <= INT_MAX:
        return value
    # A board asks for __int__, which its floats do not have. It knows nothing of __index__.
    is_whole = hasattr(value, "__index__")
    if not hasattr(value, "__int__") or (hasattr(value, "__float__") and not is_whole):
        raise TypeError(
            "argument %s must be an int, not %s; make angles with from_degrees() and fractions "
            "with fixtrig.fixed.div()" % (name, type(value).__name__)
        )
    whole = operator.index(value) if is_whole else int(value)
    return (whole - INT_MIN) % (1 << 32) + INT_MIN
