"""DOOM's arithmetic, which wraps at 32 bits.

So does a board, but not the unix port. With `sign` as bit 31, sign + sign - 1 masks the low word
on both. Bit 31 is made by a shift at run time, because a literal of 2^30 or more is no viper int.
`table` is a table's address, as a uint.
"""

from fixtrig._host import ptr8, uint
from fixtrig_compiler.kernels.units import _BYTE, _SIGN

_SLOPEBITS = 11
_SLOPERANGE = 1 << _SLOPEBITS
_ANGLETOFINESHIFT = 19
_FINE_QUADRANT_BITS = 11
_FINE_QUADRANT = 1 << _FINE_QUADRANT_BITS
_FINE_HALF_TURN = 2 * _FINE_QUADRANT
_FINEANGLES = 4 * _FINE_QUADRANT
_BELOW_ANG90 = (1 << 30) - 1
_KEPT_OF_NUM = (1 << 29) - 1  # the bits that survive num * 8


def word_size(x: int, sign: int) -> int:
    """The magnitude of the low word of x, up to 2^31."""
    return (0 - x if x & sign else x) & (sign + sign - 1)


def signed_word(x: int, sign: int) -> int:
    """The low word of x, with its sign."""
    return ((x + sign) & (sign + sign - 1)) - sign


def doom_slope(num: int, den: int) -> int:
    """DOOM's SlopeDiv, given its den >> 8: num * 8 // den, held to 2048.

    num * 8 may take 32 bits, and viper divides only 31. So this divides num * 4, and finds the
    last bit from the remainder.
    """
    num &= _KEPT_OF_NUM
    if den < 2 or num >> _BYTE >= den:
        return _SLOPERANGE
    num <<= 2
    slope = num // den
    return slope + slope + int((num - slope * den) << 1 >= den)


def slope_angle(slope: int, table: uint) -> int:
    """DOOM's tantoangle[slope], for a slope from 0 to 2048. It is at most 2^29."""
    entry = ptr8((slope << 2) + table)
    return (((((entry[3] << _BYTE) | entry[2]) << _BYTE) | entry[1]) << _BYTE) | entry[0]


def doom_angle(x: int, y: int, table: uint) -> uint:
    """DOOM's R_PointToAngle: the 32-bit angle of a vector, or 0 for the zero vector.

    The vector is reflected into the first octant. DOOM reflects the angle t found there back as
    ANG90 - 1 - t, ANG180 - 1 - t or -1 - t. Each of those only flips low bits, so one mask gathers
    all three. The last octant alone is -t, and not -1 - t.
    """
    sign = int(1) << _SIGN
    word = sign + sign - 1
    mirror = 0
    if x & sign:
        x = -x
        mirror = sign - 1
    if y & sign:
        y = -y
        mirror ^= word
    x &= word
    y &= word
    if uint(y) >= uint(x):
        x, y = y, x
        mirror ^= _BELOW_ANG90
    if x:
        x = int(uint(x) >> _BYTE)
        y = doom_slope(y, x)
        y = slope_angle(y, table)
        if mirror == word:
            y -= 1
        y = (y ^ mirror) & word
    return uint(y)


def doom_finesine(i: int, table: uint) -> int:
    """DOOM's finesine[i], for i from 0 to 10239.

    An entry has a 16-bit size, then a bit for each of the five quadrants, which adds 1 there. Few
    have any set, and it is quicker to look first.
    """
    if i & _FINE_QUADRANT:
        i ^= _FINE_QUADRANT - 1
    entry = ptr8((i & (_FINE_QUADRANT - 1)) * 3 + table)
    size = (entry[1] << _BYTE) | entry[0]
    if entry[2]:
        size += (entry[2] >> (i >> _FINE_QUADRANT_BITS)) & 1
    if i & _FINE_HALF_TURN:
        return 0 - size
    return size
