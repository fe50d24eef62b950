"""The functions of fixtrig.fixed."""

from math import sqrt
from random import Random
from typing import Any

from fixtrig import ONE
from fixtrig_tools.bench.cases import LSB, Block, Kind, Scalar, Trial
from fixtrig_tools.bench.kinds import FIXED, PIXELS, held, within, word

DIVISOR = Kind(FIXED.everyday, 1 / ONE, zero_is_legal=False)
POSITIVE = Kind(range(1000 * ONE), 1 / ONE, legal=range(1 << 31))
Q28 = Kind(within(1 << 28), 2**-28)
FRACTION = Kind(range(ONE + 1), 1 / ONE)


def _lerp_from(form: str, start: int) -> Block:
    """lerp with one argument that is no small int, and so is checked the slow way."""
    return Block(
        "fixed.lerp",
        0,
        setup=f"from fixtrig.fixed import lerp\na, b, t = {start}, 4 * variant, {ONE // 4}",
        call="lerp(a, b, t)",
        floats=f"x, y = {start / ONE}, 0.0\ndef floats(a, b, t):\n    return a + (b - a) * t",
        float_arguments="x, y, 0.25",
        result="array('i', [lerp(a, b, t)])",
        exact=lambda names: [start + (names["b"] - start) * names["t"] / ONE],
        form=form,
    )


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
    _lerp_from("(bool)", True),
    _lerp_from("(large)", 1 << 30),
]
# fmt: on


def _draw(rng: Random) -> dict[str, Any]:
    """Bools, large ints and small ones, in any order."""
    choices = [True, False, 1 << 30, (1 << 31) - 1, -1 << 31, word(rng), word(rng)]
    return {name: rng.choice(choices) for name in ("a", "b", "c")}


TRIALS = [
    Trial(
        _draw,
        setup="from fixtrig.fixed import lerp, mul",
        calls="product = mul(a, b)\nbetween = lerp(a, b, c)",
        result="[product, between]",
        share=0.2,
    )
]
