"""A small DC motor, held on a moving target by a PID loop."""

from math import sin

DT = 0.001
INERTIA = 3e-6
FRICTION = 3.5e-6
TORQUE = 0.0274  # for each ampere; it is also the back EMF for each radian a second
RESISTANCE = 4.0


class Motor:
    def __init__(self):
        self.angle = 0.0
        self.speed = 0.0

    def step(self, volts):
        current = (volts - TORQUE * self.speed) / RESISTANCE
        torque = TORQUE * current - FRICTION * self.speed
        self.speed += torque / INERTIA * DT
        self.angle += self.speed * DT


class Pid:
    def __init__(self, kp, ki, kd):
        self.kp, self.ki, self.kd = kp, ki, kd
        self.integral = 0.0
        self.last = 0.0

    def update(self, error):
        self.integral += error * DT
        slope = (error - self.last) / DT
        self.last = error
        return self.kp * error + self.ki * self.integral + self.kd * slope


motor, pid = Motor(), Pid(2.0, 8.0, 0.015)
phase = 0.0


def step():
    global phase
    phase += 0.0078125
    target = 2 * sin(phase)
    motor.step(pid.update(target - motor.angle))
    return motor.angle


if __name__ == "__main__":
    for _ in range(900):
        step()
