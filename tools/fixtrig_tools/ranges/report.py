"""Showing the quantities, with those that need attention first."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fixtrig import TURN
from fixtrig_tools import tables
from fixtrig_tools.ranges import formats
from fixtrig_tools.ranges.angles import Unit
from fixtrig_tools.ranges.formats import Q16_BITS
from fixtrig_tools.ranges.quantities import Quantity
from fixtrig_tools.tables import Column

_MOST_ROWS = 15  # of each table
_TURNS = {Unit.RADIANS: math.tau, Unit.DEGREES: 360}
_NAME = Column("name", keeps_end=True)
_WHERE = Column("where", keeps_end=True, yields_first=True)
_LEGEND = """With n bits, a value x becomes the integer round(x * 2**n).
To multiply by it, write mulq(a, x, n). Values that you add need the same n."""
_PAST_MULQ = "Past 30 bits, write (a * x + 2 ** (n - 1)) >> n in place of mulq."
_NO_FORMAT = (
    "Where the bits are none, one integer of 31 bits cannot hold both the largest value and the "
    "smallest that matters. Give a list's items bits of their own, use Int64, or keep the floats."
)


def ordered(quantities: Sequence[Quantity]) -> list[Quantity]:
    """What no format serves, then what Q16.16 does not, then the rest; and each in file order."""

    def rank(each: Quantity) -> tuple[bool, bool, bool, str, int]:
        return (
            each.fits_q16,
            each.fraction_bits is not None,
            each.is_parameter,
            each.file,
            each.line,
        )

    return sorted(quantities, key=rank)


def _suits_our_angles(each: Quantity) -> bool:
    if each.angle is None:
        return False
    return each.need is None or 2**each.need.bits <= TURN / _TURNS[each.angle]


def _integer(each: Quantity) -> int | None:
    """What to write for a constant, with its fraction bits."""
    if each.constant is None or each.fraction_bits is None:
        return None
    return formats.integer(each.constant, each.fraction_bits)


def _as_angle(each: Quantity) -> int | None:
    """What to write for a constant, as one of fixtrig's angles."""
    if each.constant is None or each.angle is None:
        return None
    return round(each.constant / _TURNS[each.angle] * TURN)


def _why(each: Quantity) -> str:
    assert each.need
    if each.need.bits <= Q16_BITS and each.fraction_bits is not None:
        reason = f"it reaches {each.largest:.3g}"
    elif each.fraction_bits is None:
        reason = f"it needs both {each.need.amount:.2g} and {each.largest:.2g}"
    else:
        reason = f"{each.need.cause.value} {each.need.amount:.3g}"
    if (integer := _integer(each)) is not None:
        return f"for {each.constant:.6g}, write {integer}"
    return reason


def _use(each: Quantity) -> str:
    if _suits_our_angles(each):
        return "an angle" if each.constant is None else f"the angle {_as_angle(each)}"
    return "" if each.constant is None else f"write {_integer(each)}"


def _where(each: Quantity) -> str:
    return f"{Path(each.file).name}:{each.line}"


def _show(columns: list[Column], rows: list[list[str]], everything: bool) -> None:
    shown = rows if everything or len(rows) <= _MOST_ROWS + 1 else rows[:_MOST_ROWS]
    tables.show(columns, shown)
    if len(shown) < len(rows):
        print(f"({len(rows) - len(shown)} more: --all)")


def print_text(quantities: list[Quantity], literals: list[Quantity], everything: bool) -> None:
    """Print a table of what Q16.16 does not serve, and one of what it does."""
    if not quantities and not literals:
        print("No variable or attribute held a float.")
        return
    unfit = [each for each in ordered([*quantities, *literals]) if not each.fits_q16]
    if unfit:
        print(f"Q16.16 (16 fraction bits) does not serve these {len(unfit)}:\n")
        rows = [
            [
                f"{each.name} (angle)" if each.angle else each.name,
                _where(each),
                "none" if each.fraction_bits is None else str(each.fraction_bits),
                _why(each),
            ]
            for each in unfit
        ]
        _show(
            [_NAME, _WHERE, Column("bits", is_figure=True), Column("why", is_whole=True)],
            rows,
            everything,
        )
        print()
        print(_LEGEND)
        if any((each.fraction_bits or 0) > formats.MOST_FOR_MULQ for each in unfit):
            print(_PAST_MULQ)
        if any(each.fraction_bits is None for each in unfit):
            tables.paragraph(_NO_FORMAT)

    fit = [
        each for each in ordered([*quantities, *(literals if everything else [])]) if each.fits_q16
    ]
    if fit:
        fit.sort(key=lambda each: each.is_parameter or not _use(each))
        heading = f"Q16.16, in which 65536 is 1.0, serves these {len(fit)}:\n"
        print(f"\n{heading}" if unfit else heading)
        rows = [
            [each.name, _where(each), f"{each.largest:.3g}", f"{each.smallest:.3g}", _use(each)]
            for each in fit
        ]
        sizes = [Column(title, is_figure=True) for title in ("largest", "smallest")]
        _show([_NAME, _WHERE, *sizes, Column("use", is_whole=True)], rows, everything)
        if any(map(_suits_our_angles, fit)):
            print()
            tables.paragraph("For an angle, use fixtrig's own unit, of which 2**24 make a turn.")


def _fields(each: Quantity) -> dict[str, Any]:
    return {
        "name": each.name,
        "file": each.file,
        "line": each.line,
        "largest": each.largest,
        "smallest": each.smallest,
        "fits_q16": each.fits_q16,
        "fraction_bits": each.fraction_bits,
        "is_angle": each.angle is not None,
        "constant": each.constant,
        "integer": _integer(each),
        "integer_as_angle": _as_angle(each),
    }


def print_json(quantities: list[Quantity], literals: list[Quantity]) -> None:
    """Print all of them."""
    report = {
        "quantities": [_fields(each) for each in ordered(quantities)],
        "literals": [_fields(each) for each in ordered(literals)],
    }
    print(json.dumps(report, indent=2))
