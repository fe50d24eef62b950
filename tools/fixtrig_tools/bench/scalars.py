"""Every scalar function, declared once. The bench and the board-against-host tests read this."""

from decimal import Decimal
from math import acos, asin, atan, atan2, cos, hypot, pi, sin, sqrt, tan, tau

from fixtrig import HALF_TURN, MAX, ONE, TURN
from fixtrig_tools.bench.cases import DEGREES, LSB, Kind, Scalar, Unit

RADIAN = TURN / tau  # in angle units
DOOM_RADIAN = 2**32 / tau
FINE_RADIAN = 8192 / tau
DOOM_DEGREES = Unit("°", 1 << 32)


def _within(limit: int) -> range:
    return range(-limit, limit + 1)


ANGLE = Kind(range(TURN), 1 / RADIAN)
SIGNED_ANGLE = Kind(_within(TURN), 1 / RADIAN)
SENSOR = Kind(range(-32768, 32768), 1.0)
PIXELS = Kind(_within(1000))
WHOLE_DEGREES = Kind(_within(360))
STEPS = Kind(_within(4096))
PER_TURN = Kind(range(360, 36001), legal=range(1, 1 << 31))
FIXED = Kind(_within(100 * ONE), 1 / ONE)
DIVISOR = Kind(FIXED.everyday, 1 / ONE, zero_is_legal=False)
POSITIVE = Kind(range(1000 * ONE), 1 / ONE, legal=range(1 << 31))
RATIO = Kind(_within(ONE), 1 / ONE)
FRACTION = Kind(range(ONE + 1), 1 / ONE)
SMALL_FIXED = Kind(_within(7 * ONE), 1 / ONE)
DECIMAL = Kind(FIXED.everyday, legal=_within(MAX - ONE))
DOOM_ANGLE = Kind(range(1 << 32), 1 / DOOM_RADIAN)
MAP = Kind(_within(4096 * ONE), 1 / ONE)
NEAR = Kind(range(1000 * ONE), 1 / ONE)
FAR = Kind(range(1000 * ONE, 4096 * ONE), 1 / ONE)


def _index(count: int, per_radian: float) -> Kind:
    return Kind(range(count), 1 / per_radian, legal=range(count))


def _held(value: float) -> float:
    return max(-MAX, min(MAX, value))


def _three_places(a: int) -> str:
    return f"{a / ONE:.3f}"


# fmt: off
SCALARS = [
    Scalar("sin", [ANGLE], "sin(a)", lambda a: sin(a / RADIAN) * ONE, LSB),
    Scalar("cos", [ANGLE], "cos(a)", lambda a: cos(a / RADIAN) * ONE, LSB),
    # The tangent's error grows as 1 + tan², so it is timed and judged short of the poles, to 80°.
    Scalar("tan", [Kind(_within(TURN * 2 // 9), 1 / RADIAN)], "tan(a)",
           lambda a: tan(a / RADIAN) * ONE, LSB),
    Scalar("atan2", [SENSOR, SENSOR], "atan2(a, b)", lambda y, x: atan2(y, x) * RADIAN, DEGREES),
    Scalar("atan", [SMALL_FIXED], "atan(a)", lambda t: atan(t / ONE) * RADIAN, DEGREES),
    Scalar("asin", [RATIO], "asin(a)", lambda v: asin(v / ONE) * RADIAN, DEGREES),
    Scalar("acos", [RATIO], "acos(a)", lambda v: acos(v / ONE) * RADIAN, DEGREES),
    Scalar("hypot", [PIXELS, PIXELS], "round(sqrt(a * a + b * b))", hypot),
    Scalar("polar_x", [PIXELS, ANGLE], "round(a * cos(b))", lambda r, a: r * cos(a / RADIAN)),
    Scalar("polar_y", [PIXELS, ANGLE], "round(a * sin(b))", lambda r, a: r * sin(a / RADIAN)),
    Scalar("from_degrees", [WHOLE_DEGREES], "radians(a)", lambda d: d * TURN / 360),
    Scalar("to_degrees", [SIGNED_ANGLE], "round(degrees(a))", lambda a: a * 360 / TURN),
    Scalar("from_steps", [STEPS, PER_TURN], "a * tau / b", lambda n, per: n * TURN / per),
    Scalar("to_steps", [SIGNED_ANGLE, PER_TURN], "round(a * b / tau)",
           lambda a, per: a * per / TURN),
    Scalar("from_radians", [SMALL_FIXED], "a / tau", lambda q: q / ONE * RADIAN),
    Scalar("to_radians", [SIGNED_ANGLE], "a * tau", lambda a: a / RADIAN * ONE, LSB),
    Scalar("wrap", [SIGNED_ANGLE], "a % tau", lambda a: a % TURN),
    Scalar("angle_diff", [ANGLE, ANGLE], "(a - b + pi) % tau - pi",
           lambda a, b: HALF_TURN - (HALF_TURN - a + b) % TURN),

    Scalar("fixed.mul", [FIXED, FIXED], "a * b", lambda a, b: a * b / ONE, LSB),
    Scalar("fixed.div", [FIXED, DIVISOR], "a / b", lambda a, b: _held(a * ONE / b), LSB),
    Scalar("fixed.muldiv", [FIXED, FIXED, DIVISOR], "a * b / c",
           lambda a, b, c: _held(a * b / c), LSB),
    Scalar("fixed.sqrt", [POSITIVE], "sqrt(a)", lambda a: sqrt(a * ONE), LSB),
    Scalar("fixed.lerp", [FIXED, FIXED, FRACTION], "a + (b - a) * c",
           lambda a, b, t: a + (b - a) * t / ONE, LSB),
    Scalar("fixed.from_int", [PIXELS], "float(a)", lambda n: n * ONE, LSB),
    Scalar("fixed.to_int", [FIXED], "round(a)", lambda a: a / ONE),
    Scalar("text.from_str", [DECIMAL], "float(a)", lambda a: float(_three_places(a)) * ONE, LSB,
           encode=_three_places),
    Scalar("text.to_str", [FIXED], "'%.5f' % a", lambda a: a, LSB,
           decode=lambda text: float(Decimal(text) * ONE)),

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
