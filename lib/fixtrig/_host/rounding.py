"""The warning that rounding has spoilt a constant, as in `div(3, 1000000)`, which is 0."""

import dis
import warnings
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from types import CodeType
from typing import Any

from fixtrig._host.saturation import users_frame

_ONE = 1 << 16
_MOST_ERROR = Fraction(1, 100)
_LARGEST_SPOILT = 50  # half a unit is under 1% of any larger result
_CURE_BITS = 14  # that a constant has once it is cured, so that it is within 0.01%
_MOST_FOR_MULQ = 30
_NAMED_LOADS = ("LOAD_NAME", "LOAD_GLOBAL")


def _from_str(text: Any, scale: int = _ONE) -> Fraction:
    return Fraction(text if isinstance(text, str) else text.decode()) * int(scale)


# For each function that warns: its result before rounding.
_EXACT: dict[str, Callable[..., Fraction]] = {
    "div": lambda a, b: Fraction(int(a) * _ONE, int(b)),
    "muldiv": lambda a, b, c: Fraction(int(a) * int(b), int(c)),
    "from_str": _from_str,
}


def complaint(name: str, arguments: "Sequence[Any]", result: int) -> "str | None":
    """What to tell the user of a constant call, if rounding has moved it by over 1%."""
    exact = _EXACT[name](*arguments)
    if abs(result - exact) <= _MOST_ERROR * abs(exact):
        return None
    extra = 0
    while abs(exact) * 2**extra < 1 << (_CURE_BITS - 1):
        extra += 1
    cured = round(exact * 2**extra)
    cure = "write %d, which is 2**%d times as large" % (cured, extra)
    if name == "div" and 16 + extra <= _MOST_FOR_MULQ:
        cure = "write %d, and multiply by it with mulq(x, %d, %d)" % (cured, cured, 16 + extra)
    elif name == "div":
        cure = "write %d, which has %d fraction bits and not 16" % (cured, 16 + extra)
    return "%s() rounds this constant from %.3g units to %d; use a finer unit, or %s" % (
        name,
        float(exact),
        result,
        cure,
    )


def _is_constant(name: str, names: "dict[str, Any]") -> bool:
    """Whether a global is a constant, by its capitals or by `Final`; or is one of our own."""
    value = names.get(name)
    home = getattr(value, "__module__", None) or getattr(value, "__name__", "")
    if str(home).partition(".")[0] == "fixtrig":
        return True
    return name.isupper() or "Final" in str(names.get("__annotations__", {}).get(name))


@lru_cache(maxsize=1024)
def _globals_in_call(code: CodeType, offset: int) -> "list[str] | None":
    """Those in the arguments of the call at an offset, or None if they have any other variable."""
    instructions = [each for each in dis.get_instructions(code) if each.offset <= offset]
    call = instructions[-1].positions
    if call is None or call.lineno is None or call.col_offset is None:
        return None
    start, end = (call.lineno, call.col_offset), (call.end_lineno, call.end_col_offset)
    reads = []
    for each in instructions:
        at = each.positions
        is_read = each.opname in _NAMED_LOADS or each.opcode in dis.haslocal + dis.hasfree
        if is_read and at and at.lineno is not None and at.col_offset is not None:
            is_within = (at.end_lineno, at.end_col_offset) <= end
            if is_within and start <= (at.lineno, at.col_offset):
                reads.append(each)
    arguments = reads[1:]  # the first is the function itself
    if all(each.opname in _NAMED_LOADS for each in arguments) and reads:
        return [each.argval for each in arguments]
    return None


def warn_of_rounding(name: str, arguments: "tuple[Any, ...]", result: int) -> None:
    """Warn if the user's own call has only constants, and they come out over 1% wrong."""
    if abs(result) > _LARGEST_SPOILT:  # as nearly all are, so this is quick
        return
    level, frame = users_frame()
    names = _globals_in_call(frame.f_code, frame.f_lasti)
    if names is None or not all(_is_constant(each, frame.f_globals) for each in names):
        return
    if message := complaint(name, arguments, result):
        warnings.warn(message, RuntimeWarning, stacklevel=level)
