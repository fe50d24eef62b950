"""examples/steps/compass.py with floats."""

from math import atan2, cos, sin


class Compass:
    def __init__(self, hard_iron: tuple[int, int, int]) -> None:
        self.hard_iron = hard_iron
        self.roll = self.pitch = self.heading = 0.0

    def update(self, ax: int, ay: int, az: int, mx: int, my: int, mz: int) -> None:
        iron_x, iron_y, iron_z = self.hard_iron
        mx -= iron_x
        my -= iron_y
        mz -= iron_z
        self.roll = roll = atan2(ay, az)
        sin_roll, cos_roll = sin(roll), cos(roll)
        self.pitch = pitch = atan2(-ax, ay * sin_roll + az * cos_roll)
        left = mz * sin_roll - my * cos_roll
        down = my * sin_roll + mz * cos_roll
        forwards = mx * cos(pitch) + down * sin(pitch)
        self.heading = atan2(left, forwards)
