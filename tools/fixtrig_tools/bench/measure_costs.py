"""Measuring what one construct costs in built code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fixtrig_tools import project
from fixtrig_tools.bench import sources
from fixtrig_tools.bench.cases import Cost, Subject
from fixtrig_tools.bench.stopwatch import Stopwatch, Time


@dataclass(frozen=True)
class CostRow:
    """One construct's results. The bytes are for one use if it has `less`, or else for a call."""

    name: str
    title: str
    time: Time
    bytes_allocated: float
    matches_host: bool

    @property
    def label(self) -> str:
        """The name as reports show it."""
        return self.name


def files(subject: Subject, target: sources.Target) -> dict[str, bytes]:
    """What a board needs to measure the costs of this subject."""
    return sources.built(subject.path, f"built_{subject.name}", target)


def measure(stopwatch: Stopwatch, costs: Sequence[Cost]) -> list[CostRow]:
    """Check and time costs of one subject, on a board that has its `files`."""
    subject = costs[0].subject
    names: dict[str, Any] = {"step": sources.on_host(subject.path)}
    exec(project.board_script("buffers") + subject.setup, names)
    stopwatch.afresh(f"import built_{subject.name} as step\n{subject.setup}")
    # Timing changes the state, so every check comes first.
    checks = [f"[{cost.call}, {subject.state}]" for cost in costs]
    matches = [stopwatch.board.value(check) == eval(check, names) for check in checks]

    def row(cost: Cost, matches_host: bool) -> CostRow:
        inputs = f"[0] * {cost.timed}"
        us, allocated = stopwatch.measure("_", cost.call, inputs, weigh=True)
        if cost.less:
            # A construct that is built to nothing may come out a little ahead of its twin.
            us = max(0.0, us - stopwatch.measure("_", cost.less, inputs)[0])
            allocated = round(allocated / cost.per, 1)
        time = stopwatch.time(us / cost.per)
        return CostRow(cost.name, cost.title, time, allocated, matches_host)

    return list(map(row, costs, matches))
