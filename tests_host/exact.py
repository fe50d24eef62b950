"""The contract's rounding, in unbounded integers."""

LIMIT = (1 << 30) - 1


def nearest(numerator, denominator):
    """The ratio, to nearest, with ties away from zero."""
    size = (2 * abs(numerator) + abs(denominator)) // (2 * abs(denominator))
    return size if (numerator < 0) == (denominator < 0) else -size


def saturated(value):
    return max(-LIMIT, min(LIMIT, value))
