"""A rainbow that rolls along a strip of RGB LEDs."""

from fixtrig import from_degrees, polar_y
from fixtrig.fast import Uint8Array, fast


@fast
def rainbow(leds: Uint8Array, phase: int) -> None:
    """Fill three bytes for each LED, as in a NeoPixel's `buf`. The colours repeat every 30."""
    for i in range(0, len(leds), 3):
        leds[i] = 128 + polar_y(127, phase)
        leds[i + 1] = 128 + polar_y(127, phase + from_degrees(120))
        leds[i + 2] = 128 + polar_y(127, phase + from_degrees(240))
        phase += from_degrees(12)
