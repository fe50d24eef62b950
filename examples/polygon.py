"""A star that spins and grows, on a 128x64 display."""

import time
from array import array

import framebuf
from media import save_picture

from fixtrig import ONE, from_degrees, wrap
from fixtrig.points import from_polar, rotate

WIDTH, HEIGHT = 128, 64
CORNERS = 14
FRAMES = 24
SPIN = from_degrees(4)  # a frame

# With an SSD1306 or the like, draw on its driver instead, and call its show().
screen = framebuf.FrameBuffer(bytearray(WIDTH * HEIGHT // 8), WIDTH, HEIGHT, framebuf.MONO_VLSB)

# The shape is kept 16 times too large and never changed, so that no rounding shows or builds up.
star = array("h", bytes(4 * CORNERS))
radii = array("H", (30 * 16, 13 * 16) * (CORNERS // 2))
from_polar(star, radii, array("H", range(CORNERS)), per_turn=CORNERS)
outline = array("h", star)

angle = 0
start = time.ticks_us()
for frame in range(1, FRAMES + 1):
    angle = wrap(angle + SPIN)
    rotate(outline, star, angle, scale=ONE // 16 * frame // FRAMES, dx=WIDTH // 2, dy=HEIGHT // 2)
    screen.fill(0)
    screen.poly(0, 0, outline, 1)
    # On a real display, show each frame here.
elapsed_us = time.ticks_diff(time.ticks_us(), start)

save_picture("polygon.bmp", screen, WIDTH, HEIGHT)
print(f"{FRAMES * 1_000_000 // elapsed_us} frames a second, not counting the display")
