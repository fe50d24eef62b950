"""Scaled integers to and from decimal text, with no floats. Unlike the rest, this allocates."""

import sys
from builtins import bytearray, isinstance, len, str  # a global is found far sooner

from fixtrig._linker import link

if sys.implementation.name != "micropython":
    from fixtrig._host import Any as object, const, micropython, ptr8, uint

__all__ = ("from_str", "to_str")

# generated: link
_CHECK = const(b"check")  # a placeholder
link(globals(), lambda: {_CHECK: sys.modules["fixtrig"]._check})
del link
# end of generated

# generated: constants
_FRACTION_BITS = const(16)
_ONE = const(1 << 16)
_MAX = const((1 << 30) - 1)
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
# end of generated
_MOST_TENS = const((1 << 31) // 10)  # a number past this has no room for another digit
_WHOLE_CHARS = const(11)  # the most that can come before the point: "-2147483648"

_TAB = const(9)  # 9 to 13 are white space, as is 32
_RETURN = const(13)
_SPACE = const(32)
_PLUS = const(43)
_MINUS = const(45)
_POINT = const(46)
_ZERO = const(48)
_NINE = const(57)

_TEXT_TYPES = (str, bytes, bytearray)


@micropython.viper
def _parse(end: int, source: object, boxed_scale: object) -> int:
    """The first `end` bytes of some text, times the scale and rounded; else ValueError."""
    # generated: scale = unboxed(boxed_scale)
    scale = boxed_scale if 1 else 0
    if ((1 & scale) + 1) << _SIGN:  # unless all are small, in 32-bit words
        scale = int(boxed_scale)
        _CHECK(boxed_scale, 0, 0)  # type: ignore[operator]
    else:
        scale >>= 1
    # end of generated
    if scale < 1:
        import builtins  # naming a global anywhere in here would slow every call

        raise builtins.ValueError("scale must be 1 or more")
    text = ptr8(source)
    at = 0
    while at < end and (text[at] == _SPACE or (text[at] >= _TAB and text[at] <= _RETURN)):
        at += 1
    while at < end:
        char = text[end - 1]
        if char != _SPACE and (char < _TAB or char > _RETURN):
            break
        end -= 1
    negative = 0
    if at < end and (text[at] == _MINUS or text[at] == _PLUS):
        negative = int(text[at] == _MINUS)
        at += 1
    valid = at < end and (at + 1 < end or text[at] != _POINT)

    whole = 0  # at most 2^31 + 1, so it is compared as a uint
    while at < end:
        digit = text[at] - _ZERO
        at += 1
        if digit == _POINT - _ZERO:
            break
        if uint(digit) > uint(9) or uint(whole) > uint(_MOST_TENS):
            valid = False
            break
        whole = whole * 10 + digit

    # The fraction times the scale, from its last digit to its first: each step is
    # (digit * scale + fraction) // 10. Floors of floors lose nothing, so that is exact however
    # long the text, and adding a half at the last step rounds it. To stay within 31 bits, the
    # scale's tens skip the division, and 90 is lent to the rest.
    tens = scale // 10
    units = scale - tens * 10
    fraction = 0
    while at < end:
        end -= 1
        digit = text[end] - _ZERO
        if uint(digit) > uint(9):
            valid = False
            break
        if at == end:
            fraction += 5
        fraction = digit * tens + (digit * units + fraction - 90) // 10 + 9

    if valid:
        # What the limit leaves for the whole part, less one scale so that it cannot reach 2^31.
        room = _MAX - fraction - scale
        if scale != _ONE:
            room += _MAX + negative + 1
        if whole == 0 or (room >= 0 and uint(whole - 1) <= uint(room // scale)):
            whole = whole * scale + fraction
            return int(0 - whole if negative else whole)

    import builtins

    limit = "between -16384 and 16384" if scale == _ONE else "that fits 32 bits once scaled"
    raise builtins.ValueError("%r is not a plain decimal, like '-1.25', %s" % (source, limit))


@micropython.native
def from_str(text: str | bytes | bytearray, scale: int = _ONE) -> int:
    """The integer nearest to a plain decimal, such as "-1.25", times the scale. ONE gives Q16.16.

    ValueError for any other text, and for a result past ±MAX at ONE, or 32 bits at other scales.
    """
    if not isinstance(text, _TEXT_TYPES):
        raise TypeError("from_str() takes str or bytes; for an int, use fixed.from_int()")
    # A str's length is in characters. If it has more bytes, the first odd one is among those read.
    return _parse(len(text), text, scale)


@micropython.viper
def _write(a: int, digits: int, scale: int, buffer: object) -> int:
    """Write a / scale at the end of a buffer that has room for it; return where it starts."""
    text = ptr8(buffer)
    rest = 0 - a if a < 0 else a
    whole = 0
    if uint(rest) >= uint(scale):
        # Viper divides only signed words. Less one scale, even the size of -2^31 is one of those.
        whole = (rest - scale) // scale + 1
        rest -= whole * scale

    # Each digit is the whole part of ten times the rest. What is left decides the rounding.
    point = _WHOLE_CHARS
    at = point
    while at < point + digits:
        if scale == _ONE:
            digit = rest * 10 >> _FRACTION_BITS
        elif scale <= _MOST_TENS:
            digit = rest * 10 // scale
        else:  # ten times the rest may wrap, so take an estimate that is at most 1 short
            digit = rest // (scale // 10 + 1)
            digit += int(uint(rest * 10 - digit * scale) >= uint(scale))
        rest = rest * 10 - digit * scale
        at += 1
        text[at] = digit + _ZERO
    carry = int(rest >= scale - rest)
    nonzero = 0
    while at > point:
        char = text[at] + carry
        carry = int(char > _NINE)
        text[at] = char - carry * 10
        nonzero |= text[at] - _ZERO
        at -= 1
    text[point] = _POINT
    whole += carry
    nonzero |= whole
    while True:
        at -= 1
        tens = int(uint(whole) >> 1) // 5  # whole may be 2^31
        text[at] = whole - tens * 10 + _ZERO
        if tens == 0:
            break
        whole = tens
    if a < 0 and nonzero:
        at -= 1
        text[at] = _MINUS
    return at


@micropython.viper
def _room(boxed_a: object, boxed_digits: object, boxed_scale: object) -> int:
    """The bytes that _write needs, once its arguments have passed their checks."""
    # generated: a, digits, scale = unboxed(boxed_a, boxed_digits, boxed_scale)
    a = boxed_a if 1 else 0
    digits = boxed_digits if 1 else 0
    scale = boxed_scale if 1 else 0
    if ((1 & a & digits & scale) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a = int(boxed_a)
        digits = int(boxed_digits)
        scale = int(boxed_scale)
        _CHECK(boxed_a, boxed_digits, boxed_scale)  # type: ignore[operator]
    else:
        a >>= 1
        digits >>= 1
        scale >>= 1
    # end of generated
    if digits < 0 or scale < 1:
        import builtins  # naming a global anywhere in here would slow every call

        raise builtins.ValueError("digits must be 0 or more, and scale 1 or more")
    return int(_WHOLE_CHARS + 1 + digits)


@micropython.native
def to_str(a: int, digits: int = 5, scale: int = _ONE) -> str:
    """a / scale as a decimal, rounded to this many places.

    from_str gives a back if 10**digits is at least the scale, which for Q16.16 is from 5 places.
    """
    text = bytearray(_room(a, digits, scale))
    start = _write(a, digits, scale, text)
    return str(text[start:] if digits else text[start:-1], "ascii")
