"""A tilt-compensated compass, from the raw 16-bit counts of an accelerometer and a magnetometer.

The sensor's x points forwards, y right and z down. Lying level, the accelerometer reads +1 g on z.
"""

from fixtrig import atan2, cos, sin
from fixtrig.fast import fast
from fixtrig.fixed import mul


class Compass:
    """After each update, `roll`, `pitch` and `heading` are angles."""

    def __init__(self, hard_iron: tuple[int, int, int]) -> None:
        """`hard_iron` is the middle of each magnetic axis's range as you turn the sensor about."""
        self.hard_iron = hard_iron
        self.roll = self.pitch = self.heading = 0

    @fast
    def update(self, ax: int, ay: int, az: int, mx: int, my: int, mz: int) -> None:
        """Take one reading of each sensor."""
        iron_x, iron_y, iron_z = self.hard_iron
        mx -= iron_x
        my -= iron_y
        mz -= iron_z
        # A count times a Q16.16 value is still in counts.
        self.roll = roll = atan2(ay, az)
        sin_roll, cos_roll = sin(roll), cos(roll)
        self.pitch = pitch = atan2(-ax, mul(ay, sin_roll) + mul(az, cos_roll))
        # Undo the roll and then the pitch, which leaves the field as a level sensor would see it.
        right = mul(my, cos_roll) - mul(mz, sin_roll)
        down = mul(my, sin_roll) + mul(mz, cos_roll)
        forwards = mul(mx, cos(pitch)) + mul(down, sin(pitch))
        self.heading = atan2(-right, forwards)
