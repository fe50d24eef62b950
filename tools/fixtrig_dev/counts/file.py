"""docs/counts.json: what the emulated Pico counted, as `make counts` and `make footprint` left it.

"calls", "programs" and "costs" hold a row for each label of the bench. In a row, "ours" holds the
counts that `make speed` guards, and "floats" those of the baseline, if it has one. Less is better
for all of them. "versus" holds each step's counts through each back end, and in C.
"""

import json
from typing import Any

from fixtrig_tools import project
from fixtrig_tools.bench import runner
from fixtrig_tools.bench.measure_calls import Row
from fixtrig_tools.bench.measure_costs import CostRow
from fixtrig_tools.bench.measure_programs import ProgramRow, Way
from fixtrig_tools.bench.stopwatch import Time

PATH = project.CHECKOUT / "docs/counts.json"
Counts = dict[str, dict[str, Any]]  # by section, and then by label
TIMED = ("programs", "costs", "calls")


def read() -> Counts:
    """The committed counts."""
    counts: Counts = json.loads(PATH.read_text(encoding="utf-8"))
    return counts


def write(counts: Counts) -> None:
    """Save counts with a row to a line, so that a diff shows what changed."""
    sections = []
    for section, rows in counts.items():
        lines = (
            f'    "{key}": {json.dumps(row, ensure_ascii=False)}' for key, row in rows.items()
        )
        sections.append(f'  "{section}": {{\n' + ",\n".join(lines) + "\n  }")
    PATH.write_text("{\n" + ",\n".join(sections) + "\n}\n", encoding="utf-8")


def _cycles(times: dict[str, Time | None]) -> dict[str, float]:
    """A small count keeps a decimal place, or rounding alone could move it by 3%."""
    cycles = {name: time.cycles for name, time in times.items() if time and time.cycles}
    return {name: round(count, 1 if count < 100 else None) for name, count in cycles.items()}


def _error(row: Row | ProgramRow) -> list[float | str]:
    return [float(f"{row.worst_error:.3g}"), row.error_unit]


def _call(row: Row) -> dict[str, Any]:
    times = {
        "cycles": row.time,
        "item cycles": row.further_item,
        "item cycles at 10x": row.further_item_at_10x,
        "viper cycles": row.viper_time,
        "viper item cycles": row.viper_further_item,
    } | {f"cycles at {size}": time for size, time in (row.growth or {}).items()}
    return {
        "ours": _cycles(times) | {"allocated": round(row.bytes_allocated)},
        "floats": _cycles({"cycles": row.float_time}),
        "error": _error(row),
    }


def _way(way: Way | None, prefix: str = "") -> dict[str, float]:
    if way is None:
        return {}
    sizes = {"allocated": round(way.bytes_allocated), "code": way.code_bytes or 0}
    return {prefix + name: n for name, n in (_cycles({"cycles": way.time}) | sizes).items()}


def _program(row: ProgramRow) -> dict[str, Any]:
    port = _way(row.as_typed, "as typed ") | _way(row.built, "built ")
    return {
        "ours": port | _way(row.built_floats, "built floats "),
        "floats": _way(row.floats),
        "error": _error(row),
    }


def _cost(row: CostRow) -> dict[str, Any]:
    cycles = _cycles({"cycles": row.time}) or {"cycles": 0}  # a construct may cost nothing
    return {"ours": cycles | {"allocated": round(row.bytes_allocated)}, "floats": {}}


def of_forms(forms: dict[str, Way]) -> dict[str, Any]:
    """A step's row in "versus"."""
    return {form: _way(way) for form, way in forms.items()}


def of(results: runner.Results) -> Counts:
    """The counts in a run of the bench."""
    return {
        "board": {
            "firmware": results.firmware.partition(" on ")[0],  # less the day of its build
            "clock_hz": results.clock_hz,
        },
        "programs": {row.label: _program(row) for row in results.programs},
        "costs": {row.label: _cost(row) for row in results.costs},
        "calls": {row.label: _call(row) for row in results.rows},
    }


def merged(old: Counts, new: Counts) -> Counts:
    """The old counts with the new over them, in the bench's order, less rows that it has lost."""
    counts = old | new
    for section in TIMED:
        rows = old[section] | new[section]
        for label in new[section].keys() & old[section].keys():
            rows[label] = rows[label] | {
                "floats": rows[label]["floats"] or old[section][label]["floats"]
            }
        labels = (case.label for case in runner.select([]))
        counts[section] = {label: rows[label] for label in labels if label in rows}
    return counts
