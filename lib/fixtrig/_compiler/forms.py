"""Short forms of the wide multiply, for a constant `q`, and the choice among them.

The library's `mul` takes any operands, on magnitudes. These are read as its source is, and give
the same bits from signed operands. Each adds `half` and then -1 for a negative product, so that
the floor sends ties away from zero. A result that might saturate is left to the library.
"""

from collections.abc import Callable, Sequence

from fixtrig import MAX
from fixtrig._compiler.ir import Expr
from fixtrig._compiler.library import INT_MAX, Range, size
from fixtrig._host import uint

_WIDEST_SMALL_FACTOR = 19  # bits; a wider one would send everyday products to the library


def _product_fits(a: int, b: int, q: int) -> int:
    product = a * b
    return (product + (product >> 31) + (1 << (q - 1))) >> q


def _small_factor(a: int, b: int, q: int, split: int, limit: int) -> int:
    # b times the low `split` bits of a fits 31 bits. So does b times the rest, while a is within
    # ±2^limit, and then the result is within MAX.
    if limit < 31 and ((a >> limit) + 1) >> 1:  # rare
        raise OverflowError
    low = (a & ((1 << split) - 1)) * b + ((a ^ b) >> 31) + (1 << (q - 1))
    return ((low >> split) + (a >> split) * b) >> (q - split)


def _q16(a: int, b: int) -> int:
    a_high = a >> 16
    b_high = b >> 16
    # With its last bit set, a high half is at least half of the size of its value.
    if ((a_high | 1) * (b_high | 1) + (1 << 12) - 1) >> 13:  # rare
        raise OverflowError
    a_low = a & 0xFFFF
    low = uint((b & 0xFFFF) * a_low + ((a ^ b) >> 31) + 0x8000) >> 16
    return int(low) + a_low * b_high + a_high * b


def _fine(a: int, b: int, q: int) -> int:
    # The high halves' product is within 2^16 of the whole product over 2^32. Each other partial
    # product leaves room in 31 bits for what is carried into it.
    a_high = a >> 16
    b_high = b >> 16
    top = a_high * b_high
    room = (1 << (q - 2)) - (1 << 16) - 2
    if uint(top + room) > uint(2 * room):  # rare
        raise OverflowError
    a_low = a & 0xFFFF
    b_low = b & 0xFFFF
    carry = int(uint(a_low * b_low + ((a ^ b) >> 31) + 0x10000) >> 16)  # 1 too many
    middle = a_high * b_low + carry + ((1 << (q - 17)) - 1)
    rest = (middle & ((1 << (q - 16)) - 1)) + a_low * b_high
    return (rest >> (q - 16)) + (middle >> (q - 16)) + (top << (32 - q))


def choose(
    path: str, arguments: Sequence[Expr], ranges: Sequence[Range]
) -> tuple[Callable[..., int], list[Expr]] | None:
    """The shortest form for a call whose arguments are in these ranges, and its arguments."""
    if path not in ("fixtrig.fixed.mul", "fixtrig.fixed.mulq"):
        return None
    q = arguments[2] if arguments[2:] else 16
    if not isinstance(q, int) or not 1 <= q <= 30:
        return None
    larger = int(size(ranges[1]) > size(ranges[0]))
    a, b = arguments[larger], arguments[1 - larger]
    a_size, b_size = size(ranges[larger]), size(ranges[1 - larger])
    general = (_q16, [a, b]) if q == 16 else (_fine, [a, b, q]) if q >= 20 else None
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
