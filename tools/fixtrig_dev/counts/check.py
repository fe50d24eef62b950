"""Holding new counts against the committed ones."""

from collections.abc import Iterator

from rich.table import Column, Table

from fixtrig_dev.counts.file import TIMED, Counts

MOST_PERCENT_WORSE = 3


def _pairs(
    old: Counts, new: Counts
) -> Iterator[tuple[str, str, float | None, float, float | None]]:
    """For each of our counts: its row and name, its old and new values, and the floats' cycles."""
    for section in TIMED:
        for label, row in new[section].items():
            before = old[section].get(label, {"ours": {}, "floats": {}})
            for name, count in row["ours"].items():
                yield label, name, before["ours"].get(name), count, before["floats"].get("cycles")


def faults(old: Counts, new: Counts) -> list[str]:
    """A line for each of our counts that is too much worse, or that was never committed."""
    return [
        f"{label}: {name} {count:,}, " + ("not yet counted" if was is None else f"up from {was:,}")
        for label, name, was, count, _ in _pairs(old, new)
        if was is None or 100 * count > (100 + MOST_PERCENT_WORSE) * was
    ]


def comparison(old: Counts, new: Counts) -> Table:
    """Each new count beside the committed one."""
    figures = ("committed", "now", "change", "times floats")
    columns = (Column(heading, justify="right") for heading in figures)
    table = Table("", "count", *columns, box=None, pad_edge=False)
    for label, name, was, count, floats in _pairs(old, new):
        if was == count == 0:
            continue
        is_whole_call = name in (
            "cycles",
            "as typed cycles",
            "built cycles",
            "built floats cycles",
        )
        table.add_row(
            label,
            name,
            "" if was is None else f"{was:,}",
            f"{count:,}",
            f"{count / was - 1:+.1%}" if was and was != count else "",
            f"{floats / count:.1f}" if floats and is_whole_call else "",
        )
    return table
