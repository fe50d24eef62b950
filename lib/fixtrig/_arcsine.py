"""The angle of a sine or a cosine."""

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, uint

_QUARTER_TURN = const(1 << 22)
_ONE = const(1 << 16)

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
def asin(v: int) -> int:
    """The angle whose sine is the fixed v, within ±QUARTER_TURN and within 0.001°.

    It is exact at 0 and ±ONE, and takes anything beyond ±ONE as ±ONE.
    """
    root = 0  # named first, so that it gets the one free register
    sense = 1
    if v < 0:
        v = -v
        sense = -1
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
    while v < 1 << 29:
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
    if v > _ONE:
        v = _ONE
    elif v < -_ONE:
        v = -_ONE
    return _QUARTER_TURN - int(asin(v))
