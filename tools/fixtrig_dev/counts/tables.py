"""The tables that a page can ask for, in Markdown.

Each takes the counts, and the names that the marker gives: labels of rows, or modules. With no
names it has every row.
"""

import math
import re
import statistics
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from fixtrig_dev.counts.file import Counts
from fixtrig_tools.bench.costs import COSTS
from fixtrig_tools.bench.programs import PROGRAMS
from fixtrig_tools.errors import ToolError

_TITLES = {case.label: case.title for case in PROGRAMS} | {c.label: c.title for c in COSTS}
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


def in_group(counts: Counts, *groups: str) -> dict[str, Any]:
    """The rows of the programs in these groups, as `Program.group` names them."""
    for group in groups:
        if not any(program.group == group for program in PROGRAMS):
            raise ToolError(f"there is no group of programs called {group}")
    labels = [program.label for program in PROGRAMS if program.group in groups]
    return dict(_chosen(counts["programs"], labels))


def _kilobytes(size: float) -> str:
    return f"{size / 1024:.1f} KB"


def _headline_row(kind: str, rows: Collection[dict[str, Any]]) -> list[Cell]:
    gains = [gain(row, "built") for row in rows]
    median = f"**{_times(statistics.median(gains))}**"
    spread = [_times(min(gains)), _times(max(gains))] if len(rows) > 1 else [None, None]
    codes = (statistics.mean(row["ours"][f"{way} code"] for row in rows) for way in _OUR_WAYS)
    return [f"{len(rows)} {kind}", median, *spread, *map(_kilobytes, codes)]


def headline(counts: Counts, names: Sequence[str]) -> str:
    """The gain of each group of programs when built, the untuned first."""
    kinds = {
        "programs with classes and lists, ported with no tuning": ("untuned", "objects"),
        "application with `asyncio` and a display, ported likewise": ("application",),
        "inner loops, written for `@fast`": ("programs",),
    }
    rows = [_headline_row(kind, in_group(counts, *kinds[kind]).values()) for kind in kinds]
    gains = ["times as fast, on an emulated Pico", "median", "worst", "best"]
    return _markdown([*gains, "mean size before", "after"], rows)


def programs(counts: Counts, names: Sequence[str]) -> str:
    """The cycles of each program in the group that is named, each way."""
    (group,) = names
    chosen = in_group(counts, group)
    rows: list[list[Cell]] = []
    for label, row in chosen.items():
        rows.append([f"`{label}`: {_TITLES[label]}", row["floats"].get("cycles")])
        for way in _OUR_WAYS:
            rows[-1] += [row["ours"][f"{way} cycles"], _times(gain(row, way))]
        rows[-1].append(_error(row))
    gains = [[gain(row, way) for row in chosen.values()] for way in _OUR_WAYS]
    for name, figures in (("median", map(statistics.median, gains)), ("worst", map(min, gains))):
        as_typed, built = (f"**{_times(figure)}**" for figure in figures)
        rows.append([f"**{name}**", None, None, as_typed, None, built, None])
    ways = (heading for way in _OUR_WAYS for heading in (way, "times as fast"))
    return _markdown(["cycles for one step", "original", *ways, "worst error"], rows)


def program_bytes(counts: Counts, names: Sequence[str]) -> str:
    """What each program in the group that is named allocates in a step, and its code's size."""
    (group,) = names
    rows = []
    for label, row in in_group(counts, group).items():
        rows.append([f"`{label}`"])
        for kind in ("allocated", "code"):
            rows[-1] += [row["floats"][kind], *(row["ours"][f"{w} {kind}"] for w in _OUR_WAYS)]
    means = map(statistics.mean, zip(*(row[1:] for row in rows), strict=True))
    headings = ["bytes", "allocated: original", *_OUR_WAYS, "code: original", *_OUR_WAYS]
    return _markdown(headings, [*rows, ["**mean**", *(f"**{mean:,.0f}**" for mean in means)]])


def application(counts: Counts, names: Sequence[str]) -> str:
    """A frame of the application each way, and the size of its code."""
    (row,) = in_group(counts, "application").values()
    cycles, allocated, code = (
        [row["floats"][kind], *(row["ours"][f"{way} {kind}"] for way in _OUR_WAYS)]
        for kind in ("cycles", "allocated", "code")
    )
    gains = [f"**{_times(gain(row, way))}**" for way in _OUR_WAYS]
    growth = row["ours"]["built code"] / row["ours"]["as typed code"]
    rows = [
        ["cycles for a frame", *cycles],
        ["times as fast", None, *gains],
        ["bytes allocated in a frame", *allocated],
        ["bytes of code", *code],
        ["times its bytecode", None, None, f"**{_times(growth)}**"],
        ["worst error", None, _error(row), _error(row)],
    ]
    return _markdown(["", "original", *_OUR_WAYS], rows)


def built_floats(counts: Counts, names: Sequence[str]) -> str:
    """Each float original as typed, and built with every function treated as decorated."""
    rows: list[list[Cell]] = []
    gains = []
    for label, row in _chosen(counts["programs"], names):
        gains.append(gain(row, "built floats"))
        typed, ours = row["floats"], row["ours"]
        cycles = [typed["cycles"], ours["built floats cycles"]]
        allocated = [typed["allocated"], ours["built floats allocated"]]
        code = ours["built floats code"]
        rows.append([f"`{label}`", *cycles, f"{gains[-1]:.2f}", *allocated, code])
    for name, figure in (("median", statistics.median(gains)), ("worst", min(gains))):
        rows.append([f"**{name}**", None, None, f"**{figure:.2f}**", None, None, None])
    headings = ["original", "cycles: as typed", "built", "times as fast"]
    return _markdown([*headings, "bytes allocated: as typed", "built", "bytes of code"], rows)


def costs(counts: Counts, names: Sequence[str]) -> str:
    """What constructs cost when built."""
    rows = [
        [_TITLES[label], row["ours"]["cycles"], row["ours"]["allocated"]]
        for label, row in _chosen(counts["costs"], names)
    ]
    return _markdown(["built", "cycles", "bytes allocated"], rows)


def versus(counts: Counts, names: Sequence[str]) -> str:
    """Each step through LLVM against the same in C, and through viper against the floats."""
    rows: list[list[Cell]] = []
    gains = []
    for label, row in _chosen(counts["versus"], names):
        llvm, viper, c = (row.get(form, {}).get("cycles") for form in ("llvm", "viper", "c"))
        gains.append(counts["programs"][label]["floats"]["cycles"] / viper)
        rows.append([f"`{label}`", llvm, c, c and f"{llvm / c:.2f}", viper, _times(gains[-1])])
    rows.append(["**median**", None, None, None, None, f"**{_times(statistics.median(gains))}**"])
    headings = ["cycles", "LLVM", "C", "LLVM's time over C's", "viper", "times as fast as floats"]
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
    for table in (
        headline,
        programs,
        program_bytes,
        application,
        built_floats,
        costs,
        versus,
        calls,
        blocks,
        growth,
        memory,
    )
}
