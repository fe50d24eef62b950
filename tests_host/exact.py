"""The contract's rounding, in unbounded integers, and the size of errors."""

LIMIT = (1 << 30) - 1


def nearest(numerator, denominator):
    """The ratio, to nearest, with ties away from zero."""
    size = (2 * abs(numerator) + abs(denominator)) // (2 * abs(denominator))
    return size if (numerator < 0) == (denominator < 0) else -size


def saturated(value):
    return max(-LIMIT, min(LIMIT, value))


def worst(label, errors):
    """The largest of some errors. `pytest -rP` shows it, for docs/accuracy.md."""
    largest = max(abs(errors.min()), errors.max())
    print(f"worst {label}: {largest:.3g}")
    return largest
