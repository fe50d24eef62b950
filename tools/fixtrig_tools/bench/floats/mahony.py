"""examples/steps/mahony.py with floats."""

from math import asin, atan2, radians, sqrt

HALF_STEP = 0.5 / 200
GYRO_COUNT = radians(1 / 131)
KP = 2.0
KI_STEP = 0.1 / 200


class Mahony:
    def __init__(self) -> None:
        self.quaternion = [1.0, 0.0, 0.0, 0.0]
        self.bias = [0.0, 0.0, 0.0]
        self.roll = self.pitch = self.yaw = 0.0

    def update(self, gx: float, gy: float, gz: float, ax: float, ay: float, az: float) -> None:
        q = self.quaternion
        w, x, y, z = q
        gx *= GYRO_COUNT
        gy *= GYRO_COUNT
        gz *= GYRO_COUNT

        gravity = sqrt(ax * ax + ay * ay + az * az)
        if gravity:
            ax, ay, az = ax / gravity, ay / gravity, az / gravity
            vx = 2 * (x * z - w * y)
            vy = 2 * (w * x + y * z)
            vz = 1 - 2 * (x * x + y * y)
            ex = ay * vz - az * vy
            ey = az * vx - ax * vz
            ez = ax * vy - ay * vx
            bias = self.bias
            bias[0] += ex * KI_STEP
            bias[1] += ey * KI_STEP
            bias[2] += ez * KI_STEP
            gx += KP * ex + bias[0]
            gy += KP * ey + bias[1]
            gz += KP * ez + bias[2]

        gx, gy, gz = gx * HALF_STEP, gy * HALF_STEP, gz * HALF_STEP
        dw = x * gx + y * gy + z * gz
        dx = w * gx + y * gz - z * gy
        dy = w * gy - x * gz + z * gx
        dz = w * gz + x * gy - y * gx
        w -= dw
        x += dx
        y += dy
        z += dz

        scale = (3 - w * w - x * x - y * y - z * z) * 0.5
        q[0] = w = w * scale
        q[1] = x = x * scale
        q[2] = y = y * scale
        q[3] = z = z * scale

        rest = 0.5 - y * y
        self.roll = atan2(w * x + y * z, rest - x * x)
        sine = 2 * (w * y - x * z)
        self.pitch = asin(-1.0 if sine < -1.0 else 1.0 if sine > 1.0 else sine)
        self.yaw = atan2(w * z + x * y, rest - z * z)
