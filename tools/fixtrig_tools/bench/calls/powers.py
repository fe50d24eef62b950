"""The functions of fixtrig.powers."""

from math import exp, log, log2, log10

from fixtrig import ONE
from fixtrig_tools.bench.cases import LSB, Kind, Scalar
from fixtrig_tools.bench.kinds import SMALL_FIXED, held, within

ABOVE_ZERO = range(1, 1 << 31)
LEVEL = Kind(range(1, 1000 * ONE), 1 / ONE, legal=ABOVE_ZERO)
BASE = Kind(range(ONE // 10, 10 * ONE), 1 / ONE, legal=ABOVE_ZERO)
EXPONENT = Kind(within(3 * ONE), 1 / ONE)

# fmt: off
CASES = [
    Scalar("powers.log", [LEVEL], "log(a)", lambda a: log(a / ONE) * ONE, LSB),
    Scalar("powers.log2", [LEVEL], "log2(a)", lambda a: log2(a / ONE) * ONE, LSB),
    Scalar("powers.log10", [LEVEL], "log10(a)", lambda a: log10(a / ONE) * ONE, LSB),
    Scalar("powers.exp", [SMALL_FIXED], "exp(a)", lambda a: exp(a / ONE) * ONE, LSB),
    Scalar("powers.exp2", [SMALL_FIXED], "exp(a * 0.6931472)",  # far quicker than 2.0 ** a
           lambda a: 2 ** (a / ONE) * ONE, LSB),
    Scalar("powers.pow", [BASE, EXPONENT], "pow(a, b)",
           lambda a, b: held((a / ONE) ** (b / ONE) * ONE), LSB),
]
# fmt: on
