"""Measuring one call of the library, against floats and against the host."""

import itertools
import pkgutil
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from fixtrig_tools import project
from fixtrig_tools.bench.cases import Block, Scalar
from fixtrig_tools.bench.stopwatch import Stopwatch, Time, loads
from fixtrig_tools.device.board import Board

_TIMED_INPUTS = 48
_JUDGED_INPUTS = 5000  # for the worst error, found on the host
_EXTREMES = (-(1 << 31), -1, 0, (1 << 31) - 1)  # checked against the host, though not timed
_MOST_EXTREMES = 16
_MOST_BLOCK_CALLS = 16
_TIMED_ITEMS = 512  # a block is called until it has done this many, which outlasts 100 ticks
_REPEATS = 4  # of the timed inputs: the clock ticks in microseconds, and one of ours takes five
_FEWEST_ITEMS = 16  # in a smaller block, the cost of an item is lost in that of the call
_FLOAT_PRELUDE = """
from math import *
from builtins import float, int, round
tau = 2 * pi
"""


def short(name: str) -> str:
    """A method's name without its class."""
    return ".".join(part for part in name.split(".") if not part[0].isupper())


@dataclass(frozen=True)
class Row:
    """One function's results. The fields from `items` on are for blocks."""

    name: str
    time: Time
    baseline: str
    float_time: Time | None
    ratio: float | None
    bytes_allocated: float
    worst_error: float
    error_unit: str
    matches_host: bool
    items: int | None = None
    further_item: Time | None = None
    further_item_at_10x: Time | None = None
    viper_time: Time | None = None
    viper_further_item: Time | None = None
    growth: dict[int, Time] | None = None  # the time of a call, by its size

    @property
    def label(self) -> str:
        """The name as reports show it, with the size of a block."""
        name = short(self.name)
        return f"{name} x{self.items}" if self.items else name


def host_function(name: str) -> Callable[..., Any]:
    """The function of this name, such as "fixed.mul", on CPython."""
    function: Callable[..., Any] = pkgutil.resolve_name(f"fixtrig.{name}")
    return function


def import_as_f(name: str) -> str:
    """The line that gives a board the function of this name as `f`."""
    module, _, function = f"fixtrig.{name}".rpartition(".")
    return f"from {module} import {function} as f"


class CallBench:
    """Measures calls on a board that has the library."""

    def __init__(self, board: Board) -> None:
        self.board = board
        stopwatch = Stopwatch(board)
        self._time, self._measure = stopwatch.time, stopwatch.measure
        self.has_floats, self.clock_hz = stopwatch.has_floats, stopwatch.clock_hz
        board.run(project.board_script("buffers") + (_FLOAT_PRELUDE if self.has_floats else ""))

    def _row(self, name: str, us: float, float_us: float | None, **rest: Any) -> Row:
        return Row(
            name=name,
            time=self._time(us),
            float_time=self._time(float_us) if float_us else None,
            ratio=round(float_us / us, 2) if float_us and us > 0 else None,
            **rest,
        )

    def scalar(self, case: Scalar) -> Row:
        """Check and time a function of integers."""
        function = host_function(case.name)

        def encoded(rows: Sequence[Sequence[int]]) -> list[tuple[Any, ...]]:
            return [tuple(map(case.encode, row)) for row in rows]

        judged = case.everyday(_JUDGED_INPUTS)
        results = [function(*row) for row in encoded(judged)]
        error = max(
            case.unit.error(case.decode(result), case.exact(*row))
            for result, row in zip(results, judged, strict=True)
        )

        timed = judged[:_TIMED_INPUTS]
        edges = list(itertools.product(*(filter(kind.allows, _EXTREMES) for kind in case.kinds)))
        extremes = encoded(random.Random(0).sample(edges, min(len(edges), _MOST_EXTREMES)))
        letters = ", ".join("abcd"[: len(case.kinds)])
        target = f"{letters},"
        self.board.run(import_as_f(case.name))
        self.board.run(f"rows = {loads(encoded(timed))}")
        us, allocated = self._measure(target, f"f({letters})", f"rows * {_REPEATS}", True)
        on_board = self.board.value(f"[f(*row) for row in rows + {loads(extremes)}]")
        on_host = results[:_TIMED_INPUTS] + [function(*row) for row in extremes]

        float_us = None
        if self.has_floats:
            units = [kind.float_unit for kind in case.kinds]
            floats = f"[tuple(v * u if u else v for v, u in zip(row, {units})) for row in rows]"
            float_us, _ = self._measure(target, case.floats, floats)
        return self._row(
            case.name,
            us,
            float_us,
            baseline=case.floats,
            bytes_allocated=allocated,
            worst_error=error,
            error_unit=case.unit.name,
            matches_host=on_board == on_host,
        )

    def block(self, case: Block) -> Row:
        """Check and time a block call, at several sizes and with each kernel."""
        scope: dict[str, Any] = {"n": case.items}
        exec(project.board_script("buffers") + case.setup, scope)
        exact = case.exact(scope)
        exec(case.call, scope)
        on_host = list(eval(case.result, scope))

        def prepare(items: int) -> None:
            self.board.run(f"n = {items}\n{case.setup}")

        def matches() -> bool:
            prepare(case.items)
            self.board.run(case.call)
            return bool(self.board.value(f"list({case.result})") == on_host)

        def cost(items: int, weigh: bool = False) -> tuple[float, float]:
            prepare(items)
            calls = max(1, min(_MOST_BLOCK_CALLS, _TIMED_ITEMS // max(1, items)))
            return self._measure("_", case.call, f"[0] * {calls}", weigh)

        def further(us: float) -> Time:
            return self._time((us - cost(case.fewest)[0]) / (case.items - case.fewest))

        matches_host = matches()
        us, allocated = cost(case.items, weigh=True)
        float_us = None
        if self.has_floats:
            self.board.run(case.floats)
            call = f"floats({case.float_arguments})"
            calls = 1 if case.items else _MOST_BLOCK_CALLS
            float_us, _ = self._measure("_", call, f"[0] * {calls}")

        per_item: dict[str, Any] = {}
        has_many = case.linear and case.items >= _FEWEST_ITEMS
        if case.items:
            per_item["items"] = case.items
        if has_many:
            growth = cost(10 * case.items)[0] - us
            per_item["further_item"] = further(us)
            per_item["further_item_at_10x"] = self._time(growth / (9 * case.items))
        if case.growth:
            per_item["growth"] = {items: self._time(cost(items)[0]) for items in case.growth}
        if case.thumb_module:
            kernel = f"sys.modules['fixtrig.{case.thumb_module}']._thumb_kernel"
            self.board.run(f"thumb_kernel = {kernel}\n{kernel} = None")
            matches_host &= matches()
            viper_us, _ = cost(case.items)
            per_item["viper_time"] = self._time(viper_us)
            per_item["viper_further_item"] = further(viper_us) if has_many else None
            self.board.run(f"{kernel} = thumb_kernel")
        return self._row(
            case.name,
            us,
            float_us,
            baseline=case.floats.strip(),
            bytes_allocated=allocated,
            worst_error=max(abs(got - true) for got, true in zip(on_host, exact, strict=True)),
            error_unit="",
            matches_host=matches_host,
            **per_item,
        )
