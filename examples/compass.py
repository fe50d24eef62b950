"""A tilt-compensated compass. steps/compass.py has the arithmetic, and the sensor's axes."""

from steps.compass import Compass

from fixtrig import to_degrees, to_steps
from fixtrig.text import to_str

POINTS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")

# Simulated readings: ax, ay, az, mx, my, mz. A real sensor gives them through something like
# struct.unpack("<3h", i2c.readfrom_mem(address, register, 6)).
READINGS = (
    (0, 0, 16384, 2720, -340, 6175),
    (0, 0, 16384, 120, -2940, 6175),
    (0, 8192, 14189, -1718, 1118, 6277),
    (6924, 0, 14849, 484, 549, 6636),
    (-9397, -8627, 10281, -2650, -2008, 5864),
    (-12551, 3602, 9896, -2907, 2096, 5448),
)

compass = Compass(hard_iron=(120, -340, 75))
for reading in READINGS:
    compass.update(*reading)
    tilt = f"roll {to_degrees(compass.roll):3}, pitch {to_degrees(compass.pitch):3}"
    tenths = to_steps(compass.heading, 3600) % 3600
    point = POINTS[to_steps(compass.heading, 8) % 8]
    print(f"{tilt}, heading {to_str(tenths, 1, 10):>5} {point}")
