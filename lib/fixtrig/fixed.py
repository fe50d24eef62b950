"""Q16.16 arithmetic. Each result is exact, rounded once, ties away from zero, and within ±MAX.

Plain integers mix in: div(int, int) is their ratio as fixed, and mul(int, fixed) keeps the
integer's unit. Nothing here allocates.
"""

# All of it works on magnitudes. The magnitude of -2^31 fits only as a uint, so each one goes
# through uint() before it is shifted right or compared.
#
# Three tricks make 32 bits do, and the rest of the library copies them: the wide multiply in mul,
# the long division in muldiv, and the integer root in sqrt.

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, uint

__all__ = ("div", "from_int", "lerp", "mul", "muldiv", "sqrt", "to_int")

_MAX = const((1 << 30) - 1)
_MAX_WHOLE = const(_MAX >> 16)
_HALF = const(1 << 15)


@micropython.viper
def from_int(n: int) -> int:
    """The integer n as fixed. Saturates from ±16384."""
    if n > _MAX_WHOLE:
        return _MAX
    if n < -_MAX_WHOLE:
        return -_MAX
    return n << 16


@micropython.viper
def to_int(a: int) -> int:
    """The integer nearest to the fixed a."""
    if a < 0:
        return (a + (_HALF - 1)) >> 16
    return ((a >> 15) + 1) >> 1  # a + _HALF could overflow


@micropython.viper
def mul(a: int, b: int) -> int:
    """a * b / ONE: the product of two fixed values, or an integer scaled by a fixed."""
    negative = (a ^ b) >> 31
    if a < 0:
        a = -a
    if b < 0:
        b = -b
    # The wide multiply: split each into halves of 16 bits, so that every partial product fits a
    # uint. If the high halves' product is under 2^14 then all the terms sum to under 2^32, and if
    # it is not, the result is past MAX.
    b_high = uint(b) >> 16
    if (uint(a) >> 16) * b_high >> 14:
        a = _MAX
    else:
        a_low = uint(a & 0xFFFF)
        a = int((a_low * (b & 0xFFFF) + _HALF >> 16) + a_low * b_high + (uint(a) >> 16) * b)
        if uint(a) >> 30:
            a = _MAX
    if negative:
        a = -a
    return a


@micropython.viper
def muldiv(a: int, b: int, c: int) -> int:
    """a * b / c, with nothing lost on the way, in any units. ZeroDivisionError if c is 0."""
    if c == 0:
        import builtins  # naming a global anywhere in here would slow every call

        raise builtins.ZeroDivisionError("divide by zero")
    sign = (a ^ b ^ c) >> 31 | 1
    if a < 0:
        a = -a
    if b < 0:
        b = -b
    if c < 0:
        c = -c
    if uint(a | b) >> 15 == uint(0) and uint(c) >> 30 == uint(0):
        return (a * b + (c >> 1)) // c * sign

    # A wide multiply, as in mul, into `top` * 2^30 + `tail`. top would be 2^32 for the one product
    # 2^62, so the test for a quotient past MAX looks at a quarter of it first.
    low = uint(a & 0xFFFF) * (b & 0xFFFF)
    middle = (uint(a) >> 16) * (b & 0xFFFF) + (uint(b) >> 16) * (a & 0xFFFF) + (low >> 16)
    top = (uint(a) >> 16) * (uint(b) >> 16)
    if top >> 30 or (top << 2) + (middle >> 14) >= uint(c):
        return sign * _MAX
    tail = int((middle & 0x3FFF) << 16 | low & 0xFFFF)

    # The long division. `a` is the remainder, always under c, and `b` gathers the 30 bits of the
    # quotient. Viper divides only signed words, so a digit may be as wide as c leaves room for in
    # 31 bits. With no room, it is one bit at a time, by subtraction.
    a = int((top << 2) + (middle >> 14))
    b = 0
    place = 30
    if uint(c) >> 26:
        while place:
            place -= 1
            a = a << 1 | tail >> place & 1
            b <<= 1
            if uint(a) >= uint(c):
                a -= c
                b += 1
    else:
        width = 5 if c >> 23 else 8 if c >> 16 else 15
        while place:
            if width > place:
                width = place
            place -= width
            a = a << width | tail >> place & (1 << width) - 1
            digit = a // c
            a -= digit * c
            b = b << width | digit
    if uint(a) >= uint(c - a) and b < _MAX:
        b += 1
    return b * sign


@micropython.viper
def div(a: int, b: int) -> int:
    """a * ONE / b: the ratio of two values in the same unit, as fixed. ZeroDivisionError at 0."""
    sign = (a ^ b) >> 31 | 1
    if a < 0:
        a = -a
    if b < 0:
        b = -b
    if uint(a) >> 14 >= uint(b):
        if b:
            return sign * _MAX
        import builtins  # naming a global anywhere in here would slow every call

        raise builtins.ZeroDivisionError("divide by zero")

    if uint(a >> 7 | b) >> 23 == uint(0):
        if b >> 14 == 0:
            # Long division, as in muldiv: the whole part, then one digit of 16 bits.
            whole = a // b
            return (((a - whole * b << 16) + (b >> 1)) // b + (whole << 16)) * sign
        # Estimate from the top bits of b, then divide what that leaves. The products may wrap, but
        # they differ by under 2^8 * b one way, and by under 2^8 * estimate the other.
        estimate = a // (b >> 8) << 8
        if estimate >> 22 == 0:
            return (((a << 16) - estimate * b + (b >> 1)) // b + estimate) * sign

    # Otherwise a copy of muldiv's division by subtraction: to call it would slow the common path.
    tail = a << 16 & _MAX
    a = int(uint(a) >> 14)
    quotient = 0
    place = 30
    while place:
        place -= 1
        a = a << 1 | tail >> place & 1
        quotient <<= 1
        if uint(a) >= uint(b):
            a -= b
            quotient += 1
    if uint(a) >= uint(b - a) and quotient < _MAX:
        quotient += 1
    return quotient * sign


@micropython.viper
def sqrt(a: int) -> int:
    """The square root of the fixed a, as fixed. ValueError below 0."""
    root = 0  # named first, so that it gets the one free register
    if (a | a - 1) >> 31:  # 0, negative, or too wide for the loops below on a 64-bit port
        if a == 0:
            return 0
        import builtins  # naming a global anywhere in here would slow every call

        raise builtins.ValueError("sqrt of a negative number")
    square = a << 16  # it may wrap: only its distance from root * root is used

    # The integer root. Scale a by fours to 30 or 31 bits, where a straight line is within 3% of
    # the root. One Newton step leaves 0.05%, so a - root² has 22 bits, and a second step can work
    # 8 places finer. That leaves under 2 units.
    drop = 0
    while a >> 23 == 0:
        a <<= 8
        drop += 4
    while a >> 29 == 0:
        a <<= 2
        drop += 1
    root = (a >> 16) + 15900
    root = (a // root + root) >> 1
    root = ((a - root * root << 7) // root + (root << 8)) >> drop

    # A root is the nearest exactly when the square exceeds its own by more than -root and by at
    # most root. Newton's steps only overshoot, but the floors may leave it 1 short.
    root += 1
    while square - root * root + root <= 0:
        root -= 1
    return root


@micropython.viper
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
    # A wide multiply, as in mul, with every carry kept: a step far past MAX may yet land in range.
    t_high = uint(t) >> 16
    t &= 0xFFFF
    low = (span & 0xFFFF) * t
    middle = (span >> 16) * t + (low >> 16)
    carried = (span & 0xFFFF) * t_high + (middle & 0xFFFF)
    top = (span >> 16) * t_high + (middle >> 16) + (carried >> 16)
    if top >> 16:
        return sign * _MAX
    # Add a by halves. The high half decides saturation, and keeps the sum within 31 bits.
    b = (a >> 16) * sign + int(top)
    if b > _MAX_WHOLE + 2:
        return sign * _MAX
    if b < -_MAX_WHOLE - 4:
        return sign * -_MAX
    a = (a & 0xFFFF) * sign + int(carried & 0xFFFF) + (b << 16)
    a += int(low & 0xFFFF) + _HALF - int(a < 0) >> 16
    if a > _MAX:
        a = _MAX
    elif a < -_MAX:
        a = -_MAX
    return a * sign
