"""The rover's build and its route. Lengths are in fixed metres, and times in fixed seconds."""

from fixtrig import ONE, from_degrees, to_radians
from fixtrig.fixed import div

DT = div(1, 10)  # between frames

TICKS_PER_METRE = 1900
TRACK = div(16, 100)  # between the wheels
GYRO_COUNTS = 131  # for a degree a second
GYRO_TRUST = div(9, 10)  # against the wheels, which slip

SONAR_DEGREES = (-60, -30, 0, 30, 60)
SONAR_REACH = 2 * ONE
KEEP_CLEAR = div(8, 10)
TOO_CLOSE = div(12, 100)

CRUISE = div(5, 10)
TURN_GAIN = div(15, 10)
AVOID_GAIN = div(12, 10)
FASTEST_TURN = to_radians(from_degrees(90))  # radians in a second
ARRIVED = div(25, 100)
WAYPOINTS = [(2 * ONE, 0), (div(25, 10), div(15, 10)), (div(5, 10), 2 * ONE), (0, 0)]

CELL_RESISTANCE = div(15, 100)  # ohms
FLAT_VOLTS = div(64, 10)
# The share of its charge that the battery has left, by its volts at rest.
DISCHARGE_CURVE = [
    (div(64, 10), 0),
    (div(72, 10), div(15, 100)),
    (div(75, 10), div(5, 10)),
    (div(79, 10), div(8, 10)),
    (div(84, 10), ONE),
]
