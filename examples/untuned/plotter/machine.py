"""The plotter's settings, in millimetres and seconds."""

from fixtrig import ONE
from fixtrig.fixed import div

STEPS_PER_MM = 80
ACCELERATION = 200 * ONE
DEVIATION = div(5, 100)  # how far the pen may be taken to cut a corner
STRAIGHT = div(999, 1000)  # the sine of half a corner's angle, past which it is no corner
LOOK_AHEAD = 8
