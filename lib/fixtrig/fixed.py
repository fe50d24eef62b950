"""Q16.16 arithmetic. Each result is exact, rounded once, ties away from zero, and within ±MAX.

Plain integers mix in: div(int, int) is their ratio as fixed, and mul(int, fixed) keeps the
integer's unit. Nothing here allocates.
"""

# Each generated block comes from a kernel, which explains it: see tools/*/kernels.

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, uint

__all__ = ("div", "from_int", "lerp", "mul", "muldiv", "mulq", "sqrt", "to_int")

# generated: constants
_DIGIT_BITS = const(10)  # three of them make a result
_ROOT_LINE = const(15900)  # with a slope of 2^-16, the line nearest to the root from 2^29 to 2^31
_FRACTION_BITS = const(16)
_HALF = const(1 << 15)
_MAX_BITS = const(30)
_MAX = const((1 << 30) - 1)
_WHOLE_BITS = const(_MAX_BITS - _FRACTION_BITS)  # of a fixed that does not saturate
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_HALF_WORD = const(16)
_LOW_HALF = const(0xFFFF)
_MAX_WHOLE = const((1 << _WHOLE_BITS) - 1)
# end of generated


# generated: def from_int, to_int, mul, mulq, muldiv, div, sqrt, lerp
@micropython.viper
def from_int(n: int) -> int:
    """The integer n as fixed. Saturates from ±16384."""
    if n > _MAX_WHOLE:
        return _MAX
    if n < -_MAX_WHOLE:
        return -_MAX
    return n << _FRACTION_BITS


@micropython.viper
def to_int(a: int) -> int:
    """The integer nearest to the fixed a."""
    if a < 0:
        return (a + (_HALF - 1)) >> _FRACTION_BITS
    return ((a >> (_FRACTION_BITS - 1)) + 1) >> 1


@micropython.viper
def mul(a: int, b: int) -> int:
    """a * b / ONE: the product of two fixed values, or an integer scaled by a fixed."""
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
        if uint(a) >> _MAX_BITS:
            a = _MAX
    if negative:
        a = -a
    return a


@micropython.viper
def mulq(a: int, b: int, q: int) -> int:
    """a * b / 2^q: mul for values with q bits of fraction. ValueError unless q is 0 to 30."""
    if uint(q) > uint(_MAX_BITS):
        import builtins

        raise builtins.ValueError("q must be from 0 to 30")
    negative = (a ^ b) >> _SIGN
    if a >> _SIGN:
        a = -a
    if b >> _SIGN:
        b = -b
    low = uint(a & _LOW_HALF) * (b & _LOW_HALF)
    middle = (uint(a) >> _HALF_WORD) * (b & _LOW_HALF) + (low >> _HALF_WORD)
    middle += (uint(b) >> _HALF_WORD) * (a & _LOW_HALF)
    top = (uint(a) >> _HALF_WORD) * (uint(b) >> _HALF_WORD)
    if q > _HALF_WORD:
        if top >> (q - 2):
            a = _MAX
        else:
            a = int((((middle >> (q - _HALF_WORD - 1)) + 1) >> 1) + (top << (32 - q)))
    else:
        middle += top << _HALF_WORD
        if (top | (middle >> q)) >> (_MAX_BITS - _HALF_WORD):
            a = _MAX
        else:
            a = int((((low & _LOW_HALF) + (1 << q >> 1)) >> q) + (middle << (_HALF_WORD - q)))
    if uint(a) >> _MAX_BITS:
        a = _MAX
    if negative:
        a = -a
    return a


@micropython.viper
def muldiv(a: int, b: int, c: int) -> int:
    """a * b / c, with nothing lost on the way, in any units. ZeroDivisionError if c is 0."""
    if c == 0:
        import builtins

        raise builtins.ZeroDivisionError("divide by zero")
    sign = ((a ^ b ^ c) >> _SIGN) | 1
    if a < 0:
        a = -a
    if b < 0:
        b = -b
    if c < 0:
        c = -c
    if not (uint(a | b) >> _HALF_WORD or uint(a * b | c) >> _MAX_BITS):
        return (a * b + (c >> 1)) // c * sign
    low = uint(a & _LOW_HALF) * (b & _LOW_HALF)
    middle = (uint(a) >> _HALF_WORD) * (b & _LOW_HALF) + (low >> _HALF_WORD)
    middle += (uint(b) >> _HALF_WORD) * (a & _LOW_HALF)
    top = (uint(a) >> _HALF_WORD) * (uint(b) >> _HALF_WORD)
    a = int((top << 2) + (middle >> _WHOLE_BITS))
    if top >> _MAX_BITS or uint(a) >= uint(c):
        return sign * _MAX
    tail = int((middle << _HALF_WORD) | (low & _LOW_HALF)) & _MAX
    b = 0
    place = _MAX_BITS
    while place:
        place -= _DIGIT_BITS
        wider = (a << _DIGIT_BITS) | ((tail >> place) & ((1 << _DIGIT_BITS) - 1))
        if uint(c) >> (_SIGN - _DIGIT_BITS):
            digit = int(uint(a) >> 1) // (int(uint(c) >> (_DIGIT_BITS + 1)) + 1)
        else:
            digit = wider // c
        a = wider - digit * c
        b = (b << _DIGIT_BITS) + digit
    while uint(a) >= uint(c):
        a -= c
        b += 1
    if b < _MAX:
        b = b - ((c - 1 - a - a) >> _SIGN)
    return b * sign


@micropython.viper
def div(a: int, b: int) -> int:
    """a * ONE / b: the ratio of two values in the same unit, as fixed. ZeroDivisionError at 0."""
    sign = ((a ^ b) >> _SIGN) | 1
    if a < 0:
        a = -a
    if b < 0:
        b = -b
    if uint(a) >> _WHOLE_BITS >= uint(b):
        if b:
            return sign * _MAX
        import builtins

        raise builtins.ZeroDivisionError("divide by zero")
    if uint(a | b) >> _MAX_BITS:
        tail = (a << _FRACTION_BITS) & _MAX
        a = int(uint(a) >> (_MAX_BITS - _FRACTION_BITS))
        quotient = 0
        place = _MAX_BITS
        while place:
            place -= _DIGIT_BITS
            wider = (a << _DIGIT_BITS) | ((tail >> place) & ((1 << _DIGIT_BITS) - 1))
            if uint(b) >> (_SIGN - _DIGIT_BITS):
                digit = int(uint(a) >> 1) // (int(uint(b) >> (_DIGIT_BITS + 1)) + 1)
            else:
                digit = wider // b
            a = wider - digit * b
            quotient = (quotient << _DIGIT_BITS) + digit
        while uint(a) >= uint(b):
            a -= b
            quotient += 1
        if quotient < _MAX:
            quotient = quotient - ((b - 1 - a - a) >> _SIGN)
        return quotient * sign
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
    return ((a + (b >> 1)) // b + quotient) * sign


@micropython.viper
def sqrt(a: int) -> int:
    """The square root of the fixed a, as fixed. ValueError below 0."""
    root = 0
    if (a | (a - 1)) >> _SIGN:
        if a == 0:
            return 0
        import builtins

        raise builtins.ValueError("sqrt of a negative number")
    square = a << _FRACTION_BITS
    drop = 0
    while not a >> 23:
        a <<= 8
        drop += 4
    while not a >> 29:
        a <<= 2
        drop += 1
    root = (a >> 16) + _ROOT_LINE
    root = (a // root + root) >> 1
    root = (((a - root * root) << 7) // root + (root << 8)) >> drop
    root += 1
    while square - root * root + root <= 0:
        root -= 1
    return root


@micropython.viper
def lerp(a: int, b: int, t: int) -> int:
    """a + (b - a) * t / ONE, in the unit of a and b. A fixed t outside 0..ONE extrapolates."""
    sign = 1
    span = uint(b - a)
    if b < a:
        span = uint(a - b)
        sign = -1
    if t < 0:
        t = -t
        sign = -sign
    t_high = uint(t) >> _HALF_WORD
    t &= _LOW_HALF
    low = (span & _LOW_HALF) * t
    middle = (span >> _HALF_WORD) * t + (low >> _HALF_WORD)
    carried = (span & _LOW_HALF) * t_high + (middle & _LOW_HALF)
    top = (span >> _HALF_WORD) * t_high + (middle >> _HALF_WORD) + (carried >> _HALF_WORD)
    if top >> _HALF_WORD:
        return sign * _MAX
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


# end of generated
