"""The functions of fixtrig.fixed."""

from math import sqrt

from fixtrig import ONE
from fixtrig_tools.bench.cases import LSB, Kind, Scalar
from fixtrig_tools.bench.kinds import FIXED, PIXELS, held, within

DIVISOR = Kind(FIXED.everyday, 1 / ONE, zero_is_legal=False)
POSITIVE = Kind(range(1000 * ONE), 1 / ONE, legal=range(1 << 31))
Q28 = Kind(within(1 << 28), 2**-28)
FRACTION = Kind(range(ONE + 1), 1 / ONE)

# fmt: off
CASES = [
    Scalar("fixed.mul", [FIXED, FIXED], "a * b", lambda a, b: a * b / ONE, LSB),
    Scalar("fixed.div", [FIXED, DIVISOR], "a / b", lambda a, b: held(a * ONE / b), LSB),
    Scalar("fixed.muldiv", [FIXED, FIXED, DIVISOR], "a * b / c",
           lambda a, b, c: held(a * b / c), LSB),
    Scalar("fixed.mulq", [Q28, Q28, Kind(range(28, 29), legal=range(31))], "a * b",
           lambda a, b, q: a * b / 2**q),
    Scalar("fixed.sqrt", [POSITIVE], "sqrt(a)", lambda a: sqrt(a * ONE), LSB),
    Scalar("fixed.lerp", [FIXED, FIXED, FRACTION], "a + (b - a) * c",
           lambda a, b, t: a + (b - a) * t / ONE, LSB),
    Scalar("fixed.from_int", [PIXELS], "float(a)", lambda n: n * ONE, LSB),
    Scalar("fixed.to_int", [FIXED], "int(a)", lambda a: a / ONE),
]
# fmt: on
