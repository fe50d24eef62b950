"""The sine table, and the functions of single angles that read it."""

# Each generated block comes from a kernel, which explains it: see tools/*/kernels.

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, object, ptr8, uint

# generated: constants
_QUADRANT_BITS = const(22)
_STEP_BITS = const(14)  # of those, the ones that say how far it is from a knot to the next
_STEP_MASK = const((1 << _STEP_BITS) - 1)
_BULGE_SHIFT = const(4)  # a bulge is in Q18, and the line that it stands on in Q22
_RISE_SHIFT = const(_STEP_BITS - _BULGE_SHIFT)
_FINE_BITS = const(8)  # Q30 has this many more places than Q22
_SPARE_BITS = const(2)  # a table has this many more places than its function's result
_ROUND_Q22 = const(1 << (_BULGE_SHIFT + _SPARE_BITS - 1))
_TURN_MASK = const((1 << 24) - 1)
_HALF_TURN = const(1 << 23)
_QUARTER_TURN = const(1 << 22)
_FRACTION_BITS = const(16)
_HALF = const(1 << 15)
_MAX_BITS = const(30)
_MAX = const((1 << 30) - 1)
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_HALF_WORD = const(16)
_LOW_HALF = const(0xFFFF)
_BYTE = const(8)
_NEAR_POLE = const(163)  # nearer to a pole than this, the tangent is past MAX
# end of generated

# The first quadrant in 256 steps. A knot holds the bulge, which is the sine less the straight line
# from 0 to 1, in Q18. The bulge stays under 0.22, so 16 bits hold two more places than a fixed.
# generated: SINE_BULGE
SINE_BULGE = const(
    b"\x00\x00\x48\x02\x91\x04\xd9\x06\x21\x09\x69\x0b\xb1\x0d\xf8\x0f\x3f\x12\x85\x14\xcb\x16"
    b"\x10\x19\x55\x1b\x98\x1d\xdb\x1f\x1d\x22\x5f\x24\x9f\x26\xde\x28\x1c\x2b\x59\x2d\x95\x2f"
    b"\xd0\x31\x09\x34\x41\x36\x77\x38\xac\x3a\xdf\x3c\x11\x3f\x41\x41\x6f\x43\x9b\x45\xc6\x47"
    b"\xee\x49\x15\x4c\x3a\x4e\x5c\x50\x7d\x52\x9b\x54\xb6\x56\xd0\x58\xe7\x5a\xfc\x5c\x0e\x5f"
    b"\x1d\x61\x2a\x63\x34\x65\x3c\x67\x41\x69\x42\x6b\x41\x6d\x3d\x6f\x36\x71\x2c\x73\x1e\x75"
    b"\x0e\x77\xfa\x78\xe3\x7a\xc8\x7c\xaa\x7e\x89\x80\x63\x82\x3b\x84\x0e\x86\xde\x87\xab\x89"
    b"\x73\x8b\x37\x8d\xf8\x8e\xb4\x90\x6d\x92\x21\x94\xd1\x95\x7d\x97\x25\x99\xc8\x9a\x67\x9c"
    b"\x02\x9e\x98\x9f\x29\xa1\xb6\xa2\x3e\xa4\xc2\xa5\x41\xa7\xbb\xa8\x30\xaa\xa0\xab\x0b\xad"
    b"\x71\xae\xd2\xaf\x2e\xb1\x85\xb2\xd7\xb3\x23\xb5\x6a\xb6\xac\xb7\xe8\xb8\x1e\xba\x50\xbb"
    b"\x7b\xbc\xa1\xbd\xc1\xbe\xdc\xbf\xf0\xc0\xff\xc1\x08\xc3\x0b\xc4\x09\xc5\x00\xc6\xf1\xc6"
    b"\xdc\xc7\xc0\xc8\x9f\xc9\x77\xca\x49\xcb\x15\xcc\xda\xcc\x98\xcd\x51\xce\x02\xcf\xae\xcf"
    b"\x52\xd0\xf0\xd0\x87\xd1\x17\xd2\xa1\xd2\x24\xd3\x9f\xd3\x14\xd4\x82\xd4\xe9\xd4\x49\xd5"
    b"\xa1\xd5\xf3\xd5\x3d\xd6\x80\xd6\xbc\xd6\xf1\xd6\x1e\xd7\x44\xd7\x62\xd7\x79\xd7\x88\xd7"
    b"\x90\xd7\x91\xd7\x89\xd7\x7a\xd7\x63\xd7\x45\xd7\x1e\xd7\xf0\xd6\xba\xd6\x7d\xd6\x37\xd6"
    b"\xe9\xd5\x93\xd5\x35\xd5\xd0\xd4\x62\xd4\xec\xd3\x6d\xd3\xe7\xd2\x58\xd2\xc1\xd1\x22\xd1"
    b"\x7a\xd0\xca\xcf\x12\xcf\x51\xce\x88\xcd\xb6\xcc\xdc\xcb\xf9\xca\x0d\xca\x19\xc9\x1c\xc8"
    b"\x17\xc7\x09\xc6\xf2\xc4\xd2\xc3\xaa\xc2\x79\xc1\x3f\xc0\xfc\xbe\xb0\xbd\x5b\xbc\xfd\xba"
    b"\x97\xb9\x27\xb8\xae\xb6\x2d\xb5\xa2\xb3\x0e\xb2\x71\xb0\xcb\xae\x1c\xad\x63\xab\xa1\xa9"
    b"\xd6\xa7\x02\xa6\x25\xa4\x3e\xa2\x4e\xa0\x54\x9e\x52\x9c\x46\x9a\x30\x98\x11\x96\xe9\x93"
    b"\xb7\x91\x7c\x8f\x37\x8d\xe9\x8a\x91\x88\x30\x86\xc5\x83\x50\x81\xd3\x7e\x4b\x7c\xba\x79"
    b"\x1f\x77\x7b\x74\xcd\x71\x15\x6f\x54\x6c\x89\x69\xb4\x66\xd5\x63\xed\x60\xfb\x5d\x00\x5b"
    b"\xfa\x57\xeb\x54\xd2\x51\xb0\x4e\x83\x4b\x4d\x48\x0d\x45\xc3\x41\x70\x3e\x12\x3b\xab\x37"
    b"\x3a\x34\xbf\x30\x3a\x2d\xac\x29\x13\x26\x71\x22\xc5\x1e\x0f\x1b\x4f\x17\x85\x13\xb2\x0f"
    b"\xd4\x0b\xed\x07\xfc\x03\x00\x00\x00\x00"
)
# end of generated


# generated: def sin, cos, polar_y, polar_x, tan
@micropython.viper
def sin(a: int) -> int:
    """The sine of an angle, as fixed: under 0.8 LSB out, and exact at quarter turns."""
    knot = ptr8(SINE_BULGE)
    sign = 1 - ((a >> _QUADRANT_BITS) & 2)
    a = (1 - ((a >> (_QUADRANT_BITS - 1)) & 2)) * a & (_HALF_TURN - 1)
    knot = ptr8((a >> _STEP_BITS << 1) + uint(knot))
    bulge = (knot[1] << _BYTE) | knot[0]
    a = (
        ((((knot[3] << _BYTE) | knot[2]) - bulge) * (a & _STEP_MASK) >> _RISE_SHIFT)
        + a
        + _ROUND_Q22
    ) >> _BULGE_SHIFT
    return ((a + bulge) >> _SPARE_BITS) * sign


@micropython.viper
def cos(a: int) -> int:
    """The cosine of an angle, as fixed: the same as sin(a + QUARTER_TURN)."""
    knot = ptr8(SINE_BULGE)
    a += _QUARTER_TURN
    sign = 1 - ((a >> _QUADRANT_BITS) & 2)
    a = (1 - ((a >> (_QUADRANT_BITS - 1)) & 2)) * a & (_HALF_TURN - 1)
    knot = ptr8((a >> _STEP_BITS << 1) + uint(knot))
    bulge = (knot[1] << _BYTE) | knot[0]
    a = (
        ((((knot[3] << _BYTE) | knot[2]) - bulge) * (a & _STEP_MASK) >> _RISE_SHIFT)
        + a
        + _ROUND_Q22
    ) >> _BULGE_SHIFT
    return ((a + bulge) >> _SPARE_BITS) * sign


@micropython.viper
def polar_y(r: object, a: int) -> int:
    """mul(r, sin(a)) in one call: the y of the point at radius r and angle a, in r's unit."""
    r_ = r if 1 else 0
    if (r_ & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words
        r_ >>= 1
    else:
        r_ = int(r)
        import fixtrig

        fixtrig._refuse_wide(r)
    sign = 1 - (((a >> _QUADRANT_BITS) ^ (r_ >> (_SIGN - 1))) & 2)
    r_ *= (r_ >> _SIGN) | 1
    a = (1 - ((a >> (_QUADRANT_BITS - 1)) & 2)) * a & (_HALF_TURN - 1)
    knot = ptr8((a >> _STEP_BITS << 1) + uint(ptr8(SINE_BULGE)))
    bulge = (knot[1] << _BYTE) | knot[0]
    a = (
        ((((knot[3] << _BYTE) | knot[2]) - bulge) * (a & _STEP_MASK) >> _RISE_SHIFT)
        + a
        + _ROUND_Q22
    ) >> _BULGE_SHIFT
    a = (a + bulge) >> _SPARE_BITS
    r_ = int(((uint(r_ & _LOW_HALF) * a + _HALF) >> _FRACTION_BITS) + (uint(r_) >> _HALF_WORD) * a)
    if uint(r_) >> _MAX_BITS:
        r_ = _MAX
    return r_ * sign


@micropython.viper
def polar_x(r: object, a: int) -> int:
    """mul(r, cos(a)) in one call: the x of the point at radius r and angle a, in r's unit."""
    r_ = r if 1 else 0
    if (r_ & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words
        r_ >>= 1
    else:
        r_ = int(r)
        import fixtrig

        fixtrig._refuse_wide(r)
    a += _QUARTER_TURN
    sign = 1 - (((a >> _QUADRANT_BITS) ^ (r_ >> (_SIGN - 1))) & 2)
    r_ *= (r_ >> _SIGN) | 1
    a = (1 - ((a >> (_QUADRANT_BITS - 1)) & 2)) * a & (_HALF_TURN - 1)
    knot = ptr8((a >> _STEP_BITS << 1) + uint(ptr8(SINE_BULGE)))
    bulge = (knot[1] << _BYTE) | knot[0]
    a = (
        ((((knot[3] << _BYTE) | knot[2]) - bulge) * (a & _STEP_MASK) >> _RISE_SHIFT)
        + a
        + _ROUND_Q22
    ) >> _BULGE_SHIFT
    a = (a + bulge) >> _SPARE_BITS
    r_ = int(((uint(r_ & _LOW_HALF) * a + _HALF) >> _FRACTION_BITS) + (uint(r_) >> _HALF_WORD) * a)
    if uint(r_) >> _MAX_BITS:
        r_ = _MAX
    return r_ * sign


@micropython.viper
def tan(a: int) -> int:
    """The tangent of an angle, as fixed, within 1 + 0.8 * (1 + tan²) LSB.

    It is ±MAX where it does not fit: MAX at QUARTER_TURN, and -MAX at -QUARTER_TURN.
    """
    knot = ptr8(SINE_BULGE)
    table = uint(knot)
    sign = 1
    if a & _QUARTER_TURN and a & _TURN_MASK != _QUARTER_TURN:
        sign = -1
    a = (1 - ((a >> (_QUADRANT_BITS - 1)) & 2)) * a & (_HALF_TURN - 1)
    if (a + (_NEAR_POLE - 1)) >> _QUADRANT_BITS:
        return sign * _MAX
    knot = ptr8((a >> _STEP_BITS << 1) + table)
    bulge = (knot[1] << _BYTE) | knot[0]
    rise = ((((knot[3] << _BYTE) | knot[2]) - bulge) * (a & _STEP_MASK) >> _SPARE_BITS) + (
        ((bulge << _BULGE_SHIFT) + a) << _FINE_BITS
    )
    a = _QUARTER_TURN - a
    knot = ptr8((a >> _STEP_BITS << 1) + table)
    bulge = (knot[1] << _BYTE) | knot[0]
    run = (
        ((((knot[3] << _BYTE) | knot[2]) - bulge) * (a & _STEP_MASK) >> _SPARE_BITS)
        + (((bulge << _BULGE_SHIFT) + a) << _FINE_BITS)
        + (1 << (_FINE_BITS - 1))
    ) >> _FINE_BITS
    digit = rise // run
    return (
        (((rise - digit * run) << _FINE_BITS) + (run >> 1)) // run + (digit << _FINE_BITS)
    ) * sign


# end of generated
