"""Short forms of mul, mulq, div and from_steps, for constant units, and the choice of one.

The library takes any operands, as magnitudes. These are read as its source is, and give
the same bits from signed operands. A product adds `half` and then -1 if it is negative, so that
the floor sends ties away from zero. A result that might saturate is left to the library; the test
for that comes last, where it needs no `else`.
"""

from collections.abc import Callable, Sequence

from fixtrig import MAX, TURN
from fixtrig._compiler.ir import Expr
from fixtrig._compiler.library import INT_MAX, Range, size
from fixtrig._host import uint

_WIDEST_SMALL_FACTOR = 19  # bits; a wider one would send everyday products to the library
# What these forms leave to the library is expanded too. A call, even one that is never made, costs
# a function 160 cycles if it names no other global.
WITHOUT_CALLS = ("fixtrig.from_steps", "fixtrig.fixed.div")

Form = tuple[Callable[..., int], list[Expr]] | None


def _product_fits(a: int, b: int, q: int) -> int:
    product = a * b
    return (product + (product >> 31) + (1 << (q - 1))) >> q


def _small_factor(a: int, b: int, q: int, split: int, limit: int) -> int:
    # b times the low `split` bits of a fits 31 bits. So does b times the rest, while a is within
    # ±2^limit, and then the result is within MAX.
    low = (a & ((1 << split) - 1)) * b + ((a ^ b) >> 31) + (1 << (q - 1))
    result = ((low >> split) + (a >> split) * b) >> (q - split)
    if limit < 31 and ((a >> limit) + 1) >> 1:  # rare
        raise OverflowError
    return result


def _q16(a: int, b: int) -> int:
    a_high = a >> 16
    b_high = b >> 16
    a_low = a & 0xFFFF
    b_low = b & 0xFFFF
    low = uint(b_low * a_low + ((a ^ b) >> 31) + 0x8000) >> 16
    result = int(low) + a_low * b_high + a_high * b
    # With its last bit set, a high half is at least half of the size of its value.
    if ((a_high | 1) * (b_high | 1) + (1 << 12) - 1) >> 13:  # rare
        raise OverflowError
    return result


def _fine(a: int, b: int, q: int) -> int:
    # The low halves are signed, so that the high ones are nearest. While the product of those
    # passes the test, they sum to under 1.25 * 2^15, and all the rest fits 31 bits.
    a_high = ((a >> 15) + 1) >> 1
    a_low = a - (a_high << 16)
    b_high = ((b >> 15) + 1) >> 1
    b_low = b - (b_high << 16)
    top = a_high * b_high
    carry = (a_low * b_low + ((a ^ b) >> 31)) >> 16
    cross = a_high * b_low  # it has a name so that a square works it out once
    middle = cross + carry + b_high * a_low
    result = ((middle + (1 << (q - 17))) >> (q - 16)) + (top << (32 - q))
    if q <= 28:  # half of MAX is then at least 2.0, and is quicker to test for
        beyond = ((top >> (q - 3)) + 1) >> 1
    else:
        room = (1 << (q - 2)) - (1 << 15)
        beyond = int(uint(top + room) > uint(2 * room))
    if beyond:  # rare
        raise OverflowError
    return result


def _steps(n: int, per_turn: int, limit: int) -> int:
    # Under the limit there are fewer than 64 turns, and n times what a step leaves fits 31 bits.
    sign = (n >> 31) | 1
    n *= sign
    if uint(n) >> limit:  # rare
        raise OverflowError
    whole = TURN // per_turn
    return ((n * (TURN - whole * per_turn) + (per_turn >> 1)) // per_turn + n * whole) * sign


def _quotient(a: int, b: int, places: int) -> int:
    # b is what is left of the divisor once the twos that it shares with ONE are gone.
    sign = (a >> 31) | 1
    a *= sign
    if uint(a) >> (30 - places):  # rare
        raise OverflowError
    return ((a << places) + (b >> 1)) // b * sign


def _for_div(a: Expr, b: Expr) -> Form:
    if not isinstance(b, int) or not 1 <= b <= MAX:
        return None
    twos = min(16, (b & -b).bit_length() - 1)
    return (_quotient, [a, b >> twos, 16 - twos]) if twos else None


def _for_steps(n: Expr, per_turn: Expr) -> Form:
    if not isinstance(per_turn, int) or not 1 <= per_turn <= TURN:
        return None
    most = min(63 * per_turn, (INT_MAX - per_turn) // max(1, TURN % per_turn))
    limit = most.bit_length() - 1
    return (_steps, [n, per_turn, limit]) if 1 << limit >= per_turn else None


def choose(path: str, arguments: Sequence[Expr], ranges: Sequence[Range]) -> Form:
    """The shortest form for a call whose arguments are in these ranges, and its arguments."""
    if path == "fixtrig.from_steps":
        return _for_steps(*arguments)
    if path == "fixtrig.fixed.div":
        return _for_div(*arguments)
    if path not in ("fixtrig.fixed.mul", "fixtrig.fixed.mulq"):
        return None
    q = arguments[2] if arguments[2:] else 16
    if not isinstance(q, int) or not 1 <= q <= 30:
        return None
    larger = int(size(ranges[1]) > size(ranges[0]))
    a, b = arguments[larger], arguments[1 - larger]
    a_size, b_size = size(ranges[larger]), size(ranges[1 - larger])
    general = (_q16, [a, b]) if q == 16 else (_fine, [a, b, q]) if q >= 18 else None
    if isinstance(a, int) and a:
        a, b, a_size, b_size = b, a, b_size, a_size
    while isinstance(b, int) and b % 2 == 0 and q > 1:
        b, b_size, q = b // 2, b_size // 2, q - 1
    half = 1 << (q - 1)
    if a_size * b_size + half <= INT_MAX and (a_size * b_size + half) >> q <= MAX:
        return _product_fits, [a, b, q]
    if b_size.bit_length() > _WIDEST_SMALL_FACTOR:
        return general
    split = max(n for n in range(q + 1) if (b_size << n) + half <= INT_MAX)
    # The sum before the last shift is the result with q - split more bits.
    most = min(MAX << (q - split), INT_MAX) - ((b_size << split) + half >> split) - 2
    limits = [n for n in range(32) if (((1 << n) >> split) + 1) * b_size <= most]
    return (_small_factor, [a, b, q, split, max(limits)]) if limits else general
