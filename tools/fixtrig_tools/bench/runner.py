"""Choosing what to measure, and measuring it."""

from collections.abc import Sequence
from dataclasses import dataclass

from fixtrig_tools.bench import calls, measure_programs
from fixtrig_tools.bench.cases import Block, Program, Scalar
from fixtrig_tools.bench.measure_calls import CallBench, Row, short
from fixtrig_tools.bench.measure_programs import ProgramRow
from fixtrig_tools.bench.programs import PROGRAMS
from fixtrig_tools.console import progress
from fixtrig_tools.device import cross
from fixtrig_tools.device.board import Board, BoardError
from fixtrig_tools.device.session import ready_board
from fixtrig_tools.errors import ToolError

Case = Scalar | Block | Program
_EVERYTHING: list[Case] = [*calls.CASES, *PROGRAMS]
_ABOUT = "sys.implementation._machine, sys.version, getattr(sys.implementation, '_mpy', 0)"


@dataclass(frozen=True)
class Results:
    """A whole run."""

    board: str
    firmware: str
    clock_hz: int | None
    emulated: bool
    rows: list[Row]
    programs: list[ProgramRow]

    def mismatches(self) -> list[str]:
        """The names for which the board did not give the host's bits."""
        every: list[Row | ProgramRow] = [*self.rows, *self.programs]
        return [row.name for row in every if not row.matches_host]


def select(names: Sequence[str]) -> list[Case]:
    """What these names pick: a function, a program, a module, or the end of a dotted name."""
    exact = {case.name for case in _EVERYTHING}

    def picks(name: str, case: Case) -> bool:
        name = name.removeprefix("fixtrig.")
        spellings = f".{case.name}. .{short(case.name)}."
        return case.name == name if name in exact else f".{name}." in spellings

    for name in names:
        if not any(picks(name, case) for case in _EVERYTHING):
            known = ", ".join(dict.fromkeys(case.name for case in _EVERYTHING))
            raise ToolError(f"there is no function called {name}; choose from {known}")
    return [case for case in _EVERYTHING if not names or any(picks(name, case) for name in names)]


def _measure(board: Board, cases: Sequence[Case], emulated: bool) -> Results:
    rows, programs = [], []
    with progress("Checking and timing") as show:
        bench = CallBench(board)
        machine, version, mpy = board.value(_ABOUT)
        architecture = cross.matching_architecture(mpy)
        for done, case in enumerate(cases):  # programs come last, and may reset the board
            show(f"{done + 1} of {len(cases)}: {case.name}")
            if isinstance(case, Program):
                programs.append(measure_programs.measure(board, case, architecture))
            else:
                rows.append(bench.scalar(case) if isinstance(case, Scalar) else bench.block(case))
    return Results(machine, version.partition("; ")[2], bench.clock_hz, emulated, rows, programs)


def run(cases: Sequence[Case], port: str | None = None, firmware: str | None = None) -> Results:
    """Measure what `select` picked, on the board at `port` or else on an emulated Pico."""

    def files(architecture: str | None) -> dict[str, bytes]:
        programs = [case for case in cases if isinstance(case, Program)]
        each = (measure_programs.files(program, architecture) for program in programs)
        return {name: data for modules in each for name, data in modules.items()}

    with ready_board(port, firmware, files) as board:
        try:
            return _measure(board, cases, emulated=port is None)
        except BoardError as error:
            raise ToolError(
                f"{error}; the bench needs firmware with time, machine and json, "
                "and on a board with little RAM, a few names at a time"
            ) from None
