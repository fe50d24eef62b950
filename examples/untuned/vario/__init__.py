"""A glider's variometer: height and climb, from a barometer and an accelerometer."""

from fixtrig import ONE
from fixtrig.fast import fast
from fixtrig.fixed import div, mul

from .kalman import KalmanFilter
from .matrix import Matrix

DT = div(5, 100)  # seconds
GRAVITY = div(981, 100)
COUNTS_PER_G = 4096


class Variometer:
    def __init__(self) -> None:
        self.filter = KalmanFilter(
            transition=Matrix.from_rows([[ONE, DT], [0, ONE]]),
            control=Matrix.column([mul(DT, DT) // 2, DT]),
            observation=Matrix.from_rows([[ONE, 0]]),
            process_noise=Matrix.from_rows([[div(2, 1000), 0], [0, div(1, 100)]]),
            sensor_noise=div(25, 100),
        )

    @property
    def height(self) -> int:
        return self.filter.state[0, 0]

    @property
    @fast
    def climb(self) -> int:
        return self.filter.state[1, 0]

    @fast
    def update(self, centimetres: int, counts: int) -> int:
        """Take a height and an upward acceleration. Returns the climb, in metres a second."""
        acceleration = mul(div(counts, COUNTS_PER_G) - ONE, GRAVITY)
        self.filter.predict(Matrix.column([acceleration]))
        self.filter.correct(div(centimetres, 100))
        return self.climb
