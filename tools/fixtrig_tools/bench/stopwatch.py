"""Timing a statement on a board, with on_board/timing.py."""

import ast
import json
from dataclasses import dataclass

from fixtrig_tools import cross, project
from fixtrig_tools.device.board import Board

SLOWEST_S = 600  # for a float FFT on a busy emulator
_HELPER = "_fixtrig_bench"  # timing.py and buffers.py in one, since an import is slow
_START = f"""
import json, sys
import {_HELPER} as timing
from {_HELPER} import array, noise, variant
"""


@dataclass(frozen=True)
class Time:
    """The time of one call, or of one item. `cycles` is None if the board's clock is unknown."""

    us: float
    cycles: float | None


def ratio(float_us: float, ours: Time) -> float | None:
    """How many times as fast as the floats ours is; None if it was too quick for the clock."""
    return round(float_us / ours.us, 2) if ours.us > 0 else None


def loads(rows: object) -> str:
    """An expression for this data. A board reads JSON several times as fast as it compiles."""
    return f"json.loads({json.dumps(rows, separators=(',', ':'))!r})"


def as_typed(module: str, source: str, architecture: str | None) -> dict[str, bytes]:
    """The file that gives a board this module, with no function of it built as viper."""
    if architecture is None:
        return {f"{module}.py": source.encode()}
    return {f"{module}.mpy": cross.compile_source(source.encode(), f"{module}.py", architecture)}


def helper(architecture: str | None) -> dict[str, bytes]:
    """The file that a Stopwatch's board must be able to import."""
    source = project.board_script("timing") + project.board_script("buffers")
    return as_typed(_HELPER, source, architecture)


def _names_in(code: str, context: type[ast.expr_context]) -> set[str]:
    names = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, context)}


class Stopwatch:
    """Times statements on a board that has the `helper`."""

    def __init__(self, board: Board, emulated: bool) -> None:
        self.board = board
        # The emulator has no flash cache to warm, and its counts repeat.
        self._start = _START + ("timing.bursts = 1\n" if emulated else "")
        board.run(f"import builtins, sys, {_HELPER}")
        hertz, self.has_floats = board.value(f"{_HELPER}.clock_hz(), hasattr(builtins, 'float')")
        self.clock_hz: int | None = hertz or None

    def afresh(self, setup: str = "") -> None:
        """Run `setup` in a new interpreter, so that what was timed before changes no figure.

        It has json, sys and the names of on_board/buffers.py.
        """
        self.board.reset()
        self.board.run(self._start + setup, SLOWEST_S)

    def time(self, us: float) -> Time:
        """Microseconds, with the cycles that they are on this board."""
        return Time(round(us, 3), round(us * self.clock_hz / 1e6, 1) if self.clock_hz else None)

    def measure(
        self, target: str, statement: str, inputs: str, weigh: bool = False, setup: str = ""
    ) -> tuple[float, float]:
        """Microseconds and bytes for one pass of `for target in inputs: statement`."""
        used = sorted(_names_in(statement, ast.Load) - _names_in(f"{target} = 0", ast.Store))
        loop = f"timing.Loop({target!r}, {statement!r}, {used}, globals())"
        printed = self.board.run(f"{setup}\ntiming.cost({loop}, {inputs}, {weigh})", SLOWEST_S)
        count, us, allocated = map(int, printed.split())
        return us / count, round(allocated / count, 1)
