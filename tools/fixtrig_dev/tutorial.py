"""Following the tutorial as a reader would. Run as a script, it rewrites the output shown there.

The page's blocks are taken in order. `python file=NAME` is saved, and `diff file=NAME` edits that
file. Each line of `sh` is run. So is the first line of `console`, and its output follows.
"""

import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fixtrig_tools import project

TUTORIAL = project.CHECKOUT / "docs/tutorial.md"
README = project.CHECKOUT / "README.md"
_BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
_CONSOLE = re.compile(r"(?<=^```console\n).*?(?=^```)", re.MULTILINE | re.DOTALL)
_PROGRAMS = {"fixtrig": f"{sysconfig.get_path('scripts')}/fixtrig", "python": sys.executable}
_PROMPT = "$ "


class Command(NamedTuple):
    """A line for the reader to type, and any output that the page shows for it."""

    line: str
    shown: str | None = None

    def run(self, folder: Path, port: str = "") -> subprocess.CompletedProcess[str]:
        """Run it in a folder, with this `port` for "auto"."""
        program, *words = shlex.split(self.line, comments=True)
        words = [port if word == "auto" else word for word in words]
        return subprocess.run(
            [_PROGRAMS[program], *words], capture_output=True, text=True, cwd=folder, check=False
        )


def as_shown(output: str) -> str:
    """A command's output, less the line that has the date on which the firmware was built."""
    return re.sub(r"^MicroPython v.*\n", "", output, flags=re.MULTILINE)


def _edited(text: str, diff: str) -> str:
    for hunk in diff.split("@@\n"):
        lines = [line if line.strip() else f" {line}" for line in hunk.splitlines(keepends=True)]
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        assert text.count(old) == 1, f"the tutorial's diff does not apply: {old}"
        text = text.replace(old, new)
    return text


def commands(folder: Path) -> Iterator[Command]:
    """Each command, once the `folder` has the files that a reader would have by then."""
    for language, name, text in _BLOCK.findall(TUTORIAL.read_text(encoding="utf-8")):
        if name:
            file = folder / name
            if language == "diff":
                text = _edited(file.read_text(encoding="utf-8"), text)
            file.write_text(text, encoding="utf-8")
        elif language == "sh":
            yield from map(Command, text.splitlines())
        elif language == "console":
            line, _, shown = text.partition("\n")
            yield Command(line.removeprefix(_PROMPT), shown)


def readme_with_profile() -> str:
    """The README, showing the functions and the advice of the tutorial's first profile."""
    first = _CONSOLE.findall(TUTORIAL.read_text(encoding="utf-8"))[0]
    heading, functions, *_, advice = first.split("\n\n")
    excerpt = f"{heading}\n\n{functions}\n\n{advice}"
    return _CONSOLE.sub(lambda _: excerpt, README.read_text(encoding="utf-8"))


def main() -> None:
    """Run each command whose output is shown, and put that in the tutorial and the README."""
    blocks = []
    with tempfile.TemporaryDirectory() as folder:
        for command in commands(Path(folder)):
            if command.shown is not None:
                done = command.run(Path(folder))
                if done.returncode:
                    sys.exit(done.stderr)
                blocks.append(f"{_PROMPT}{command.line}\n{as_shown(done.stdout)}")
    page = _CONSOLE.sub(lambda _: blocks.pop(0), TUTORIAL.read_text(encoding="utf-8"))
    TUTORIAL.write_text(page, encoding="utf-8")
    README.write_text(readme_with_profile(), encoding="utf-8")


if __name__ == "__main__":
    main()
