"""The functions of fixtrig.doom."""

from math import atan, atan2, cos, hypot, pi, sin, tan, tau

from fixtrig import ONE
from fixtrig_tools.bench.cases import LSB, Kind, Scalar, Unit
from fixtrig_tools.bench.kinds import ANGLE, FIXED, within

DOOM_RADIAN = 2**32 / tau
FINE_RADIAN = 8192 / tau
DOOM_DEGREES = Unit("°", 1 << 32)

DOOM_ANGLE = Kind(range(1 << 32), 1 / DOOM_RADIAN)
MAP = Kind(within(4096 * ONE), 1 / ONE)
NEAR = Kind(range(1000 * ONE), 1 / ONE)
FAR = Kind(range(1000 * ONE, 4096 * ONE), 1 / ONE)


def _index(count: int, per_radian: float) -> Kind:
    return Kind(range(count), 1 / per_radian, legal=range(count))


# fmt: off
CASES = [
    Scalar("doom.sin", [DOOM_ANGLE], "sin(a)", lambda a: sin(a / DOOM_RADIAN) * ONE, LSB),
    Scalar("doom.cos", [DOOM_ANGLE], "cos(a)", lambda a: cos(a / DOOM_RADIAN) * ONE, LSB),
    Scalar("doom.finesine", [_index(10240, FINE_RADIAN)], "sin(a)",
           lambda i: sin((i + 0.5) / FINE_RADIAN) * ONE, LSB),
    Scalar("doom.finecosine", [_index(8192, FINE_RADIAN)], "cos(a)",
           lambda i: cos((i + 0.5) / FINE_RADIAN) * ONE, LSB),
    Scalar("doom.finetangent", [_index(4096, FINE_RADIAN)], "tan(a)",
           lambda i: tan((i + 0.5) / FINE_RADIAN - pi / 2) * ONE, LSB),
    Scalar("doom.tantoangle", [_index(2049, 2048)], "atan(a)",
           lambda i: atan(i / 2048) * DOOM_RADIAN, DOOM_DEGREES),
    Scalar("doom.slope_div", [NEAR, FAR], "a / b", lambda num, den: num * 2048 / den),
    Scalar("doom.point_to_angle", [MAP, MAP], "atan2(b, a)",
           lambda x, y: atan2(y, x) * DOOM_RADIAN, DOOM_DEGREES),
    Scalar("doom.point_to_angle2", [MAP, MAP, MAP, MAP], "atan2(d - b, c - a)",
           lambda x1, y1, x2, y2: atan2(y2 - y1, x2 - x1) * DOOM_RADIAN, DOOM_DEGREES),
    Scalar("doom.point_to_fine", [MAP, MAP], "atan2(b, a)",
           lambda x, y: atan2(y, x) * FINE_RADIAN, Unit("°", 8192)),
    Scalar("doom.point_to_dist", [MAP, MAP], "sqrt(a * a + b * b)", hypot, LSB),
    Scalar("doom.approx_distance", [MAP, MAP], "sqrt(a * a + b * b)", hypot, LSB),
    Scalar("doom.fixed_mul", [FIXED, FIXED], "a * b", lambda a, b: a * b / ONE, LSB),
    Scalar("doom.fixed_div", [FIXED, Kind(range(ONE, 100 * ONE), 1 / ONE)], "a / b",
           lambda a, b: a * ONE / b, LSB),
    Scalar("doom.from_angle", [ANGLE], "a * tau", lambda a: a * 256),
    Scalar("doom.to_angle", [DOOM_ANGLE], "a / tau", lambda a: a / 256),
]
# fmt: on
