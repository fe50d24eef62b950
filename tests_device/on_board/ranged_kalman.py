"""A Kalman filter for a position and a speed, whose noise is tiny beside its first variances."""

DT = 0.01
NOISE = 0.04
Q = [[NOISE * DT**4 / 4, NOISE * DT**3 / 2], [NOISE * DT**3 / 2, NOISE * DT**2]]
R = 0.25


class Kalman:
    def __init__(self):
        self.position = self.speed = 0.0
        self.p00, self.p01, self.p11 = 10.0, 0.0, 10.0

    def step(self, reading):
        self.position += self.speed * DT
        self.p00 += DT * (2 * self.p01 + DT * self.p11) + Q[0][0]
        self.p01 += DT * self.p11 + Q[0][1]
        self.p11 += Q[1][1]
        total = self.p00 + R
        k0, k1 = self.p00 / total, self.p01 / total
        surprise = reading - self.position
        self.position += k0 * surprise
        self.speed += k1 * surprise
        self.p11 -= k1 * self.p01
        self.p01 -= k0 * self.p01
        self.p00 -= k0 * self.p00
        return self.position, self.speed


def tenths(i):
    """A noisy reading of something that goes to and fro."""
    return abs(i % 1000 - 500) // 5 + i * 37 % 11 - 5


if __name__ == "__main__":
    kalman = Kalman()
    for i in range(600):
        kalman.step(tenths(i) / 10)
