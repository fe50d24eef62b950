"""Lengths are in fixed pixels, and times in frames."""

from fixtrig import ONE, from_degrees
from fixtrig.fixed import div

WIDTH = 128 * ONE
HEIGHT = 64 * ONE
ROCKS = 6
ROCK_SPEED = div(4, 10)
TURN_RATE = from_degrees(6)
ACCELERATION = div(8, 100)
DRAG = div(98, 100)
MOST_BULLETS = 3
BULLET_SPEED = div(25, 10)
BULLET_LIFE = 30
