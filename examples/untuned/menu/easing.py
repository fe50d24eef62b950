"""Easing curves. Each takes 0 to 0, and ONE to ONE."""

from fixtrig import HALF_TURN, ONE, cos
from fixtrig.fast import fast
from fixtrig.fixed import mul


@fast
def out_cubic(t: int) -> int:
    left = ONE - t
    return ONE - mul(mul(left, left), left)


@fast
def in_out_sine(t: int) -> int:
    return (ONE - cos(mul(HALF_TURN, t))) // 2


class Back:
    """Goes past the end, and comes back."""

    def __init__(self, overshoot: int) -> None:
        self.overshoot = overshoot

    @fast
    def __call__(self, t: int) -> int:
        t -= ONE
        return ONE + mul(mul(t, t), mul(self.overshoot + ONE, t) + self.overshoot)
