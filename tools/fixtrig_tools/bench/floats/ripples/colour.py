"""Colours."""


def hsv_to_rgb(hue: float, saturation: float, value: float) -> tuple[int, int, int]:
    """Each argument runs from 0 to 1, and the hue wraps. Each result runs to 255."""
    sixths = hue % 1 * 6
    sector = int(sixths)
    part = sixths - sector
    low = value * (1 - saturation)
    falling = value * (1 - saturation * part)
    rising = value * (1 - saturation * (1 - part))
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
    return int(r * 255), int(g * 255), int(b * 255)
