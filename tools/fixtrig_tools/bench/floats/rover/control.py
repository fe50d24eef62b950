"""Holding each wheel at its speed."""

from .config import DT, TRACK
from .filters import clamp
from .odometry import Odometry

FEED_FORWARD = 1.1  # duty for a metre a second
MOST_INTEGRAL = 0.4
SLEW = 0.2  # duty in a frame


class Pid:
    def __init__(self, kp: float, ki: float, kd: float) -> None:
        self.kp = kp
        self.ki = ki
        self.kd = kd
        self.reset()

    def reset(self) -> None:
        self.integral = 0.0
        self.last_error = 0.0

    def __call__(self, error: float) -> float:
        self.integral = clamp(self.integral + error * DT, -MOST_INTEGRAL, MOST_INTEGRAL)
        slope = (error - self.last_error) / DT
        self.last_error = error
        return self.kp * error + self.ki * self.integral + self.kd * slope


class Wheel:
    def __init__(self) -> None:
        self.pid = Pid(0.8, 0.5, 0.02)
        self.duty = 0.0

    def update(self, wanted: float, measured: float) -> None:
        duty = clamp(FEED_FORWARD * wanted + self.pid(wanted - measured), -1.0, 1.0)
        self.duty += clamp(duty - self.duty, -SLEW, SLEW)


class Drive:
    def __init__(self) -> None:
        self.left = Wheel()
        self.right = Wheel()

    def update(self, speed: float, turn: float, odometry: Odometry) -> None:
        difference = turn * TRACK / 2
        self.left.update(speed - difference, odometry.left_speed.value)
        self.right.update(speed + difference, odometry.right_speed.value)

    def stop(self) -> None:
        for wheel in (self.left, self.right):
            wheel.duty = 0.0
            wheel.pid.reset()
