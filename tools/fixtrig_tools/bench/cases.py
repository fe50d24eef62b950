"""The shapes of the declarations in calls/, programs.py, untuned.py and costs.py."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fixtrig import TURN
from fixtrig_tools import project


def label(name: str, items: int | None = None) -> str:
    """A call's name as reports show it: a method without its class, and a block with its size."""
    short = ".".join(part for part in name.split(".") if not part[0].isupper())
    return f"{short} x{items}" if items else short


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

    @property
    def label(self) -> str:
        """As reports show it."""
        return self.name

    def everyday(self, count: int) -> list[tuple[int, ...]]:
        """Arguments to time, the same on every run."""
        rng = random.Random(self.name)
        return [tuple(kind.draw(rng) for kind in self.kinds) for _ in range(count)]


@dataclass(frozen=True)
class Block:
    """A call that works on buffers or an object: timed, weighed, and interrupted by itself.

    The code runs on board and host alike. It has on_board/buffers.py's `array` and `noise`, the
    size `n`, and `variant`: 0, or 1 for the call that interrupts, which needs other arguments.
    """

    name: str
    items: int  # `n` when timed; 0 if the call has no size
    setup: str  # imports what it needs
    call: str  # one line
    floats: str  # defines floats(), which does the same job, and takes `float_arguments`
    float_arguments: str
    result: str  # an array
    exact: Callable[[dict[str, Any]], Sequence[float]]  # of the names that `setup` defines
    thumb_module: str = ""  # whose `_thumb_kernel`, unless None, stands in for the viper one
    fewest: int = 1  # the least `n` that `setup` takes
    linear: bool = True  # whether it takes any larger `n`, at a steady cost for each item
    growth: Sequence[int] = ()  # if not: sizes at which to show how its time grows
    form: str = ""  # for a call with several cases of one size: what sets this one apart

    @property
    def label(self) -> str:
        """As reports show it."""
        return label(self.name + self.form, self.items)


@dataclass(frozen=True)
class Trial:
    """Block calls with varied arguments, whose bits the tests compare between board and host.

    `setup` makes each buffer with `guarded(code, count, shrink=0)`: full-scale noise, shifted
    right by `shrink`, between guards. All of those are compared, and so is the list `result`.
    """

    draw: Callable[[random.Random], dict[str, Any]]  # the names that the code uses, as JSON
    setup: str  # imports what it needs
    calls: str  # run with the heap locked
    result: str = "[]"
    share: float = 1.0  # of the usual number of draws; less for a slow call


@dataclass(frozen=True)
class Program:
    """One step of a whole program: `module` in examples/, and its twin in floats/.

    The same code drives both. `setup` has the module as `step`, on_board/buffers.py's names, and
    the inputs as `rows`, which it may replace with what JSON cannot carry.
    """

    module: str
    title: str
    setup: str
    arguments: str  # what a row of inputs is assigned to, for `call`
    call: str  # an expression
    draw: Callable[[random.Random], tuple[Any, ...]]  # a row of everyday inputs
    timed: int  # how many rows are timed
    outputs: str  # a sequence, after a call that returned `result`
    unit: Unit = PLAIN  # of the outputs. If they are angles, the twin's are in radians.
    angles: str = ""  # the arguments that the twin takes in radians
    laps: int = 1  # of those rows, for machine code, so that the clock's tick is under 1%
    one: int = 1  # the output that stands for the twin's 1.0
    # "programs" is for a module in examples/steps. "untuned", "objects" and "application" are for
    # a package in examples/untuned.
    group: str = "programs"
    screen: str = ""  # an expression for what it drew, which building must not change on a board
    teardown: str = ""  # run on the host, whose interpreter lives on

    @property
    def path(self) -> Path:
        """Its source."""
        if self.group != "programs":
            return project.DATA / "examples/untuned" / self.module
        return project.DATA / "examples/steps" / f"{self.module}.py"

    @property
    def twin(self) -> Path:
        """The source that it is timed against."""
        return Path(__file__).parent / "floats" / self.path.name

    @property
    def name(self) -> str:
        """As the command line picks it."""
        return f"{self.group}.{self.module}"

    @property
    def label(self) -> str:
        """As reports show it."""
        return self.module

    def everyday(self, count: int) -> list[tuple[Any, ...]]:
        """Rows of inputs, the same on every run."""
        rng = random.Random(self.name)
        return [self.draw(rng) for _ in range(count)]


@dataclass(frozen=True)
class Subject:
    """A module or package whose costs are timed. `setup` has it as `step`, as for a Program."""

    name: str
    path: Path
    setup: str
    state: str  # an expression for what the calls change, which must be the same on the host


@dataclass(frozen=True)
class Cost:
    """What one construct costs when built: the time of `call`, less that of `less`, over `per`."""

    subject: Subject
    construct: str
    title: str
    call: str  # an expression
    per: int  # how many times a call does it
    timed: int  # how many calls are timed
    less: str = ""  # a call that does all the rest. With one, bytes too are for each use.

    @property
    def name(self) -> str:
        """As the command line picks it."""
        return f"{self.subject.name}.{self.construct}"

    @property
    def label(self) -> str:
        """As reports show it."""
        return self.name
