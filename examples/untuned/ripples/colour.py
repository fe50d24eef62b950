"""Colours."""

from fixtrig import ONE
from fixtrig.fast import fast
from fixtrig.fixed import mul


@fast
def hsv_to_rgb(hue: int, saturation: int, value: int) -> tuple[int, int, int]:
    """Each argument runs from 0 to ONE, and the hue wraps. Each result runs to 255."""
    sixths = hue % ONE * 6
    sector = sixths >> 16
    part = sixths - sector * ONE
    low = mul(value, ONE - saturation)
    falling = mul(value, ONE - mul(saturation, part))
    rising = mul(value, ONE - mul(saturation, ONE - part))
    if sector == 0:
        r, g, b = value, rising, low
    elif sector == 1:
        r, g, b = falling, value, low
    elif sector == 2:
        r, g, b = low, value, rising
    elif sector == 3:
        r, g, b = low, falling, value
    elif sector == 4:
        r, g, b = rising, low, value
    else:
        r, g, b = value, low, falling
    return r * 255 >> 16, g * 255 >> 16, b * 255 >> 16
