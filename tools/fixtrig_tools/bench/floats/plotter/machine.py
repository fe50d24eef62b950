"""The plotter's settings, in millimetres and seconds."""

STEPS_PER_MM = 80
ACCELERATION = 200.0
DEVIATION = 0.05  # how far the pen may be taken to cut a corner
STRAIGHT = 0.999  # the sine of half a corner's angle, past which it is no corner
LOOK_AHEAD = 8
