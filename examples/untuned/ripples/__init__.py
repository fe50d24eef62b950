"""Raindrops on a matrix of RGB LEDs: rings that spread, cross and fade."""

from fixtrig import ONE, from_degrees, hypot, sin
from fixtrig.fast import fast
from fixtrig.fixed import div, mul, muldiv

from .colour import hsv_to_rgb
from .matrix import Matrix

WAVE_NUMBER = from_degrees(80)  # for each pixel
SPEED = from_degrees(25)  # for each frame
FADE = div(93, 100)
HUE_DRIFT = div(1, 100)
MOST_DROPS = 2


class Drop:
    def __init__(self, x: int, y: int) -> None:
        self.x = x
        self.y = y
        self.phase = 0
        self.strength = ONE

    @fast
    def age(self) -> None:
        self.phase += SPEED
        self.strength = mul(self.strength, FADE)

    @fast
    def height(self, x: int, y: int) -> int:
        dx, dy = x - self.x, y - self.y
        distance = hypot(dx * ONE, dy * ONE)
        return muldiv(
            self.strength, sin(mul(distance, WAVE_NUMBER) - self.phase), ONE + distance // 4
        )


class Pond:
    def __init__(self, width: int, height: int) -> None:
        self.matrix = Matrix(width, height)
        self.drops: list[Drop] = []
        self.hue = 0

    def splash(self, x: int, y: int) -> None:
        self.drops.append(Drop(x, y))
        if len(self.drops) > MOST_DROPS:
            self.drops.pop(0)

    @fast
    def draw(self) -> None:
        self.hue = (self.hue + HUE_DRIFT) % ONE
        for drop in self.drops:
            drop.age()
        for y in range(self.matrix.height):
            for x in range(self.matrix.width):
                height = 0
                for drop in self.drops:
                    height += drop.height(x, y)
                brightness = max(0, min(ONE, ONE // 2 + height // 2))
                self.matrix.set_pixel(
                    x, y, hsv_to_rgb(self.hue + height // 8, div(8, 10), brightness)
                )
