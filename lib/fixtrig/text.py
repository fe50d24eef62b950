"""Fixed values to and from decimal text, with no floats. Unlike the rest, this allocates."""

import sys
from builtins import bytearray, isinstance, len, str  # a global is found far sooner

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, ptr8

__all__ = ("from_str", "to_str")

_MAX = const((1 << 30) - 1)
_INVALID = const(-1 << 30)  # no fixed has this value
_WHOLE_CHARS = const(6)  # the most that can come before the point: "-32768"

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
def _parse(end: int, source: object) -> int:
    """The value of the first `end` bytes of some text, or _INVALID."""
    text = ptr8(source)
    at = 0
    while at < end and (text[at] == _SPACE or (text[at] >= _TAB and text[at] <= _RETURN)):
        at += 1
    while at < end:
        char = text[end - 1]
        if char != _SPACE and (char < _TAB or char > _RETURN):
            break
        end -= 1
    sign = 1
    if at < end and (text[at] == _MINUS or text[at] == _PLUS):
        sign = -1 if text[at] == _MINUS else 1
        at += 1
    if at == end or (at + 1 == end and text[at] == _POINT):
        return _INVALID

    whole = 0
    while at < end:
        char = text[at]
        at += 1
        if char == _POINT:
            break
        whole = whole * 10 + char - _ZERO
        if char < _ZERO or char > _NINE or whole > _MAX >> 16:
            return _INVALID
    # The fraction in Q17, from its last digit to its first. Floors of floors lose nothing, so this
    # is the exact floor however long the text, and its last bit decides the rounding.
    fraction = 0
    while at < end:
        end -= 1
        char = text[end]
        if char < _ZERO or char > _NINE:
            return _INVALID
        fraction = ((char - _ZERO << 17) + fraction) // 10
    value = (whole << 16) + (fraction + 1 >> 1)
    return _INVALID if value > _MAX else value * sign


@micropython.native
def from_str(text: str | bytes | bytearray) -> int:
    """The fixed nearest to a plain decimal such as "-1.25"; ValueError for any other text."""
    if not isinstance(text, _TEXT_TYPES):
        raise TypeError("from_str() takes str or bytes; for an int, use fixed.from_int()")
    # A str's length is in characters. If it has more bytes, the first odd one is among those read.
    value = _parse(len(text), text)
    if value == _INVALID:
        raise ValueError(
            "%r is not a plain decimal, like '-1.25', between -16384 and 16384" % (text,)
        )
    return value


@micropython.viper
def _write(a: int, digits: int, buffer: object) -> int:
    """Write the fixed a at the end of a buffer that has room for it; return where it starts."""
    text = ptr8(buffer)
    negative = a < 0
    whole = a >> 16
    a &= 0xFFFF
    if negative:
        whole = (0 if a == 0 else -1) - whole
        a = (0 - a) & 0xFFFF
    whole &= 0xFFFF  # so that it fits the buffer, whatever a 64-bit port is given
    # Each digit is the whole part of ten times the fraction. What is left decides the rounding.
    point = _WHOLE_CHARS
    at = point
    while at < point + digits:
        at += 1
        a *= 10
        text[at] = (a >> 16) + _ZERO
        a &= 0xFFFF
    carry = a >> 15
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
    while whole or at == point:
        at -= 1
        tens = whole * 52429 >> 19  # whole // 10, for anything up to 32768
        text[at] = whole - tens * 10 + _ZERO
        whole = tens
    if negative and nonzero:
        at -= 1
        text[at] = _MINUS
    return at


@micropython.viper
def _room(digits: int) -> int:
    """The bytes that _write needs."""
    if digits < 0:
        import builtins

        raise builtins.ValueError("digits must be 0 or more")
    return _WHOLE_CHARS + 1 + digits


@micropython.native
def to_str(a: int, digits: int = 5) -> str:
    """The fixed a as a decimal, rounded to this many places. From 5 on, from_str gives a back."""
    text = bytearray(_room(digits))
    start = _write(a, digits, text)
    return str(text[start:] if digits else text[start:-1], "ascii")
