"""The functions of `fixtrig.doom` that `@fast` compiles. Their arguments wrap to 32 bits."""

from fixtrig._host import uint
from fixtrig_compiler.kernels.arithmetic import fixed_ratio, wide_ratio
from fixtrig_compiler.kernels.doom import signed_word, word_size
from fixtrig_compiler.kernels.units import (
    _FRACTION_BITS,
    _HALF_WORD,
    _LOW_HALF,
    _MAX_BITS,
    _SHORT_BIAS,
    _SIGN,
    _WHOLE_BITS,
)


def fixed_mul(a: int, b: int) -> int:
    """The product of two fixed values, rounded down, and wrapped to 32 bits."""
    # Unlike the kernel wide_product, this has signed high halves: they round down, as DOOM does.
    # The low halves, and then the result, stay in a and b for their registers.
    a_high = (((a >> _HALF_WORD) & _LOW_HALF) ^ _SHORT_BIAS) - _SHORT_BIAS
    b_high = (((b >> _HALF_WORD) & _LOW_HALF) ^ _SHORT_BIAS) - _SHORT_BIAS
    a &= _LOW_HALF
    b &= _LOW_HALF
    a = int(uint(a) * b >> _FRACTION_BITS) + ((a_high << _HALF_WORD) + a) * b_high + a_high * b
    sign = int(1) << _SIGN
    return signed_word(a, sign)


def fixed_div(a: int, b: int) -> int:
    """The ratio a / b in Q16.16, rounded towards zero; from about ±16384.0, a 32-bit extreme."""
    negative = ((a ^ b) >> _SIGN) & 1
    sign = int(1) << _SIGN
    a = word_size(a, sign)
    b = word_size(b, sign)
    if uint(a) >> _WHOLE_BITS >= uint(b):
        return 0 - sign if negative else sign - 1
    if uint(a | b) >> _MAX_BITS:
        quotient, a = wide_ratio(a, b)
    else:
        quotient = fixed_ratio(a, b, 0)
    return 0 - quotient if negative else quotient
