"""Strength reduction: a call of the library takes a short form, if its arguments' ranges allow.

The short forms are in `kernels.forms`, which says what each needs. They give the same bits as the
library does. `simplify` calls this, since only it knows the ranges at a call.
"""

from collections.abc import Sequence
from typing import NamedTuple

from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import BITS, I32, Int, Value
from fixtrig_compiler.kernels import forms
from fixtrig_compiler.kernels.units import _FRACTION_BITS, _MAX, _TURN
from fixtrig_compiler.lowering import low_level
from fixtrig_compiler.lowering.low_level_source import LowLevelFunction
from fixtrig_compiler.passes.library_ranges import LARGEST_Q
from fixtrig_compiler.ranges import INT32, Range

_WIDEST_SMALL_FACTOR = 19  # bits; a wider one would send everyday products to the library
_LEAST_FINE_Q = 18  # that `fine_product` takes
_MOST_TURNS = 63  # that `few_steps` takes
_NO_LIMIT = 31  # as the limit of `small_factor`, this leaves its test out
_ROUNDING_MARGIN = 2  # for the two floors within `small_factor`


class _ShortForm(NamedTuple):
    """A kernel and its arguments. The kernel is specialised for those that are plain ints."""

    kernel: LowLevelFunction
    arguments: list[Value | int]


class _Factor(NamedTuple):
    """An operand of a product, and the largest magnitude that it can have."""

    value: Value
    size: int


def _for_div(dividend: Value, divisor: int) -> _ShortForm | None:
    if not 1 <= divisor <= _MAX:
        return None
    lowest_set_bit = divisor & -divisor
    twos = min(_FRACTION_BITS, lowest_set_bit.bit_length() - 1)
    if twos == 0:
        return None
    return _ShortForm(forms.by_constant, [dividend, divisor, twos])


def _for_from_steps(steps: Value, per_turn: int) -> _ShortForm | None:
    if not 1 <= per_turn <= _TURN:
        return None
    left_by_a_step = max(1, _TURN % per_turn)
    most_steps = min(_MOST_TURNS * per_turn, (INT32.high - per_turn) // left_by_a_step)
    limit = most_steps.bit_length() - 1
    if 1 << limit < per_turn:  # it would not serve for even one turn
        return None
    return _ShortForm(forms.few_steps, [steps, per_turn, limit])


def _for_product(first: _Factor, second: _Factor, q: int) -> _ShortForm | None:
    if not 1 <= q <= LARGEST_Q:
        return None
    if second.size > first.size:
        larger, smaller = second, first
    else:
        larger, smaller = first, second
    if isinstance(larger.value, Int) and larger.value.value != 0:
        form = _for_bounded_product(smaller, larger, q)
    else:
        form = _for_bounded_product(larger, smaller, q)
    if form is not None:
        return form
    if q == _FRACTION_BITS:
        return _ShortForm(forms.q16_product, [larger.value, smaller.value])
    if q >= _LEAST_FINE_Q:
        return _ShortForm(forms.fine_product, [larger.value, smaller.value, q])
    return None


def _for_bounded_product(a: _Factor, b: _Factor, q: int) -> _ShortForm | None:
    """A form that gains by the size of `b`, which is the constant or else the smaller factor."""
    while isinstance(b.value, Int) and b.value.value % 2 == 0 and q > 1:
        b = _Factor(Int(I32, b.value.value // 2), b.size // 2)
        q -= 1
    half = 1 << (q - 1)
    rounded_product = a.size * b.size + half
    if INT32.holds(rounded_product) and rounded_product >> q <= _MAX:
        return _ShortForm(forms.fitting_product, [a.value, b.value, q])
    if b.size.bit_length() > _WIDEST_SMALL_FACTOR:
        return None
    split = max(bits for bits in range(q + 1) if INT32.holds((b.size << bits) + half))
    # The sum before the last shift is the result with q - split more bits.
    largest_sum = min(_MAX << (q - split), INT32.high)
    largest_low_part = ((b.size << split) + half) >> split
    largest_high_part = largest_sum - largest_low_part - _ROUNDING_MARGIN
    limits = [
        bits
        for bits in range(BITS[I32])
        if (((1 << bits) >> split) + 1) * b.size <= largest_high_part
    ]
    if not limits:
        return None
    limit = _NO_LIMIT if a.size < 1 << max(limits) else max(limits)
    return _ShortForm(forms.small_factor, [a.value, b.value, q, split, limit])


def _short_form(call: ops.CallDirect, ranges: Sequence[Range]) -> _ShortForm | None:
    name = call.callee.library_path.rpartition(".")[2]
    match name, call.args:
        case "from_steps", [steps, Int(value=per_turn)]:
            return _for_from_steps(steps, per_turn)
        case "div", [dividend, Int(value=divisor)]:
            return _for_div(dividend, divisor)
        case "mul", [a, b]:
            q = _FRACTION_BITS
        case "mulq", [a, b, Int(value=constant)]:
            q = constant
        case _:
            return None
    return _for_product(_Factor(a, ranges[0].size), _Factor(b, ranges[1].size), q)


def reduce_call(call: ops.CallDirect, ranges: Sequence[Range]) -> None:
    """Make a call of the library call a short form, if one suits the `ranges` of its arguments."""
    form = _short_form(call, ranges)
    if form is None:
        return
    constants = tuple(part if isinstance(part, int) else None for part in form.arguments)
    call.callee = low_level.lowered(form.kernel, constants)
    call.args = [part for part in form.arguments if not isinstance(part, int)]
    call.has_side_effects = False  # no form is chosen for a constant that would raise
