"""Slow work done by other programs, with progress shown and a log kept."""

import os
import shlex
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from fixtrig_tools import cache
from fixtrig_tools.console import progress
from fixtrig_tools.errors import ToolError


def _clean_environment() -> dict[str, str]:
    """Ours, less what an enclosing `make bench` would pass down to MicroPython's makefiles."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    return kept | {"DEBIAN_FRONTEND": "noninteractive", "PYTHONDONTWRITEBYTECODE": "1"}


@dataclass
class Job:
    """Runs the commands of one piece of work."""

    log: TextIO
    show: Callable[[str], None]
    environment: dict[str, str] = field(default_factory=_clean_environment)

    def run(self, *command: str | Path, cwd: Path | None = None) -> None:
        """Run a command to its end; ToolError if it is missing or fails."""
        print("$", shlex.join(map(str, command)), file=self.log, flush=True)
        try:
            process = subprocess.Popen(
                command,
                cwd=cwd,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
            )
        except FileNotFoundError:
            raise ToolError(f"{command[0]} is not on PATH; install it and try again") from None
        with process:
            try:
                for line in process.stdout or ():
                    print(line, end="", file=self.log, flush=True)
                    self.show(line.strip())
            except BaseException:
                process.terminate()
                raise
        if process.returncode:
            raise ToolError(f"{command[0]} failed; the reason is at the end of {self.log.name}")


@contextmanager
def job(name: str, title: str) -> Iterator[Job]:
    """Start a piece of work, logged to `name`.log in the cache."""
    path = cache.folder("logs") / f"{name}.log"
    with path.open("w", encoding="utf-8") as log, progress(f"{title} (log: {path})") as show:
        yield Job(log, show)
