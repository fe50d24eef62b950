"""The ranges of the results of the library's functions, for range analysis."""

from collections.abc import Sequence

from fixtrig_compiler.kernels.units import (
    _FRACTION_BITS,
    _HALF_TURN,
    _MAX,
    _ONE,
    _QUARTER_TURN,
    _TURN,
)
from fixtrig_compiler.ranges import INT32, Range

LARGEST_Q = 30  # the most bits of fraction that `mulq` takes
_MOST_TURNS = -INT32.low // _TURN  # in an angle that fits a word
_LARGEST_ROOT = 182  # just over the square root of the largest fixed that fits a word
# The functions whose range does not depend on their arguments.
_RESULTS = {
    "sin": Range(-_ONE, _ONE),
    "cos": Range(-_ONE, _ONE),
    "atan2": Range(1 - _HALF_TURN, _HALF_TURN),
    "atan": Range(-_QUARTER_TURN, _QUARTER_TURN),
    "asin": Range(-_QUARTER_TURN, _QUARTER_TURN),
    "acos": Range(0, _HALF_TURN),
    "wrap": Range(0, _TURN - 1),
    "angle_diff": Range(1 - _HALF_TURN, _HALF_TURN),
    "to_degrees": Range(-_MOST_TURNS * 360, _MOST_TURNS * 360),
    "to_int": Range(-_ONE // 2, _ONE // 2),
    "sqrt": Range(0, _LARGEST_ROOT * _ONE),
    "fixed_mul": INT32,
    "fixed_div": INT32,
}


def result_range(path: str, arguments: Sequence[Range]) -> Range:
    """A range that holds a function's result, for any arguments in these ranges.

    `path` names the function, such as "fixtrig.sin". One with no rule here must keep within ±MAX.
    """
    name = path.rpartition(".")[2]
    if name in _RESULTS:
        return _RESULTS[name]
    sizes = [argument.size for argument in arguments]
    match name:
        case "hypot":
            return Range(0, min(_MAX, sum(sizes)))
        case "polar_x" | "polar_y":
            largest = sizes[0]
        case "mul":
            largest = _largest_product(sizes[0], sizes[1], _FRACTION_BITS)
        case "mulq":
            least_q = max(0, min(arguments[2].low, LARGEST_Q))
            largest = _largest_product(sizes[0], sizes[1], least_q)
        case _:
            largest = _MAX
    largest = min(_MAX, largest)
    return Range(-largest, largest)


def _largest_product(a_size: int, b_size: int, q: int) -> int:
    return ((a_size * b_size) >> q) + 1  # it may be rounded up
