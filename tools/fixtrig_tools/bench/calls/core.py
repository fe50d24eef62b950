"""The functions of fixtrig itself."""

from math import acos, asin, atan, atan2, cos, hypot, sin, tan

from fixtrig import HALF_TURN, ONE, TURN
from fixtrig_tools.bench.cases import DEGREES, LSB, Kind, Scalar
from fixtrig_tools.bench.kinds import ANGLE, PIXELS, RADIAN, SMALL_FIXED, within

SIGNED_ANGLE = Kind(within(TURN), 1 / RADIAN)
SENSOR = Kind(range(-32768, 32768), 1.0)
WHOLE_DEGREES = Kind(within(360))
STEPS = Kind(within(4096))
PER_TURN = Kind(range(360, 36001), legal=range(1, 1 << 31))
RATIO = Kind(within(ONE), 1 / ONE)

# fmt: off
CASES = [
    Scalar("sin", [ANGLE], "sin(a)", lambda a: sin(a / RADIAN) * ONE, LSB),
    Scalar("cos", [ANGLE], "cos(a)", lambda a: cos(a / RADIAN) * ONE, LSB),
    # The tangent's error grows as 1 + tan², so it is timed and judged short of the poles, to 80°.
    Scalar("tan", [Kind(within(TURN * 2 // 9), 1 / RADIAN)], "tan(a)",
           lambda a: tan(a / RADIAN) * ONE, LSB),
    Scalar("atan2", [SENSOR, SENSOR], "atan2(a, b)", lambda y, x: atan2(y, x) * RADIAN, DEGREES),
    Scalar("atan", [SMALL_FIXED], "atan(a)", lambda t: atan(t / ONE) * RADIAN, DEGREES),
    Scalar("asin", [RATIO], "asin(a)", lambda v: asin(v / ONE) * RADIAN, DEGREES),
    Scalar("acos", [RATIO], "acos(a)", lambda v: acos(v / ONE) * RADIAN, DEGREES),
    Scalar("hypot", [PIXELS, PIXELS], "int(sqrt(a * a + b * b))", hypot),
    Scalar("polar_x", [PIXELS, ANGLE], "int(a * cos(b))", lambda r, a: r * cos(a / RADIAN)),
    Scalar("polar_y", [PIXELS, ANGLE], "int(a * sin(b))", lambda r, a: r * sin(a / RADIAN)),
    Scalar("from_degrees", [WHOLE_DEGREES], "radians(a)", lambda d: d * TURN / 360),
    Scalar("to_degrees", [SIGNED_ANGLE], "int(degrees(a))", lambda a: a * 360 / TURN),
    Scalar("from_steps", [STEPS, PER_TURN], "a * tau / b", lambda n, per: n * TURN / per),
    Scalar("to_steps", [SIGNED_ANGLE, PER_TURN], "int(a * b / tau)",
           lambda a, per: a * per / TURN),
    Scalar("from_radians", [SMALL_FIXED], "a / tau", lambda q: q / ONE * RADIAN),
    Scalar("to_radians", [SIGNED_ANGLE], "a * tau", lambda a: a / RADIAN * ONE, LSB),
    Scalar("wrap", [SIGNED_ANGLE], "a % tau", lambda a: a % TURN),
    Scalar("angle_diff", [ANGLE, ANGLE], "(a - b + pi) % tau - pi",
           lambda a, b: HALF_TURN - (HALF_TURN - a + b) % TURN),
]
# fmt: on
