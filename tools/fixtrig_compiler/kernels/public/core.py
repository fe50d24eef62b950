"""The functions of `fixtrig` itself: the sine, its inverses, and angles in other units."""

from fixtrig._host import ptr8, uint
from fixtrig_compiler.kernels.arithmetic import (
    finer_quotient,
    long_division,
    nearest_length,
    rounded,
    saturated,
    wide_product,
)
from fixtrig_compiler.kernels.tables import ARCTAN_BULGE, SINE_BULGE
from fixtrig_compiler.kernels.trig import (
    _FINE_BITS,
    _QUADRANT_BITS,
    fine_sine,
    first_octant,
    folded,
    inverse_sine,
    narrowed,
    octant_angle,
    sine,
    times_sine,
)
from fixtrig_compiler.kernels.units import (
    _BYTE,
    _EIGHTH_TURN,
    _FRACTION_BITS,
    _HALF,
    _HALF_TURN,
    _HALF_WORD,
    _LOW_HALF,
    _MAX,
    _MAX_BITS,
    _ONE,
    _QUARTER_TURN,
    _SIGN,
    _TURN,
    _TURN_BITS,
    _TURN_MASK,
    Angle,
)

_NEAR_POLE = 163  # nearer to a pole than this, the tangent is past MAX
_TURNS_KEPT = 64  # an angle of this many turns is past MAX
_RADIANS_KEPT = 26353589  # the same in radians, in Q16.16, rounded down
_WIDE_DIGIT = 12  # two digits of this many bits make an angle


def sin(a: Angle) -> int:
    """The sine of an angle, in Q16.16: under 0.8 LSB out, and exact at quarter turns."""
    knot = ptr8(SINE_BULGE)  # named first, so that it gets the one free register
    return sine(a, uint(knot))


def cos(a: Angle) -> int:
    """The cosine of an angle, in Q16.16: the same as sin(a + QUARTER_TURN)."""
    knot = ptr8(SINE_BULGE)  # named first, so that it gets the one free register
    a += _QUARTER_TURN
    return sine(a, uint(knot))


def polar_y(r: int, a: Angle) -> int:
    """mul(r, sin(a)) in one call: the y of the point at radius r and angle a, in r's unit."""
    return times_sine(r, a, uint(ptr8(SINE_BULGE)))


def polar_x(r: int, a: Angle) -> int:
    """mul(r, cos(a)) in one call: the x of the point at radius r and angle a, in r's unit."""
    a += _QUARTER_TURN
    return times_sine(r, a, uint(ptr8(SINE_BULGE)))


def tan(a: Angle) -> int:
    """The tangent of an angle, in Q16.16, within 1 + 0.8 * (1 + tan²) LSB.

    It is ±MAX where it does not fit: MAX at QUARTER_TURN, and -MAX at -QUARTER_TURN.
    """
    knot = ptr8(SINE_BULGE)  # named first, so that it gets the one free register
    table = uint(knot)
    # The tangent is negative in the odd quadrants, but takes the sine's sign at the poles.
    sign = 1
    if a & _QUARTER_TURN and (a & _TURN_MASK) != _QUARTER_TURN:
        sign = -1
    a = folded(a)
    if (a + (_NEAR_POLE - 1)) >> _QUADRANT_BITS:
        return sign * _MAX
    rise = fine_sine(a, table)
    a = _QUARTER_TURN - a
    run = (fine_sine(a, table) + (1 << (_FINE_BITS - 1))) >> _FINE_BITS
    # Q30 over Q22 has 8 places, and a remainder under 2^22 leaves room for 8 more. This far from
    # the pole the cosine is 256 or more, so the result fits MAX.
    return finer_quotient(rise, run, _FINE_BITS, run >> 1) * sign


def atan2(y: int, x: int) -> int:
    """The angle of the vector (x, y), in -HALF_TURN < a <= HALF_TURN, within 0.00025°.

    x and y share any unit. Axes and diagonals are exact, and (0, 0) gives 0.
    """
    x, y, axis, sense = first_octant(x, y)
    if x ^ y:
        x, y = narrowed(x, y)
        axis = octant_angle(x, y, uint(ptr8(ARCTAN_BULGE))) * sense + axis
    elif x:
        axis += sense * _EIGHTH_TURN
    return _HALF_TURN - ((_HALF_TURN - axis) & _TURN_MASK)


def atan(t: int) -> int:
    """The angle whose tangent is the fixed t: the same as atan2(t, ONE)."""
    x = _ONE  # named first, so that it gets a register if one is left
    axis = 0
    sense = (t >> _SIGN) | 1
    t *= sense
    if uint(t) >> _FRACTION_BITS:
        if t == x:
            return sense * _EIGHTH_TURN
        x, t = t, x
        axis = sense * _QUARTER_TURN
        sense = -sense
        x, t = narrowed(x, t)
    return octant_angle(x, t, uint(ptr8(ARCTAN_BULGE))) * sense + axis


def asin(v: int) -> int:
    """The angle whose sine is the fixed v, within ±QUARTER_TURN and within 0.001°.

    It is exact at 0 and ±ONE, and takes anything beyond ±ONE as ±ONE.
    """
    return inverse_sine(v)


def acos(v: int) -> int:
    """The angle whose cosine is the fixed v, from 0 to HALF_TURN: QUARTER_TURN - asin(v)."""
    return _QUARTER_TURN - inverse_sine(v)


def hypot(x: int, y: int) -> int:
    """The length of (x, y) in their unit: nearest if both fit 16 bits, else within 1, to MAX."""
    x *= (x >> _SIGN) | 1
    y *= (y >> _SIGN) | 1
    if uint(x) < uint(y):
        x, y = y, x
    root = x
    if y and not uint(x) >> _MAX_BITS:
        # Set aside all but the top 16 bits: by fours while there are so many, then singly.
        x_rest = x
        y_rest = y
        spare = 0
        while x >> (_HALF_WORD + 3):
            x >>= 4
            spare += 4
        while x >> _HALF_WORD:
            x >>= 1
            spare += 1
        y >>= spare
        root, excess = nearest_length(x, y)

        # Bring back the spare bits. The true length is (root << spare) + step, where
        #     step * root + step² / 2^(spare + 1) = owed
        # and owed is under 1.92 * (root << spare). The test keeps that within 31 bits.
        if spare:
            length = root << spare
            if not (length - (2 << spare)) >> _MAX_BITS:
                x_rest -= x << spare
                y_rest -= y << spare
                owed = (x_rest * x_rest + y_rest * y_rest) >> (spare + 1)
                owed += x * x_rest + y * y_rest + (excess << (spare - 1))
                step = owed // root
                length += (owed - (step * step >> (spare + 1)) + (root >> 1)) // root
            root = length
    root = saturated(root)
    return root


def wrap(a: Angle) -> int:
    """The same direction as the angle a, in 0 <= a < TURN."""
    return a & _TURN_MASK


def angle_diff(a: Angle, b: Angle) -> int:
    """The short way from angle b to angle a, in -HALF_TURN < d <= HALF_TURN."""
    return _HALF_TURN - ((b - a + _HALF_TURN) & _TURN_MASK)


def from_degrees(d: int) -> int:
    """The angle nearest to d whole degrees. From 64 turns on, whole turns are dropped."""
    sign = (d >> _SIGN) | 1
    if uint(d * sign) >= uint(_TURNS_KEPT * 360):
        d %= 360 * sign
    # A degree is 46603 + 17/45 units. 45 is odd, so there are no ties.
    return (d * 17 + 45 // 2) // 45 + d * (_TURN // 360)


def to_degrees(a: int) -> int:
    """The whole degrees nearest to a signed 32-bit angle, with its sign and whole turns."""
    # a * 45 / 2^21, in two halves of 22 bits each, which come to 32nds of a degree. Taking 1 off a
    # negative product turns "ties upwards" into "ties away from zero".
    a = (((a & _LOW_HALF) * 45 + (a >> _SIGN)) >> _HALF_WORD) + (a >> _HALF_WORD) * 45
    return (a + 16) >> 5


def from_steps(n: int, per_turn: int) -> int:
    """The angle nearest to n steps, of per_turn to the circle; ValueError if that is below 1.

    From 64 turns on, whole turns are dropped.
    """
    if per_turn < 1:
        raise ValueError("per_turn must be 1 or more")
    sign = (n >> _SIGN) | 1
    turns = 0
    n *= sign
    if uint(n) >= uint(per_turn):
        n -= per_turn  # the first turn by hand, since viper cannot divide 2^31
        turns = n // per_turn
        n -= turns * per_turn
        turns += 1
    if per_turn >> (_MAX_BITS - _WIDE_DIGIT):
        quotient, n = long_division(n, 0, per_turn, _TURN_BITS, _BYTE)
        angle = rounded(quotient, n, per_turn)
    else:
        n <<= _WIDE_DIGIT
        angle = finer_quotient(n, per_turn, _WIDE_DIGIT, per_turn >> 1)
    turns += angle >> _TURN_BITS
    angle &= _TURN_MASK
    if uint(turns) < uint(_TURNS_KEPT):
        angle += turns << _TURN_BITS
    return angle * sign


def to_steps(a: int, per_turn: int) -> int:
    """The steps nearest to a signed 32-bit angle, with its sign and whole turns. Saturates.

    There are per_turn steps to the circle; ValueError if that is below 1.
    """
    if per_turn < 1:
        raise ValueError("per_turn must be 1 or more")
    sign = (a >> _SIGN) | 1
    a *= sign
    top, middle, low = wide_product(a, per_turn)  # noqa: RUF059
    # Less 24 bits: all of `low` and a byte of `middle`.
    a = int(((middle + (1 << (_BYTE - 1))) >> _BYTE) + (top << _BYTE))
    if (top >> (_MAX_BITS - _BYTE)) | (uint(a) >> _MAX_BITS):
        a = _MAX
    return a * sign


def from_radians(q: int) -> int:
    """The angle of q radians in Q16.16, within 1. From 64 turns on, whole turns are dropped."""
    sign = (q >> _SIGN) | 1
    q *= sign
    # q * 128 / pi, by halves: 41 - 16799 / 2^16 for the low one, and 2670177 - 9324 / 2^16 for the
    # high. Their errors are under 0.22 and their fractions sum to under 2^31. The whole part may
    # wrap, but only where all but 24 bits of it are dropped.
    high = int(uint(q) >> _HALF_WORD)
    low = q & _LOW_HALF
    angle = ((_HALF - low * 16799 - high * 9324) >> _FRACTION_BITS) + low * 41 + high * 2670177
    if uint(q) > uint(_RADIANS_KEPT):
        angle &= _TURN_MASK
    return angle * sign


def to_radians(a: int) -> int:
    """A signed 32-bit angle in radians, in Q16.16, within 1, with its sign and whole turns."""
    sign = (a >> _SIGN) | 1
    a *= sign
    # a * pi / 128, by halves: 3217 / 2^17 for the low one, and 1608 + 32469 / 2^16 for the high.
    # Their errors are under 0.04 and their fractions sum to under 2^31.
    high = int(uint(a) >> _HALF_WORD)
    a = (((a & _LOW_HALF) * 3217 >> 1) + high * 32469 + _HALF) >> _FRACTION_BITS
    return (high * 1608 + a) * sign
