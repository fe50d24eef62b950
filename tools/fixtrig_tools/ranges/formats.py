"""Choosing a quantity's fraction bits: enough for its smallest need, with room for its largest.

With n fraction bits, a value x is the integer round(x * 2**n), which must be within ±MAX.
"""

import math
from enum import Enum
from typing import NamedTuple

from fixtrig import MAX

Q16_BITS = 16
TOLERANCE = 0.0006  # the part of a value that rounding may take. So 0.01 only just suits Q16.16.
# The errors of steps that vary have either sign, and mostly cancel in their sum.
STEP_TOLERANCE = 0.005
_SPARE_BITS = 6  # beyond the need, where there is room
MOST_FOR_MULQ = 30


class Cause(Enum):
    """Why a quantity needs its bits. The values are what the report says before the amount."""

    CONSTANT = "it is"
    SMALL = "it is never over"
    SETTLES = "it settles at"
    STEPS = "it grows by steps of"
    ITEM = "it has a value of"


class Need(NamedTuple):
    """So many fraction bits, to keep an `amount`."""

    bits: int
    amount: float
    cause: Cause


def to_resolve(amount: float, cause: Cause, tolerance: float = TOLERANCE) -> Need:
    """The need of values of about this size, which is above 0."""
    return Need(math.ceil(-math.log2(2 * tolerance * amount)), amount, cause)


def to_write(constant: float, cause: Cause) -> Need:
    """The need of one known value, which may fall on or near an integer."""
    size = abs(constant)
    bits = to_resolve(size, cause).bits
    while abs(integer(size, bits - 1) / 2 ** (bits - 1) - size) <= TOLERANCE * size:
        bits -= 1
    return Need(bits, size, cause)


def integer(value: float, bits: int) -> int:
    """A value with so many fraction bits."""
    return round(math.ldexp(value, bits))


def fraction_bits(largest: float, need: Need | None) -> int | None:
    """16 if Q16.16 serves. Otherwise it is a count that does, or None if there is none."""
    if need is None:
        return Q16_BITS
    most = math.floor(math.log2(MAX / largest))
    if need.bits <= Q16_BITS <= most:
        return Q16_BITS
    if need.bits > most:
        return None
    roomy = most - 1  # another run may go twice as far
    if most < Q16_BITS:
        return max(need.bits, roomy)
    wanted = need.bits + _SPARE_BITS
    if need.bits <= MOST_FOR_MULQ:
        wanted = min(wanted, MOST_FOR_MULQ)
    return max(need.bits, min(wanted, roomy))
