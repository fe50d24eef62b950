"""Raindrops on a matrix of RGB LEDs: rings that spread, cross and fade."""

from math import radians, sin, sqrt

from .colour import hsv_to_rgb
from .matrix import Matrix

WAVE_NUMBER = radians(80)  # for each pixel
SPEED = radians(25)  # for each frame
FADE = 0.93
HUE_DRIFT = 0.01
MOST_DROPS = 2


class Drop:
    def __init__(self, x: int, y: int) -> None:
        self.x = x
        self.y = y
        self.phase = 0.0
        self.strength = 1.0

    def age(self) -> None:
        self.phase += SPEED
        self.strength *= FADE

    def height(self, x: int, y: int) -> float:
        dx, dy = x - self.x, y - self.y
        distance = sqrt(dx * dx + dy * dy)
        return self.strength * sin(distance * WAVE_NUMBER - self.phase) / (1 + distance / 4)


class Pond:
    def __init__(self, width: int, height: int) -> None:
        self.matrix = Matrix(width, height)
        self.drops: list[Drop] = []
        self.hue = 0.0

    def splash(self, x: int, y: int) -> None:
        self.drops.append(Drop(x, y))
        if len(self.drops) > MOST_DROPS:
            self.drops.pop(0)

    def draw(self) -> None:
        self.hue = (self.hue + HUE_DRIFT) % 1
        for drop in self.drops:
            drop.age()
        for y in range(self.matrix.height):
            for x in range(self.matrix.width):
                height = 0.0
                for drop in self.drops:
                    height += drop.height(x, y)
                brightness = max(0, min(1, 0.5 + height / 2))
                self.matrix.set_pixel(x, y, hsv_to_rgb(self.hue + height / 8, 0.8, brightness))
