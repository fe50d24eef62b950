"""The units and sizes that all kernels share."""

from typing import Annotated

Angle = Annotated[int, "only its low 24 bits count, so it may be of any size"]

_TURN_BITS = 24
_TURN = 1 << 24
_TURN_MASK = (1 << 24) - 1
_HALF_TURN = 1 << 23
_QUARTER_TURN = 1 << 22
_EIGHTH_TURN = 1 << 21

_FRACTION_BITS = 16
_ONE = 1 << 16
_HALF = 1 << 15
_MAX_BITS = 30
_MAX = (1 << 30) - 1
_WHOLE_BITS = _MAX_BITS - _FRACTION_BITS  # of a Q16.16 value that does not saturate

_SIGN = 31  # x >> _SIGN is -1 below zero and else 0; it is quicker than x < 0
_HALF_WORD = 16
_LOW_HALF = 0xFFFF
_SHORT_MAX = 0x7FFF
_SHORT_BIAS = 0x8000  # (item ^ _SHORT_BIAS) - _SHORT_BIAS is a ptr16's item with its sign
_BYTE = 8
