"""Showing a profile: as text, as JSON, and as stacks for a flame graph."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from fixtrig_tools import tables
from fixtrig_tools.building import source
from fixtrig_tools.errors import ToolError
from fixtrig_tools.profiling.advice import advice
from fixtrig_tools.profiling.result import Function, Kind, Line, Profile
from fixtrig_tools.tables import Column

_MOST_FUNCTIONS = 10
_MOST_LINES = 5
_MOST_ADVICE = 3
_LEAST_SHARE = 0.0005  # any less would be shown as 0.0%
_SPEEDSCOPE_SCHEMA = "https://www.speedscope.app/file-format-schema.json"

_T = TypeVar("_T")


@cache
def _source_lines(file: str) -> list[str]:
    try:
        return source.read(Path(file)).split("\n")
    except (ToolError, OSError):  # it is only on the board
        return []


def _place(file: str, line: int) -> str:
    return f"{file}:{line}" if line else file


def _line_cells(line: Line) -> tuple[str, str]:
    file, number = line.function.file, line.number
    lines = _source_lines(file) if line.function.line else []
    text = lines[number - 1].strip() if 0 < number <= len(lines) else f"(in {line.function.name})"
    return _place(Path(file).name, number), text


def _print_lines(title: str, figure: Column, rows: Sequence[tuple[str, Line]]) -> None:
    if rows:
        columns = [figure, Column("line", keeps_end=True), Column(title)]
        print()
        tables.show(columns, [(text, *_line_cells(line)) for text, line in rows])


def _print_functions(profile: Profile, everything: bool) -> None:
    shares = profile.shares()
    shown = [each for each in shares if everything or shares[each] >= _LEAST_SHARE]
    if not everything:
        shown = shown[:_MOST_FUNCTIONS]
    rows = [
        (
            f"{shares[each]:.1%}",
            each.name,
            each.kind.value,
            f"{each.code_bytes:,}" if each.code_bytes else "",
            _place(each.file, each.line),
        )
        for each in shown
    ]
    rest = [share for each, share in shares.items() if share and each not in shown]
    if sum(rest) >= _LEAST_SHARE:
        rows.append((f"{sum(rest):.1%}", f"({len(rest)} more: --all)", "", "", ""))
    columns = [
        Column("share", is_figure=True),
        Column("function"),
        Column("runs as"),
        Column("bytes", is_figure=True),
        Column("where", keeps_end=True, yields_first=True),
    ]
    tables.show(columns, rows)


def print_text(profile: Profile, board: str, everything: bool) -> None:
    """Print the heaviest functions and lines, or `everything`, and then the advice."""

    def first(rows: Iterable[_T]) -> list[_T]:
        return list(rows) if everything else list(rows)[:_MOST_LINES]

    tables.paragraph(f"Profile of {profile.seconds:.3g} s on {board}")
    print()
    _print_functions(profile, everything)
    share = Column("share", is_figure=True)
    hottest = [(f"{part:.1%}", line) for line, part in profile.hottest_lines().items()]
    _print_lines("the hottest lines", share, first(hottest))
    whole = profile.allocated.total()
    allocating = [
        (f"{size:,}", line)
        for line, size in profile.allocated.most_common()
        if everything or size >= _LEAST_SHARE * whole
    ]
    _print_lines("lines that allocate", Column("bytes", is_figure=True), first(allocating))
    slow = [(f"{part:.1%}", line, why.value) for line, (part, why) in profile.slow_lines().items()]
    for why in dict.fromkeys(why for _, _, why in slow):
        rows = [(part, line) for part, line, cause in slow if cause == why]
        _print_lines(f"built lines that leave the fast path for {why}", share, first(rows))

    notes = list(advice(profile))[:_MOST_ADVICE]
    if not profile.has_lines and profile.inlined:
        names = ", ".join(sorted(function.name for function in profile.inlined))
        notes.append(
            f"These are too small to time here, so their callers have their share: {names}"
        )
    if notes:
        print()
    for note in notes:
        tables.paragraph(note)


def _line_fields(line: Line) -> dict[str, Any]:
    return {"file": line.function.file, "line": line.number, "function": line.function.name}


def print_json(profile: Profile, is_emulated: bool) -> None:
    """Print all of it."""
    shares, slow = profile.hottest_lines(), profile.slow_lines()
    report = {
        "emulated": is_emulated,
        "seconds": profile.seconds,
        "functions": [
            {
                "name": function.name,
                "file": function.file,
                "line": function.line,
                "share": share,
                "built": function.kind is Kind.BUILT,
                "code_bytes": function.code_bytes,
            }
            for function, share in profile.shares().items()
        ],
        "lines": [
            {
                **_line_fields(line),
                "share": shares.get(line, 0.0),
                "bytes_allocated": profile.allocated[line],
                "slow_path": slow[line][1].value if line in slow else None,
            }
            for line in dict.fromkeys([*shares, *profile.allocated, *slow])
        ],
        "advice": list(advice(profile)),
    }
    print(json.dumps(report, indent=2))


def flame(profile: Profile, title: str) -> str:
    """The stacks, in speedscope's own format."""
    stacks = {stack: seconds for stack, seconds in profile.stacks.items() if seconds}
    numbers: dict[Function, int] = {}
    samples = [[numbers.setdefault(each, len(numbers)) for each in stack] for stack in stacks]
    frames = [{"name": each.name, "file": each.file, "line": each.line} for each in numbers]
    sampled = {
        "type": "sampled",
        "name": title,
        "unit": "seconds",
        "startValue": 0,
        "endValue": profile.seconds,
        "samples": samples,
        "weights": list(stacks.values()),
    }
    document = {"$schema": _SPEEDSCOPE_SCHEMA, "shared": {"frames": frames}, "profiles": [sampled]}
    return json.dumps(document) + "\n"
