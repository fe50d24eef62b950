"""An analogue clock and a gauge, on a 128x64 display."""

import framebuf
from media import save_picture

from fixtrig import from_degrees, from_steps, polar_x, polar_y
from fixtrig.fast import fast
from fixtrig.fixed import div, lerp

WIDTH, HEIGHT = 128, 64
RADIUS = 30
GAUGE_START, GAUGE_END = from_degrees(-120), from_degrees(120)

# With an SSD1306 or the like, draw on its driver instead, and call its show().
screen = framebuf.FrameBuffer(bytearray(WIDTH * HEIGHT // 8), WIDTH, HEIGHT, framebuf.MONO_VLSB)


@fast
def spoke(cx: int, cy: int, inner: int, outer: int, angle: int) -> None:
    """Draw part of a radius, at an angle clockwise from 12 o'clock."""
    x1, y1 = cx + polar_y(inner, angle), cy - polar_x(inner, angle)
    x2, y2 = cx + polar_y(outer, angle), cy - polar_x(outer, angle)
    screen.line(x1, y1, x2, y2, 1)


def clock(cx: int, cy: int, hours: int, minutes: int, seconds: int) -> None:
    screen.ellipse(cx, cy, RADIUS, RADIUS, 1, False)
    for hour in range(12):
        spoke(cx, cy, RADIUS - 3, RADIUS, from_steps(hour, 12))
    spoke(cx, cy, 0, 15, from_steps(hours * 60 + minutes, 12 * 60))
    spoke(cx, cy, 0, 23, from_steps(minutes * 60 + seconds, 60 * 60))
    spoke(cx, cy, -5, 25, from_steps(seconds, 60))


def gauge(cx: int, cy: int, value: int, full_scale: int) -> None:
    for mark in range(21):
        length = 2 if mark % 5 else 6
        spoke(cx, cy, RADIUS - length, RADIUS, lerp(GAUGE_START, GAUGE_END, div(mark, 20)))
    spoke(cx, cy, 0, 22, lerp(GAUGE_START, GAUGE_END, div(value, full_scale)))
    screen.ellipse(cx, cy, 2, 2, 1, True)
    screen.text(str(value), cx - 4 * len(str(value)), cy + 20, 1)


clock(31, 32, 10, 8, 37)  # for the real time: clock(31, 32, *time.localtime()[3:6])
gauge(96, 32, 5200, 8000)  # for a real input: gauge(96, 32, machine.ADC(26).read_u16(), 65535)
save_picture("clock_and_gauge.bmp", screen, WIDTH, HEIGHT)
