"""The demoscene's plasma: four waves that cross, for a matrix of LEDs or a small screen."""

from fixtrig import from_degrees, hypot, sin
from fixtrig.fast import Uint8Array, fast
from fixtrig.fixed import mul


@fast
def draw(pixels: Uint8Array, width: int, height: int, phase: int) -> None:
    """Fill a byte for each pixel, row by row, with a brightness or a place in a palette."""
    at = 0
    for y in range(height):
        row_wave = sin(y * from_degrees(25) - phase)
        # Distances from the centre are in 64ths of a pixel, which keeps the rings smooth.
        dy = 64 * y - 32 * height
        for x in range(width):
            radius = hypot(64 * x - 32 * width, dy)
            waves = row_wave + sin(x * from_degrees(20) + phase)
            waves += sin((x + y) * from_degrees(15) + 2 * phase)
            waves += sin(radius * (from_degrees(40) // 64) - phase)
            pixels[at] = 128 + mul(waves, 31)
            at += 1
