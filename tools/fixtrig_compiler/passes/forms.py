"""What a library call's arguments tell of it: its result's range, and its shortest form."""

from collections.abc import Sequence

from fixtrig_compiler.analysis import library
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import I32, Int, Value
from fixtrig_compiler.kernels import forms
from fixtrig_compiler.kernels.units import _HALF_TURN, _MAX, _ONE, _QUARTER_TURN, _TURN
from fixtrig_compiler.lowering import low_level
from fixtrig_compiler.ranges import INT32, Range

_WIDEST_SMALL_FACTOR = 19  # bits; a wider one would send everyday products to the library
_RESULTS = {
    "sin": Range(-_ONE, _ONE),
    "cos": Range(-_ONE, _ONE),
    "atan2": Range(1 - _HALF_TURN, _HALF_TURN),
    "atan": Range(-_QUARTER_TURN, _QUARTER_TURN),
    "asin": Range(-_QUARTER_TURN, _QUARTER_TURN),
    "acos": Range(0, _HALF_TURN),
    "wrap": Range(0, _TURN - 1),
    "angle_diff": Range(1 - _HALF_TURN, _HALF_TURN),
    "to_degrees": Range(-128 * 360, 128 * 360),
    "to_int": Range(-_ONE // 2, _ONE // 2),
    "sqrt": Range(0, 182 * _ONE),
    "fixed_mul": INT32,
    "fixed_div": INT32,
}

_Form = tuple[low_level.Kernel, list[Value | int]] | None


def result_range(path: str, arguments: Sequence[Range]) -> Range:
    """A range that holds a function's result, for any arguments in these ranges."""
    name, sizes = path.rpartition(".")[2], [argument.size for argument in arguments]
    if name in _RESULTS:
        return _RESULTS[name]
    if name == "hypot":
        return Range(0, min(_MAX, sum(sizes)))
    limit = _MAX
    if name in ("polar_x", "polar_y"):
        limit = sizes[0]
    elif name in ("mul", "mulq"):
        shift = 16 if name == "mul" else max(0, min(arguments[2].low, 30))
        limit = ((sizes[0] * sizes[1]) >> shift) + 1
    return Range(-min(_MAX, limit), min(_MAX, limit))


def constant_result(call: ops.CallDirect) -> int | None:
    """The result, if the arguments are constant and it does not raise."""
    values = [arg.value for arg in call.args if isinstance(arg, Int)]
    is_known = len(values) == len(call.args)
    return library.constant_result(call.callee.library_path, values) if is_known else None


def _for_div(a: Value, b: int) -> _Form:
    twos = min(16, (b & -b).bit_length() - 1)
    return (forms.by_constant, [a, b, twos]) if 1 <= b <= _MAX and twos else None


def _for_steps(n: Value, per_turn: int) -> _Form:
    if not 1 <= per_turn <= _TURN:
        return None
    most = min(63 * per_turn, (INT32.high - per_turn) // max(1, _TURN % per_turn))
    limit = most.bit_length() - 1
    return (forms.few_steps, [n, per_turn, limit]) if 1 << limit >= per_turn else None


def _for_product(factors: Sequence[Value], sizes: Sequence[int], q: int) -> _Form:
    if not 1 <= q <= 30:
        return None
    larger = int(sizes[1] > sizes[0])
    a, b, a_size, b_size = factors[larger], factors[1 - larger], sizes[larger], sizes[1 - larger]
    general: _Form = (forms.q16_product, [a, b]) if q == 16 else None
    general = (forms.fine_product, [a, b, q]) if q >= 18 else general
    if isinstance(a, Int) and a.value:
        a, b, a_size, b_size = b, a, b_size, a_size
    while isinstance(b, Int) and b.value % 2 == 0 and q > 1:
        b, b_size, q = Int(I32, b.value // 2), b_size // 2, q - 1
    half = 1 << (q - 1)
    if INT32.holds(a_size * b_size + half) and (a_size * b_size + half) >> q <= _MAX:
        return forms.fitting_product, [a, b, q]
    if b_size.bit_length() > _WIDEST_SMALL_FACTOR:
        return general
    split = max(n for n in range(q + 1) if INT32.holds((b_size << n) + half))
    # The sum before the last shift is the result with q - split more bits.
    most = min(_MAX << (q - split), INT32.high) - ((b_size << split) + half >> split) - 2
    limits = [n for n in range(32) if (((1 << n) >> split) + 1) * b_size <= most]
    if not limits:
        return general
    return forms.small_factor, [a, b, q, split, 31 if a_size < 1 << max(limits) else max(limits)]


def _choose(name: str, arguments: Sequence[Value], ranges: Sequence[Range]) -> _Form:
    match name, arguments:
        case "from_steps", [n, Int(_, per_turn)]:
            return _for_steps(n, per_turn)
        case "div", [a, Int(_, b)]:
            return _for_div(a, b)
        case "mul", _:
            return _for_product(arguments, [span.size for span in ranges], 16)
        case "mulq", [_, _, Int(_, q)]:
            return _for_product(arguments, [span.size for span in ranges], q)
    return None


def shorten(call: ops.CallDirect, ranges: Sequence[Range]) -> None:
    """Make a call of the library one of a short form, if there is one for these ranges."""
    if form := _choose(call.callee.library_path.rpartition(".")[2], call.args, ranges):
        kernel, given = form
        constants = tuple(part if isinstance(part, int) else None for part in given)
        call.callee, call.has_side_effects = low_level.lowered(kernel, constants), False
        call.args = [part for part in given if not isinstance(part, int)]
