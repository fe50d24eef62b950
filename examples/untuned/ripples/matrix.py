"""A strip of WS2812 LEDs that snakes to and fro."""

from fixtrig.fast import fast

GAMMA = [level * level // 255 for level in range(256)]


class Matrix:
    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.buf = bytearray(3 * width * height)

    @fast
    def index(self, x: int, y: int) -> int:
        if y % 2:
            x = self.width - 1 - x
        return y * self.width + x

    @fast
    def set_pixel(self, x: int, y: int, colour: tuple[int, int, int]) -> None:
        r, g, b = colour
        at = 3 * self.index(x, y)
        self.buf[at] = GAMMA[g]
        self.buf[at + 1] = GAMMA[r]
        self.buf[at + 2] = GAMMA[b]
