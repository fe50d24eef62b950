"""Taking the measurements."""

import ast
import itertools
import json
import pkgutil
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from fixtrig_tools import project
from fixtrig_tools.bench.calls import CASES as CASES
from fixtrig_tools.bench.cases import Block, Scalar
from fixtrig_tools.console import progress
from fixtrig_tools.device.board import Board
from fixtrig_tools.errors import ToolError

_TIMED_INPUTS = 48
_JUDGED_INPUTS = 5000  # for the worst error, found on the host
_EXTREMES = (-(1 << 31), -1, 0, (1 << 31) - 1)  # checked against the host, though not timed
_MOST_EXTREMES = 16
_BLOCK_CALLS = 4
_REPEATS = 4  # of the timed inputs: the clock ticks in microseconds, and one of ours takes five
_FEWEST_ITEMS = 16  # in a smaller block, the cost of an item is lost in that of the call
_SCALAR_PRELUDE = """
import json
try:
    from math import sin, cos, tan, asin, acos, atan, atan2, sqrt, degrees, radians, pi
    from builtins import float, int, round
    tau = 2 * pi
except ImportError:
    tau = None
"""


def _short(name: str) -> str:
    return name.replace(".Oscillator", "")


@dataclass(frozen=True)
class Time:
    """The time of one call, or of one item. `cycles` is None if the board's clock is unknown."""

    us: float
    cycles: float | None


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

    @property
    def label(self) -> str:
        """The name as reports show it, with the size of a block."""
        name = _short(self.name)
        return f"{name} x{self.items}" if self.items else name


@dataclass(frozen=True)
class Results:
    """A whole run."""

    board: str
    firmware: str
    clock_hz: int | None
    emulated: bool
    rows: list[Row]


def select(names: Sequence[str]) -> list[Scalar | Block]:
    """The cases that these names pick: a function, a module, or the end of a dotted name."""
    exact = {case.name for case in CASES}

    def picks(name: str, case: Scalar | Block) -> bool:
        name = name.removeprefix("fixtrig.")
        spellings = f".{case.name}. .{_short(case.name)}."
        return case.name == name if name in exact else f".{name}." in spellings

    for name in names:
        if not any(picks(name, case) for case in CASES):
            known = ", ".join(dict.fromkeys(case.name for case in CASES))
            raise ToolError(f"there is no function called {name}; choose from {known}")
    return [case for case in CASES if not names or any(picks(name, case) for name in names)]


def host_function(name: str) -> Callable[..., Any]:
    """The function of this name, such as "fixed.mul", on CPython."""
    function: Callable[..., Any] = pkgutil.resolve_name(f"fixtrig.{name}")
    return function


def import_as_f(name: str) -> str:
    """The line that gives a board the function of this name as `f`."""
    module, _, function = f"fixtrig.{name}".rpartition(".")
    return f"from {module} import {function} as f"


def _loads(rows: object) -> str:
    """An expression for this data. A board reads JSON several times as fast as it compiles."""
    return f"json.loads({json.dumps(rows, separators=(',', ':'))!r})"


def _names_in(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


class _Bench:
    def __init__(self, board: Board) -> None:
        self.board = board
        board.run(project.board_script("timing") + _SCALAR_PRELUDE)
        self.clock_hz: int | None = board.value("clock_hz()") or None
        self.has_floats = board.value("tau is not None")
        self._has_blocks = False

    def _time(self, us: float) -> Time:
        return Time(round(us, 3), round(us * self.clock_hz / 1e6, 1) if self.clock_hz else None)

    def _measure(
        self, target: str, statement: str, inputs: str, weigh: bool = False
    ) -> tuple[float, float]:
        """Microseconds and bytes for one run of a statement, over `inputs` on the board."""
        used = sorted(_names_in(statement) - _names_in(target))
        call = f"measure({target!r}, {statement!r}, {used}, inputs, {weigh})"
        self.board.run(f"inputs = {inputs}")
        (us, allocated), count = self.board.value(f"{call}, len(inputs)")
        return us / count, allocated / count

    def _row(self, name: str, us: float, float_us: float | None, **rest: Any) -> Row:
        return Row(
            name=name,
            time=self._time(us),
            float_time=self._time(float_us) if float_us else None,
            ratio=round(float_us / us, 2) if float_us and us > 0 else None,
            **rest,
        )

    def scalar(self, case: Scalar) -> Row:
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
        self.board.run(f"rows = {_loads(encoded(timed))}")
        us, allocated = self._measure(target, f"f({letters})", f"rows * {_REPEATS}", True)
        on_board = self.board.value(f"[f(*row) for row in rows + {_loads(extremes)}]")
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
            bytes_allocated=round(allocated, 1),
            worst_error=error,
            error_unit=case.unit.name,
            matches_host=on_board == on_host,
        )

    def block(self, case: Block) -> Row:
        if not self._has_blocks:
            self.board.run(project.board_script("buffers"))
            self._has_blocks = True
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
            calls = 1 if items > case.items else _BLOCK_CALLS if items else _TIMED_INPUTS
            return self._measure("_", case.call, f"[0] * {calls}", weigh)

        def further(us: float) -> Time:
            return self._time((us - cost(case.fewest)[0]) / (case.items - case.fewest))

        matches_host = matches()
        us, allocated = cost(case.items, weigh=True)
        float_us = None
        if self.has_floats:
            self.board.run(case.floats)
            call = f"floats({case.float_arguments})"
            calls = 1 if case.items else _TIMED_INPUTS
            float_us, _ = self._measure("_", call, f"[0] * {calls}")

        per_item: dict[str, Any] = {}
        has_many = case.linear and case.items >= _FEWEST_ITEMS
        if case.items:
            per_item["items"] = case.items
        if has_many:
            growth = cost(10 * case.items)[0] - us
            per_item["further_item"] = further(us)
            per_item["further_item_at_10x"] = self._time(growth / (9 * case.items))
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
            bytes_allocated=round(allocated, 1),
            worst_error=max(abs(got - true) for got, true in zip(on_host, exact, strict=True)),
            error_unit="",
            matches_host=matches_host,
            **per_item,
        )


def run(board: Board, cases: Sequence[Scalar | Block], emulated: bool) -> Results:
    """Measure these cases on a board that has the library."""
    rows = []
    with progress("Checking and timing") as show:
        bench = _Bench(board)
        machine, version = board.value("sys.implementation._machine, sys.version")
        for done, case in enumerate(cases):
            show(f"{done + 1} of {len(cases)}: {case.name}")
            rows.append(bench.scalar(case) if isinstance(case, Scalar) else bench.block(case))
    return Results(machine, version.partition("; ")[2], bench.clock_hz, emulated, rows)
