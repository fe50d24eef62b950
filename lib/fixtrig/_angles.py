"""Angles in other units, and the arithmetic of the circle."""

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, uint

_TURN_MASK = const((1 << 24) - 1)
_HALF_TURN = const(1 << 23)
_MAX = const((1 << 30) - 1)
_TURNS_KEPT = const(64)  # an angle of this many turns is past MAX
_RADIANS_KEPT = const(26353589)  # the same in radians, as fixed, rounded down
_BAD_PER_TURN = const("per_turn must be 1 or more")


@micropython.viper
def wrap(a: int) -> int:
    """The same direction as the angle a, in 0 <= a < TURN."""
    return a & _TURN_MASK


@micropython.viper
def angle_diff(a: int, b: int) -> int:
    """The short way from angle b to angle a, in -HALF_TURN < d <= HALF_TURN."""
    return _HALF_TURN - ((b - a + _HALF_TURN) & _TURN_MASK)


@micropython.viper
def from_degrees(d: int) -> int:
    """The angle nearest to d whole degrees. From 64 turns on, whole turns are dropped."""
    sign = d >> 31 | 1
    if uint(d * sign) >= uint(_TURNS_KEPT * 360):
        d %= 360 * sign
    # A degree is 46603 + 17/45 units. 45 is odd, so there are no ties.
    return (d * 17 + 22) // 45 + d * 46603


@micropython.viper
def to_degrees(a: int) -> int:
    """The whole degrees nearest to a signed 32-bit angle, with its sign and whole turns."""
    # a * 45 / 2^21, in two halves of 22 bits each. Taking 1 off a negative product turns
    # "ties upwards" into "ties away from zero".
    return (((a & 0xFFFF) * 45 + (a >> 31) >> 16) + (a >> 16) * 45 + 16) >> 5


@micropython.viper
def from_steps(n: int, per_turn: int) -> int:
    """The angle nearest to n steps, of per_turn to the circle; ValueError if that is below 1.

    From 64 turns on, whole turns are dropped.
    """
    if per_turn < 1:
        import builtins  # naming a global anywhere in here would slow every call

        raise builtins.ValueError(_BAD_PER_TURN)
    sign = n >> 31 | 1
    turns = 0
    n *= sign
    if uint(n) >= uint(per_turn):
        n -= per_turn  # the first turn by hand, since viper cannot divide 2^31
        turns = n // per_turn
        n -= turns * per_turn
        turns += 1
    # Long division, as in fixed.muldiv, for 24 bits: two digits of 12 if per_turn has at most 18.
    if per_turn >> 18:
        angle = 0
        bit = _HALF_TURN
        while bit:
            n -= per_turn - n  # 2 * n - per_turn, in an order that cannot overflow
            if n >> 31:
                n += per_turn
            else:
                angle |= bit
            bit >>= 1
        angle += (n - per_turn + n >> 31) + 1
    else:
        n <<= 12
        angle = n // per_turn
        angle = ((n - angle * per_turn << 12) + (per_turn >> 1)) // per_turn + (angle << 12)
    turns += angle >> 24
    angle &= _TURN_MASK
    if uint(turns) < uint(_TURNS_KEPT):
        angle += turns << 24
    return angle * sign


@micropython.viper
def to_steps(a: int, per_turn: int) -> int:
    """The steps nearest to a signed 32-bit angle, with its sign and whole turns. Saturates.

    There are per_turn steps to the circle; ValueError if that is below 1.
    """
    if per_turn < 1:
        import builtins  # naming a global anywhere in here would slow every call

        raise builtins.ValueError(_BAD_PER_TURN)
    sign = a >> 31 | 1
    a *= sign
    # A wide multiply, as in fixed.mul, less 24 bits. The high halves have 15 bits each, so the
    # middle sum fits 32.
    a_high = uint(a) >> 16
    a &= 0xFFFF
    top = a_high * (per_turn >> 16)
    middle = (uint(a) * (per_turn & 0xFFFF) >> 16) + a * (per_turn >> 16)
    middle += a_high * (per_turn & 0xFFFF)
    a = int((middle + 128 >> 8) + (top << 8))
    if top >> 22 | uint(a) >> 30:
        a = _MAX
    return a * sign


@micropython.viper
def from_radians(q: int) -> int:
    """The angle of q radians, a fixed, within 1. From 64 turns on, whole turns are dropped."""
    sign = q >> 31 | 1
    q *= sign
    # q * 128 / pi, by halves: 41 - 16799 / 2^16 for the low one, and 2670177 - 9324 / 2^16 for the
    # high. Their errors are under 0.22 and their fractions sum to under 2^31. The whole part may
    # wrap, but only where all but 24 bits of it are dropped.
    high = int(uint(q) >> 16)
    low = q & 0xFFFF
    angle = (0x8000 - low * 16799 - high * 9324 >> 16) + low * 41 + high * 2670177
    if uint(q) > uint(_RADIANS_KEPT):
        angle &= _TURN_MASK
    return angle * sign


@micropython.viper
def to_radians(a: int) -> int:
    """A signed 32-bit angle in radians, as fixed, within 1, with its sign and whole turns."""
    sign = a >> 31 | 1
    a *= sign
    # a * pi / 128, by halves: 3217 / 2^17 for the low one, and 1608 + 32469 / 2^16 for the high.
    # Their errors are under 0.04 and their fractions sum to under 2^31.
    high = int(uint(a) >> 16)
    a = (((a & 0xFFFF) * 3217 >> 1) + high * 32469 + 0x8000 >> 16) + high * 1608
    return a * sign
