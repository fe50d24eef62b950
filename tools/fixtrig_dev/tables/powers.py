"""The tables and the constants of logarithms and exponentials."""

import math

from fixtrig_dev.tables import bytes_constant
from fixtrig_dev.tables.trig import _bulges

_SCALE = 1 << 19  # the largest bulge of either curve is 0.0861, so this fills 16 bits


def log2_bulges() -> list[str]:
    """How far log2(1 + x) is above x, from 0 to 1, in Q19."""
    return bytes_constant("LOG2_BULGE", _bulges(lambda x: math.log2(1 + x), _SCALE), 2)


def exp2_sags() -> list[str]:
    """How far 2**x is below 1 + x, from 0 to 1, in Q19."""
    return bytes_constant("EXP2_SAG", _bulges(lambda x: x + (1 + x - 2**x), _SCALE), 2)


def _split(name: str, value: float, places: int, more: int) -> list[str]:
    high, low = divmod(round(value * 2 ** (places + more)), 1 << more)
    return [
        f"_{name} = const({high})  # in Q{places}",
        f"_{name}_TAIL = const({low})  # its next {more} bits",
    ]


def bases() -> list[str]:
    """The factors between base 2 and the others, each in two parts so that products fit a word."""
    return [
        *_split("LN_2", math.log(2), 16, 16),
        *_split("LOG10_2", math.log10(2), 16, 16),
        *_split("LOG2_E", math.log2(math.e), 8, 13),
        f"_EXP_TOO_LARGE = const({math.ceil(math.log(16384) * 65536)})  # from here on, past MAX",
    ]
