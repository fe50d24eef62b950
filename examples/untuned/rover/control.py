"""Holding each wheel at its speed."""

from fixtrig import ONE
from fixtrig.fast import fast
from fixtrig.fixed import div, mul

from .config import DT, TRACK
from .filters import clamp
from .odometry import Odometry

FEED_FORWARD = div(11, 10)  # duty for a metre a second
MOST_INTEGRAL = div(4, 10)
SLEW = div(2, 10)  # duty in a frame


class Pid:
    def __init__(self, kp: int, ki: int, kd: int) -> None:
        self.kp = kp
        self.ki = ki
        self.kd = kd
        self.reset()

    def reset(self) -> None:
        self.integral = 0
        self.last_error = 0

    @fast
    def __call__(self, error: int) -> int:
        self.integral = clamp(self.integral + mul(error, DT), -MOST_INTEGRAL, MOST_INTEGRAL)
        slope = div(error - self.last_error, DT)
        self.last_error = error
        return mul(self.kp, error) + mul(self.ki, self.integral) + mul(self.kd, slope)


class Wheel:
    def __init__(self) -> None:
        self.pid = Pid(div(8, 10), div(5, 10), div(2, 100))
        self.duty = 0

    @fast
    def update(self, wanted: int, measured: int) -> None:
        duty = clamp(mul(FEED_FORWARD, wanted) + self.pid(wanted - measured), -ONE, ONE)
        self.duty += clamp(duty - self.duty, -SLEW, SLEW)


class Drive:
    def __init__(self) -> None:
        self.left = Wheel()
        self.right = Wheel()

    @fast
    def update(self, speed: int, turn: int, odometry: Odometry) -> None:
        difference = mul(turn, TRACK) // 2
        self.left.update(speed - difference, odometry.left_speed.value)
        self.right.update(speed + difference, odometry.right_speed.value)

    def stop(self) -> None:
        for wheel in (self.left, self.right):
            wheel.duty = 0
            wheel.pid.reset()
