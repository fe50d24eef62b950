"""Gathering a run's records into quantities, and finding the least that each must keep."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from fixtrig_tools.ranges import angles, formats
from fixtrig_tools.ranges.formats import Cause, Need
from fixtrig_tools.ranges.hooks import Site
from fixtrig_tools.ranges.records import MATRIX_SLOTS, SHARED_SLOT, SITE_SHIFT, Record

_SETTLED_SPREAD = 16  # a value has settled if, late in the run, it keeps within this factor
# Beside a list's largest item, less than this is a float's own rounding, as with sin(pi).
_NOISE = 2**-22


@dataclass(frozen=True)
class Quantity:
    """A variable, an attribute or a number in the source. A `constant` has one value."""

    name: str
    file: str
    line: int
    largest: float
    smallest: float
    need: Need | None
    constant: float | None = None
    angle: angles.Unit | None = None
    is_parameter: bool = False

    @cached_property
    def fraction_bits(self) -> int | None:
        """As `formats.fraction_bits` gives them."""
        return formats.fraction_bits(self.largest, self.need)

    @property
    def fits_q16(self) -> bool:
        """Whether Q16.16 serves."""
        return self.fraction_bits == formats.Q16_BITS


class _Seen(NamedTuple):
    site: Site
    slot: int
    record: Record


def _step_need(record: Record) -> Need:
    """That of a running sum with these steps.

    A steady step, as in `t += dt`, is rounded the same way each time, so it must be nearly exact.
    Steps that vary, or that have died away to under half of their mean, may be coarser.
    """
    if not record.has_changed:
        return formats.to_write(record.first, Cause.STEPS)
    low, high = record.late
    is_steady = high <= low * (1 + formats.STEP_TOLERANCE)  # so its errors do not cancel
    tolerance = (
        formats.TOLERANCE if is_steady and high >= record.mean / 2 else formats.STEP_TOLERANCE
    )
    return formats.to_resolve(record.mean or record.smallest, Cause.STEPS, tolerance)


def _varies(seen: _Seen) -> bool:
    return seen.record.has_changed and not seen.site.is_setting


def _slot_needs(seen: Sequence[_Seen], cause: Cause) -> Iterator[Need]:
    """Those of a scalar, or of one item of a list. None of the records is all zeros."""
    varying = list(filter(_varies, seen))
    if not varying:
        for site, slot, record in seen:
            if site.is_difference or slot == SHARED_SLOT:
                continue
            if record.has_changed:  # each instance has its own constant
                yield formats.to_resolve(record.smallest, Cause.ITEM)
            else:
                yield formats.to_write(record.first, cause)
        return
    largest = max(each.record.largest for each in seen)
    yield formats.to_resolve(largest, Cause.SMALL if cause is Cause.CONSTANT else cause)
    crosses_zero = len({sign for each in seen for sign in each.record.signs}) > 1
    for site, _, record in varying:
        low, high = record.late
        if 0 < high <= low * _SETTLED_SPREAD and not (crosses_zero or site.is_difference):
            yield formats.to_resolve(low, Cause.SETTLES)


def _need(values: Sequence[_Seen], steps: Sequence[_Seen], largest: float) -> Need | None:
    by_slot = defaultdict(list)
    for each in values:
        if each.record.largest:
            by_slot[each.slot].append(each)
    if not by_slot:
        return None
    is_list = set(by_slot) != {0}
    needs = [_step_need(each.record) for each in steps if each.record.largest]
    has_both_signs = len({sign for each in values for sign in each.record.signs}) > 1
    are_coefficients = not (steps or SHARED_SLOT in by_slot or any(map(_varies, values)))
    for slot, seen in by_slot.items():
        # A flat list with both signs is a signal or a table, whose items merely pass through 0,
        # unless it is short and never changes.
        may_pass_zero = is_list and has_both_signs and slot not in MATRIX_SLOTS
        is_noise = max(each.record.largest for each in seen) < _NOISE * largest
        if not may_pass_zero or (are_coefficients and not is_noise):
            needs += _slot_needs(seen, Cause.ITEM if is_list else Cause.CONSTANT)
    return max(needs or [formats.to_resolve(largest, Cause.SMALL)], key=lambda need: need.bits)


def _quantity(
    seen: Sequence[_Seen], largest_int: int, units: Mapping[angles.Symbol, angles.Unit]
) -> Quantity | None:
    values = [each for each in seen if not each.site.is_step and each.record.count]
    if not values:
        return None
    steps = [each for each in seen if each.site.is_step]
    site = min((each.site for each in values), key=lambda site: (site.needs_owner, site.line))
    records = [each.record for each in values]
    largest = max(record.largest for record in records)
    is_constant = not steps and {(each.slot, each.record.first) for each in values} == {
        (0, records[0].first)
    }
    is_constant = is_constant and not (largest_int or any(each.has_changed for each in records))
    return Quantity(
        site.name,
        site.file,
        site.line,
        max(largest, float(largest_int)),
        min((record.smallest for record in records if record.smallest), default=0.0),
        _need(values, steps, largest),
        records[0].first if is_constant else None,
        units.get(site.name.rpartition(".")[2] if site.is_attribute else (site.file, site.name)),
        site.is_parameter,
    )


def quantities(
    rows: Sequence[Any], sites: Mapping[int, Site], trees: Mapping[str, ast.Module]
) -> list[Quantity]:
    """Those that held a float, from the recorder's rows. `trees` has each file's, by its path."""
    sites = dict(sites)
    class_files = {
        node.name: file
        for file, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.ClassDef)
    }

    def quantity_of(site: Site) -> tuple[str, str]:
        owner = site.name.partition(".")[0]
        return class_files.get(owner, site.file) if site.needs_owner else site.file, site.name

    seen: defaultdict[tuple[str, str], list[_Seen]] = defaultdict(list)
    largest_ints: defaultdict[tuple[str, str], int] = defaultdict(int)
    for row in rows:
        match row:
            case "site", key, first_key, owner, is_module:
                site = sites[first_key]
                sites[key] = replace(site, name=site.name if is_module else f"{owner}.{site.name}")
            case "record", key, words:
                number, slot = divmod(key, 1 << SITE_SHIFT)
                site = sites[number << SITE_SHIFT]
                seen[quantity_of(site)].append(_Seen(site, slot, Record.of(words)))
            case "int", key, size if not sites[key].is_step:
                name = quantity_of(sites[key])
                largest_ints[name] = max(largest_ints[name], size)
    units = angles.units(trees)
    found = (_quantity(each, largest_ints[name], units) for name, each in seen.items())
    return [quantity for quantity in found if quantity]


def _operands(tree: ast.Module) -> Iterator[ast.expr]:
    """Those of the arithmetic in a file, except where that only defines a global."""
    for statement in tree.body:
        if not isinstance(statement, ast.Assign | ast.AnnAssign):
            for node in ast.walk(statement):
                match node:
                    case ast.BinOp(left, _, right) | ast.Compare(left, _, [right, *_]):
                        yield from (left, right)
                    case ast.AugAssign(_, _, value):
                        yield value


def literals(trees: Mapping[str, ast.Module]) -> list[Quantity]:
    """The floats that are written within a program's arithmetic, and so have no name."""
    found = {}
    for file, tree in trees.items():
        for node in _operands(tree):
            match node.operand if isinstance(node, ast.UnaryOp) else node:
                case ast.Constant(float(value), lineno=line) if 0 < value < float("inf"):
                    need = formats.to_write(value, Cause.CONSTANT)
                    quantity = Quantity(repr(value), file, line, value, value, need, value)
                    found[file, line, value] = quantity
    return list(found.values())
