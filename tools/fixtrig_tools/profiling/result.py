"""A profile, however it was taken."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from fixtrig_tools.device.sampling.samples import Operand


class Kind(Enum):
    """How a function runs. The values are those that the report shows."""

    BUILT = "built"
    BYTECODE = "bytecode"
    NATIVE = "native"  # the user's own viper, native code or assembler
    NO_FUNCTION = ""


class Function(NamedTuple):
    """One row of a profile. `code_bytes` is 0 if it is not known.

    `may_be_built` says whether to put `@fast` on it could help. A file's top level cannot take
    that, so it says instead whether it `has_loop_to_move` into a function.
    """

    name: str
    file: str = ""
    line: int = 0
    kind: Kind = Kind.NO_FUNCTION
    code_bytes: int = 0
    may_be_built: bool = False
    has_loop_to_move: bool = False


TOP_LEVEL = "<module>"  # the name of a file's code that is in no function
COLLECTING = Function("(garbage collection)")
SLEEPING = Function("(sleeping)")


class Line(NamedTuple):
    """A line of a function."""

    function: Function
    number: int


@dataclass
class Profile:
    """The seconds for each stack, with its outermost function first, and for each line.

    `functions` has all of the user's, even those that never ran. If it `has_lines`, `allocated`
    has each line's bytes, and `slow_paths` why a built line left its fast path, with how often.
    If not, the time of each function that is `inlined` is counted in its callers.
    """

    functions: list[Function]
    inlined: set[Function]
    has_lines: bool
    stacks: defaultdict[tuple[Function, ...], float] = field(
        default_factory=lambda: defaultdict(float)
    )
    lines: defaultdict[Line, float] = field(default_factory=lambda: defaultdict(float))
    allocated: Counter[Line] = field(default_factory=Counter)
    slow_paths: defaultdict[Line, Counter[Operand]] = field(
        default_factory=lambda: defaultdict(Counter)
    )

    @property
    def seconds(self) -> float:
        """The whole time."""
        return sum(self.stacks.values())

    def shares(self) -> dict[Function, float]:
        """Each function's part of the whole, less the functions that it calls; largest first."""
        whole = self.seconds
        shares = dict.fromkeys([COLLECTING, SLEEPING, *self.functions], 0.0)
        for stack, seconds in self.stacks.items():
            if seconds:
                shares[stack[-1]] = shares.get(stack[-1], 0.0) + seconds / whole
        return dict(sorted(shares.items(), key=lambda item: item[1], reverse=True))

    def hottest_lines(self) -> dict[Line, float]:
        """Each line's part of the whole, largest first."""
        whole = self.seconds
        lines = sorted(self.lines, key=self.lines.__getitem__, reverse=True)
        return {line: self.lines[line] / whole for line in lines}

    def slow_lines(self) -> dict[Line, tuple[float, Operand]]:
        """The share of each line that left its fast path, and the usual cause; largest first."""
        shares = self.hottest_lines()
        lines = sorted(self.slow_paths, key=lambda line: shares.get(line, 0.0), reverse=True)
        return {
            line: (shares.get(line, 0.0), self.slow_paths[line].most_common(1)[0][0])
            for line in lines
        }
