"""Logarithms, exponentials and powers, from fixed values to fixed. Nothing here allocates."""

import sys

from fixtrig._linker import link

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, object, ptr8, uint

__all__ = ("exp", "exp2", "log", "log2", "log10", "pow")

# generated: link
_CHECK = const(b"check")  # a placeholder
link(globals(), lambda: {_CHECK: sys.modules["fixtrig"]._check})
del link
# end of generated

# generated: constants
_LN_2 = const(45426)
_LN_2_TAIL = const(6136)
_LOG10_2 = const(19728)
_LOG10_2_TAIL = const(19778)
_LOG2_E = const(369)
_LOG2_E_TAIL = const(2703)
_EXP_TOO_LARGE = const(635966)
_OCTAVE_BITS = const(24)
_OCTAVE = const(1 << _OCTAVE_BITS)
_TOP_OCTAVE = const(14)  # a Q16.16 value reaches 2^30, and so passes MAX, at 2^14
_LOWEST_OCTAVE = const(-18)  # below this a Q16.16 value rounds to 0, and a shift would pass 31
_FRACTION_BITS = const(16)
_ONE = const(1 << 16)
_HALF = const(1 << 15)
_MAX_BITS = const(30)
_MAX = const((1 << 30) - 1)
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_HALF_WORD = const(16)
_LOW_HALF = const(0xFFFF)
_EXP_TOO_SMALL = const(-12 << 16)  # below here it rounds to 0
_Q24_BITS = const(8)  # that the kernels' logarithms have beyond Q16.16's
_RANGE_BITS = const(5)  # there are 32 octaves from _LOWEST_OCTAVE to _TOP_OCTAVE
# end of generated


# generated: LOG2_BULGE
LOG2_BULGE = const(
    b"\x00\x00\x86\x03\xff\x06\x6d\x0a\xd0\x0d\x27\x11\x74\x14\xb5\x17\xec\x1a\x18\x1e\x39\x21"
    b"\x4f\x24\x5a\x27\x5c\x2a\x52\x2d\x3e\x30\x20\x33\xf8\x35\xc6\x38\x89\x3b\x43\x3e\xf2\x40"
    b"\x98\x43\x34\x46\xc6\x48\x4f\x4b\xce\x4d\x43\x50\xaf\x52\x12\x55\x6b\x57\xbb\x59\x02\x5c"
    b"\x40\x5e\x75\x60\xa0\x62\xc3\x64\xdd\x66\xee\x68\xf7\x6a\xf6\x6c\xed\x6e\xdc\x70\xc2\x72"
    b"\x9f\x74\x75\x76\x41\x78\x06\x7a\xc2\x7b\x76\x7d\x22\x7f\xc6\x80\x61\x82\xf5\x83\x81\x85"
    b"\x05\x87\x81\x88\xf6\x89\x63\x8b\xc8\x8c\x25\x8e\x7b\x8f\xc9\x90\x10\x92\x4f\x93\x88\x94"
    b"\xb8\x95\xe2\x96\x04\x98\x1f\x99\x32\x9a\x3f\x9b\x45\x9c\x43\x9d\x3b\x9e\x2b\x9f\x15\xa0"
    b"\xf8\xa0\xd4\xa1\xa9\xa2\x78\xa3\x40\xa4\x01\xa5\xbb\xa5\x6f\xa6\x1d\xa7\xc3\xa7\x64\xa8"
    b"\xfe\xa8\x92\xa9\x1f\xaa\xa6\xaa\x26\xab\xa1\xab\x15\xac\x83\xac\xeb\xac\x4d\xad\xa8\xad"
    b"\xfe\xad\x4e\xae\x97\xae\xdb\xae\x19\xaf\x51\xaf\x83\xaf\xb0\xaf\xd6\xaf\xf7\xaf\x12\xb0"
    b"\x28\xb0\x37\xb0\x42\xb0\x46\xb0\x45\xb0\x3f\xb0\x33\xb0\x21\xb0\x0b\xb0\xee\xaf\xcd\xaf"
    b"\xa6\xaf\x79\xaf\x48\xaf\x11\xaf\xd5\xae\x93\xae\x4d\xae\x01\xae\xb0\xad\x5a\xad\xff\xac"
    b"\x9f\xac\x3a\xac\xd0\xab\x61\xab\xed\xaa\x74\xaa\xf7\xa9\x74\xa9\xec\xa8\x60\xa8\xcf\xa7"
    b"\x39\xa7\x9e\xa6\xff\xa5\x5b\xa5\xb2\xa4\x05\xa4\x53\xa3\x9c\xa2\xe1\xa1\x21\xa1\x5c\xa0"
    b"\x94\x9f\xc6\x9e\xf4\x9d\x1e\x9d\x43\x9c\x64\x9b\x80\x9a\x98\x99\xac\x98\xbc\x97\xc7\x96"
    b"\xcd\x95\xd0\x94\xce\x93\xc8\x92\xbe\x91\xb0\x90\x9d\x8f\x87\x8e\x6c\x8d\x4d\x8c\x2a\x8b"
    b"\x03\x8a\xd8\x88\xa8\x87\x75\x86\x3e\x85\x03\x84\xc4\x82\x81\x81\x3a\x80\xef\x7e\xa0\x7d"
    b"\x4d\x7c\xf7\x7a\x9d\x79\x3e\x78\xdc\x76\x77\x75\x0d\x74\xa0\x72\x2f\x71\xba\x6f\x42\x6e"
    b"\xc6\x6c\x46\x6b\xc2\x69\x3b\x68\xb1\x66\x22\x65\x91\x63\xfb\x61\x62\x60\xc5\x5e\x25\x5d"
    b"\x82\x5b\xdb\x59\x30\x58\x82\x56\xd0\x54\x1c\x53\x63\x51\xa7\x4f\xe8\x4d\x26\x4c\x60\x4a"
    b"\x96\x48\xca\x46\xfa\x44\x27\x43\x50\x41\x76\x3f\x99\x3d\xb9\x3b\xd5\x39\xee\x37\x04\x36"
    b"\x17\x34\x27\x32\x33\x30\x3c\x2e\x42\x2c\x45\x2a\x45\x28\x42\x26\x3b\x24\x32\x22\x25\x20"
    b"\x16\x1e\x03\x1c\xed\x19\xd5\x17\xb9\x15\x9a\x13\x78\x11\x54\x0f\x2c\x0d\x01\x0b\xd4\x08"
    b"\xa3\x06\x70\x04\x39\x02\x00\x00"
)
# end of generated

# generated: EXP2_SAG
EXP2_SAG = const(
    b"\x00\x00\x73\x02\xe1\x04\x4c\x07\xb3\x09\x16\x0c\x75\x0e\xd1\x10\x28\x13\x7b\x15\xcb\x17"
    b"\x16\x1a\x5e\x1c\xa1\x1e\xe1\x20\x1c\x23\x54\x25\x88\x27\xb7\x29\xe3\x2b\x0a\x2e\x2e\x30"
    b"\x4d\x32\x68\x34\x7f\x36\x92\x38\xa1\x3a\xac\x3c\xb3\x3e\xb5\x40\xb4\x42\xae\x44\xa4\x46"
    b"\x96\x48\x84\x4a\x6d\x4c\x52\x4e\x33\x50\x10\x52\xe8\x53\xbd\x55\x8d\x57\x58\x59\x20\x5b"
    b"\xe3\x5c\xa1\x5e\x5b\x60\x11\x62\xc3\x63\x70\x65\x19\x67\xbe\x68\x5e\x6a\xf9\x6b\x90\x6d"
    b"\x23\x6f\xb1\x70\x3b\x72\xc0\x73\x41\x75\xbd\x76\x35\x78\xa8\x79\x17\x7b\x81\x7c\xe7\x7d"
    b"\x48\x7f\xa4\x80\xfc\x81\x4f\x83\x9e\x84\xe7\x85\x2d\x87\x6d\x88\xa9\x89\xe0\x8a\x13\x8c"
    b"\x40\x8d\x69\x8e\x8e\x8f\xad\x90\xc8\x91\xde\x92\xef\x93\xfb\x94\x03\x96\x05\x97\x03\x98"
    b"\xfc\x98\xf0\x99\xdf\x9a\xca\x9b\xaf\x9c\x8f\x9d\x6b\x9e\x41\x9f\x13\xa0\xdf\xa0\xa7\xa1"
    b"\x6a\xa2\x27\xa3\xe0\xa3\x93\xa4\x41\xa5\xeb\xa5\x8f\xa6\x2e\xa7\xc8\xa7\x5d\xa8\xec\xa8"
    b"\x77\xa9\xfc\xa9\x7c\xaa\xf7\xaa\x6d\xab\xde\xab\x49\xac\xaf\xac\x0f\xad\x6b\xad\xc1\xad"
    b"\x12\xae\x5d\xae\xa3\xae\xe4\xae\x1f\xaf\x55\xaf\x86\xaf\xb1\xaf\xd7\xaf\xf7\xaf\x12\xb0"
    b"\x27\xb0\x37\xb0\x41\xb0\x46\xb0\x45\xb0\x3f\xb0\x33\xb0\x22\xb0\x0b\xb0\xee\xaf\xcc\xaf"
    b"\xa4\xaf\x76\xaf\x43\xaf\x0a\xaf\xcb\xae\x87\xae\x3d\xae\xed\xad\x97\xad\x3c\xad\xda\xac"
    b"\x73\xac\x06\xac\x94\xab\x1b\xab\x9c\xaa\x18\xaa\x8e\xa9\xfe\xa8\x67\xa8\xcb\xa7\x29\xa7"
    b"\x81\xa6\xd3\xa5\x1f\xa5\x65\xa4\xa4\xa3\xde\xa2\x12\xa2\x3f\xa1\x66\xa0\x88\x9f\xa3\x9e"
    b"\xb8\x9d\xc6\x9c\xcf\x9b\xd1\x9a\xcd\x99\xc3\x98\xb2\x97\x9c\x96\x7f\x95\x5b\x94\x31\x93"
    b"\x01\x92\xcb\x90\x8e\x8f\x4b\x8e\x01\x8d\xb1\x8b\x5a\x8a\xfd\x88\x99\x87\x2f\x86\xbe\x84"
    b"\x47\x83\xc9\x81\x45\x80\xba\x7e\x28\x7d\x90\x7b\xf1\x79\x4c\x78\x9f\x76\xec\x74\x32\x73"
    b"\x72\x71\xab\x6f\xdd\x6d\x08\x6c\x2c\x6a\x4a\x68\x60\x66\x70\x64\x79\x62\x7b\x60\x76\x5e"
    b"\x6a\x5c\x57\x5a\x3d\x58\x1c\x56\xf4\x53\xc5\x51\x8f\x4f\x52\x4d\x0d\x4b\xc2\x48\x6f\x46"
    b"\x16\x44\xb5\x41\x4d\x3f\xdd\x3c\x67\x3a\xe9\x37\x64\x35\xd7\x32\x44\x30\xa9\x2d\x06\x2b"
    b"\x5c\x28\xab\x25\xf2\x22\x32\x20\x6b\x1d\x9c\x1a\xc5\x17\xe7\x14\x02\x12\x14\x0f\x20\x0c"
    b"\x23\x09\x1f\x06\x14\x03\x00\x00"
)
# end of generated


# generated: def log2, log, log10, exp2, exp, pow
@micropython.viper
def log2(a: object) -> int:
    """The base-2 logarithm, within 1 LSB, and exact at powers of 2. ValueError from 0 down."""
    a_ = a if 1 else 0
    if ((1 & a_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        _CHECK(a, 0, 0)  # type: ignore[operator]
    else:
        a_ >>= 1
    if a_ <= 0:
        import builtins

        raise builtins.ValueError("log of 0 or less")
    whole = _TOP_OCTAVE - 1
    while not a_ >> 27:
        a_ <<= 4
        whole -= 4
    while not a_ >> 30:
        a_ <<= 1
        whole -= 1
    a_ >>= 30 - _OCTAVE_BITS
    knot = ptr8(uint(ptr8(LOG2_BULGE)) + ((a_ >> 15) & 0x1FE))
    height = (knot[1] << 8) | knot[0]
    a_ = (
        (whole << _OCTAVE_BITS)
        + a_
        + ((height << 5) + ((((knot[3] << 8) | knot[2]) - height) * (a_ & _LOW_HALF) >> 11))
    )
    return (a_ + (1 << (_Q24_BITS - 1))) >> _Q24_BITS


@micropython.viper
def log(a: object) -> int:
    """The natural logarithm, within 1 LSB. ValueError from 0 down."""
    a_ = a if 1 else 0
    if ((1 & a_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        _CHECK(a, 0, 0)  # type: ignore[operator]
    else:
        a_ >>= 1
    if a_ <= 0:
        import builtins

        raise builtins.ValueError("log of 0 or less")
    whole = _TOP_OCTAVE - 1
    while not a_ >> 27:
        a_ <<= 4
        whole -= 4
    while not a_ >> 30:
        a_ <<= 1
        whole -= 1
    a_ >>= 30 - _OCTAVE_BITS
    knot = ptr8(uint(ptr8(LOG2_BULGE)) + ((a_ >> 15) & 0x1FE))
    height = (knot[1] << 8) | knot[0]
    a_ = (
        (whole << _OCTAVE_BITS)
        + a_
        + ((height << 5) + ((((knot[3] << 8) | knot[2]) - height) * (a_ & _LOW_HALF) >> 11))
    )
    high = a_ >> 14
    return (
        high * _LN_2 + ((a_ & 0x3FFF) * _LN_2 >> 14) + (high * _LN_2_TAIL >> 16) + (1 << 9)
    ) >> 10


@micropython.viper
def log10(a: object) -> int:
    """The base-10 logarithm, within 1 LSB, and exact at powers of 10. ValueError from 0 down."""
    a_ = a if 1 else 0
    if ((1 & a_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        _CHECK(a, 0, 0)  # type: ignore[operator]
    else:
        a_ >>= 1
    if a_ <= 0:
        import builtins

        raise builtins.ValueError("log of 0 or less")
    whole = _TOP_OCTAVE - 1
    while not a_ >> 27:
        a_ <<= 4
        whole -= 4
    while not a_ >> 30:
        a_ <<= 1
        whole -= 1
    a_ >>= 30 - _OCTAVE_BITS
    knot = ptr8(uint(ptr8(LOG2_BULGE)) + ((a_ >> 15) & 0x1FE))
    height = (knot[1] << 8) | knot[0]
    a_ = (
        (whole << _OCTAVE_BITS)
        + a_
        + ((height << 5) + ((((knot[3] << 8) | knot[2]) - height) * (a_ & _LOW_HALF) >> 11))
    )
    high = a_ >> 14
    return (
        high * _LOG10_2
        + ((a_ & 0x3FFF) * _LOG10_2 >> 14)
        + (high * _LOG10_2_TAIL >> 16)
        + (1 << 9)
    ) >> 10


@micropython.viper
def exp2(a: object) -> int:
    """2**a, within 1 LSB + 4 parts in a million, and exact at integers. Saturates from 14."""
    a_ = a if 1 else 0
    if ((1 & a_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        _CHECK(a, 0, 0)  # type: ignore[operator]
    else:
        a_ >>= 1
    if a_ >= _TOP_OCTAVE * _ONE:
        return _MAX
    if a_ < _LOWEST_OCTAVE * _ONE:
        return 0
    a_ <<= _Q24_BITS
    knot = ptr8(uint(ptr8(EXP2_SAG)) + ((a_ >> 15) & 0x1FE))
    height = (knot[1] << 8) | knot[0]
    mantissa = (
        (a_ & (_OCTAVE - 1))
        + _OCTAVE
        - ((height << 5) + ((((knot[3] << 8) | knot[2]) - height) * (a_ & _LOW_HALF) >> 11))
    )
    return ((mantissa << 6 >> (_TOP_OCTAVE - 1 - (a_ >> _OCTAVE_BITS))) + 1) >> 1


@micropython.viper
def exp(a: object) -> int:
    """e**a, within 1 LSB + 4 parts in a million. Saturates from about 9.7."""
    a_ = a if 1 else 0
    if ((1 & a_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        _CHECK(a, 0, 0)  # type: ignore[operator]
    else:
        a_ >>= 1
    if a_ >= _EXP_TOO_LARGE:
        return _MAX
    if a_ < _EXP_TOO_SMALL:
        return 0
    a_ = a_ * _LOG2_E + (a_ * _LOG2_E_TAIL >> 13)
    knot = ptr8(uint(ptr8(EXP2_SAG)) + ((a_ >> 15) & 0x1FE))
    height = (knot[1] << 8) | knot[0]
    mantissa = (
        (a_ & (_OCTAVE - 1))
        + _OCTAVE
        - ((height << 5) + ((((knot[3] << 8) | knot[2]) - height) * (a_ & _LOW_HALF) >> 11))
    )
    return ((mantissa << 6 >> (_TOP_OCTAVE - 1 - (a_ >> _OCTAVE_BITS))) + 1) >> 1


@micropython.viper
def pow(a: object, b: object) -> int:
    """a**b, within 1 LSB + 5 * (1 + |b|) parts in a million. Saturates.

    Anything to the power 0 is ONE. ValueError for 0 to a negative power, and for a negative number
    to a power that is not whole.
    """
    a_ = a if 1 else 0
    b_ = b if 1 else 0
    if ((1 & a_ & b_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        b_ = int(b)
        _CHECK(a, b, 0)  # type: ignore[operator]
    else:
        a_ >>= 1
        b_ >>= 1
    sign = 1
    if a_ <= 0:
        if b_ == 0:
            return _ONE
        if a_ == 0 and b_ > 0:
            return 0
        if a_ == 0 or b_ & (_ONE - 1):
            import builtins

            raise builtins.ValueError(
                "pow of 0 to a negative power, or a negative number to a fraction"
            )
        sign -= (b_ >> (_FRACTION_BITS - 1)) & 2
        a_ = -a_
        a_ -= int(uint(a_) >> _SIGN)
    whole = _TOP_OCTAVE - 1
    while not a_ >> 27:
        a_ <<= 4
        whole -= 4
    while not a_ >> 30:
        a_ <<= 1
        whole -= 1
    a_ >>= 30 - _OCTAVE_BITS
    knot = ptr8(uint(ptr8(LOG2_BULGE)) + ((a_ >> 15) & 0x1FE))
    height = (knot[1] << 8) | knot[0]
    a_ = (
        (whole << _OCTAVE_BITS)
        + a_
        + ((height << 5) + ((((knot[3] << 8) | knot[2]) - height) * (a_ & _LOW_HALF) >> 11))
    )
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
    if ((a_ >> _OCTAVE_BITS) - _LOWEST_OCTAVE) >> _RANGE_BITS:
        return 0 if a_ < 0 else sign * _MAX
    knot = ptr8(uint(ptr8(EXP2_SAG)) + ((a_ >> 15) & 0x1FE))
    height = (knot[1] << 8) | knot[0]
    mantissa = (
        (a_ & (_OCTAVE - 1))
        + _OCTAVE
        - ((height << 5) + ((((knot[3] << 8) | knot[2]) - height) * (a_ & _LOW_HALF) >> 11))
    )
    return (((mantissa << 6 >> (_TOP_OCTAVE - 1 - (a_ >> _OCTAVE_BITS))) + 1) >> 1) * sign


# end of generated
