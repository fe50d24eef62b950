"""A raycaster on DOOM's tables, for a 128x64 display. A map cell is FRACUNIT across."""

import time

import framebuf
import micropython

from fixtrig.doom import (
    FINEANGLES,
    FINEMASK,
    FRACUNIT,
    finecosine,
    finesine,
    fixed_div,
    fixed_mul,
    point_to_fine,
)

WIDTH, HEIGHT = 128, 64
FOCAL_LENGTH = 80  # pixels from the eye to the screen
FRAMES = 4
PLANK, SEAM = FRACUNIT // 2, FRACUNIT // 12
MAP_WIDTH = 10
WALL = ord("#")
MAP = b"".join(
    [
        b"##########",
        b"#.....#..#",
        b"#..#.....#",
        b"#......#.#",
        b"#...#....#",
        b"#........#",
        b"##########",
    ]
)
# Fine angles, 8192 to the turn, stay off the heap, which DOOM's 32-bit ones do not.
COLUMN_ANGLES = [point_to_fine(FOCAL_LENGTH << 16, (x - WIDTH // 2) << 16) for x in range(WIDTH)]

pixels = bytearray(WIDTH * HEIGHT // 8)
screen = framebuf.FrameBuffer(pixels, WIDTH, HEIGHT, framebuf.MONO_VLSB)


def show() -> None:
    """Print the frame. With an SSD1306 or the like, draw on its driver and call its show()."""
    for y in range(0, HEIGHT, 2):
        row = pixels[y // 8 * WIDTH : (y // 8 + 1) * WIDTH]
        print("".join([" '.:"[byte >> y % 8 & 3] for byte in row]))


@micropython.native
def cast(x: int, y: int, angle: int) -> int:
    """The distance to the nearest wall, as fixed; negated if that wall runs east to west."""
    cosine, sine = finecosine(angle), finesine(angle)  # never 0, in DOOM's table
    east, south = cosine > 0, sine > 0
    # How far the ray goes to cross a whole cell, and to reach the next grid line, on each axis.
    across_x = fixed_div(FRACUNIT, cosine if east else -cosine)
    across_y = fixed_div(FRACUNIT, sine if south else -sine)
    next_x = fixed_mul(across_x, (~x if east else x) & FRACUNIT - 1)
    next_y = fixed_mul(across_y, (~y if south else y) & FRACUNIT - 1)
    cell = (y >> 16) * MAP_WIDTH + (x >> 16)
    while True:
        if next_x < next_y:
            cell += 1 if east else -1
            if MAP[cell] == WALL:
                return next_x
            next_x += across_x
        else:
            cell += MAP_WIDTH if south else -MAP_WIDTH
            if MAP[cell] == WALL:
                return -next_y
            next_y += across_y


@micropython.native
def draw(x: int, y: int, facing: int) -> None:
    screen.fill(0)
    for column in range(WIDTH):
        offset = COLUMN_ANGLES[column]
        angle = facing + offset & FINEMASK
        distance = cast(x, y, angle)
        depth = fixed_mul(abs(distance), finecosine(offset))  # so that walls stay straight
        height = min(FOCAL_LENGTH * FRACUNIT // (depth + 1), HEIGHT + 2)
        top = (HEIGHT - height) // 2
        # Walls are planks, by where the ray hit: light with dark seams one way, dark the other.
        if distance > 0:
            lit = (y + fixed_mul(distance, finesine(angle))) % PLANK > SEAM
        else:
            lit = (x - fixed_mul(distance, finecosine(angle))) % PLANK < SEAM
        if lit:
            screen.vline(column, top, height, 1)
        else:
            screen.pixel(column, top, 1)
            screen.pixel(column, top + height - 1, 1)


x, y, facing = FRACUNIT * 5 // 4, FRACUNIT * 9 // 2, -FINEANGLES // 14
start = time.ticks_us()
for _ in range(FRAMES):
    # Read real buttons here, and show each frame on a real display.
    facing = facing - FINEANGLES // 400 & FINEMASK
    x += finecosine(facing) >> 5
    y += finesine(facing) >> 5
    draw(x, y, facing)
elapsed_us = time.ticks_diff(time.ticks_us(), start)

show()
print(f"{FRAMES * 1_000_000 // elapsed_us} frames a second, not counting the display")
