"""A tilt-compensated compass, from the raw 16-bit counts of an accelerometer and a magnetometer.

The sensor's x points forwards, y right and z down. Lying level, the accelerometer reads +1 g on z.
"""

from fixtrig import atan2, polar_x, polar_y, to_degrees, to_steps

# What the magnetometer reads in no field: the middle of each axis's range as you turn it about.
HARD_IRON = (120, -340, 75)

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


def orientation(ax: int, ay: int, az: int, mx: int, my: int, mz: int) -> tuple[int, int, int]:
    """Roll, pitch and heading, as angles."""
    mx, my, mz = mx - HARD_IRON[0], my - HARD_IRON[1], mz - HARD_IRON[2]
    # polar_x(v, a) is v * cos(a), and polar_y(v, a) is v * sin(a), both still in counts.
    roll = atan2(ay, az)
    pitch = atan2(-ax, polar_y(ay, roll) + polar_x(az, roll))
    # Undo the roll and then the pitch, which leaves the field as a level sensor would see it.
    right = polar_x(my, roll) - polar_y(mz, roll)
    down = polar_y(my, roll) + polar_x(mz, roll)
    forwards = polar_x(mx, pitch) + polar_y(down, pitch)
    return roll, pitch, atan2(-right, forwards)


for reading in READINGS:
    roll, pitch, heading = orientation(*reading)
    tenths = to_steps(heading, 3600) % 3600
    point = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")[to_steps(heading, 8) % 8]
    tilt = f"roll {to_degrees(roll):3}, pitch {to_degrees(pitch):3}"
    print(f"{tilt}, heading {tenths // 10:3}.{tenths % 10} {point}")
