"""A glider's variometer: height and climb, from a barometer and an accelerometer."""

from .kalman import KalmanFilter
from .matrix import Matrix

DT = 0.05  # seconds
GRAVITY = 9.81
COUNTS_PER_G = 4096


class Variometer:
    def __init__(self) -> None:
        self.filter = KalmanFilter(
            transition=Matrix.from_rows([[1.0, DT], [0.0, 1.0]]),
            control=Matrix.column([DT * DT / 2, DT]),
            observation=Matrix.from_rows([[1.0, 0.0]]),
            process_noise=Matrix.from_rows([[0.002, 0.0], [0.0, 0.01]]),
            sensor_noise=0.25,
        )

    @property
    def height(self) -> float:
        return self.filter.state[0, 0]

    @property
    def climb(self) -> float:
        return self.filter.state[1, 0]

    def update(self, centimetres: int, counts: int) -> float:
        """Take a height and an upward acceleration. Returns the climb, in metres a second."""
        acceleration = (counts / COUNTS_PER_G - 1) * GRAVITY
        self.filter.predict(Matrix.column([acceleration]))
        self.filter.correct(centimetres / 100)
        return self.climb
