"""Products, quotients and roots that need more than 32 bits on the way.

These work on magnitudes. That of -2^31 fits only as a uint, so each goes through uint() before it
is shifted right or compared.
"""

from fixtrig._host import uint
from fixtrig_compiler.kernels.units import (
    _FRACTION_BITS,
    _HALF,
    _HALF_WORD,
    _LOW_HALF,
    _MAX,
    _MAX_BITS,
    _SIGN,
)

_DIGIT_BITS = 10  # three of them make a result
_ROOT_LINE = 15900  # with a slope of 2^-16, the line nearest to the root from 2^29 to 2^31


def saturated(size: int) -> int:
    """A magnitude of up to 32 bits, held to MAX."""
    if uint(size) >> _MAX_BITS:
        size = _MAX
    return size


def wide_product(a: int, b: int) -> tuple[uint, uint, uint]:
    """a * b as top * 2^32 + middle * 2^16 + the low half of `low`, for magnitudes up to 2^31.

    Each is split into halves, so that every partial product fits a uint. The high halves are at
    most 2^15, so top is at most 2^30, and middle is under 2^32 - 2^15.
    """
    low = uint(a & _LOW_HALF) * (b & _LOW_HALF)
    middle = (uint(a) >> _HALF_WORD) * (b & _LOW_HALF) + (low >> _HALF_WORD)
    middle += (uint(b) >> _HALF_WORD) * (a & _LOW_HALF)
    top = (uint(a) >> _HALF_WORD) * (uint(b) >> _HALF_WORD)
    return top, middle, low


def shifted_product(a: int, b: int, q: int) -> int:
    """a * b / 2^q for magnitudes up to 2^31 and q from 0 to 30: rounded, and held to MAX.

    Each test for MAX comes before the shift that would lose the bits that it looks at.
    """
    top, middle, low = wide_product(a, b)
    if q > _HALF_WORD:
        if top >> (q - 2):
            a = _MAX
        else:
            a = int((((middle >> (q - _HALF_WORD - 1)) + 1) >> 1) + (top << (32 - q)))
    else:
        middle += top << _HALF_WORD  # if top is under 2^14, this is under 2^32
        if (top | (middle >> q)) >> (_MAX_BITS - _HALF_WORD):
            a = _MAX
        else:
            a = int((((low & _LOW_HALF) + (1 << q >> 1)) >> q) + (middle << (_HALF_WORD - q)))
    a = saturated(a)
    return a


def short_product(a: int, b: int) -> uint:
    """a * b / ONE, rounded, for an `a` from 0 to 65535 and a b from 0 to ONE."""
    return (uint(a) * b + _HALF) >> _FRACTION_BITS


def times_fraction(a: int, fraction: int) -> uint:
    """a * fraction / ONE, rounded, for a magnitude up to 2^31 and a fraction from 0 to ONE.

    Only `a` needs splitting, as its low half times ONE fits a uint.
    """
    return short_product(a & _LOW_HALF, fraction) + (uint(a) >> _HALF_WORD) * fraction


def fixed_product(a: int, b: int) -> int:
    """a * b / ONE for signed words: rounded, ties away from zero, and held to ±MAX.

    This is shifted_product for a q of 16, where one partial product less will do. If that of the
    high halves is under 2^14 then all the terms sum to under 2^32. If not, the result is past MAX.
    """
    negative = (a ^ b) >> _SIGN
    if a < 0:
        a = -a
    if b < 0:
        b = -b
    b_high = uint(b) >> _HALF_WORD
    if (uint(a) >> _HALF_WORD) * b_high >> (_MAX_BITS - _HALF_WORD):
        a = _MAX
    else:
        a_low = uint(a & _LOW_HALF)
        a = int(
            ((a_low * (b & _LOW_HALF) + _HALF) >> _FRACTION_BITS)
            + a_low * b_high
            + (uint(a) >> _HALF_WORD) * b
        )
        a = saturated(a)
    if negative:
        a = -a
    return a


def long_division(rest: int, tail: int, divisor: int, places: int, width: int) -> tuple[int, int]:
    """The floor and the remainder of (rest * 2^places + tail) / divisor.

    rest < divisor <= 2^31, and the quotient has `places` bits: at most four digits, of a `width`
    of at most 10. Viper divides only signed words. Where the divisor leaves no room in one for a
    digit, the digit is found from the divisor's top bits, rounded up. So it is never too large,
    and what it is short stays in `rest`, which may then pass the divisor, by under 2^23.
    """
    quotient = 0
    place = places
    while place:
        place -= width
        wider = (rest << width) | ((tail >> place) & ((1 << width) - 1))
        if uint(divisor) >> (_SIGN - width):
            digit = int(uint(rest) >> 1) // (int(uint(divisor) >> (width + 1)) + 1)
        else:
            digit = wider // divisor
        rest = wider - digit * divisor  # both may wrap, but their difference fits a uint
        quotient = (quotient << width) + digit
    while uint(rest) >= uint(divisor):
        rest -= divisor
        quotient += 1
    return quotient, rest


def rounded(quotient: int, rest: int, divisor: int) -> int:
    """A floor, raised by 1 if its remainder is half of the divisor or more."""
    return quotient - ((divisor - 1 - rest - rest) >> _SIGN)


def finer_quotient(a: int, b: int, places: int, bias: int) -> int:
    """(a * 2^places + bias) // b in two digits, where b * 2^places + bias fits 31 bits."""
    digit = a // b
    return (((a - digit * b) << places) + bias) // b + (digit << places)


def wide_ratio(a: int, b: int) -> tuple[int, int]:
    """The floor and remainder of a * ONE / b, for magnitudes up to 2^31 and a under b * 2^14."""
    tail = (a << _FRACTION_BITS) & _MAX
    a = int(uint(a) >> (_MAX_BITS - _FRACTION_BITS))
    quotient, a = long_division(a, tail, b, _MAX_BITS, _DIGIT_BITS)
    return quotient, a


def fixed_ratio(a: int, b: int, bias: int) -> int:
    """(a * ONE + bias) // b, for magnitudes under 2^30, a under b * 2^14, and a bias up to b / 2.

    It is long_division cut to two divisions, or three for the largest values. A b under 2^15 has
    room for one digit of 16 bits. For any other, `top` is over 2^7, and each estimate leaves under
    b + 2^8 * (estimate + 1). The first is under 2^22 and the second under 0.993 * 2^23, so that
    fits 31 bits, though the products may wrap.
    """
    if b >> 15:
        top = (b >> 8) + 1
        quotient = a // top
        a = (a << 8) - quotient * b
        quotient <<= 8
        if (a + (b >> 9)) >> 23:
            top = a // top
            quotient += top
            a = (a << 8) - top * b
        else:
            a <<= 8
    else:
        quotient = a // b << _FRACTION_BITS
        a = (a << _FRACTION_BITS) - quotient * b
    return (a + bias) // b + quotient


def rough_root(a: int, drop: int) -> int:
    """sqrt(a) * 2^8 / 2^drop, less than 2 out, for 0 < a < 2^31.

    Scale a by fours to 30 or 31 bits, where a straight line is within 3% of the root. One Newton
    step leaves 0.05%, so a - root² has 22 bits, and a second step can work 8 places finer.
    """
    while not a >> 29:
        a <<= 2
        drop += 1
    root = (a >> 16) + _ROOT_LINE
    root = (a // root + root) >> 1
    return (((a - root * root) << 7) // root + (root << 8)) >> drop


def nearest_length(x: int, y: int) -> tuple[int, int]:
    """The root nearest to x² + y², and what that exceeds its square by, for 0 < x < 2^16, y <= x.

    The guess is within 3%. The squares may wrap, but what they leave is under 2^30. Newton's steps
    go on until the excess is over -root and at most root, which makes the root the nearest.
    """
    root = (y >> 1) - (x >> 3)
    if root >> _SIGN:
        root = 0
    root += x
    excess = x * x + y * y - root * root
    while ((root - excess) | (excess + root - 1)) >> _SIGN:
        step = (excess + root - 1) // (root << 1)
        excess -= ((root << 1) + step) * step
        root += step
    return root, excess
