"""Integer-only trigonometry for MicroPython boards with no FPU.

An angle is an int with TURN to the circle; only its low 24 bits count. A fraction is an int in
Q16.16, with ONE for 1.0, and saturates at ±MAX. No function here allocates.

    sin(from_degrees(30)) == ONE // 2
"""

# The functions are all in this file, as a further module would cost 400 bytes of heap.
# Each generated block comes from a kernel, which explains it: see tools/*/kernels.

import sys

if ".frozen" in __path__:  # the check has a module to itself, so that other copies keep no heap
    __import__("fixtrig._frozen")

from fixtrig._linker import WORD_BYTES, link

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, object, ptr8, ptr32, uint

TURN = 1 << 24
HALF_TURN = TURN >> 1
QUARTER_TURN = TURN >> 2
ONE = 1 << 16
MAX = (1 << 30) - 1  # the largest int that a 32-bit board keeps off the heap

# generated: constants
_R0 = const(17906)
_R1 = const(-8610)
_R2 = const(4879)
_R3 = const(-2354)
_R4 = const(594)
_ROOT_LINE = const(15900)  # with a slope of 2^-16, the line nearest to the root from 2^29 to 2^31
_QUADRANT_BITS = const(22)
_STEP_BITS = const(14)  # of those, the ones that say how far it is from a knot to the next
_STEP_MASK = const((1 << _STEP_BITS) - 1)
_BULGE_SHIFT = const(4)  # a bulge is in Q18, and the line that it stands on in Q22
_RISE_SHIFT = const(_STEP_BITS - _BULGE_SHIFT)
_FINE_BITS = const(8)  # Q30 has this many more places than Q22
_SPARE_BITS = const(2)  # a table has this many more places than its function's result
_ROUND_Q22 = const(1 << (_BULGE_SHIFT + _SPARE_BITS - 1))
_SIDE_BITS = const(20)  # the most that octant_angle takes
_SHARE_BITS = const(11)  # what a signed word has left beside those
_TURN_BITS = const(24)
_TURN = const(1 << 24)
_TURN_MASK = const((1 << 24) - 1)
_HALF_TURN = const(1 << 23)
_QUARTER_TURN = const(1 << 22)
_EIGHTH_TURN = const(1 << 21)
_FRACTION_BITS = const(16)
_ONE = const(1 << 16)
_HALF = const(1 << 15)
_MAX_BITS = const(30)
_MAX = const((1 << 30) - 1)
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_HALF_WORD = const(16)
_LOW_HALF = const(0xFFFF)
_BYTE = const(8)
_NEAR_POLE = const(163)  # nearer to a pole than this, the tangent is past MAX
_TURNS_KEPT = const(64)  # an angle of this many turns is past MAX
_RADIANS_KEPT = const(26353589)  # the same in radians, in Q16.16, rounded down
_WIDE_DIGIT = const(12)  # two digits of this many bits make an angle
# end of generated

# Placeholders, for what is linked at the end.
_CHECK = const(b"check")
_INT = const(b"int")
_INT_MIN = const(b"int_min")
_INT_MAX = const(b"int_max")
_OVERFLOW_ERROR = const(b"overflow_error")
_TWIN_TURN = const(b"twin_turn")

_TOO_WIDE = const("%d is past 32 bits; use a coarser unit, or wrap() an angle")

if sys.implementation.name == "micropython" and WORD_BYTES == 4:

    @micropython.viper
    def _check(a: object, b: object, c: object):  # type: ignore[no-untyped-def]
        """OverflowError unless all fit 32 bits, signed. Viper's int() must have accepted each.

        Each function calls this if one of its arguments is no small int.
        """
        left = 3
        while left:
            bits = a if 1 else 0
            if not bits & 3:  # an address, and so no small int or bool, which would fit
                # An object starts with its type. One that only has an __int__ cannot be compared.
                if ptr32(bits)[0] ^ (_INT if 1 else 0):  # type: ignore[operator]
                    a = _INT(a)  # type: ignore[operator]
                if a < _INT_MIN or a > _INT_MAX:  # type: ignore[operator]
                    raise _OVERFLOW_ERROR(_TOO_WIDE % a)  # type: ignore[operator]
            a = b
            b = c
            left -= 1

else:

    def _check(a: object, b: object, c: object):  # type: ignore[no-untyped-def]
        """The same for CPython and 64-bit ports, where every call comes here."""
        a = int(a)
        if not -0x80000000 <= a <= 0x7FFFFFFF:
            raise OverflowError(_TOO_WIDE % a)
        if b or c:  # a loop would allocate its tuple
            _check(b, c, 0)


# The first quadrant in 256 steps. A knot holds the bulge, which is the sine less the straight line
# from 0 to 1, in Q18. The bulge stays under 0.22, so 16 bits hold two more places than Q16.16.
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

# Slopes from 0 to 1 in 256 steps. A knot holds the bulge, which is the angle less the straight
# line from 0 to an eighth of a turn, in fours of angle units.
# generated: ARCTAN_BULGE
ARCTAN_BULGE = const(
    b"\x00\x00\x30\x02\x5f\x04\x8e\x06\xbe\x08\xec\x0a\x1b\x0d\x49\x0f\x76\x11\xa3\x13\xcf\x15"
    b"\xfa\x17\x24\x1a\x4e\x1c\x76\x1e\x9d\x20\xc3\x22\xe8\x24\x0c\x27\x2e\x29\x4e\x2b\x6d\x2d"
    b"\x8b\x2f\xa6\x31\xc0\x33\xd8\x35\xee\x37\x02\x3a\x14\x3c\x23\x3e\x31\x40\x3c\x42\x45\x44"
    b"\x4b\x46\x4f\x48\x50\x4a\x4e\x4c\x4a\x4e\x42\x50\x38\x52\x2b\x54\x1b\x56\x08\x58\xf2\x59"
    b"\xd8\x5b\xbb\x5d\x9b\x5f\x77\x61\x50\x63\x25\x65\xf7\x66\xc5\x68\x8f\x6a\x55\x6c\x18\x6e"
    b"\xd7\x6f\x91\x71\x48\x73\xfa\x74\xa8\x76\x52\x78\xf8\x79\x99\x7b\x36\x7d\xce\x7e\x62\x80"
    b"\xf2\x81\x7c\x83\x03\x85\x84\x86\x01\x88\x78\x89\xeb\x8a\x59\x8c\xc2\x8d\x26\x8f\x85\x90"
    b"\xdf\x91\x34\x93\x83\x94\xcd\x95\x12\x97\x52\x98\x8c\x99\xc1\x9a\xf0\x9b\x1a\x9d\x3f\x9e"
    b"\x5e\x9f\x77\xa0\x8a\xa1\x98\xa2\xa1\xa3\xa3\xa4\xa0\xa5\x97\xa6\x88\xa7\x73\xa8\x58\xa9"
    b"\x37\xaa\x11\xab\xe4\xab\xb2\xac\x79\xad\x3a\xae\xf5\xae\xaa\xaf\x59\xb0\x02\xb1\xa4\xb1"
    b"\x41\xb2\xd7\xb2\x67\xb3\xf0\xb3\x73\xb4\xf0\xb4\x67\xb5\xd7\xb5\x41\xb6\xa4\xb6\x01\xb7"
    b"\x58\xb7\xa8\xb7\xf2\xb7\x35\xb8\x72\xb8\xa9\xb8\xd8\xb8\x02\xb9\x25\xb9\x41\xb9\x57\xb9"
    b"\x66\xb9\x6e\xb9\x70\xb9\x6c\xb9\x61\xb9\x4f\xb9\x37\xb9\x18\xb9\xf3\xb8\xc7\xb8\x94\xb8"
    b"\x5b\xb8\x1b\xb8\xd5\xb7\x87\xb7\x34\xb7\xd9\xb6\x79\xb6\x11\xb6\xa3\xb5\x2e\xb5\xb3\xb4"
    b"\x31\xb4\xa8\xb3\x19\xb3\x83\xb2\xe7\xb1\x44\xb1\x9a\xb0\xea\xaf\x33\xaf\x76\xae\xb2\xad"
    b"\xe8\xac\x17\xac\x3f\xab\x61\xaa\x7c\xa9\x91\xa8\xa0\xa7\xa7\xa6\xa9\xa5\xa4\xa4\x98\xa3"
    b"\x86\xa2\x6d\xa1\x4e\xa0\x29\x9f\xfd\x9d\xcb\x9c\x92\x9b\x53\x9a\x0e\x99\xc2\x97\x70\x96"
    b"\x17\x95\xb8\x93\x53\x92\xe8\x90\x76\x8f\xfe\x8d\x80\x8c\xfb\x8a\x70\x89\xdf\x87\x48\x86"
    b"\xab\x84\x07\x83\x5e\x81\xae\x7f\xf8\x7d\x3c\x7c\x7a\x7a\xb2\x78\xe3\x76\x0f\x75\x35\x73"
    b"\x55\x71\x6e\x6f\x82\x6d\x90\x6b\x98\x69\x9a\x67\x96\x65\x8c\x63\x7c\x61\x66\x5f\x4b\x5d"
    b"\x2a\x5b\x03\x59\xd6\x56\xa3\x54\x6b\x52\x2d\x50\xe9\x4d\xa0\x4b\x51\x49\xfc\x46\xa2\x44"
    b"\x42\x42\xdd\x3f\x72\x3d\x01\x3b\x8b\x38\x0f\x36\x8e\x33\x08\x31\x7c\x2e\xea\x2b\x53\x29"
    b"\xb7\x26\x15\x24\x6e\x21\xc2\x1e\x10\x1c\x59\x19\x9d\x16\xdc\x13\x15\x11\x49\x0e\x78\x0b"
    b"\xa2\x08\xc7\x05\xe6\x02\x00\x00"
)
# end of generated


# generated: def sin, cos, polar_y, polar_x, tan
@micropython.viper
def sin(a: int) -> object:
    """The sine of an angle, in Q16.16: under 0.8 LSB out, and exact at quarter turns."""
    a = ((_TWIN_TURN if 1 else 0) >> 1) + a  # type: ignore[operator]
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
    boxed = ((((a + bulge) >> _SPARE_BITS) * sign) << 1) | 1 if 1 else SINE_BULGE
    return boxed


@micropython.viper
def cos(a: int) -> int:
    """The cosine of an angle, in Q16.16: the same as sin(a + QUARTER_TURN)."""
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
def polar_y(r: object, a: int) -> object:
    """mul(r, sin(a)) in one call: the y of the point at radius r and angle a, in r's unit."""
    r_ = r if 1 else 0
    if ((1 & r_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        r_ = int(r)
        _CHECK(r, 0, 0)  # type: ignore[operator]
    else:
        r_ >>= 1
    a = ((_TWIN_TURN if 1 else 0) >> 1) + a  # type: ignore[operator]
    sign = 1 - (((a >> _QUADRANT_BITS) ^ (r_ >> (_SIGN - 1))) & 2)
    r_ = ((r_ >> _SIGN) | 1) * r_
    a = (1 - ((a >> (_QUADRANT_BITS - 1)) & 2)) * a & (_HALF_TURN - 1)
    knot = ptr8((a >> _STEP_BITS << 1) + uint(ptr8(SINE_BULGE)))
    bulge = (knot[1] << _BYTE) | knot[0]
    a = (
        (
            (
                ((((knot[3] << _BYTE) | knot[2]) - bulge) * (a & _STEP_MASK) >> _RISE_SHIFT)
                + a
                + _ROUND_Q22
            )
            >> _BULGE_SHIFT
        )
        + bulge
    ) >> _SPARE_BITS
    r_ = int(((uint(r_ & _LOW_HALF) * a + _HALF) >> _FRACTION_BITS) + (uint(r_) >> _HALF_WORD) * a)
    if uint(r_) >> _MAX_BITS:
        r_ = _MAX
    boxed = ((r_ * sign) << 1) | 1 if 1 else r
    return boxed


@micropython.viper
def polar_x(r: object, a: int) -> int:
    """mul(r, cos(a)) in one call: the x of the point at radius r and angle a, in r's unit."""
    r_ = r if 1 else 0
    if ((1 & r_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        r_ = int(r)
        _CHECK(r, 0, 0)  # type: ignore[operator]
    else:
        r_ >>= 1
    a += _QUARTER_TURN
    sign = 1 - (((a >> _QUADRANT_BITS) ^ (r_ >> (_SIGN - 1))) & 2)
    r_ = ((r_ >> _SIGN) | 1) * r_
    a = (1 - ((a >> (_QUADRANT_BITS - 1)) & 2)) * a & (_HALF_TURN - 1)
    knot = ptr8((a >> _STEP_BITS << 1) + uint(ptr8(SINE_BULGE)))
    bulge = (knot[1] << _BYTE) | knot[0]
    a = (
        (
            (
                ((((knot[3] << _BYTE) | knot[2]) - bulge) * (a & _STEP_MASK) >> _RISE_SHIFT)
                + a
                + _ROUND_Q22
            )
            >> _BULGE_SHIFT
        )
        + bulge
    ) >> _SPARE_BITS
    r_ = int(((uint(r_ & _LOW_HALF) * a + _HALF) >> _FRACTION_BITS) + (uint(r_) >> _HALF_WORD) * a)
    if uint(r_) >> _MAX_BITS:
        r_ = _MAX
    return r_ * sign


@micropython.viper
def tan(a: int) -> int:
    """The tangent of an angle, in Q16.16, within 1 + 0.8 * (1 + tan²) LSB.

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


# generated: def atan2, atan, asin, acos, hypot
@micropython.viper
def atan2(y: object, x: object) -> int:
    """The angle of the vector (x, y), in -HALF_TURN < a <= HALF_TURN, within 0.00025°.

    x and y share any unit. Axes and diagonals are exact, and (0, 0) gives 0.
    """
    y_ = y if 1 else 0
    x_ = x if 1 else 0
    if ((1 & y_ & x_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        y_ = int(y)
        x_ = int(x)
        _CHECK(y, x, 0)  # type: ignore[operator]
    else:
        y_ >>= 1
        x_ >>= 1
    axis = 0
    sense = 1
    if x_ >> _SIGN:
        x_ = -x_
        axis = _HALF_TURN
        sense = -1
    if y_ >> _SIGN:
        y_ = -y_
        axis = -axis
        sense = -sense
    if uint(y_) > uint(x_):
        x_, y_ = y_, x_
        axis = sense * _QUARTER_TURN + axis
        sense = -sense
    if x_ ^ y_:
        while uint(x_) >> _SIDE_BITS:
            drop = 4 if uint(x_) >> (_SIDE_BITS + 3) else 1
            x_ = int(uint(x_) >> drop)
            y_ = int(uint(y_) >> drop)
        reciprocal = _MAX // x_
        y_ *= reciprocal
        y_ = ((_MAX - reciprocal * x_) * (y_ >> (_MAX_BITS - _SHARE_BITS)) >> _SHARE_BITS) + y_
        knot = ptr8((y_ >> (_STEP_BITS + _FINE_BITS) << 1) + uint(ptr8(ARCTAN_BULGE)))
        x_ = (knot[1] << _BYTE) | knot[0]
        axis = (
            (
                (y_ >> (_FINE_BITS - 1))
                + (
                    (
                        (((knot[3] << _BYTE) | knot[2]) - x_) * ((y_ >> _FINE_BITS) & _STEP_MASK)
                        >> _RISE_SHIFT
                    )
                    + (x_ << _BULGE_SHIFT)
                )
                + (1 << (_SPARE_BITS - 1))
            )
            >> _SPARE_BITS
        ) * sense + axis
    elif x_:
        axis = sense * _EIGHTH_TURN + axis
    return _HALF_TURN - ((_HALF_TURN - axis) & _TURN_MASK)


@micropython.viper
def atan(t: object) -> int:
    """The angle whose tangent is the fixed t: the same as atan2(t, ONE)."""
    t_ = t if 1 else 0
    if ((1 & t_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        t_ = int(t)
        _CHECK(t, 0, 0)  # type: ignore[operator]
    else:
        t_ >>= 1
    x = _ONE
    axis = 0
    sense = (t_ >> _SIGN) | 1
    t_ *= sense
    if uint(t_) >> _FRACTION_BITS:
        if t_ == x:
            return sense * _EIGHTH_TURN
        x, t_ = t_, x
        axis = sense * _QUARTER_TURN
        sense = -sense
        while uint(x) >> _SIDE_BITS:
            drop = 4 if uint(x) >> (_SIDE_BITS + 3) else 1
            x = int(uint(x) >> drop)
            t_ = int(uint(t_) >> drop)
    reciprocal = _MAX // x
    t_ *= reciprocal
    t_ = ((_MAX - reciprocal * x) * (t_ >> (_MAX_BITS - _SHARE_BITS)) >> _SHARE_BITS) + t_
    knot = ptr8((t_ >> (_STEP_BITS + _FINE_BITS) << 1) + uint(ptr8(ARCTAN_BULGE)))
    x = (knot[1] << _BYTE) | knot[0]
    x = (
        (((knot[3] << _BYTE) | knot[2]) - x) * ((t_ >> _FINE_BITS) & _STEP_MASK) >> _RISE_SHIFT
    ) + (x << _BULGE_SHIFT)
    return (
        ((t_ >> (_FINE_BITS - 1)) + x + (1 << (_SPARE_BITS - 1))) >> _SPARE_BITS
    ) * sense + axis


@micropython.viper
def asin(v: object) -> object:
    """The angle whose sine is the fixed v, within ±QUARTER_TURN and within 0.001°.

    It is exact at 0 and ±ONE, and takes anything beyond ±ONE as ±ONE.
    """
    v_ = v if 1 else 0
    if ((1 & v_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        v_ = int(v)
        _CHECK(v, 0, 0)  # type: ignore[operator]
    else:
        v_ >>= 1
    root = 0
    sense = (v_ >> _SIGN) | 1
    v_ *= sense
    if not uint(v_) >> _FRACTION_BITS:
        r = (
            (
                (
                    (
                        (
                            (
                                (
                                    ((((_R4 * v_ + _HALF) >> _FRACTION_BITS) + _R3) * v_ + _HALF)
                                    >> _FRACTION_BITS
                                )
                                + _R2
                            )
                            * v_
                            + _HALF
                        )
                        >> _FRACTION_BITS
                    )
                    + _R1
                )
                * v_
                + _HALF
            )
            >> _FRACTION_BITS
        ) + _R0
        arch = (_ONE - v_) * v_
        v_ = ((_ONE - v_) << (_MAX_BITS - _FRACTION_BITS)) - (
            ((arch >> _HALF_WORD) * r + ((arch & _LOW_HALF) * r >> _HALF_WORD)) >> 2
        )
        drop = 1
        while not v_ >> 29:
            v_ <<= 2
            drop += 1
        root = (v_ >> 16) + _ROOT_LINE
        root = (v_ // root + root) >> 1
        root = (((v_ - root * root) << 7) // root + (root << 8)) >> drop
    result = (_QUARTER_TURN - root) * sense
    if (_TWIN_TURN if 1 else 0) >> 1:  # type: ignore[operator]
        result = _QUARTER_TURN - result
    boxed = ((result) << 1) | 1 if 1 else v
    return boxed


@micropython.viper
def acos(v: object) -> int:
    """The angle whose cosine is the fixed v, from 0 to HALF_TURN: QUARTER_TURN - asin(v)."""
    v_ = v if 1 else 0
    if ((1 & v_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        v_ = int(v)
        _CHECK(v, 0, 0)  # type: ignore[operator]
    else:
        v_ >>= 1
    root = 0
    sense = (v_ >> _SIGN) | 1
    v_ *= sense
    if not uint(v_) >> _FRACTION_BITS:
        r = (
            (
                (
                    (
                        (
                            (
                                (
                                    ((((_R4 * v_ + _HALF) >> _FRACTION_BITS) + _R3) * v_ + _HALF)
                                    >> _FRACTION_BITS
                                )
                                + _R2
                            )
                            * v_
                            + _HALF
                        )
                        >> _FRACTION_BITS
                    )
                    + _R1
                )
                * v_
                + _HALF
            )
            >> _FRACTION_BITS
        ) + _R0
        arch = (_ONE - v_) * v_
        v_ = ((_ONE - v_) << (_MAX_BITS - _FRACTION_BITS)) - (
            ((arch >> _HALF_WORD) * r + ((arch & _LOW_HALF) * r >> _HALF_WORD)) >> 2
        )
        drop = 1
        while not v_ >> 29:
            v_ <<= 2
            drop += 1
        root = (v_ >> 16) + _ROOT_LINE
        root = (v_ // root + root) >> 1
        root = (((v_ - root * root) << 7) // root + (root << 8)) >> drop
    return _QUARTER_TURN - (_QUARTER_TURN - root) * sense


@micropython.viper
def hypot(x: object, y: object) -> int:
    """The length of (x, y) in their unit: nearest if both fit 16 bits, else within 1, to MAX."""
    x_ = x if 1 else 0
    y_ = y if 1 else 0
    if ((1 & x_ & y_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        x_ = int(x)
        y_ = int(y)
        _CHECK(x, y, 0)  # type: ignore[operator]
    else:
        x_ >>= 1
        y_ >>= 1
    x_ = ((x_ >> _SIGN) | 1) * x_
    y_ = ((y_ >> _SIGN) | 1) * y_
    if uint(x_) < uint(y_):
        x_, y_ = y_, x_
    root = x_
    if y_ and (not uint(x_) >> _MAX_BITS):
        x_rest = x_
        y_rest = y_
        spare = 0
        while x_ >> (_HALF_WORD + 3):
            x_ >>= 4
            spare += 4
        while x_ >> _HALF_WORD:
            x_ >>= 1
            spare += 1
        y_ >>= spare
        root = (y_ >> 1) - (x_ >> 3)
        if root >> _SIGN:
            root = 0
        root += x_
        excess = x_ * x_ + y_ * y_ - root * root
        while ((root - excess) | (excess + root - 1)) >> _SIGN:
            step = (excess + root - 1) // (root << 1)
            excess -= ((root << 1) + step) * step
            root += step
        if spare:
            length = root << spare
            if not (length - (2 << spare)) >> _MAX_BITS:
                x_rest -= x_ << spare
                y_rest -= y_ << spare
                owed = (x_rest * x_rest + y_rest * y_rest) >> (spare + 1)
                owed = x_ * x_rest + y_ * y_rest + (excess << (spare - 1)) + owed
                step = owed // root
                length = (owed - (step * step >> (spare + 1)) + (root >> 1)) // root + length
            root = length
    if uint(root) >> _MAX_BITS:
        root = _MAX
    return root


# end of generated


# generated: def wrap, angle_diff, from_degrees, to_degrees
@micropython.viper
def wrap(a: int) -> int:
    """The same direction as the angle a, in 0 <= a < TURN."""
    return a & _TURN_MASK


@micropython.viper
def angle_diff(a: int, b: int) -> int:
    """The short way from angle b to angle a, in -HALF_TURN < d <= HALF_TURN."""
    return _HALF_TURN - ((b - a + _HALF_TURN) & _TURN_MASK)


@micropython.viper
def from_degrees(d: object) -> int:
    """The angle nearest to d whole degrees. From 64 turns on, whole turns are dropped."""
    d_ = d if 1 else 0
    if ((1 & d_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        d_ = int(d)
        _CHECK(d, 0, 0)  # type: ignore[operator]
    else:
        d_ >>= 1
    sign = (d_ >> _SIGN) | 1
    if uint(d_ * sign) >= uint(_TURNS_KEPT * 360):
        d_ %= 360 * sign
    return (d_ * 17 + 45 // 2) // 45 + d_ * (_TURN // 360)


@micropython.viper
def to_degrees(a: object) -> int:
    """The whole degrees nearest to a signed 32-bit angle, with its sign and whole turns."""
    a_ = a if 1 else 0
    if ((1 & a_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        _CHECK(a, 0, 0)  # type: ignore[operator]
    else:
        a_ >>= 1
    a_ = (((a_ & _LOW_HALF) * 45 + (a_ >> _SIGN)) >> _HALF_WORD) + (a_ >> _HALF_WORD) * 45
    return (a_ + 16) >> 5


# end of generated


# generated: def from_steps, to_steps, from_radians, to_radians
@micropython.viper
def from_steps(n: object, per_turn: object) -> int:
    """The angle nearest to n steps, of per_turn to the circle; ValueError if that is below 1.

    From 64 turns on, whole turns are dropped.
    """
    n_ = n if 1 else 0
    per_turn_ = per_turn if 1 else 0
    if ((1 & n_ & per_turn_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        n_ = int(n)
        per_turn_ = int(per_turn)
        _CHECK(n, per_turn, 0)  # type: ignore[operator]
    else:
        n_ >>= 1
        per_turn_ >>= 1
    if per_turn_ < 1:
        import builtins

        raise builtins.ValueError("per_turn must be 1 or more")
    sign = (n_ >> _SIGN) | 1
    turns = 0
    n_ *= sign
    if uint(n_) >= uint(per_turn_):
        n_ -= per_turn_
        turns = n_ // per_turn_
        n_ -= turns * per_turn_
        turns += 1
    if per_turn_ >> (_MAX_BITS - _WIDE_DIGIT):
        quotient = 0
        place = _TURN_BITS
        while place:
            place -= _BYTE
            wider = n_ << _BYTE
            if uint(per_turn_) >> (_SIGN - _BYTE):
                digit = int(uint(n_) >> 1) // (int(uint(per_turn_) >> (_BYTE + 1)) + 1)
            else:
                digit = wider // per_turn_
            n_ = wider - digit * per_turn_
            quotient = (quotient << _BYTE) + digit
        while uint(n_) >= uint(per_turn_):
            n_ -= per_turn_
            quotient += 1
        angle = quotient - ((per_turn_ - 1 - n_ - n_) >> _SIGN)
    else:
        n_ <<= _WIDE_DIGIT
        digit = n_ // per_turn_
        angle = (((n_ - digit * per_turn_) << _WIDE_DIGIT) + (per_turn_ >> 1)) // per_turn_ + (
            digit << _WIDE_DIGIT
        )
    turns = (angle >> _TURN_BITS) + turns
    angle &= _TURN_MASK
    if uint(turns) < uint(_TURNS_KEPT):
        angle = (turns << _TURN_BITS) + angle
    return angle * sign


@micropython.viper
def to_steps(a: object, per_turn: object) -> int:
    """The steps nearest to a signed 32-bit angle, with its sign and whole turns. Saturates.

    There are per_turn steps to the circle; ValueError if that is below 1.
    """
    a_ = a if 1 else 0
    per_turn_ = per_turn if 1 else 0
    if ((1 & a_ & per_turn_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        per_turn_ = int(per_turn)
        _CHECK(a, per_turn, 0)  # type: ignore[operator]
    else:
        a_ >>= 1
        per_turn_ >>= 1
    if per_turn_ < 1:
        import builtins

        raise builtins.ValueError("per_turn must be 1 or more")
    sign = (a_ >> _SIGN) | 1
    a_ *= sign
    middle = (uint(a_) >> _HALF_WORD) * (per_turn_ & _LOW_HALF) + (
        uint(a_ & _LOW_HALF) * (per_turn_ & _LOW_HALF) >> _HALF_WORD
    )
    middle = (uint(per_turn_) >> _HALF_WORD) * (a_ & _LOW_HALF) + middle
    top = (uint(a_) >> _HALF_WORD) * (uint(per_turn_) >> _HALF_WORD)
    a_ = int(((middle + (1 << (_BYTE - 1))) >> _BYTE) + (top << _BYTE))
    if (top >> (_MAX_BITS - _BYTE)) | (uint(a_) >> _MAX_BITS):
        a_ = _MAX
    return a_ * sign


@micropython.viper
def from_radians(q: object) -> int:
    """The angle of q radians in Q16.16, within 1. From 64 turns on, whole turns are dropped."""
    q_ = q if 1 else 0
    if ((1 & q_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        q_ = int(q)
        _CHECK(q, 0, 0)  # type: ignore[operator]
    else:
        q_ >>= 1
    sign = (q_ >> _SIGN) | 1
    q_ *= sign
    high = int(uint(q_) >> _HALF_WORD)
    low = q_ & _LOW_HALF
    angle = ((_HALF - low * 16799 - high * 9324) >> _FRACTION_BITS) + low * 41 + high * 2670177
    if uint(q_) > uint(_RADIANS_KEPT):
        angle &= _TURN_MASK
    return angle * sign


@micropython.viper
def to_radians(a: object) -> int:
    """A signed 32-bit angle in radians, in Q16.16, within 1, with its sign and whole turns."""
    a_ = a if 1 else 0
    if ((1 & a_) + 1) << _SIGN:  # unless all are small, in 32-bit words
        a_ = int(a)
        _CHECK(a, 0, 0)  # type: ignore[operator]
    else:
        a_ >>= 1
    sign = (a_ >> _SIGN) | 1
    a_ *= sign
    high = int(uint(a_) >> _HALF_WORD)
    a_ = (((a_ & _LOW_HALF) * 3217 >> 1) + high * 32469 + _HALF) >> _FRACTION_BITS
    return (high * 1608 + a_) * sign


# end of generated


# cos, polar_x and acos then run their twins' code: see tools/fixtrig_dev/generate/twins.py.
link(
    globals(),
    lambda: {
        _CHECK: _check,
        _INT: int,
        _INT_MIN: -0x80000000,
        _INT_MAX: 0x7FFFFFFF,
        _OVERFLOW_ERROR: OverflowError,
        _TWIN_TURN: 0,
    },
    ((sin, cos), (polar_y, polar_x), (asin, acos)),
    {_TWIN_TURN: QUARTER_TURN},
)

if sys.implementation.name != "micropython":
    # A list, and last in the file, so that it leaves no constant on a board's heap.
    __all__ = [
        "HALF_TURN", "MAX", "ONE", "QUARTER_TURN", "TURN", "acos", "angle_diff", "asin", "atan",
        "atan2", "cos", "from_degrees", "from_radians", "from_steps", "hypot", "polar_x",
        "polar_y", "sin", "tan", "to_degrees", "to_radians", "to_steps", "wrap",
    ]  # fmt: skip
del WORD_BYTES, link, sys  # a board would pass these on to `import *`
