"""A raycaster on DOOM's tables, for a 128x64 display. A map cell is FRACUNIT across."""

import time

import framebuf
from media import save_picture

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
from fixtrig.fast import Uint8Array, const, fast

WIDTH = const(128)
HEIGHT = const(64)
FOCAL_LENGTH = const(80)  # pixels from the eye to the screen
FRAMES = 4
PLANK = const(32768)  # half a cell
SEAM = const(PLANK // 6)
MAP_WIDTH = const(10)
WALL = const(35)  # "#"
MAP = bytearray().join(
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

# With an SSD1306 or the like, draw on its driver instead, and call its show().
screen = framebuf.FrameBuffer(bytearray(WIDTH * HEIGHT // 8), WIDTH, HEIGHT, framebuf.MONO_VLSB)


@fast
def cast(x: int, y: int, angle: int) -> int:
    """The distance to the nearest wall, in Q16.16; negated if that wall runs east to west."""
    cosine, sine = finecosine(angle), finesine(angle)  # never 0, in DOOM's table
    east, south = cosine > 0, sine > 0
    # How far the ray goes to cross a whole cell, and to reach the next grid line, on each axis.
    across_x = fixed_div(FRACUNIT, cosine if east else -cosine)
    across_y = fixed_div(FRACUNIT, sine if south else -sine)
    next_x = fixed_mul(across_x, (~x if east else x) & (FRACUNIT - 1))
    next_y = fixed_mul(across_y, (~y if south else y) & (FRACUNIT - 1))
    cell = (y >> 16) * MAP_WIDTH + (x >> 16)
    cells: Uint8Array = MAP
    while True:
        if next_x < next_y:
            cell += 1 if east else -1
            if cells[cell] == WALL:
                return next_x
            next_x += across_x
        else:
            cell += MAP_WIDTH if south else -MAP_WIDTH
            if cells[cell] == WALL:
                return -next_y
            next_y += across_y


@fast
def draw(x: int, y: int, facing: int) -> None:
    screen.fill(0)
    for column in range(WIDTH):
        offset = COLUMN_ANGLES[column]
        angle = (facing + offset) & FINEMASK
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
    facing = (facing - FINEANGLES // 400) & FINEMASK
    x += finecosine(facing) >> 5
    y += finesine(facing) >> 5
    draw(x, y, facing)
elapsed_us = time.ticks_diff(time.ticks_us(), start)

save_picture("raycaster.bmp", screen, WIDTH, HEIGHT)
print(f"{FRAMES * 1_000_000 // elapsed_us} frames a second, not counting the display")
