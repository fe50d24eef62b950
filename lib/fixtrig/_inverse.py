"""The way back: from a vector or a ratio to its angle, and from a vector to its length."""

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, ptr8, uint

_TURN_MASK = const((1 << 24) - 1)
_HALF_TURN = const(1 << 23)
_QUARTER_TURN = const(1 << 22)
_EIGHTH_TURN = const(1 << 21)
_ONE = const(1 << 16)
_MAX = const((1 << 30) - 1)
_Q30_ONE = const(_MAX)  # as near as a viper literal gets

# Slopes from 0 to 1 in 256 steps. A knot holds the bulge, which is the angle less the straight
# line from 0 to an eighth of a turn, in fours of angle units. The layout is the sine table's.
# generated: arctan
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

# acos(v) is vertical at v = 1, where no table or polynomial can follow it, but its square is
# smooth. In quarter turns, for 0 <= v <= 1,
#     acos(v)² = (1 - v) - v * (1 - v) * R(v)
# which is exact at both ends whatever R is. These are the coefficients of R, in Q16.
# generated: arcsine
_R0 = const(17906)
_R1 = const(-8610)
_R2 = const(4879)
_R3 = const(-2354)
_R4 = const(594)
# end of generated


@micropython.viper
def atan2(y: int, x: int) -> int:
    """The angle of the vector (x, y), in -HALF_TURN < a <= HALF_TURN, within 0.00025°.

    x and y share any unit. Axes and diagonals are exact, and (0, 0) gives 0.
    """
    # Reflect into 0 <= y <= x. The result is then `axis`, plus or minus the angle found there.
    axis = 0
    sense = 1
    if x >> 31:
        x = -x
        axis = _HALF_TURN
        sense = -1
    if y >> 31:
        y = -y
        axis = -axis
        sense = -sense
    if uint(y) >= uint(x):  # unsigned, as either may be 2^31
        if y == x:
            return axis + sense * _EIGHTH_TURN if x else 0
        x, y = y, x
        axis += sense * _QUARTER_TURN
        sense = -sense
    while uint(x) >> 20:
        drop = 4 if uint(x) >> 23 else 1
        x = int(uint(x) >> drop)
        y = int(uint(y) >> drop)
    # The slope y / x in Q30, from one division. The reciprocal falls short of 1 / x by its
    # remainder, which is under 2^20; the top 11 bits of the slope say what share of that is owed.
    reciprocal = _Q30_ONE // x
    y *= reciprocal
    y += (_Q30_ONE - reciprocal * x) * (y >> 19) >> 11
    # 8 bits choose a knot and 14 say how far it is to the next, as in sin. The sum is in quarters
    # of an angle unit. Error in units, of the 11.6 allowed: 2 from the knots, 1.7 from the curve,
    # 0.5 from rounding, and up to 6.4 from the slope when x has 20 bits.
    knot = ptr8(uint(ptr8(ARCTAN_BULGE)) + (y >> 22 << 1))
    x = knot[1] << 8 | knot[0]
    y = ((((knot[3] << 8 | knot[2]) - x) * (y >> 8 & 0x3FFF) >> 10) + (x << 4) + (y >> 7) + 2) >> 2
    return _HALF_TURN - (_HALF_TURN - axis - y * sense & _TURN_MASK)


@micropython.viper
def atan(t: int) -> int:
    """The angle whose tangent is the fixed t: the same as atan2(t, ONE)."""
    # A copy of atan2, less what ONE makes needless: a call would double the time, and would put a
    # t past MAX on the heap.
    x = _ONE
    axis = 0
    sense = t >> 31 | 1
    t *= sense
    if uint(t) >= uint(x):
        if t == x:
            return sense * _EIGHTH_TURN
        x, t = t, x
        axis = sense * _QUARTER_TURN
        sense = -sense
    while uint(x) >> 20:
        x = int(uint(x) >> 1)
        t >>= 1
    reciprocal = _Q30_ONE // x
    t *= reciprocal
    t += (_Q30_ONE - reciprocal * x) * (t >> 19) >> 11
    knot = ptr8(uint(ptr8(ARCTAN_BULGE)) + (t >> 22 << 1))
    x = knot[1] << 8 | knot[0]
    t = ((((knot[3] << 8 | knot[2]) - x) * (t >> 8 & 0x3FFF) >> 10) + (x << 4) + (t >> 7) + 2) >> 2
    return t * sense + axis


@micropython.viper
def asin(v: int) -> int:
    """The angle whose sine is the fixed v, within ±QUARTER_TURN and within 0.001°.

    It is exact at 0 and ±ONE, and takes anything beyond ±ONE as ±ONE.
    """
    root = 0  # named first, so that it gets the one free register
    sense = v >> 31 | 1
    v *= sense
    if uint(v) >> 16:
        return sense * _QUARTER_TURN
    # Each partial sum is under 2^15, and v is under 2^16.
    r = (_R4 * v + 0x8000 >> 16) + _R3
    r = (r * v + 0x8000 >> 16) + _R2
    r = (r * v + 0x8000 >> 16) + _R1
    r = (r * v + 0x8000 >> 16) + _R0
    arch = (_ONE - v) * v  # Q32, at most 2^30
    v = (_ONE - v << 14) - ((arch >> 16) * r + ((arch & 0xFFFF) * r >> 16) >> 2)
    # v is now the square in Q30, from 2^13 to 2^30, and we want its root in Q22. This is a copy of
    # fixed.sqrt, to save the call, less the last correction.
    drop = 1
    while not v >> 29:
        v <<= 2
        drop += 1
    root = (v >> 16) + 15900
    root = (v // root + root) >> 1
    root = ((v - root * root << 7) // root + (root << 8)) >> drop
    return (_QUARTER_TURN - root) * sense


@micropython.viper
def acos(v: int) -> int:
    """The angle whose cosine is the fixed v, from 0 to HALF_TURN: QUARTER_TURN - asin(v)."""
    # Clamped here as well, because passing on a v past MAX would put it on the heap.
    if v + _ONE >> 17:
        v = (v >> 31 | 1) << 16
    return _QUARTER_TURN - int(asin(v))


@micropython.viper
def hypot(x: int, y: int) -> int:
    """The length of (x, y) in their unit: nearest if both fit 16 bits, else within 1, to MAX."""
    x *= x >> 31 | 1
    y *= y >> 31 | 1
    if uint(x) < uint(y):
        x, y = y, x
    root = x
    if y and not uint(x) >> 30:
        # Set aside all but the top 16 bits.
        x_rest = x
        y_rest = y
        spare = 0
        while x >> 16:
            x >>= 1
            spare += 1
        y >>= spare

        # The integer root, as in fixed.sqrt, from a guess that is within 3%. The squares may wrap,
        # but what they leave is under 2^30.
        root = (y >> 1) - (x >> 3)
        if root >> 31:
            root = 0
        root += x
        excess = x * x + y * y - root * root
        while (root - excess | excess + root - 1) >> 31:
            step = (excess + root - 1) // (root << 1)
            excess -= ((root << 1) + step) * step
            root += step

        # Bring back the spare bits. The true length is (root << spare) + step, where
        #     step * root + step² / 2^(spare + 1) = owed
        # and owed is under 1.92 * (root << spare). The test keeps that within 31 bits.
        if spare:
            length = root << spare
            if not length - (2 << spare) >> 30:
                x_rest -= x << spare
                y_rest -= y << spare
                owed = x_rest * x_rest + y_rest * y_rest >> spare + 1
                owed += x * x_rest + y * y_rest + (excess << spare - 1)
                step = owed // root
                length += (owed - (step * step >> spare + 1) + (root >> 1)) // root
            root = length
    if uint(root) >> 30:
        root = _MAX
    return root
