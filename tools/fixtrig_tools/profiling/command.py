"""Taking a profile, and giving it to the user."""

from dataclasses import replace
from pathlib import Path

from fixtrig_tools.console import say
from fixtrig_tools.errors import ToolError
from fixtrig_tools.profiling import report, sampled
from fixtrig_tools.profiling.result import Profile
from fixtrig_tools.profiling.timed import Timing
from fixtrig_tools.running.program import Program
from fixtrig_tools.running.recording import Run, recorded


def _check_flame(flame: Path, program: Program, run: Run) -> None:
    """Refuse now, and not after a long run."""
    if flame.resolve() in {*program.sources(), *(path.resolve() for path in run.data)}:
        raise ToolError(f"--flame would replace the program's own {flame}; give another name")
    if flame.is_dir() or not flame.absolute().parent.is_dir():
        raise ToolError(
            f"cannot write {flame}; give --flame a file's name, in a folder that exists"
        )


def profile(run: Run, flame: Path | None, everything: bool) -> None:
    """Run a script and report on it, however it ends."""
    is_emulated = run.port is None
    if run.compiler and is_emulated:
        run = replace(run, compiler=replace(run.compiler, maps_code=True))
    program = run.program("observe", "sampled" if is_emulated else "timed")
    if flame:
        _check_flame(flame, program, run)

    def show(result: Profile) -> None:
        if run.json:
            report.print_json(result, is_emulated)
        else:
            report.print_text(result, program.board.name, everything)
        if flame:
            flame.write_text(report.flame(result, str(run.file)), encoding="utf-8")
            say(f"Wrote {flame}, which https://www.speedscope.app opens as a flame graph")

    if not is_emulated:
        timing = Timing(program)
        with run.on_board(program), recorded(run, program, "timed", *timing.arguments()) as rows:
            if rows:
                show(timing.profile(rows))
        return
    with run.on_board(program, sample=True), recorded(run, program, "sampled"):
        assert program.board.emulator
        samples = program.board.emulator.read_samples()
        if samples is None:
            raise ToolError("cannot find Python's frames in this firmware; leave out --firmware")
        show(sampled.profile_of(program, samples))
