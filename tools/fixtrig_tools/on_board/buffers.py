"""What the set-up of a block call may use. It runs on the board, and on the host."""

from array import array

variant = 0
_PERIOD = 121  # items are slow to make, so noise repeats
_periods: "dict[tuple[str, int, int, int], bytes]" = {}


def noise(code: str, count: int, low: int, high: int) -> "array[int]":
    """An array of items from low to high, the same on every run."""
    key = code, low, high, variant
    if key not in _periods:
        span = high - low + 1
        items = [low + (i * i * 1103 + (i + variant) * 7919) % span for i in range(_PERIOD)]
        _periods[key] = bytes(array(code, items))
    return array(code, _periods[key] * (count // _PERIOD + 1))[:count]
