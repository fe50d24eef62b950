"""Measuring a whole program three ways: with floats, as typed, and built."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from fixtrig_tools import project
from fixtrig_tools.bench.cases import Program
from fixtrig_tools.bench.kinds import RADIAN
from fixtrig_tools.bench.programs import FLOATS, STEPS, on_host
from fixtrig_tools.bench.stopwatch import Stopwatch, Time, loads
from fixtrig_tools.building.module import build
from fixtrig_tools.device import cross
from fixtrig_tools.device.board import Board

_JUDGED_PER_TIMED = 40  # rows of inputs for the worst error, which is found on the host


@dataclass(frozen=True)
class Way:
    """One way to run a program. `code_bytes` is the size of its .mpy, if it has one."""

    time: Time
    ratio: float | None  # of the floats' time to this
    bytes_allocated: float
    code_bytes: int | None


@dataclass(frozen=True)
class ProgramRow:
    """One program's results. A board may have no floats, or firmware that we cannot build for."""

    name: str
    title: str
    floats: Way | None
    as_typed: Way
    built: Way | None
    worst_error: float  # against the floats, in double precision
    error_unit: str
    matches_host: bool

    @property
    def label(self) -> str:
        """The name as reports show it."""
        return self.name.removeprefix("programs.")


@cache
def files(program: Program, architecture: str | None) -> dict[str, bytes]:
    """The modules that a board needs for each way of running a program."""
    name = program.module
    step = STEPS / f"{name}.py"
    sources = {f"floats_{name}": FLOATS / step.name, f"as_typed_{name}": step}
    if architecture is None:
        return {f"{module}.py": path.read_bytes() for module, path in sources.items()}
    return {f"built_{name}.mpy": build(step, architecture)} | {
        f"{module}.mpy": cross.compile_source(path.read_bytes(), path.name, architecture)
        for module, path in sources.items()
    }


def _in_radians(program: Program, rows: list[tuple[int, ...]]) -> list[tuple[float, ...]]:
    names, angles = (
        text.replace(",", " ").split() for text in (program.arguments, program.angles)
    )
    return [
        tuple(v / RADIAN if name in angles else v for name, v in zip(names, row, strict=True))
        for row in rows
    ]


def _trace(program: Program) -> str:
    """Code that runs a program afresh over `rows`, and lists the outputs of each in `trace`."""
    return f"""{program.setup}
trace = []
for {program.arguments} in rows:
    result = {program.call}
    trace.append(list(({program.outputs})))
"""


def _host_trace(program: Program, folder: Path, rows: object) -> list[list[Any]]:
    names: dict[str, Any] = {"step": on_host(folder, program.module), "rows": rows}
    exec(project.board_script("buffers") + _trace(program), names)
    trace: list[list[Any]] = names["trace"]
    return trace


def worst_error(program: Program) -> float:
    """The furthest that any output is from the twin's, on the host."""
    rows = program.everyday(_JUDGED_PER_TIMED * program.timed)
    ours = _host_trace(program, STEPS, rows)
    floats = _host_trace(program, FLOATS, _in_radians(program, rows))
    scale = RADIAN if program.unit.per_turn else 1
    return max(
        program.unit.error(got, exact * scale)
        for outputs in zip(ours, floats, strict=True)
        for got, exact in zip(*outputs, strict=True)
    )


def measure(board: Board, program: Program, architecture: str | None) -> ProgramRow:
    """Measure a program on a board that has its `files`. This resets the board."""
    board.reset()
    stopwatch = Stopwatch(board)
    if "array" in program.setup or "noise" in program.setup:
        board.run(project.board_script("buffers"))
    rows = program.everyday(program.timed)
    expected = _host_trace(program, STEPS, rows)
    matches = []

    def run(way: str, floats: Way | None) -> Way:
        module = f"{way}_{program.module}"
        if way == "floats":
            inputs = loads(_in_radians(program, rows))
            board.run(f"import {module} as step\nrows = {inputs}\n{program.setup}")
        else:
            board.run(f"import {module} as step\nrows = {loads(rows)}\n{_trace(program)}")
            matches.append(board.value("trace") == expected)
        us, allocated = stopwatch.measure(program.arguments, program.call, "rows", weigh=True)
        mpy = files(program, architecture).get(f"{module}.mpy")
        ratio = round(floats.time.us / us, 2) if floats else None
        return Way(stopwatch.time(us), ratio, allocated, len(mpy) if mpy else None)

    # The floats go first: each finds room on the heap sooner while nothing else is loaded.
    floats = run("floats", None) if stopwatch.has_floats else None
    as_typed = run("as_typed", floats)
    built = run("built", floats) if architecture else None
    error = worst_error(program)
    return ProgramRow(
        program.name,
        program.title,
        floats,
        as_typed,
        built,
        error,
        program.unit.name,
        all(matches),
    )
