"""Choosing what to measure, and measuring it."""

import io
import itertools
import os
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from multiprocessing.pool import ThreadPool
from queue import SimpleQueue
from typing import TypeVar

from fixtrig_tools import cross
from fixtrig_tools.bench import calls, measure_calls, measure_costs, measure_programs
from fixtrig_tools.bench.cases import Block, Cost, Program, Scalar, label
from fixtrig_tools.bench.costs import COSTS
from fixtrig_tools.bench.measure_calls import Row
from fixtrig_tools.bench.measure_costs import CostRow
from fixtrig_tools.bench.measure_programs import WAYS, ProgramRow
from fixtrig_tools.bench.programs import PROGRAMS
from fixtrig_tools.bench.sources import Target
from fixtrig_tools.bench.stopwatch import Stopwatch, helper
from fixtrig_tools.console import progress
from fixtrig_tools.device.board import Board, BoardError
from fixtrig_tools.device.session import ready_board
from fixtrig_tools.errors import ToolError

Case = Scalar | Block | Program | Cost
AnyRow = Row | ProgramRow | CostRow
_T = TypeVar("_T")
_U = TypeVar("_U")
_EVERYTHING: list[Case] = [*calls.CASES, *PROGRAMS, *COSTS]
_MOST_EMULATORS = 4
_SITTINGS_TO_REPAY_AN_EMULATOR = 2
# Each goes to the board in up to four forms, and the whole bench's would overfill a Pico's flash.
_MOST_MODULES_AT_ONCE = 22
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
    costs: list[CostRow]

    def mismatches(self) -> list[str]:
        """The names for which the board did not give the host's bits."""
        every: list[AnyRow] = [*self.rows, *self.programs, *self.costs]
        return [row.name for row in every if not row.matches_host]


def select(names: Sequence[str]) -> list[Case]:
    """What these names pick: a function, a program, a cost, or any part of a dotted name."""
    exact = {case.name for case in _EVERYTHING}

    def picks(name: str, case: Case) -> bool:
        name = name.removeprefix("fixtrig.")
        spellings = f".{case.name}. .{label(case.name)}."
        return case.name == name if name in exact else f".{name}." in spellings

    for name in names:
        if not any(picks(name, case) for case in _EVERYTHING):
            known = ", ".join(dict.fromkeys(case.name for case in _EVERYTHING))
            raise ToolError(
                f"there is no function called {name}, nor a program; choose from {known}"
            )
    return [case for case in _EVERYTHING if not names or any(picks(name, case) for name in names)]


def sitting(case: Case) -> str:
    """Cases share an interpreter if this is the same: a program's name, or else the module."""
    return case.name if isinstance(case, Program) else label(case.name).rpartition(".")[0]


def _modules(case: Case) -> int:
    """How many source files a case's sitting brings to the board."""
    if isinstance(case, Scalar | Block):
        return 0
    path = case.path if isinstance(case, Program) else case.subject.path
    return len(list(path.glob("*.py"))) if path.is_dir() else 1


def batches(cases: Sequence[Case]) -> list[list[Case]]:
    """The cases in order, in runs of whole sittings whose files fit on a board together."""
    found: list[list[Case]] = [[]]
    modules = 0
    for _, group in itertools.groupby(cases, sitting):
        together = list(group)
        needed = _modules(together[0])
        if modules + needed > _MOST_MODULES_AT_ONCE:
            found.append([])
            modules = 0
        found[-1] += together
        modules += needed
    return found


def _shared_out(work: Callable[[_T], _U], jobs: Sequence[_T], workers: int) -> Iterator[_U]:
    """Like map. With one worker there is no thread, so Ctrl-C leaves a real board to tidy up."""
    if workers == 1:
        yield from map(work, jobs)
        return
    # A Board hides mpremote's printing by swapping sys.stdout, which threads may leave swapped.
    with redirect_stdout(sys.stdout), ThreadPool(workers) as pool:
        yield from pool.imap(work, jobs)


def _measure(
    boards: Sequence[Board],
    sittings: list[list[Case]],
    emulated: bool,
    ways: Collection[str],
    backend: str | None,
) -> Results:
    """Give each sitting to the next board that is free. The boards are alike."""
    free: SimpleQueue[Stopwatch] = SimpleQueue()
    for board in boards:
        free.put(stopwatch := Stopwatch(board, emulated))
    machine, version, mpy = stopwatch.board.value(_ABOUT)
    architecture = cross.matching_architecture(mpy)
    possible = {
        "floats": stopwatch.has_floats,
        "as_typed": True,
        "built": architecture,
        "built_floats": stopwatch.has_floats and architecture,
    }
    ways = [way for way in ways if possible[way]]

    def sit(cases: list[Case]) -> Sequence[AnyRow]:
        mine = free.get()
        try:
            if isinstance(cases[0], Program):
                target = Target(architecture, backend)
                return [measure_programs.measure(mine, cases[0], target, ways)]
            if costs := [case for case in cases if isinstance(case, Cost)]:
                return measure_costs.measure(mine, costs) if "built" in ways else []
            functions = [case for case in cases if isinstance(case, Scalar | Block)]
            return measure_calls.measure(mine, functions, floats="floats" in ways)
        finally:
            free.put(mine)

    with progress("Checking and timing") as show:
        measured: list[AnyRow] = []
        for rows in _shared_out(sit, sittings, len(boards)):
            measured += rows
            if rows:
                show(f"{len(measured)} of {sum(map(len, sittings))}: {rows[-1].label}")
    return Results(
        machine,
        version.partition("; ")[2],
        stopwatch.clock_hz,
        emulated,
        [row for row in measured if isinstance(row, Row)],
        [row for row in measured if isinstance(row, ProgramRow)],
        [row for row in measured if isinstance(row, CostRow)],
    )


def run(
    cases: Sequence[Case],
    port: str | None = None,
    firmware: str | None = None,
    ways: Collection[str] = WAYS,
    backend: str | None = None,
) -> Results:
    """Measure what `select` picked, on the board at `port` or else on an emulated Pico.

    Programs run in each of the `ways`. Calls get their baselines if "floats" is among them.
    What is built goes through `backend`, by default the build's own choice.
    """
    parts = [_run_batch(batch, port, firmware, ways, backend) for batch in batches(cases)]
    return replace(
        parts[0],
        rows=[row for part in parts for row in part.rows],
        programs=[row for part in parts for row in part.programs],
        costs=[row for part in parts for row in part.costs],
    )


def _run_batch(
    cases: Sequence[Case],
    port: str | None,
    firmware: str | None,
    ways: Collection[str],
    backend: str | None,
) -> Results:
    def files(architecture: str | None) -> dict[str, bytes]:
        needed, target = helper(architecture), Target(architecture, backend)
        for case in cases:
            if isinstance(case, Program):
                for way in ways:
                    needed |= measure_programs.files(case, way, target)
            elif isinstance(case, Cost):
                needed |= measure_costs.files(case.subject, target)
        return needed

    sittings = [list(group) for _, group in itertools.groupby(cases, sitting)]
    worthwhile = len(sittings) // _SITTINGS_TO_REPAY_AN_EMULATOR
    emulators = 0 if port else min(os.cpu_count() or 1, _MOST_EMULATORS, worthwhile)
    with ExitStack() as stack:
        boards = [stack.enter_context(ready_board(port, firmware, files))]
        with redirect_stderr(io.StringIO()):  # the first has said all that they would
            for _ in range(emulators - 1):
                boards.append(stack.enter_context(ready_board(port, firmware, files)))
        try:
            return _measure(boards, sittings, port is None, ways, backend)
        except BoardError as error:
            raise ToolError(
                f"{error}; the bench needs firmware with time, machine and json, "
                "and on a board with little RAM, the names of calls that fit"
            ) from None
