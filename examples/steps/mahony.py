"""Mahony's filter: roll, pitch and yaw from a gyroscope and an accelerometer, at 200 Hz."""

from fixtrig import asin, atan2, hypot
from fixtrig.fast import const, fast
from fixtrig.fixed import div, mul, mulq

# A slow turn moves the quaternion by millionths in a step, which Q16.16 would round to nothing.
# So the state and the rates are in Q26, which reaches 16.0.
Q = const(26)
UNIT = const(1 << Q)
RATE_HZ = const(200)
HALF_STEP = const(UNIT // (2 * RATE_HZ))  # in seconds
GYRO_COUNT = const(8941)  # in radians a second, at 131 counts to a degree a second
KP = const(2)
KI_STEP = const(UNIT // (10 * RATE_HZ))  # an integral gain of 0.1, times the step


class Mahony:
    """After each update, `roll`, `pitch` and `yaw` are angles."""

    def __init__(self) -> None:
        self.quaternion = [UNIT, 0, 0, 0]
        self.bias = [0, 0, 0]
        self.roll = self.pitch = self.yaw = 0

    @fast
    def update(self, gx: int, gy: int, gz: int, ax: int, ay: int, az: int) -> None:
        """Take one reading of each sensor, in raw 16-bit counts."""
        q = self.quaternion
        w, x, y, z = q
        gx *= GYRO_COUNT
        gy *= GYRO_COUNT
        gz *= GYRO_COUNT

        gravity = hypot(hypot(ax, ay), az)
        if gravity:  # in free fall there is nothing to steer by
            ax, ay, az = div(ax, gravity), div(ay, gravity), div(az, gravity)
            # Where the quaternion has gravity. A shift of Q - 1 doubles a product.
            vx = mulq(x, z, Q - 1) - mulq(w, y, Q - 1)
            vy = mulq(w, x, Q - 1) + mulq(y, z, Q - 1)
            vz = UNIT - mulq(x, x, Q - 1) - mulq(y, y, Q - 1)
            # Its cross product with the reading is the error. A fixed times Q26 is Q26.
            ex = mul(ay, vz) - mul(az, vy)
            ey = mul(az, vx) - mul(ax, vz)
            ez = mul(ax, vy) - mul(ay, vx)
            bias = self.bias
            bias[0] += mulq(ex, KI_STEP, Q)
            bias[1] += mulq(ey, KI_STEP, Q)
            bias[2] += mulq(ez, KI_STEP, Q)
            gx += KP * ex + bias[0]
            gy += KP * ey + bias[1]
            gz += KP * ez + bias[2]

        gx, gy, gz = mulq(gx, HALF_STEP, Q), mulq(gy, HALF_STEP, Q), mulq(gz, HALF_STEP, Q)
        dw = -mulq(x, gx, Q) - mulq(y, gy, Q) - mulq(z, gz, Q)
        dx = mulq(w, gx, Q) + mulq(y, gz, Q) - mulq(z, gy, Q)
        dy = mulq(w, gy, Q) - mulq(x, gz, Q) + mulq(z, gx, Q)
        dz = mulq(w, gz, Q) + mulq(x, gy, Q) - mulq(y, gx, Q)
        w += dw
        x += dx
        y += dy
        z += dz

        # The length stays so near 1 that one step of Newton's method gives its inverse.
        scale = (3 * UNIT - mulq(w, w, Q) - mulq(x, x, Q) - mulq(y, y, Q) - mulq(z, z, Q)) >> 1
        q[0] = w = mulq(w, scale, Q)
        q[1] = x = mulq(x, scale, Q)
        q[2] = y = mulq(y, scale, Q)
        q[3] = z = mulq(z, scale, Q)

        rest = UNIT // 2 - mulq(y, y, Q)
        self.roll = atan2(mulq(w, x, Q) + mulq(y, z, Q), rest - mulq(x, x, Q))
        self.pitch = asin((mulq(w, y, Q - 1) - mulq(x, z, Q - 1)) >> (Q - 16))
        self.yaw = atan2(mulq(w, z, Q) + mulq(x, y, Q), rest - mulq(z, z, Q))
