"""The way back: from a vector or a ratio to its angle, and from a vector to its length."""

# Each generated block comes from a kernel, which explains it: see tools/*/kernels.

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, object, ptr8, uint

# generated: constants
_R0 = const(17906)
_R1 = const(-8610)
_R2 = const(4879)
_R3 = const(-2354)
_R4 = const(594)
_ROOT_LINE = const(15900)  # with a slope of 2^-16, the line nearest to the root from 2^29 to 2^31
_STEP_BITS = const(14)  # of those, the ones that say how far it is from a knot to the next
_STEP_MASK = const((1 << _STEP_BITS) - 1)
_BULGE_SHIFT = const(4)  # a bulge is in Q18, and the line that it stands on in Q22
_RISE_SHIFT = const(_STEP_BITS - _BULGE_SHIFT)
_FINE_BITS = const(8)  # Q30 has this many more places than Q22
_SPARE_BITS = const(2)  # a table has this many more places than its function's result
_SIDE_BITS = const(20)  # the most that octant_angle takes
_SHARE_BITS = const(11)  # what a signed word has left beside those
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


# generated: def atan2, atan, asin, acos, hypot
@micropython.viper
def atan2(y: object, x: object) -> int:
    """The angle of the vector (x, y), in -HALF_TURN < a <= HALF_TURN, within 0.00025°.

    x and y share any unit. Axes and diagonals are exact, and (0, 0) gives 0.
    """
    y_ = y if 1 else 0
    x_ = x if 1 else 0
    if (y_ & x_ & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words
        y_ >>= 1
        x_ >>= 1
    else:
        y_ = int(y)
        x_ = int(x)
        import fixtrig

        fixtrig._refuse_wide(y, x)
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
        axis += sense * _QUARTER_TURN
        sense = -sense
    if x_ ^ y_:
        while uint(x_) >> _SIDE_BITS:
            drop = 4 if uint(x_) >> (_SIDE_BITS + 3) else 1
            x_ = int(uint(x_) >> drop)
            y_ = int(uint(y_) >> drop)
        reciprocal = _MAX // x_
        y_ *= reciprocal
        y_ += (_MAX - reciprocal * x_) * (y_ >> (_MAX_BITS - _SHARE_BITS)) >> _SHARE_BITS
        knot = ptr8((y_ >> (_STEP_BITS + _FINE_BITS) << 1) + uint(ptr8(ARCTAN_BULGE)))
        x_ = (knot[1] << _BYTE) | knot[0]
        x_ = (
            (((knot[3] << _BYTE) | knot[2]) - x_) * ((y_ >> _FINE_BITS) & _STEP_MASK)
            >> _RISE_SHIFT
        ) + (x_ << _BULGE_SHIFT)
        axis = (
            ((y_ >> (_FINE_BITS - 1)) + x_ + (1 << (_SPARE_BITS - 1))) >> _SPARE_BITS
        ) * sense + axis
    elif x_:
        axis += sense * _EIGHTH_TURN
    return _HALF_TURN - ((_HALF_TURN - axis) & _TURN_MASK)


@micropython.viper
def atan(t: object) -> int:
    """The angle whose tangent is the fixed t: the same as atan2(t, ONE)."""
    t_ = t if 1 else 0
    if (t_ & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words
        t_ >>= 1
    else:
        t_ = int(t)
        import fixtrig

        fixtrig._refuse_wide(t)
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
    t_ += (_MAX - reciprocal * x) * (t_ >> (_MAX_BITS - _SHARE_BITS)) >> _SHARE_BITS
    knot = ptr8((t_ >> (_STEP_BITS + _FINE_BITS) << 1) + uint(ptr8(ARCTAN_BULGE)))
    x = (knot[1] << _BYTE) | knot[0]
    x = (
        (((knot[3] << _BYTE) | knot[2]) - x) * ((t_ >> _FINE_BITS) & _STEP_MASK) >> _RISE_SHIFT
    ) + (x << _BULGE_SHIFT)
    return (
        ((t_ >> (_FINE_BITS - 1)) + x + (1 << (_SPARE_BITS - 1))) >> _SPARE_BITS
    ) * sense + axis


@micropython.viper
def asin(v: object) -> int:
    """The angle whose sine is the fixed v, within ±QUARTER_TURN and within 0.001°.

    It is exact at 0 and ±ONE, and takes anything beyond ±ONE as ±ONE.
    """
    v_ = v if 1 else 0
    if (v_ & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words
        v_ >>= 1
    else:
        v_ = int(v)
        import fixtrig

        fixtrig._refuse_wide(v)
    root = 0
    sense = (v_ >> _SIGN) | 1
    v_ *= sense
    if not uint(v_) >> _FRACTION_BITS:
        r = ((_R4 * v_ + _HALF) >> _FRACTION_BITS) + _R3
        r = ((r * v_ + _HALF) >> _FRACTION_BITS) + _R2
        r = ((r * v_ + _HALF) >> _FRACTION_BITS) + _R1
        r = ((r * v_ + _HALF) >> _FRACTION_BITS) + _R0
        arch = (_ONE - v_) * v_
        arch = (arch >> _HALF_WORD) * r + ((arch & _LOW_HALF) * r >> _HALF_WORD)
        v_ = ((_ONE - v_) << (_MAX_BITS - _FRACTION_BITS)) - (arch >> 2)
        drop = 1
        while not v_ >> 29:
            v_ <<= 2
            drop += 1
        root = (v_ >> 16) + _ROOT_LINE
        root = (v_ // root + root) >> 1
        root = (((v_ - root * root) << 7) // root + (root << 8)) >> drop
    return (_QUARTER_TURN - root) * sense


@micropython.viper
def acos(v: object) -> int:
    """The angle whose cosine is the fixed v, from 0 to HALF_TURN: QUARTER_TURN - asin(v)."""
    v_ = v if 1 else 0
    if (v_ & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words
        v_ >>= 1
    else:
        v_ = int(v)
        import fixtrig

        fixtrig._refuse_wide(v)
    root = 0
    sense = (v_ >> _SIGN) | 1
    v_ *= sense
    if not uint(v_) >> _FRACTION_BITS:
        r = ((_R4 * v_ + _HALF) >> _FRACTION_BITS) + _R3
        r = ((r * v_ + _HALF) >> _FRACTION_BITS) + _R2
        r = ((r * v_ + _HALF) >> _FRACTION_BITS) + _R1
        r = ((r * v_ + _HALF) >> _FRACTION_BITS) + _R0
        arch = (_ONE - v_) * v_
        arch = (arch >> _HALF_WORD) * r + ((arch & _LOW_HALF) * r >> _HALF_WORD)
        v_ = ((_ONE - v_) << (_MAX_BITS - _FRACTION_BITS)) - (arch >> 2)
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
    if (x_ & y_ & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words
        x_ >>= 1
        y_ >>= 1
    else:
        x_ = int(x)
        y_ = int(y)
        import fixtrig

        fixtrig._refuse_wide(x, y)
    x_ *= (x_ >> _SIGN) | 1
    y_ *= (y_ >> _SIGN) | 1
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
                owed += x_ * x_rest + y_ * y_rest + (excess << (spare - 1))
                step = owed // root
                length += (owed - (step * step >> (spare + 1)) + (root >> 1)) // root
            root = length
    if uint(root) >> _MAX_BITS:
        root = _MAX
    return root


# end of generated
