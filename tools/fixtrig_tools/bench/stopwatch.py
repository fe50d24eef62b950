"""Timing a statement on a board, with on_board/timing.py."""

import ast
import json
from dataclasses import dataclass

from fixtrig_tools import project
from fixtrig_tools.device.board import Board


@dataclass(frozen=True)
class Time:
    """The time of one call, or of one item. `cycles` is None if the board's clock is unknown."""

    us: float
    cycles: float | None


def loads(rows: object) -> str:
    """An expression for this data. A board reads JSON several times as fast as it compiles."""
    return f"json.loads({json.dumps(rows, separators=(',', ':'))!r})"


def _names_in(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


class Stopwatch:
    """Lasts until the board is reset."""

    def __init__(self, board: Board) -> None:
        self.board = board
        board.run(f"{project.board_script('timing')}\nimport json")
        hertz, self.has_floats = board.value(
            "clock_hz(), hasattr(__import__('builtins'), 'float')"
        )
        self.clock_hz: int | None = hertz or None

    def time(self, us: float) -> Time:
        """Microseconds, with the cycles that they are on this board."""
        return Time(round(us, 3), round(us * self.clock_hz / 1e6, 1) if self.clock_hz else None)

    def measure(
        self, target: str, statement: str, inputs: str, weigh: bool = False
    ) -> tuple[float, float]:
        """Microseconds and bytes for one pass of `for target in inputs: statement`."""
        used = sorted(_names_in(statement) - _names_in(target))
        call = f"measure({target!r}, {statement!r}, {used}, inputs, {weigh})"
        self.board.run(f"inputs = {inputs}")
        (us, allocated), count = self.board.value(f"{call}, len(inputs)")
        return us / count, round(allocated / count, 1)
