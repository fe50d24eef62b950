"""Measuring a whole program four ways: its port and its float original, as typed and built."""

import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from types import ModuleType
from typing import Any

from fixtrig_tools import project
from fixtrig_tools.bench import blank_framebuf, sources
from fixtrig_tools.bench.cases import Program
from fixtrig_tools.bench.kinds import RADIAN
from fixtrig_tools.bench.stopwatch import SLOWEST_S, Stopwatch, Time, loads, ratio

WAYS = ("floats", "as_typed", "built", "built_floats")
BUILT_WAYS = ("built", "built_floats")
_FLOAT_WAYS = ("floats", "built_floats")
_JUDGED_PER_TIMED = 40  # rows of inputs for the worst error, which is found on the host
_HOST = Lock()  # each emulator has a thread, and they share `sys.modules`


@dataclass(frozen=True)
class Way:
    """One way to run a program. `code_bytes` is the size of its .mpy files, if it has any."""

    time: Time
    bytes_allocated: float
    code_bytes: int | None
    ratio: float | None = None  # of the floats' time to this


@dataclass(frozen=True)
class ProgramRow:
    """One program's results. A way is None if it was not asked for, or the board lacks it.

    `built_floats` is the float original, built with every function treated as decorated. CPython's
    floats are wider than a board's, so for `matches_host` it is held to the board's own `floats`,
    if those were run.
    """

    name: str
    title: str
    floats: Way | None
    as_typed: Way | None
    built: Way | None
    built_floats: Way | None
    worst_error: float  # against the floats, in double precision
    error_unit: str
    matches_host: bool

    @property
    def label(self) -> str:
        """The name as reports show it."""
        return self.name.partition(".")[2]


def files(program: Program, way: str, target: sources.Target) -> dict[str, bytes]:
    """What a board needs to run a program in one of the WAYS."""
    path = program.twin if way in _FLOAT_WAYS else program.path
    module = _module(program, way)
    if way in BUILT_WAYS:
        return sources.built(path, module, target, every_function=way == "built_floats")
    return sources.typed(path, module, target)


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


def _on_host(path: Path) -> ModuleType:
    sys.modules["framebuf"] = blank_framebuf
    try:
        return sources.on_host(path)
    finally:
        del sys.modules["framebuf"]


def host_trace(program: Program, path: Path, rows: object) -> list[list[Any]]:
    """The outputs for each row, on CPython, of the program's own `path` or its `twin`."""
    names: dict[str, Any] = {"rows": rows}
    with _HOST:
        names["step"] = _on_host(path)
        exec(project.board_script("buffers") + tracer(program) + program.teardown, names)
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


def traces_agree(traces: Mapping[str, object], on_host: object) -> bool:
    """Whether the port's traces are the host's, and building the floats changed none of theirs."""
    of_port = [trace for way, trace in traces.items() if way not in _FLOAT_WAYS]
    of_floats = [trace for way, trace in traces.items() if way in _FLOAT_WAYS]
    port_agrees = all(trace == on_host for trace in of_port)
    return port_agrees and all(trace == of_floats[0] for trace in of_floats)


def screens_agree(screens: Mapping[str, object]) -> bool:
    """Whether the port and the original each drew the same built as typed, if both were run."""
    pairs = (("as_typed", "built"), _FLOAT_WAYS)
    return all(screens[a] == screens[b] for a, b in pairs if a in screens and b in screens)


def measure(
    stopwatch: Stopwatch, program: Program, target: sources.Target, ways: Collection[str]
) -> ProgramRow:
    """Measure a program on a board that has its `files` for each of these ways."""
    rows = program.everyday(program.timed)
    measured: dict[str, Way] = {}
    traces: dict[str, object] = {}
    screens: dict[str, object] = {}
    for way in ways:
        inputs = _in_radians(program, rows) if way in _FLOAT_WAYS else rows
        laps = program.laps if way == "built" else 1
        module, its_files = _module(program, way), files(program, way, target)
        measured[way], traces[way] = run(stopwatch, program, module, its_files, inputs, laps)
        if program.screen:
            screens[way] = stopwatch.board.value(program.screen)
    if floats := measured.get("floats"):
        for way in measured.keys() - {"floats"}:
            gain = ratio(floats.time.us, measured[way].time)
            measured[way] = replace(measured[way], ratio=gain)
    return ProgramRow(
        program.name,
        program.title,
        floats,
        measured.get("as_typed"),
        measured.get("built"),
        measured.get("built_floats"),
        worst_error(program),
        program.unit.name,
        traces_agree(traces, host_trace(program, program.path, rows)) and screens_agree(screens),
    )
