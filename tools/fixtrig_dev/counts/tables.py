"""The tables that a page can ask for, in Markdown.

Each takes the counts, and the names that the marker gives: labels of rows, or modules. With no
names it has every row.
"""

import math
import re
import statistics
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from fixtrig_dev.counts.file import Counts
from fixtrig_tools.bench.programs import PROGRAMS
from fixtrig_tools.errors import ToolError

_TITLES = {program.label: program.title for program in PROGRAMS}
_OUR_WAYS = ("as typed", "built")
Cell = str | float | None


def _markdown(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    def line(cells: Sequence[Cell]) -> str:
        texts = (f"{cell:,.0f}" if isinstance(cell, int | float) else cell or "" for cell in cells)
        return f"| {' | '.join(texts)} |"

    rule = ["---", *["---:"] * (len(headings) - 1)]
    return "\n".join(map(line, [headings, rule, *rows]))


def _chosen(rows: dict[str, Any], names: Sequence[str]) -> list[tuple[str, Any]]:
    chosen = []
    for name in names:
        found = [
            (label, row)
            for label, row in rows.items()
            if name in (label, label.rpartition(".")[0] or "fixtrig")
        ]
        if not found:
            raise ToolError(f"the counts have no row or module {name}; run `make counts`")
        chosen += found
    return chosen or list(rows.items())


def gain(row: dict[str, Any], way: str = "") -> float:
    """How many times as fast as the floats a call is, or a program in one of its ways."""
    if not row["floats"]:
        raise ToolError("a new row has no floats yet; run `make counts` for it without --ours")
    return float(row["floats"]["cycles"] / row["ours"][f"{way} cycles".lstrip()])


def _times(ratio: float) -> str:
    return f"{ratio:.0f}" if ratio >= 100 else f"{ratio:.1f}"


def _error(row: dict[str, Any]) -> str:
    size, unit = row["error"]
    places = max(0, 1 - math.floor(math.log10(size))) if size else 0  # for two figures
    return f"{size:,.{places}f}{unit.replace('um', 'µm')}"


def _medians(rows: Sequence[tuple[str, Any]]) -> list[str]:
    medians = (statistics.median(gain(row, way) for _, row in rows) for way in _OUR_WAYS)
    return [f"**{_times(median)}**" for median in medians]


def gains(counts: Counts, names: Sequence[str]) -> str:
    """How many times as fast as floats each program is. The median is of all, named or not."""
    rows = [
        [_TITLES[label], *(_times(gain(row, way)) for way in _OUR_WAYS)]
        for label, row in _chosen(counts["programs"], names)
    ]
    every = _chosen(counts["programs"], [])
    rows.append([f"**the median of {len(every)} programs**", *_medians(every)])
    return _markdown(["times as fast as floats", *_OUR_WAYS], rows)


def programs(counts: Counts, names: Sequence[str]) -> str:
    """The cycles of each program, each way."""
    chosen = _chosen(counts["programs"], names)
    rows: list[list[Cell]] = []
    for label, row in chosen:
        rows.append([f"`{label}`: {_TITLES[label]}", row["floats"].get("cycles")])
        for way in _OUR_WAYS:
            rows[-1] += [row["ours"][f"{way} cycles"], _times(gain(row, way))]
        rows[-1].append(_error(row))
    as_typed, built = _medians(chosen)
    rows.append(["**median**", None, None, as_typed, None, built, None])
    ways = (heading for way in _OUR_WAYS for heading in (way, "times as fast"))
    return _markdown(["cycles for one step", "floats", *ways, "worst error"], rows)


def program_bytes(counts: Counts, names: Sequence[str]) -> str:
    """What each program allocates in a step, and the size of its .mpy."""
    rows = []
    for label, row in _chosen(counts["programs"], names):
        rows.append([f"`{label}`"])
        for kind in ("allocated", "code"):
            rows[-1] += [row["floats"][kind], *(row["ours"][f"{w} {kind}"] for w in _OUR_WAYS)]
    headings = ["bytes", "allocated: floats", *_OUR_WAYS, "code: floats", *_OUR_WAYS]
    return _markdown(headings, rows)


def _call_name(label: str) -> str:
    name, _, items = label.partition(" x")
    return f"`{name}`, {int(items):,} items" if items else f"`{name}`"


def calls(counts: Counts, names: Sequence[str]) -> str:
    """Each call against its floats."""
    headings = ["call", "cycles", "floats", "times as fast", "bytes allocated", "worst error"]
    rows = []
    for label, row in _chosen(counts["calls"], names):
        ours, ratio = row["ours"], _times(gain(row))
        cycles = [ours["cycles"], row["floats"]["cycles"]]
        rows.append([_call_name(label), *cycles, ratio, ours["allocated"], _error(row)])
    return _markdown(headings, rows)


def blocks(counts: Counts, names: Sequence[str]) -> str:
    """What an item of a block costs, and what the viper kernel does where there is no Thumb."""
    columns = {
        "item cycles": "each further item",
        "item cycles at 10x": "the same, at 10 times the size",
        "viper cycles": "viper kernel: the call",
        "viper item cycles": "viper kernel: each further item",
    }
    chosen = [(label, row["ours"]) for label, row in _chosen(counts["calls"], names)]
    used = [column for column in columns if any(column in ours for _, ours in chosen)]
    rows = [
        [_call_name(label), *map(ours.get, used)] for label, ours in chosen if ours.keys() & used
    ]
    return _markdown(["cycles", *map(columns.__getitem__, used)], rows)


def growth(counts: Counts, names: Sequence[str]) -> str:
    """How the time of a call grows with its size."""
    rows: list[list[Cell]] = []
    for label, row in _chosen(counts["calls"], names):
        for name, cycles in row["ours"].items():
            if size := re.fullmatch(r"cycles at (\d+)", name):
                n, call = int(size[1]), label.partition(" ")[0]
                rows.append([f"`{call}`", n, cycles, f"{cycles / (n * math.log2(n)):.1f}"])
    return _markdown(["call", "n", "cycles", "cycles / (n log2 n)"], rows)


def memory(counts: Counts, names: Sequence[str]) -> str:
    """The flash and heap of each import, for each way of installing."""
    ways = {"frozen": "frozen", "mpy": "`.mpy`", "source": "source"}
    headings = (heading for way in ways.values() for heading in (f"{way}: flash", "heap"))
    rows = [
        [f"`{module}`", *(row[way][kind] for way in ways for kind in ("flash", "heap"))]
        for module, row in _chosen(counts["memory"], names)
    ]
    return _markdown(["import", *headings], rows)


TABLES: dict[str, Callable[[Counts, Sequence[str]], str]] = {
    table.__name__: table
    for table in (gains, programs, program_bytes, calls, blocks, growth, memory)
}
