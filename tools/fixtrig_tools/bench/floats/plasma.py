"""examples/steps/plasma.py with floats."""

from math import radians, sin, sqrt

DOWN = radians(25)
ACROSS = radians(20)
DIAGONAL = radians(15)
OUTWARDS = radians(40)


def draw(pixels: bytearray, width: int, height: int, phase: float) -> None:
    at = 0
    twice_phase = 2 * phase
    centre_x, centre_y = width // 2, height // 2
    for y in range(height):
        row_wave = sin(y * DOWN - phase)
        dy = y - centre_y
        for x in range(width):
            dx = x - centre_x
            waves = row_wave + sin(x * ACROSS + phase)
            waves += sin((x + y) * DIAGONAL + twice_phase)
            waves += sin(sqrt(dx * dx + dy * dy) * OUTWARDS - phase)
            pixels[at] = 128 + int(waves * 31)
            at += 1
