"""Short forms of mul, mulq, div and from_steps, for the compiler. A pass chooses one.

The library takes any operands, as magnitudes. These give the same bits from signed operands, for
constant units. A product adds `half`, and then -1 if it is negative, so that the floor sends ties
away from zero. A result that might saturate is left to the library.
"""

from fixtrig._host import uint
from fixtrig_compiler.kernels.public.core import from_steps
from fixtrig_compiler.kernels.public.fixed import div, mul, mulq
from fixtrig_compiler.kernels.units import (
    _FRACTION_BITS,
    _HALF,
    _LOW_HALF,
    _MAX_BITS,
    _SIGN,
    _TURN,
)


def fitting_product(a: int, b: int, q: int) -> int:
    """mulq, where the product and its rounding fit a word."""
    product = a * b
    return (product + (product >> _SIGN) + (1 << (q - 1))) >> q


def small_factor(a: int, b: int, q: int, split: int, limit: int) -> int:
    """mulq, where b times the low `split` bits of a fits 31 bits.

    So does b times the rest, while a is within ±2^limit, and then the result is within MAX.
    """
    if limit < _SIGN and ((a >> limit) + 1) >> 1:
        return mulq(a, b, q)
    low = (a & ((1 << split) - 1)) * b + ((a ^ b) >> _SIGN) + (1 << (q - 1))
    return ((low >> split) + (a >> split) * b) >> (q - split)


def q16_product(a: int, b: int) -> int:
    """mul. With its last bit set, a high half is at least half of the size of its value."""
    a_high = a >> 16
    b_high = b >> 16
    if ((a_high | 1) * (b_high | 1) + (1 << 12) - 1) >> 13:
        return mul(a, b)
    a_low = a & _LOW_HALF
    low = uint((b & _LOW_HALF) * a_low + ((a ^ b) >> _SIGN) + _HALF) >> 16
    return int(low) + a_low * b_high + a_high * b


def fine_product(a: int, b: int, q: int) -> int:
    """mulq, for a q from 18.

    The low halves are signed, so that the high ones are nearest. While the product of those
    passes the test, they sum to under 1.25 * 2^15, and all the rest fits 31 bits.
    """
    a_high = ((a >> 15) + 1) >> 1
    b_high = ((b >> 15) + 1) >> 1
    top = a_high * b_high
    if q <= 28:  # half of MAX is then at least 2.0, and is quicker to test for
        beyond = ((top >> (q - 3)) + 1) >> 1
    else:
        bound = (1 << (q - 2)) - (1 << 15)
        beyond = int(uint(top + bound) > uint(2 * bound))
    if beyond:
        return mulq(a, b, q)
    a_low = a - (a_high << 16)
    b_low = b - (b_high << 16)
    middle = a_high * b_low + ((a_low * b_low + ((a ^ b) >> _SIGN)) >> 16) + b_high * a_low
    return ((middle + (1 << (q - 17))) >> (q - 16)) + (top << (32 - q))


def few_steps(n: int, per_turn: int, limit: int) -> int:
    """from_steps. Under 2^limit there are under 64 turns, and n times what a step leaves fits."""
    sign = (n >> _SIGN) | 1
    size = n * sign
    if uint(size) >> limit:
        return from_steps(n, per_turn)
    whole = _TURN // per_turn
    return (
        (size * (_TURN - whole * per_turn) + (per_turn >> 1)) // per_turn + size * whole
    ) * sign


def by_constant(a: int, b: int, twos: int) -> int:
    """div, where b shares so many twos with ONE that one division will do."""
    sign = (a >> _SIGN) | 1
    size = a * sign
    if uint(size) >> (_MAX_BITS - _FRACTION_BITS + twos):
        return div(a, b)
    return ((size << (_FRACTION_BITS - twos)) + (b >> twos >> 1)) // (b >> twos) * sign
