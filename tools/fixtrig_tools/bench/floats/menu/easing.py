"""Easing curves. Each takes 0 to 0, and 1 to 1."""

from math import cos, pi


def out_cubic(t: float) -> float:
    left = 1 - t
    return 1 - left * left * left


def in_out_sine(t: float) -> float:
    return (1 - cos(pi * t)) / 2


class Back:
    """Goes past the end, and comes back."""

    def __init__(self, overshoot: float) -> None:
        self.overshoot = overshoot

    def __call__(self, t: float) -> float:
        t -= 1
        return 1 + t * t * ((self.overshoot + 1) * t + self.overshoot)
