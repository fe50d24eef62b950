"""Measuring a whole program three ways: with floats, as typed, and built."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fixtrig_tools import project
from fixtrig_tools.bench import sources
from fixtrig_tools.bench.cases import Program
from fixtrig_tools.bench.kinds import RADIAN
from fixtrig_tools.bench.stopwatch import SLOWEST_S, Stopwatch, Time, loads, ratio

WAYS = ("floats", "as_typed", "built")
_JUDGED_PER_TIMED = 40  # rows of inputs for the worst error, which is found on the host


@dataclass(frozen=True)
class Way:
    """One way to run a program. `code_bytes` is the size of its .mpy files, if it has any."""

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
        return self.name.partition(".")[2]


def files(program: Program, way: str, target: sources.Target) -> dict[str, bytes]:
    """What a board needs to run a program in one of the WAYS."""
    make = sources.built if way == "built" else sources.typed
    return make(program.twin if way == "floats" else program.path, _module(program, way), target)


def _module(program: Program, way: str) -> str:
    return f"{way}_{program.module}"


def _in_radians(program: Program, rows: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    if not program.angles:
        return rows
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


def host_trace(program: Program, path: Path, rows: object) -> list[list[Any]]:
    """The outputs for each row, on CPython, of the program's own `path` or its `twin`."""
    names: dict[str, Any] = {"step": sources.on_host(path), "rows": rows}
    exec(project.board_script("buffers") + tracer(program), names)
    trace: list[list[Any]] = names["trace"]
    return trace


def worst_error(program: Program) -> float:
    """The furthest that any output is from the twin's, on the host."""
    rows = program.everyday(_JUDGED_PER_TIMED * program.timed)
    ours = host_trace(program, program.path, rows)
    floats = host_trace(program, program.twin, _in_radians(program, rows))
    scale = RADIAN if program.unit.per_turn else 1
    return max(
        program.unit.error(got / program.one, exact * scale)
        for outputs in zip(ours, floats, strict=True)
        for got, exact in zip(*outputs, strict=True)
    )


def run(
    stopwatch: Stopwatch,
    program: Program,
    module: str,
    its_files: Mapping[str, bytes],
    rows: Sequence[object],
    laps: int,
) -> tuple[Way, object]:
    """Time the form of a program that a board imports as `module`. Also gives its trace."""
    # So that no other form is loaded: floats find room on the heap sooner when it is empty.
    stopwatch.afresh()
    load = f"import {module} as step\nrows = {loads(rows)}\n"
    stopwatch.board.run(load + tracer(program), SLOWEST_S)
    trace = stopwatch.board.value("trace")
    inputs = f"rows * {laps}"
    us, allocated = stopwatch.measure(program.arguments, program.call, inputs, weigh=True)
    code = sum(len(data) for name, data in its_files.items() if name.endswith(".mpy"))
    return Way(stopwatch.time(us), allocated, code or None), trace


def measure(
    stopwatch: Stopwatch, program: Program, target: sources.Target, ways: Collection[str]
) -> ProgramRow:
    """Measure a program on a board that has its `files` for each of these ways."""
    rows = program.everyday(program.timed)
    expected = host_trace(program, program.path, rows)
    measured: dict[str, Way] = {}
    matches = True
    for way in ways:
        inputs = _in_radians(program, rows) if way == "floats" else rows
        laps = program.laps if way == "built" else 1
        module, its_files = _module(program, way), files(program, way, target)
        measured[way], trace = run(stopwatch, program, module, its_files, inputs, laps)
        matches &= way == "floats" or trace == expected
    floats, typed, built = map(measured.get, WAYS)
    if floats:
        typed, built = (
            way and replace(way, ratio=ratio(floats.time.us, way.time)) for way in (typed, built)
        )
    error, unit = worst_error(program), program.unit.name
    return ProgramRow(program.name, program.title, floats, typed, built, error, unit, matches)
