"""Running a script under one of the recorders in on_board/."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from fixtrig_tools.building.module import Options
from fixtrig_tools.errors import ScriptEndedError, ToolError
from fixtrig_tools.running import relay, written
from fixtrig_tools.running.observer import Observer
from fixtrig_tools.running.program import Program
from fixtrig_tools.running.rewriting import OURS

_MS_PER_SECOND = 1000


@dataclass(frozen=True)
class Run:
    """What the user has asked to run, and how. With no `compiler`, it runs as typed.

    Any `seconds` are the board's. Its prints go to stderr if stdout is kept for `json`.
    """

    file: Path
    data: list[Path]
    out: Path | None
    compiler: Options | None
    fast: list[str]
    port: str | None
    firmware: str | None
    seconds: float | None = None
    json: bool = False

    def program(self, *helpers: str) -> Program:
        """The script, with these helpers from on_board/."""
        return Program(
            self.file,
            self.data,
            main=True,
            compiler=self.compiler,
            fast=self.fast,
            helpers=helpers,
        )

    @property
    def output(self) -> BinaryIO:
        """Where the script's prints go."""
        return sys.stderr.buffer if self.json else sys.stdout.buffer

    @contextmanager
    def on_board(self, program: Program, sample: bool = False) -> Iterator[None]:
        """Bring a program to the board, and afterwards see to the files that it has written."""
        if self.out:
            written.make_folder(self.out)
        with program.on_board(self.port, self.firmware, sample) as board:
            if self.out:
                with written.brought_back(board, self.out, program.sources()):
                    yield
            else:
                with written.mentioned(board):
                    yield


@contextmanager
def recorded(
    run: Run, program: Program, recorder: str, *arguments: object
) -> Iterator[list[Any] | None]:
    """Run a program that is on its board, and yield its recorder's rows, or None if it has none.

    If the script failed, that is raised only afterwards, so that it still gets its report.
    """
    observe = program.helper("observe")
    board_keeps_time = run.seconds is not None and program.board.value(f"{observe}.make_timer()")
    observer = Observer(program.board, None if board_keeps_time else run.seconds)
    milliseconds = max(1, round((run.seconds or 0) * _MS_PER_SECOND))
    failure: Exception | None = None
    try:
        with observer.taking_ctrl_c():
            program.call(
                run.output,
                f"{observe}.run",
                *(relay.MESSAGE, OURS + recorder, arguments, milliseconds),
                program.start_arguments(),
                observer=observer,
            )
    except ScriptEndedError as error:
        failure = error
    except ToolError as error:
        if not observer.is_stopping:
            raise
        failure = error
    yield observer.rows if observer.is_complete else None
    if failure:
        raise failure
