"""The length of a vector."""

import sys

if sys.implementation.name != "micropython":
    from fixtrig._host import const, micropython, uint

_MAX = const((1 << 30) - 1)


@micropython.viper
def hypot(x: int, y: int) -> int:
    """The length of (x, y), in their unit: nearest if both fit 16 bits, else within 1. Saturates."""
    if x < 0:
        x = -x
    if y < 0:
        y = -y
    if uint(x | y) >> 30:
        return _MAX
    if y > x:
        x, y = y, x
    if y == 0:
        return x

    # Set aside all but the top 16 bits.
    spare = 0
    x_spare = x
    y_spare = y
    if x >> 16:
        while x >> spare >> 19:
            spare += 4
        while x >> spare >> 16:
            spare += 1
        x >>= spare
        y >>= spare

    # The integer root, as in fixed.sqrt, from a guess that is within 3%. The squares may wrap, but
    # what they leave is under 2^30.
    root = x - (x >> 3) + (y >> 1)
    if root < x:
        root = x
    excess = x * x + y * y - root * root
    while excess > root or excess + root <= 0:
        step = (excess + root - 1) // (root + root)
        excess -= (root + root + step) * step
        root += step
    if spare == 0:
        return root

    # Bring back the spare bits. The true length is (root << spare) + step, where
    #     step * root + step² / 2^(spare + 1) = owed
    # and owed is under 1.92 * (root << spare), which the next test keeps within 2^30.
    if root > (_MAX >> spare) + 1:
        return _MAX
    x_spare -= x << spare
    y_spare -= y << spare
    owed = (excess << spare - 1) + x * x_spare + y * y_spare
    owed += x_spare * x_spare + y_spare * y_spare >> spare + 1
    step = owed // root
    root = (owed - (step * step >> spare + 1) + (root >> 1)) // root + (root << spare)
    return root if root < _MAX else _MAX
