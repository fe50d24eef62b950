"""The rover's build and its route. Lengths are in metres, and times in seconds."""

from math import radians

DT = 0.1  # between frames

TICKS_PER_METRE = 1900
TRACK = 0.16  # between the wheels
GYRO_COUNTS = 131  # for a degree a second
GYRO_TRUST = 0.9  # against the wheels, which slip

SONAR_DEGREES = (-60, -30, 0, 30, 60)
SONAR_REACH = 2.0
KEEP_CLEAR = 0.8
TOO_CLOSE = 0.12

CRUISE = 0.5
TURN_GAIN = 1.5
AVOID_GAIN = 1.2
FASTEST_TURN = radians(90)  # in a second
ARRIVED = 0.25
WAYPOINTS = [(2.0, 0.0), (2.5, 1.5), (0.5, 2.0), (0.0, 0.0)]

CELL_RESISTANCE = 0.15  # ohms
FLAT_VOLTS = 6.4
# The share of its charge that the battery has left, by its volts at rest.
DISCHARGE_CURVE = [(6.4, 0.0), (7.2, 0.15), (7.5, 0.5), (7.9, 0.8), (8.4, 1.0)]
