"""Plain tables and paragraphs for stdout, which fit a terminal and show any name as text."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

_WIDTH = 79
_GAP = "  "
_CUT = "..."
_NARROWEST = 16  # of a column that is cut


class Column(NamedTuple):
    """A column's title. A figure is set right. Neither that nor one that `is_whole` is ever cut.

    If a table is too wide, a column that `yields_first` is cut, and then the widest. Each cell
    loses its end, unless the column `keeps_end`, as one of paths should.
    """

    title: str
    is_figure: bool = False
    is_whole: bool = False
    keeps_end: bool = False
    yields_first: bool = False


def _printable(text: str) -> str:
    """With each character that a terminal would act on as an escape."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _fitted(text: str, width: int, column: Column) -> str:
    if cell_len(text) > width:
        while cell_len(text) > width - len(_CUT):
            text = text[1:] if column.keeps_end else text[:-1]
        text = _CUT + text if column.keeps_end else text + _CUT
    padding = " " * (width - cell_len(text))
    return padding + text if column.is_figure else text + padding


def _widths(columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> list[int]:
    widths = [max(map(cell_len, cells)) for cells in zip(*rows, strict=True)]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > _WIDTH:
        cuttable = [
            index
            for index, column in enumerate(columns)
            if not (column.is_figure or column.is_whole) and widths[index] > _NARROWEST
        ]
        if not cuttable:
            break
        # One that yields first does so until it is half as wide as the widest other.
        widest = max(cuttable, key=lambda at: widths[at] * (2 if columns[at].yields_first else 1))
        widths[widest] -= 1
    return widths


def show(columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> None:
    """Print the columns' titles, and then each row on one line."""
    cells = [[_printable(cell) for cell in row] for row in [[c.title for c in columns], *rows]]
    widths = _widths(columns, cells)
    for row in cells:
        print(_GAP.join(map(_fitted, row, widths, columns)).rstrip())


def paragraph(text: str, indent: str = "") -> None:
    """Print some text on as many lines as it needs."""
    lines = textwrap.wrap(_printable(text), _WIDTH - len(indent), break_on_hyphens=False)
    print(textwrap.indent("\n".join(lines), indent))
