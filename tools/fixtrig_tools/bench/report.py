"""Showing the results, to people and to programs."""

import dataclasses
import json
import math
import statistics
import sys

from rich import box
from rich.console import Console
from rich.table import Table

from fixtrig_tools.bench.measure_calls import Row
from fixtrig_tools.bench.measure_costs import CostRow
from fixtrig_tools.bench.measure_programs import ProgramRow, Way
from fixtrig_tools.bench.runner import Results
from fixtrig_tools.bench.stopwatch import Time

_NONE = "-"
_GROUPS = {
    "programs": "tuned step",
    "untuned": "untuned program",
    "objects": "untuned, with\nsmall objects",
    "application": "application,\nfor a frame",
}


def print_json(results: Results) -> None:
    """Print the results as one JSON object."""
    print(json.dumps(dataclasses.asdict(results), indent=2))


def _cycles(time: Time | None) -> str:
    return f"{time.cycles:,.0f}" if time and time.cycles is not None else _NONE


def _us(time: Time | None) -> str:
    return f"{time.us:,.1f}" if time else _NONE


def _error(row: Row | ProgramRow) -> str:
    size = f"{row.worst_error:,.0f}" if row.worst_error >= 10 else f"{row.worst_error:.2g}"
    return size + row.error_unit.replace("°", " deg")


def _table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, padding=0, show_edge=False)
    for column, heading in enumerate(headings):
        table.add_column(heading, justify="right" if column else "left", no_wrap=True)
    return table


def _calls(rows: list[Row]) -> Table:
    floats = ("float\ncycles", "float\nus", "times\nfaster")
    table = _table("function", "cycles", "us", *floats, "bytes", "worst\nerror", "same as\nhost")
    for row in rows:
        table.add_row(
            row.label,
            _cycles(row.time),
            _us(row.time),
            _cycles(row.float_time),
            _us(row.float_time),
            f"{row.ratio:.2f}" if row.ratio else _NONE,
            f"{row.bytes_allocated:.0f}",
            _error(row),
            "yes" if row.matches_host else "NO",
            style=None if row.matches_host else "bold red",
        )
    return table


def _blocks(rows: list[Row]) -> Table:
    further = ("each further\nitem", "the same, at\n10x the size")
    table = _table("block, in cycles", *further, "viper kernel:\na call", "viper kernel:\nan item")
    for row in rows:
        times = (row.further_item, row.further_item_at_10x, row.viper_time, row.viper_further_item)
        table.add_row(row.label, *map(_cycles, times))
    return table


def _growth(label: str, growth: dict[int, Time]) -> Table:
    table = _table(f"{label}, by size", "cycles", "us", "cycles /\n(n log2 n)")
    for items, time in growth.items():
        share = f"{time.cycles / (items * math.log2(items)):.1f}" if time.cycles else _NONE
        table.add_row(str(items), _cycles(time), _us(time), share)
    return table


def _programs(group: str, rows: list[ProgramRow]) -> Table:
    ways = ("as typed\ncycles", "times\nfaster", "built\ncycles", "times\nfaster")
    table = _table(group, "original\ncycles", *ways, "worst\nerror", "same as\nhost")
    for row in rows:
        cells = [_cycles(row.floats.time if row.floats else None)]
        for way in (row.as_typed, row.built):
            cells += [
                _cycles(way.time if way else None),
                f"{way.ratio:.1f}" if way and way.ratio else _NONE,
            ]
        cells += [_error(row), "yes" if row.matches_host else "NO"]
        table.add_row(row.label, *cells, style=None if row.matches_host else "bold red")
    return table


def _summary(built: list[Way], places: int = 1) -> str:
    ratios = [way.ratio for way in built if way.ratio]
    if len(ratios) < 2:
        return ""
    code = statistics.mean(way.code_bytes or 0 for way in built)
    return (
        f"Built: a median of {statistics.median(ratios):.{places}f} times the original, "
        f"{min(ratios):.{places}f} at worst, in {code:,.0f} bytes on average.\n"
    )


def _code_growth(row: ProgramRow) -> str:
    built, typed = (way.code_bytes if way else None for way in (row.built, row.as_typed))
    if not built or not typed:
        return ""
    return f"Built: {built:,} bytes, {built / typed:.1f} times the {typed:,} of its bytecode.\n"


def _built_floats(rows: list[ProgramRow]) -> Table:
    cycles = ("as typed\ncycles", "built\ncycles", "times\nfaster")
    table = _table("original, with @fast\non every function", *cycles, "allocated", "code")
    for row in rows:
        if row.floats and (built := row.built_floats):
            table.add_row(
                row.label,
                _cycles(row.floats.time),
                _cycles(built.time),
                f"{built.ratio:.2f}" if built.ratio else _NONE,
                f"{built.bytes_allocated:,.0f}",
                f"{built.code_bytes:,}",
            )
    return table


def _costs(rows: list[CostRow]) -> Table:
    table = _table("built code", "", "cycles", "us", "bytes", "same as\nhost")
    table.columns[1].justify = "left"
    for row in rows:
        cells = [_cycles(row.time), f"{row.time.us:.2f}", f"{row.bytes_allocated:.0f}"]
        cells.append("yes" if row.matches_host else "NO")
        title = row.title.replace("`", "")
        table.add_row(row.label, title, *cells, style=None if row.matches_host else "bold red")
    return table


def _program_memory(rows: list[ProgramRow]) -> Table:
    kinds, names = ("allocated", "code"), ("original", "as typed", "built")
    table = _table("program, in bytes", *(f"{kind}:\n{name}" for kind in kinds for name in names))
    for row in rows:
        ways = (row.floats, row.as_typed, row.built)
        sizes = [way and way.bytes_allocated for way in ways]
        sizes += [way and way.code_bytes for way in ways]
        table.add_row(row.label, *(_NONE if size is None else f"{size:,.0f}" for size in sizes))
    return table


def print_tables(results: Results) -> None:
    """Print the results for a person, with the board they are from and any call that lost."""
    # Wider than any table, so that a narrow terminal wraps lines and no figure is cut.
    console = Console(file=sys.stdout, width=120, highlight=False, markup=False)
    clock = f"{results.clock_hz / 1e6:g} MHz" if results.clock_hz else "clock unknown"
    emulated = " (emulated: these are not figures from hardware)" if results.emulated else ""
    console.print(f"{results.board}{emulated}\n{results.firmware}, {clock}\n")
    if results.rows:
        console.print(_calls(results.rows), "")
    if blocks := [row for row in results.rows if row.further_item or row.viper_time]:
        console.print(_blocks(blocks), "")
    for row in results.rows:
        if row.growth:
            console.print(_growth(row.name, row.growth), "")
    if results.costs:
        console.print(_costs(results.costs), "")
    for group, heading in _GROUPS.items():
        if rows := [row for row in results.programs if row.name.startswith(f"{group}.")]:
            built = [row.built for row in rows if row.built]
            summary = _code_growth(rows[0]) if group == "application" else _summary(built)
            console.print(_programs(heading, rows), summary)
    if built := [row.built_floats for row in results.programs if row.built_floats]:
        console.print(_built_floats(results.programs), _summary(built, places=2))
    if results.programs:
        console.print(_program_memory(results.programs), "")
    console.print(
        "Times and bytes are for one call, less the loop, as a mean over everyday inputs."
        "\nThe worst error is over inputs of that kind, and a program's is against its original."
        "\nAn LSB is 1/65536."
    )
    if slower := [row.label for row in results.rows if row.ratio and row.ratio < 1]:
        console.print(f"Slower than floats: {', '.join(slower)}")
