"""Measuring a whole program three ways: with floats, as typed, and built."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from fixtrig_tools import project
from fixtrig_tools.bench.cases import Program
from fixtrig_tools.bench.kinds import RADIAN
from fixtrig_tools.bench.programs import FLOATS, STEPS, on_host
from fixtrig_tools.bench.stopwatch import SLOWEST_S, Stopwatch, Time, as_typed, loads, ratio
from fixtrig_tools.building.module import build

WAYS = ("floats", "as_typed", "built")
_JUDGED_PER_TIMED = 40  # rows of inputs for the worst error, which is found on the host


@dataclass(frozen=True)
class Way:
    """One way to run a program. `code_bytes` is the size of its .mpy, if it has one."""

    time: Time
    bytes_allocated: float
    code_bytes: int | None
    ratio: float | None = None  # of the floats' time to this


@dataclass(frozen=True)
class ProgramRow:
    """One program's results. A way is None if it was not asked for, or the board lacks it."""

    name: str
    title: str
    floats: Way | None
    as_typed: Way | None
    built: Way | None
    worst_error: float  # against the floats, in double precision
    error_unit: str
    matches_host: bool

    @property
    def label(self) -> str:
        """The name as reports show it."""
        return self.name.removeprefix("programs.")


@cache
def file(program: Program, way: str, architecture: str | None) -> dict[str, bytes]:
    """The module that a board needs to run a program in one of the WAYS."""
    module = f"{way}_{program.module}"
    path = (FLOATS if way == "floats" else STEPS) / f"{program.module}.py"
    if way != "built":
        return as_typed(module, path.read_text(encoding="utf-8"), architecture)
    return {f"{module}.mpy": build(path, architecture)} if architecture else {}


def _in_radians(program: Program, rows: list[tuple[int, ...]]) -> list[tuple[float, ...]]:
    if not program.angles:
        return list(rows)
    names, angles = (
        text.replace(",", " ").split() for text in (program.arguments, program.angles)
    )
    return [
        tuple(v / RADIAN if name in angles else v for name, v in zip(names, row, strict=True))
        for row in rows
    ]


def tracer(program: Program) -> str:
    """Code that runs a program afresh over `rows`, and lists the outputs of each in `trace`."""
    return f"""{program.setup}
trace = []
for {program.arguments} in rows:
    result = {program.call}
    trace.append(list(({program.outputs})))
"""


def host_trace(program: Program, folder: Path, rows: object) -> list[list[Any]]:
    """The outputs for each row, on CPython, of the module in `folder`."""
    names: dict[str, Any] = {"step": on_host(folder, program.module), "rows": rows}
    exec(project.board_script("buffers") + tracer(program), names)
    trace: list[list[Any]] = names["trace"]
    return trace


def worst_error(program: Program) -> float:
    """The furthest that any output is from the twin's, on the host."""
    rows = program.everyday(_JUDGED_PER_TIMED * program.timed)
    ours = host_trace(program, STEPS, rows)
    floats = host_trace(program, FLOATS, _in_radians(program, rows))
    scale = RADIAN if program.unit.per_turn else 1
    return max(
        program.unit.error(got, exact * scale)
        for outputs in zip(ours, floats, strict=True)
        for got, exact in zip(*outputs, strict=True)
    )


def measure(
    stopwatch: Stopwatch, program: Program, architecture: str | None, ways: Collection[str]
) -> ProgramRow:
    """Measure a program on a board that has its `file` for each of these ways."""
    rows = program.everyday(program.timed)
    expected = host_trace(program, STEPS, rows)
    matches = []

    def run(way: str) -> Way | None:
        if way not in ways:
            return None
        module = f"{way}_{program.module}"
        inputs = loads(_in_radians(program, rows) if way == "floats" else rows)
        # Once imported, the module is known only as `step`, so the next way's replaces it.
        load = f"import {module} as step\ndel sys.modules[{module!r}]\nrows = {inputs}\n"
        stopwatch.board.run(load + tracer(program), SLOWEST_S)
        if way != "floats":
            matches.append(stopwatch.board.value("trace") == expected)
        us, allocated = stopwatch.measure(program.arguments, program.call, "rows", weigh=True)
        mpy = file(program, way, architecture).get(f"{module}.mpy")
        return Way(stopwatch.time(us), allocated, len(mpy) if mpy else None)

    stopwatch.afresh()
    ours = [run("built"), run("as_typed")]
    if "floats" in ways:
        stopwatch.afresh()  # floats find room on the heap sooner with nothing else loaded
    if floats := run("floats"):
        ours = [way and replace(way, ratio=ratio(floats.time.us, way.time)) for way in ours]
    built, typed = ours
    error, unit = worst_error(program), program.unit.name
    return ProgramRow(program.name, program.title, floats, typed, built, error, unit, all(matches))
