"""Lengths are in pixels, and times in frames."""

from math import radians

WIDTH = 128.0
HEIGHT = 64.0
ROCKS = 6
ROCK_SPEED = 0.4
TURN_RATE = radians(6)
ACCELERATION = 0.08
DRAG = 0.98
MOST_BULLETS = 3
BULLET_SPEED = 2.5
BULLET_LIFE = 30
