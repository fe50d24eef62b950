"""Q16.16 arithmetic. Each result is exact, rounded once, ties away from zero, and within ±MAX.

Plain integers mix in: div(int, int) is their ratio in Q16.16, and mul(int, fixed) keeps the
integer's unit. Nothing here allocates.
"""

# Each generated block comes from a kernel, which explains it: see tools/*/kernels.

import sys

from fixtrig._linker import link

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, object, uint

__all__ = ("div", "from_int", "lerp", "mul", "muldiv", "mulq", "sqrt", "to_int")

# generated: link
_CHECK = const(b"check")  # a placeholder
link(globals(), lambda: {_CHECK: sys.modules["fixtrig"]._check})
del link
# end of generated

# generated: constants
_DIGIT_BITS = const(10)  # three of them make a result
_ROOT_LINE = const(15900)  # with a slope of 2^-16, the line nearest to the root from 2^29 to 2^31
_FRACTION_BITS = const(16)
_HALF = const(1 << 15)
_MAX_BITS = const(30)
_MAX = const((1 << 30) - 1)
_WHOLE_BITS = const(_MAX_BITS - _FRACTION_BITS)  # of a Q16.16 value that does not saturate
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_HALF_WORD = const(16)
_LOW_HALF = const(0xFFFF)
_MAX_WHOLE = const((1 << _WHOLE_BITS) - 1)
# end of generated


# generated: def from_int, to_int, mul, mulq, muldiv, div, sqrt, lerp
@micropython.viper
def from_int(n: object) -> int:
    """The integer n in Q16.16. Saturates from ±16384."""
    n_ = n if 1 else 0
    if ((1 & n_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        n_ = int(n)
        _CHECK(n, 0, 0)  # type: ignore[operator]
    else:
        n_ >>= 1
    if n_ > _MAX_WHOLE:
        return _MAX
    if n_ < -_MAX_WHOLE:
        return -_MAX
    return n_ << _FRACTION_BITS


@micropython.viper
def to_int(a: object) -> int:
    """The integer nearest to the fixed a."""
    a_ = a if 1 else 0
    if ((1 & a_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        _CHECK(a, 0, 0)  # type: ignore[operator]
    else:
        a_ >>= 1
    if a_ < 0:
        return (a_ + (_HALF - 1)) >> _FRACTION_BITS
    return ((a_ >> (_FRACTION_BITS - 1)) + 1) >> 1


@micropython.viper
def mul(a: object, b: object) -> int:
    """a * b / ONE: the product of two Q16.16 values, or an integer times such a value."""
    a_ = a if 1 else 0
    b_ = b if 1 else 0
    if ((1 & a_ & b_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        b_ = int(b)
        _CHECK(a, b, 0)  # type: ignore[operator]
    else:
        a_ >>= 1
        b_ >>= 1
    negative = (a_ ^ b_) >> _SIGN
    if a_ < 0:
        a_ = -a_
    if b_ < 0:
        b_ = -b_
    b_high = uint(b_) >> _HALF_WORD
    if (uint(a_) >> _HALF_WORD) * b_high >> (_MAX_BITS - _HALF_WORD):
        a_ = _MAX
    else:
        a_low = uint(a_ & _LOW_HALF)
        a_ = int(
            ((a_low * (b_ & _LOW_HALF) + _HALF) >> _FRACTION_BITS)
            + a_low * b_high
            + (uint(a_) >> _HALF_WORD) * b_
        )
        if uint(a_) >> _MAX_BITS:
            a_ = _MAX
    if negative:
        a_ = -a_
    return a_


@micropython.viper
def mulq(a: object, b: object, q: object) -> int:
    """a * b / 2^q: mul for values with q bits of fraction. ValueError unless q is 0 to 30."""
    a_ = a if 1 else 0
    b_ = b if 1 else 0
    q_ = q if 1 else 0
    if ((1 & a_ & b_ & q_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        b_ = int(b)
        q_ = int(q)
        _CHECK(a, b, q)  # type: ignore[operator]
    else:
        a_ >>= 1
        b_ >>= 1
        q_ >>= 1
    if uint(q_) > uint(_MAX_BITS):
        import builtins

        raise builtins.ValueError("q must be from 0 to 30")
    negative = (a_ ^ b_) >> _SIGN
    if a_ >> _SIGN:
        a_ = -a_
    if b_ >> _SIGN:
        b_ = -b_
    low = uint(a_ & _LOW_HALF) * (b_ & _LOW_HALF)
    middle = (uint(a_) >> _HALF_WORD) * (b_ & _LOW_HALF) + (low >> _HALF_WORD)
    middle = (uint(b_) >> _HALF_WORD) * (a_ & _LOW_HALF) + middle
    top = (uint(a_) >> _HALF_WORD) * (uint(b_) >> _HALF_WORD)
    if q_ > _HALF_WORD:
        if top >> (q_ - 2):
            a_ = _MAX
        else:
            a_ = int((((middle >> (q_ - _HALF_WORD - 1)) + 1) >> 1) + (top << (32 - q_)))
    else:
        middle = (top << _HALF_WORD) + middle
        if ((middle >> q_) | top) >> (_MAX_BITS - _HALF_WORD):
            a_ = _MAX
        else:
            a_ = int((((low & _LOW_HALF) + (1 << q_ >> 1)) >> q_) + (middle << (_HALF_WORD - q_)))
    if uint(a_) >> _MAX_BITS:
        a_ = _MAX
    if negative:
        a_ = -a_
    return a_


@micropython.viper
def muldiv(a: object, b: object, c: object) -> int:
    """a * b / c, with nothing lost on the way, in any units. ZeroDivisionError if c is 0."""
    a_ = a if 1 else 0
    b_ = b if 1 else 0
    c_ = c if 1 else 0
    if ((1 & a_ & b_ & c_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        b_ = int(b)
        c_ = int(c)
        _CHECK(a, b, c)  # type: ignore[operator]
    else:
        a_ >>= 1
        b_ >>= 1
        c_ >>= 1
    if c_ == 0:
        import builtins

        raise builtins.ZeroDivisionError("divide by zero")
    sign = ((a_ ^ b_ ^ c_) >> _SIGN) | 1
    if a_ < 0:
        a_ = -a_
    if b_ < 0:
        b_ = -b_
    if c_ < 0:
        c_ = -c_
    if not (uint(a_ | b_) >> _HALF_WORD or uint(a_ * b_ | c_) >> _MAX_BITS):
        return (a_ * b_ + (c_ >> 1)) // c_ * sign
    low = uint(a_ & _LOW_HALF) * (b_ & _LOW_HALF)
    middle = (uint(a_) >> _HALF_WORD) * (b_ & _LOW_HALF) + (low >> _HALF_WORD)
    middle = (uint(b_) >> _HALF_WORD) * (a_ & _LOW_HALF) + middle
    top = (uint(a_) >> _HALF_WORD) * (uint(b_) >> _HALF_WORD)
    a_ = int((top << 2) + (middle >> _WHOLE_BITS))
    if top >> _MAX_BITS or uint(a_) >= uint(c_):
        return sign * _MAX
    tail = int((middle << _HALF_WORD) | (low & _LOW_HALF)) & _MAX
    b_ = 0
    place = _MAX_BITS
    while place:
        place -= _DIGIT_BITS
        wider = (a_ << _DIGIT_BITS) | ((tail >> place) & ((1 << _DIGIT_BITS) - 1))
        if uint(c_) >> (_SIGN - _DIGIT_BITS):
            digit = int(uint(a_) >> 1) // (int(uint(c_) >> (_DIGIT_BITS + 1)) + 1)
        else:
            digit = wider // c_
        a_ = wider - digit * c_
        b_ = (b_ << _DIGIT_BITS) + digit
    while uint(a_) >= uint(c_):
        a_ -= c_
        b_ += 1
    if b_ < _MAX:
        b_ = b_ - ((c_ - 1 - a_ - a_) >> _SIGN)
    return b_ * sign


@micropython.viper
def div(a: object, b: object) -> int:
    """a * ONE / b: the ratio of two values in the same unit, in Q16.16. ZeroDivisionError at 0."""
    a_ = a if 1 else 0
    b_ = b if 1 else 0
    if ((1 & a_ & b_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        b_ = int(b)
        _CHECK(a, b, 0)  # type: ignore[operator]
    else:
        a_ >>= 1
        b_ >>= 1
    sign = ((a_ ^ b_) >> _SIGN) | 1
    if a_ < 0:
        a_ = -a_
    if b_ < 0:
        b_ = -b_
    if uint(a_) >> _WHOLE_BITS >= uint(b_):
        if b_:
            return sign * _MAX
        import builtins

        raise builtins.ZeroDivisionError("divide by zero")
    if uint(a_ | b_) >> _MAX_BITS:
        tail = (a_ << _FRACTION_BITS) & _MAX
        a_ = int(uint(a_) >> (_MAX_BITS - _FRACTION_BITS))
        quotient = 0
        place = _MAX_BITS
        while place:
            place -= _DIGIT_BITS
            wider = (a_ << _DIGIT_BITS) | ((tail >> place) & ((1 << _DIGIT_BITS) - 1))
            if uint(b_) >> (_SIGN - _DIGIT_BITS):
                digit = int(uint(a_) >> 1) // (int(uint(b_) >> (_DIGIT_BITS + 1)) + 1)
            else:
                digit = wider // b_
            a_ = wider - digit * b_
            quotient = (quotient << _DIGIT_BITS) + digit
        while uint(a_) >= uint(b_):
            a_ -= b_
            quotient += 1
        if quotient < _MAX:
            quotient = quotient - ((b_ - 1 - a_ - a_) >> _SIGN)
        return quotient * sign
    if b_ >> 15:
        top = (b_ >> 8) + 1
        quotient = a_ // top
        a_ = (a_ << 8) - quotient * b_
        quotient <<= 8
        if ((b_ >> 9) + a_) >> 23:
            top = a_ // top
            quotient += top
            a_ = (a_ << 8) - top * b_
        else:
            a_ <<= 8
    else:
        quotient = a_ // b_ << _FRACTION_BITS
        a_ = (a_ << _FRACTION_BITS) - quotient * b_
    return (((b_ >> 1) + a_) // b_ + quotient) * sign


@micropython.viper
def sqrt(a: object) -> int:
    """The square root of a. Both are in Q16.16. ValueError below 0."""
    a_ = a if 1 else 0
    if ((1 & a_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        _CHECK(a, 0, 0)  # type: ignore[operator]
    else:
        a_ >>= 1
    root = 0
    if ((a_ - 1) | a_) >> _SIGN:
        if a_ == 0:
            return 0
        import builtins

        raise builtins.ValueError("sqrt of a negative number")
    square = a_ << _FRACTION_BITS
    drop = 0
    while not a_ >> 23:
        a_ <<= 8
        drop += 4
    while not a_ >> 29:
        a_ <<= 2
        drop += 1
    root = (a_ >> 16) + _ROOT_LINE
    root = (a_ // root + root) >> 1
    root = (((a_ - root * root) << 7) // root + (root << 8)) >> drop
    root += 1
    while square - root * root + root <= 0:
        root -= 1
    return root


@micropython.viper
def lerp(a: object, b: object, t: object) -> int:
    """a + (b - a) * t / ONE, in the unit of a and b. A fixed t outside 0..ONE extrapolates."""
    a_ = a if 1 else 0
    b_ = b if 1 else 0
    t_ = t if 1 else 0
    if ((1 & a_ & b_ & t_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        b_ = int(b)
        t_ = int(t)
        _CHECK(a, b, t)  # type: ignore[operator]
    else:
        a_ >>= 1
        b_ >>= 1
        t_ >>= 1
    sign = 1
    span = uint(b_ - a_)
    if b_ < a_:
        span = uint(a_ - b_)
        sign = -1
    if t_ < 0:
        t_ = -t_
        sign = -sign
    t_high = uint(t_) >> _HALF_WORD
    t_ &= _LOW_HALF
    low = (span & _LOW_HALF) * t_
    middle = (span >> _HALF_WORD) * t_ + (low >> _HALF_WORD)
    carried = (span & _LOW_HALF) * t_high + (middle & _LOW_HALF)
    top = (span >> _HALF_WORD) * t_high + (middle >> _HALF_WORD) + (carried >> _HALF_WORD)
    if top >> _HALF_WORD:
        return sign * _MAX
    b_ = (a_ >> _HALF_WORD) * sign + int(top)
    if b_ > _MAX_WHOLE + 2:
        return sign * _MAX
    if b_ < -_MAX_WHOLE - 4:
        return sign * -_MAX
    a_ = (a_ & _LOW_HALF) * sign + int(carried & _LOW_HALF) + (b_ << _HALF_WORD)
    a_ = ((int(low & _LOW_HALF) + _HALF + (a_ >> _SIGN)) >> _FRACTION_BITS) + a_
    if a_ > _MAX:
        a_ = _MAX
    elif a_ < -_MAX:
        a_ = -_MAX
    return a_ * sign


# end of generated
