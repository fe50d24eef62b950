"""A spinning icosahedron that comes so close that the eye is inside it, on a 128x64 display.

steps/projection.py turns it, cuts its edges at the near plane, and projects them.
"""

import time
from array import array

import framebuf
from media import save_picture
from steps.projection import Wireframe

from fixtrig import from_degrees
from fixtrig.fast import Int16Array, const, fast

WIDTH, HEIGHT = 128, 64
SHORT, LONG = 618, 1000  # half of each side of a golden rectangle
FRAMES = 20
FAR = const(2700)  # the first distance from the eye
CLOSER = const(110)  # with each frame

# With an SSD1306 or the like, draw on its driver instead, and call its show().
screen = framebuf.FrameBuffer(bytearray(WIDTH * HEIGHT // 8), WIDTH, HEIGHT, framebuf.MONO_VLSB)


def icosahedron() -> Wireframe:
    """Its corners are those of three golden rectangles, and its edges join the nearest."""
    corners = []
    for a in (-SHORT, SHORT):
        for b in (-LONG, LONG):
            corners += [(0, a, b), (a, b, 0), (b, 0, a)]
    edges = bytearray()
    for i, here in enumerate(corners):
        for j, there in enumerate(corners[:i]):
            if sum(p * q for p, q in zip(here, there)) > 0:  # under a quarter turn apart
                edges.extend(bytes((i, j)))
    return Wireframe(array("h", [value for corner in corners for value in corner]), edges)


@fast
def draw(shape: Wireframe, frame: int) -> None:
    yaw, pitch = (frame + 2) * from_degrees(7), (frame + 3) * from_degrees(4)
    count = shape.project(yaw, pitch, FAR - frame * CLOSER)
    ends: Int16Array = shape.lines
    screen.fill(0)
    for i in range(0, 4 * count, 4):
        screen.line(ends[i], ends[i + 1], ends[i + 2], ends[i + 3], 1)


shape = icosahedron()
draw(shape, 0)
save_picture("wireframe.bmp", screen, WIDTH, HEIGHT)

start = time.ticks_us()
for frame in range(1, FRAMES + 1):
    draw(shape, frame)
    # On a real display, show each frame here.
elapsed_us = time.ticks_diff(time.ticks_us(), start)

save_picture("wireframe_near.bmp", screen, WIDTH, HEIGHT)
print(f"{FRAMES * 1_000_000 // elapsed_us} frames a second, not counting the display")
