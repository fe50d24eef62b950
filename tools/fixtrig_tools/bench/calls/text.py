"""The functions of fixtrig.text."""

from decimal import Decimal

from fixtrig import MAX, ONE
from fixtrig_tools.bench.cases import LSB, Kind, Scalar
from fixtrig_tools.bench.kinds import FIXED, within

DECIMAL = Kind(FIXED.everyday, legal=within(MAX - ONE))


def _three_places(a: int) -> str:
    return f"{a / ONE:.3f}"


# fmt: off
CASES = [
    Scalar("text.from_str", [DECIMAL], "float(a)", lambda a: float(_three_places(a)) * ONE, LSB,
           encode=_three_places),
    Scalar("text.to_str", [FIXED], "'%.5f' % a", lambda a: a, LSB,
           decode=lambda text: float(Decimal(text) * ONE)),
]
# fmt: on
