"""Angles in other units, and the arithmetic of the circle."""

# Each generated block comes from a kernel, which explains it: see tools/*/kernels.

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, object, uint

# generated: constants
_TURN_BITS = const(24)
_TURN = const(1 << 24)
_TURN_MASK = const((1 << 24) - 1)
_HALF_TURN = const(1 << 23)
_FRACTION_BITS = const(16)
_HALF = const(1 << 15)
_MAX_BITS = const(30)
_MAX = const((1 << 30) - 1)
_SIGN = const(31)  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_HALF_WORD = const(16)
_LOW_HALF = const(0xFFFF)
_BYTE = const(8)
_TURNS_KEPT = const(64)  # an angle of this many turns is past MAX
_RADIANS_KEPT = const(26353589)  # the same in radians, as fixed, rounded down
_WIDE_DIGIT = const(12)  # two digits of this many bits make an angle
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
    if (d_ & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words
        d_ >>= 1
    else:
        d_ = int(d)
        import fixtrig

        fixtrig._refuse_wide(d)
    sign = (d_ >> _SIGN) | 1
    if uint(d_ * sign) >= uint(_TURNS_KEPT * 360):
        d_ %= 360 * sign
    return (d_ * 17 + 45 // 2) // 45 + d_ * (_TURN // 360)


@micropython.viper
def to_degrees(a: object) -> int:
    """The whole degrees nearest to a signed 32-bit angle, with its sign and whole turns."""
    a_ = a if 1 else 0
    if (a_ & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words
        a_ >>= 1
    else:
        a_ = int(a)
        import fixtrig

        fixtrig._refuse_wide(a)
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
    if (n_ & per_turn_ & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words
        n_ >>= 1
        per_turn_ >>= 1
    else:
        n_ = int(n)
        per_turn_ = int(per_turn)
        import fixtrig

        fixtrig._refuse_wide(n, per_turn)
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
            wider = (n_ << _BYTE) | ((0 >> place) & ((1 << _BYTE) - 1))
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
    turns += angle >> _TURN_BITS
    angle &= _TURN_MASK
    if uint(turns) < uint(_TURNS_KEPT):
        angle += turns << _TURN_BITS
    return angle * sign


@micropython.viper
def to_steps(a: object, per_turn: object) -> int:
    """The steps nearest to a signed 32-bit angle, with its sign and whole turns. Saturates.

    There are per_turn steps to the circle; ValueError if that is below 1.
    """
    a_ = a if 1 else 0
    per_turn_ = per_turn if 1 else 0
    if (a_ & per_turn_ & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words
        a_ >>= 1
        per_turn_ >>= 1
    else:
        a_ = int(a)
        per_turn_ = int(per_turn)
        import fixtrig

        fixtrig._refuse_wide(a, per_turn)
    if per_turn_ < 1:
        import builtins

        raise builtins.ValueError("per_turn must be 1 or more")
    sign = (a_ >> _SIGN) | 1
    a_ *= sign
    low = uint(a_ & _LOW_HALF) * (per_turn_ & _LOW_HALF)
    middle = (uint(a_) >> _HALF_WORD) * (per_turn_ & _LOW_HALF) + (low >> _HALF_WORD)
    middle += (uint(per_turn_) >> _HALF_WORD) * (a_ & _LOW_HALF)
    top = (uint(a_) >> _HALF_WORD) * (uint(per_turn_) >> _HALF_WORD)
    a_ = int(((middle + (1 << (_BYTE - 1))) >> _BYTE) + (top << _BYTE))
    if (top >> (_MAX_BITS - _BYTE)) | (uint(a_) >> _MAX_BITS):
        a_ = _MAX
    return a_ * sign


@micropython.viper
def from_radians(q: object) -> int:
    """The angle of q radians, a fixed, within 1. From 64 turns on, whole turns are dropped."""
    q_ = q if 1 else 0
    if (q_ & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words
        q_ >>= 1
    else:
        q_ = int(q)
        import fixtrig

        fixtrig._refuse_wide(q)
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
    """A signed 32-bit angle in radians, as fixed, within 1, with its sign and whole turns."""
    a_ = a if 1 else 0
    if (a_ & 1) << _SIGN >> _SIGN >> 1:  # all small, in 32-bit words
        a_ >>= 1
    else:
        a_ = int(a)
        import fixtrig

        fixtrig._refuse_wide(a)
    sign = (a_ >> _SIGN) | 1
    a_ *= sign
    high = int(uint(a_) >> _HALF_WORD)
    a_ = (((a_ & _LOW_HALF) * 3217 >> 1) + high * 32469 + _HALF) >> _FRACTION_BITS
    return (high * 1608 + a_) * sign


# end of generated
