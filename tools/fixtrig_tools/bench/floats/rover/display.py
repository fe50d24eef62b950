"""An SSD1306 OLED of 128 x 64 pixels, on I2C."""

import framebuf  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WIDTH, HEIGHT = 128, 64
ADDRESS = 0x3C
COMMANDS, PIXELS = b"\x00", b"\x40"
POWER_ON = b"\x20\x00\xa1\xc8\x8d\x14\xaf"  # horizontal addressing, upright, charge pump, on
WHOLE_SCREEN = b"\x21\x00\x7f\x22\x00\x07"


class Display(framebuf.FrameBuffer):  # type: ignore[misc]
    def __init__(self, i2c: "Any") -> None:
        self.i2c = i2c
        self.buffer = bytearray(WIDTH * HEIGHT // 8)
        self.failures = 0
        super().__init__(self.buffer, WIDTH, HEIGHT, framebuf.MONO_VLSB)
        i2c.writevto(ADDRESS, (COMMANDS, POWER_ON))

    def show(self) -> None:
        self.i2c.writevto(ADDRESS, (COMMANDS, WHOLE_SCREEN))
        self.i2c.writevto(ADDRESS, (PIXELS, self.buffer))
