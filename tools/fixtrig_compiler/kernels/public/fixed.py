"""The functions of `fixtrig.fixed`.

All of it works on magnitudes. The magnitude of -2^31 fits only as a uint, so each one goes through
uint() before it is shifted right or compared.
"""

from fixtrig._host import uint
from fixtrig_compiler.kernels.arithmetic import (
    _DIGIT_BITS,
    fixed_product,
    fixed_ratio,
    long_division,
    rough_root,
    rounded,
    shifted_product,
    wide_product,
    wide_ratio,
)
from fixtrig_compiler.kernels.units import (
    _FRACTION_BITS,
    _HALF,
    _HALF_WORD,
    _LOW_HALF,
    _MAX,
    _MAX_BITS,
    _SIGN,
    _WHOLE_BITS,
)

_MAX_WHOLE = (1 << _WHOLE_BITS) - 1


def from_int(n: int) -> int:
    """The integer n in Q16.16. Saturates from ±16384."""
    if n > _MAX_WHOLE:
        return _MAX
    if n < -_MAX_WHOLE:
        return -_MAX
    return n << _FRACTION_BITS


def to_int(a: int) -> int:
    """The integer nearest to the fixed a."""
    if a < 0:
        return (a + (_HALF - 1)) >> _FRACTION_BITS
    return ((a >> (_FRACTION_BITS - 1)) + 1) >> 1  # a + _HALF could overflow


def mul(a: int, b: int) -> int:
    """a * b / ONE: the product of two Q16.16 values, or an integer times such a value."""
    return fixed_product(a, b)


def mulq(a: int, b: int, q: int) -> int:
    """a * b / 2^q: mul for values with q bits of fraction. ValueError unless q is 0 to 30."""
    if uint(q) > uint(_MAX_BITS):
        raise ValueError("q must be from 0 to 30")
    negative = (a ^ b) >> _SIGN
    if a >> _SIGN:
        a = -a
    if b >> _SIGN:
        b = -b
    a = shifted_product(a, b, q)
    if negative:
        a = -a
    return a


def muldiv(a: int, b: int, c: int) -> int:
    """a * b / c, with nothing lost on the way, in any units. ZeroDivisionError if c is 0."""
    if c == 0:
        raise ZeroDivisionError("divide by zero")
    sign = ((a ^ b ^ c) >> _SIGN) | 1
    if a < 0:
        a = -a
    if b < 0:
        b = -b
    if c < 0:
        c = -c
    if not (uint(a | b) >> _HALF_WORD or uint(a * b | c) >> _MAX_BITS):
        return (a * b + (c >> 1)) // c * sign

    top, middle, low = wide_product(a, b)
    # The product is now a * 2^30 + tail, with a and b reused. `a` would be
    # 2^32 for the one product 2^62, so the test for a quotient past MAX looks at top as well.
    a = int((top << 2) + (middle >> _WHOLE_BITS))
    if top >> _MAX_BITS or uint(a) >= uint(c):
        return sign * _MAX
    tail = int((middle << _HALF_WORD) | (low & _LOW_HALF)) & _MAX
    b, a = long_division(a, tail, c, _MAX_BITS, _DIGIT_BITS, quotient=b)  # type: ignore[call-arg]
    if b < _MAX:
        b = rounded(b, a, c)
    return b * sign


def div(a: int, b: int) -> int:
    """a * ONE / b: the ratio of two values in the same unit, in Q16.16. ZeroDivisionError at 0."""
    sign = ((a ^ b) >> _SIGN) | 1
    if a < 0:
        a = -a
    if b < 0:
        b = -b
    if uint(a) >> _WHOLE_BITS >= uint(b):
        if b:
            return sign * _MAX
        raise ZeroDivisionError("divide by zero")
    if uint(a | b) >> _MAX_BITS:
        quotient, a = wide_ratio(a, b)
        if quotient < _MAX:
            quotient = rounded(quotient, a, b)
        return quotient * sign
    return fixed_ratio(a, b, b >> 1) * sign


def sqrt(a: int) -> int:
    """The square root of a. Both are in Q16.16. ValueError below 0."""
    root = 0  # named first, so that it gets a register if one is left
    if (a | (a - 1)) >> _SIGN:  # 0 or less
        if a == 0:
            return 0
        raise ValueError("sqrt of a negative number")
    square = a << _FRACTION_BITS  # it may wrap: only its distance from root * root is used
    drop = 0
    while not a >> 23:  # the kernel scales by fours, and this takes four of its steps at once
        a <<= 8
        drop += 4
    root = rough_root(a, drop)

    # A root is the nearest exactly when the square exceeds its own by more than -root and by at
    # most root. Newton's steps only overshoot, but the floors may leave it 1 short.
    root += 1
    while square - root * root + root <= 0:
        root -= 1
    return root


def lerp(a: int, b: int, t: int) -> int:
    """a + (b - a) * t / ONE, in the unit of a and b. A fixed t outside 0..ONE extrapolates."""
    # Mirror the problem, if need be, so that the step from a is upwards.
    sign = 1
    span = uint(b - a)  # it may take all 32 bits
    if b < a:
        span = uint(a - b)
        sign = -1
    if t < 0:
        t = -t
        sign = -sign
    # The span is too wide for the kernel wide_product, so here every carry is kept. A step far
    # past MAX may yet land in range.
    t_high = uint(t) >> _HALF_WORD
    t &= _LOW_HALF
    low = (span & _LOW_HALF) * t
    middle = (span >> _HALF_WORD) * t + (low >> _HALF_WORD)
    carried = (span & _LOW_HALF) * t_high + (middle & _LOW_HALF)
    top = (span >> _HALF_WORD) * t_high + (middle >> _HALF_WORD) + (carried >> _HALF_WORD)
    if top >> _HALF_WORD:
        return sign * _MAX
    # Add a by halves, with b and a reused. The high half decides saturation,
    # and keeps the sum within 31 bits.
    b = (a >> _HALF_WORD) * sign + int(top)
    if b > _MAX_WHOLE + 2:
        return sign * _MAX
    if b < -_MAX_WHOLE - 4:
        return sign * -_MAX
    a = (a & _LOW_HALF) * sign + int(carried & _LOW_HALF) + (b << _HALF_WORD)
    a += (int(low & _LOW_HALF) + _HALF + (a >> _SIGN)) >> _FRACTION_BITS
    if a > _MAX:
        a = _MAX
    elif a < -_MAX:
        a = -_MAX
    return a * sign
