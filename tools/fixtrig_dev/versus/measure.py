"""Timing the steps through each back end and in C, on one emulated Pico."""

from collections.abc import Iterator, Sequence

from fixtrig_dev.versus import in_c
from fixtrig_tools.bench import measure_programs, sources
from fixtrig_tools.bench.cases import Program
from fixtrig_tools.bench.measure_programs import Way
from fixtrig_tools.bench.stopwatch import Stopwatch, helper
from fixtrig_tools.console import progress
from fixtrig_tools.device.session import PICO_ARCHITECTURE, ready_board
from fixtrig_tools.errors import ToolError


def _forms(step: Program) -> Iterator[tuple[str, str, dict[str, bytes]]]:
    """Each form of a step: what it is, the module to import, and that module's files."""
    for backend in ("llvm", "viper"):
        module = f"{backend}_{step.module}"
        target = sources.Target(PICO_ARCHITECTURE, backend)
        yield backend, module, sources.built(step.path, module, target)
    if step.module in in_c.STEPS:
        yield "c", in_c.MODULE, in_c.files()


def measure(steps: Sequence[Program]) -> dict[str, dict[str, Way]]:
    """By each step's label, its "llvm", "viper" and any "c"; ToolError if one has other bits."""
    forms = [(step, *form) for step in steps for form in _forms(step)]
    needed = helper(PICO_ARCHITECTURE)
    for *_, files in forms:
        needed |= files
    measured: dict[str, dict[str, Way]] = {step.label: {} for step in steps}
    with ready_board(files=lambda _: needed) as board, progress("Checking and timing") as show:
        stopwatch = Stopwatch(board, emulated=True)
        for step, form, module, files in forms:
            show(f"{step.label}, {form}")
            rows = step.everyday(step.timed)
            way, trace = measure_programs.run(stopwatch, step, module, files, rows, step.laps)
            if trace != measure_programs.host_trace(step, step.path, rows):
                raise ToolError(f"the results of {step.label} in {form} differ from the host's")
            measured[step.label][form] = way
    return measured
