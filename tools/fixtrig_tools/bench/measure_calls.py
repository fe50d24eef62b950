"""Measuring one call of the library, against floats and against the host."""

import itertools
import json
import pkgutil
import random
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fixtrig_tools import project
from fixtrig_tools.bench.cases import Block, Scalar, label
from fixtrig_tools.bench.stopwatch import SLOWEST_S, Stopwatch, Time, loads, ratio

# Some inputs are meant to saturate. Threads share the filters, so this one is set for good.
warnings.filterwarnings("ignore", ".* saturated at MAX", RuntimeWarning, r"fixtrig_tools\.bench\.")

_TIMED_INPUTS = 48
_JUDGED_INPUTS = 5000  # for the worst error, found on the host
_EXTREMES = (-(1 << 31), -1, 0, (1 << 31) - 1)  # checked against the host, though not timed
_MOST_EXTREMES = 16
_MOST_BLOCK_CALLS = 16
_TIMED_ITEMS = 2048  # a block is called until it has done this many, so that a tick is under 0.3%
_REPEATS = 4  # of the timed inputs: the clock ticks in microseconds, and one of ours takes five
_FEWEST_ITEMS = 16  # in a smaller block, the cost of an item is lost in that of the call
_FLOAT_PRELUDE = """
from math import *
from builtins import float, int, round
tau = 2 * pi
"""


@dataclass(frozen=True)
class Row:
    """One function's results. The fields from `items` on are for blocks."""

    name: str
    time: Time
    baseline: str
    bytes_allocated: float
    worst_error: float
    error_unit: str
    matches_host: bool
    float_time: Time | None = None
    ratio: float | None = None
    items: int | None = None
    further_item: Time | None = None
    further_item_at_10x: Time | None = None
    viper_time: Time | None = None
    viper_further_item: Time | None = None
    growth: dict[int, Time] | None = None  # the time of a call, by its size
    form: str = ""

    @property
    def label(self) -> str:
        """The name as reports show it, with the size of a block."""
        return label(self.name + self.form, self.items)


def host_function(name: str) -> Callable[..., Any]:
    """The function of this name, such as "fixed.mul", on CPython."""
    function: Callable[..., Any] = pkgutil.resolve_name(f"fixtrig.{name}")
    return function


def import_as_f(name: str) -> str:
    """The line that gives a board the function of this name as `f`."""
    module, _, function = f"fixtrig.{name}".rpartition(".")
    return f"from {module} import {function} as f"


def _encoded(case: Scalar, rows: Sequence[Sequence[int]]) -> list[tuple[Any, ...]]:
    return [tuple(map(case.encode, row)) for row in rows]


def _letters(case: Scalar) -> str:
    return "".join(f"{letter}," for letter in "abcd"[: len(case.kinds)])


def _scalar(stopwatch: Stopwatch, case: Scalar) -> Row:
    """Check and time a function of integers."""
    function = host_function(case.name)
    judged = case.everyday(_JUDGED_INPUTS)
    results = [function(*row) for row in _encoded(case, judged)]
    error = max(
        case.unit.error(case.decode(result), case.exact(*row))
        for result, row in zip(results, judged, strict=True)
    )

    setup = f"{import_as_f(case.name)}\nrows = {loads(_encoded(case, judged[:_TIMED_INPUTS]))}"
    letters = _letters(case)
    us, allocated = stopwatch.measure(letters, f"f({letters})", f"rows * {_REPEATS}", True, setup)

    edges = list(itertools.product(*(filter(kind.allows, _EXTREMES) for kind in case.kinds)))
    extremes = _encoded(case, random.Random(0).sample(edges, min(len(edges), _MOST_EXTREMES)))
    on_board = stopwatch.board.value(f"[f({letters}) for {letters} in rows + {loads(extremes)}]")
    on_host = results[:_TIMED_INPUTS] + [function(*row) for row in extremes]
    time, unit = stopwatch.time(us), case.unit.name
    return Row(case.name, time, case.floats, allocated, error, unit, on_board == on_host)


def _block(stopwatch: Stopwatch, case: Block) -> Row:
    """Check and time a block call, at several sizes and with each kernel."""
    board = stopwatch.board
    scope: dict[str, Any] = {"n": case.items}
    exec(project.board_script("buffers") + case.setup, scope)
    exact = case.exact(scope)
    exec(case.call, scope)
    on_host = list(eval(case.result, scope))

    def matches() -> bool:
        checked = f"n = {case.items}\n{case.setup}\n{case.call}\nprint(list({case.result}))"
        return bool(json.loads(board.run(checked, SLOWEST_S)) == on_host)

    def cost(items: int, weigh: bool = False) -> tuple[float, float]:
        calls = max(1, min(_MOST_BLOCK_CALLS, _TIMED_ITEMS // max(1, items)))
        setup = f"n = {items}\n{case.setup}"
        return stopwatch.measure("_", case.call, f"[0] * {calls}", weigh, setup)

    def further(us: float) -> Time:
        return stopwatch.time((us - cost(case.fewest)[0]) / (case.items - case.fewest))

    matches_host = matches()
    us, allocated = cost(case.items, weigh=True)
    more: dict[str, Any] = {"items": case.items or None, "form": case.form}
    has_many = case.linear and case.items >= _FEWEST_ITEMS
    if has_many:
        growth = cost(10 * case.items)[0] - us
        more["further_item"] = further(us)
        more["further_item_at_10x"] = stopwatch.time(growth / (9 * case.items))
    if case.growth:
        sizes = {items: us if items == case.items else cost(items)[0] for items in case.growth}
        more["growth"] = {items: stopwatch.time(us) for items, us in sizes.items()}
    if case.thumb_module:
        kernel = f"sys.modules['fixtrig.{case.thumb_module}']._thumb_kernel"
        board.run(f"thumb_kernel = {kernel}\n{kernel} = None")
        matches_host &= matches()
        viper_us, _ = cost(case.items)
        more["viper_time"] = stopwatch.time(viper_us)
        more["viper_further_item"] = further(viper_us) if has_many else None
        board.run(f"{kernel} = thumb_kernel")
    error = max(abs(got - true) for got, true in zip(on_host, exact, strict=True))
    time, baseline = stopwatch.time(us), case.floats.strip()
    return Row(case.name, time, baseline, allocated, error, "", matches_host, **more)


def _float_us(stopwatch: Stopwatch, case: Scalar | Block) -> float:
    """Time the float code for the same job."""
    if isinstance(case, Block):
        setup = f"n = {case.items}\n{case.setup}\n{case.floats}"
        call, calls = f"floats({case.float_arguments})", 1 if case.items else _MOST_BLOCK_CALLS
        return stopwatch.measure("_", call, f"[0] * {calls}", setup=setup)[0]
    letters, rows = _letters(case), loads(_encoded(case, case.everyday(_TIMED_INPUTS)))
    floats = "".join(
        f"{letter} * {kind.float_unit}," if kind.float_unit else f"{letter},"
        for letter, kind in zip("abcd", case.kinds, strict=False)
    )
    return stopwatch.measure(letters, case.floats, f"[({floats}) for {letters} in {rows}]")[0]


def measure(stopwatch: Stopwatch, cases: Sequence[Scalar | Block], floats: bool) -> list[Row]:
    """Measure the calls of one module and then, with `floats`, their baselines."""
    stopwatch.afresh()
    rows = [
        _scalar(stopwatch, case) if isinstance(case, Scalar) else _block(stopwatch, case)
        for case in cases
    ]
    if not floats:
        return rows
    stopwatch.afresh(_FLOAT_PRELUDE)
    baselines = [_float_us(stopwatch, case) for case in cases]
    return [
        replace(row, float_time=stopwatch.time(us), ratio=ratio(us, row.time))
        for row, us in zip(rows, baselines, strict=True)
    ]
