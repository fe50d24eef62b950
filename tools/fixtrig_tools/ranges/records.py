"""Reading the records of on_board/floats.py."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass

SITE_SHIFT = 9  # of a record's key, which has its slot below its site's number
# A scalar has slot 0, as a flat list's first item has. A matrix's slots are 6 by 6.
MATRIX_SLOTS = range(36, 72)
SHARED_SLOT = 72  # for all the items that have none of their own

_HAS_CHANGED, _WAS_POSITIVE, _WAS_NEGATIVE = 1, 2, 4
_EXPONENT_OF_ONE = 127 + 23  # for a mantissa that is an integer
_DIGITS = 7  # that a float of 32 bits has


def _float(bits: int) -> float:
    (value,) = struct.unpack("<f", struct.pack("<i", bits))
    return float(f"{value:.{_DIGITS}g}")


@dataclass(frozen=True)
class Record:
    """The floats that one site gave one slot. `late` is the least and the greatest magnitude in at
    least the last half of them. `smallest` is the least that is not 0, or 0 if all were.
    """

    count: int
    first: float
    largest: float
    smallest: float
    mean: float
    late: tuple[float, float]
    has_changed: bool
    signs: frozenset[int]

    @classmethod
    def of(cls, words: Sequence[int]) -> "Record":
        """That which has these words on the board."""
        count, largest, smallest, first, flags, *windows, total, exponent = words
        recent_low, recent_high, earlier_low, earlier_high = map(_float, windows)
        signs = {1: _WAS_POSITIVE, -1: _WAS_NEGATIVE}
        return cls(
            count,
            _float(first),
            _float(largest),
            _float(smallest),
            mean=total * 2.0 ** (exponent - _EXPONENT_OF_ONE) / max(count, 1),
            late=(min(recent_low, earlier_low), max(recent_high, earlier_high)),
            has_changed=bool(flags & _HAS_CHANGED),
            signs=frozenset(sign for sign, flag in signs.items() if flags & flag),
        )
