"""examples/steps/led_wave.py with floats."""

from math import radians, sin

THIRD = radians(120)
TWO_THIRDS = radians(240)
STEP = radians(12)


def rainbow(leds: bytearray, phase: float) -> None:
    for i in range(0, len(leds), 3):
        leds[i] = 128 + int(127 * sin(phase))
        leds[i + 1] = 128 + int(127 * sin(phase + THIRD))
        leds[i + 2] = 128 + int(127 * sin(phase + TWO_THIRDS))
        phase += STEP
