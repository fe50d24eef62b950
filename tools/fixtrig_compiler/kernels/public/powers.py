"""The functions of `fixtrig.powers`."""

from fixtrig._host import uint
from fixtrig_compiler.kernels.arithmetic import fixed_product
from fixtrig_compiler.kernels.powers import (
    _LOWEST_OCTAVE,
    _OCTAVE_BITS,
    _TOP_OCTAVE,
    in_base,
    octaves,
    two_to_the,
)
from fixtrig_compiler.kernels.tables import (
    _EXP_TOO_LARGE,
    _LN_2,
    _LN_2_TAIL,
    _LOG2_E,
    _LOG2_E_TAIL,
    _LOG10_2,
    _LOG10_2_TAIL,
    EXP2_SAG,
    LOG2_BULGE,
)
from fixtrig_compiler.kernels.units import _FRACTION_BITS, _MAX, _ONE, _SIGN

_EXP_TOO_SMALL = -12 << 16  # below here it rounds to 0
_Q24_BITS = 8  # that the kernels' logarithms have beyond Q16.16's
_RANGE_BITS = 5  # there are 32 octaves from _LOWEST_OCTAVE to _TOP_OCTAVE


def log2(a: int) -> int:
    """The base-2 logarithm, within 1 LSB, and exact at powers of 2. ValueError from 0 down."""
    if a <= 0:
        raise ValueError("log of 0 or less")
    a = octaves(a, LOG2_BULGE)
    return (a + (1 << (_Q24_BITS - 1))) >> _Q24_BITS


def log(a: int) -> int:
    """The natural logarithm, within 1 LSB. ValueError from 0 down."""
    if a <= 0:
        raise ValueError("log of 0 or less")
    a = octaves(a, LOG2_BULGE)
    return in_base(a, _LN_2, _LN_2_TAIL)


def log10(a: int) -> int:
    """The base-10 logarithm, within 1 LSB, and exact at powers of 10. ValueError from 0 down."""
    if a <= 0:
        raise ValueError("log of 0 or less")
    a = octaves(a, LOG2_BULGE)
    return in_base(a, _LOG10_2, _LOG10_2_TAIL)


def exp2(a: int) -> int:
    """2**a, within 1 LSB + 4 parts in a million, and exact at integers. Saturates from 14."""
    if a >= _TOP_OCTAVE * _ONE:
        return _MAX
    if a < _LOWEST_OCTAVE * _ONE:
        return 0
    a <<= _Q24_BITS
    return two_to_the(a, EXP2_SAG)


def exp(a: int) -> int:
    """e**a, within 1 LSB + 4 parts in a million. Saturates from about 9.7."""
    if a >= _EXP_TOO_LARGE:
        return _MAX
    if a < _EXP_TOO_SMALL:
        return 0
    # To octaves. Within ±12.0, a times the tail just fits 31 bits.
    a = a * _LOG2_E + (a * _LOG2_E_TAIL >> 13)
    return two_to_the(a, EXP2_SAG)


def pow(a: int, b: int) -> int:
    """a**b, within 1 LSB + 5 * (1 + |b|) parts in a million. Saturates.

    Anything to the power 0 is ONE. ValueError for 0 to a negative power, and for a negative number
    to a power that is not whole.
    """
    sign = 1
    if a <= 0:
        if b == 0:
            return _ONE
        if a == 0 and b > 0:
            return 0
        if a == 0 or b & (_ONE - 1):
            raise ValueError("pow of 0 to a negative power, or a negative number to a fraction")
        sign -= (b >> (_FRACTION_BITS - 1)) & 2
        a = -a
        a -= int(uint(a) >> _SIGN)  # 2^31 does not fit, and 1 less is well within the promise
    a = octaves(a, LOG2_BULGE)
    # The product saturates at 64 octaves, far outside the range of a Q16.16 value.
    a = fixed_product(a, b)
    if ((a >> _OCTAVE_BITS) - _LOWEST_OCTAVE) >> _RANGE_BITS:
        return 0 if a < 0 else sign * _MAX
    return two_to_the(a, EXP2_SAG) * sign
