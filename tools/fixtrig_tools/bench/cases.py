"""The shapes of the declarations in scalars.py and blocks.py."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from fixtrig import TURN


@dataclass(frozen=True)
class Kind:
    """A kind of argument."""

    everyday: range  # what is timed
    float_unit: float | None = None  # a float program holds this times the value; None: the int
    legal: range = range(-(1 << 31), 1 << 31)
    zero_is_legal: bool = True

    def allows(self, value: int) -> bool:
        """Whether a function returns for this value, and does not raise."""
        return value in self.legal and (self.zero_is_legal or value != 0)

    def draw(self, rng: random.Random) -> int:
        """An everyday value."""
        while not self.allows(value := rng.choice(self.everyday)):
            pass
        return value


@dataclass(frozen=True)
class Unit:
    """How the error of a result is told."""

    name: str = ""
    per_turn: int = 0  # for an angle, whose error is measured around the circle, in degrees

    def error(self, got: float, exact: float) -> float:
        """The distance between a result and the truth."""
        if not self.per_turn:
            return abs(got - exact)
        return abs(((got - exact) / self.per_turn + 0.5) % 1 - 0.5) * 360


PLAIN = Unit()
LSB = Unit(" LSB")
DEGREES = Unit("°", TURN)


@dataclass(frozen=True)
class Scalar:
    """A function of integers. `floats` calls its arguments a, b, c and d, and may use math."""

    name: str
    kinds: Sequence[Kind]
    floats: str
    exact: Callable[..., float]
    unit: Unit = PLAIN
    # For text: what an integer drawn for an argument is passed as, and a result read back as.
    encode: Callable[[int], Any] = int
    decode: Callable[[Any], float] = int

    def everyday(self, count: int) -> list[tuple[int, ...]]:
        """Arguments to time, the same on every run."""
        rng = random.Random(self.name)
        return [tuple(kind.draw(rng) for kind in self.kinds) for _ in range(count)]


@dataclass(frozen=True)
class Block:
    """A call that works on buffers or an oscillator. The code runs on board and host alike."""

    name: str
    items: int  # `n` in the code; 0 if the call has no size
    setup: str
    call: str
    floats: str  # defines floats(), which does the same job, and takes `float_arguments`
    float_arguments: str
    result: str
    exact: Callable[[dict[str, Any]], Sequence[float]]  # of the names that `setup` defines
    thumb_module: str = ""  # where a Thumb kernel stands in for the viper one
