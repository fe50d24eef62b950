"""Telling the user which of the functions that they asked for stay bytecode."""

from pathlib import Path

from fixtrig_compiler import translate
from fixtrig_tools.console import say


class Notices:
    """One command's notices. It gives each once, though it may build a file several times."""

    def __init__(self) -> None:
        self._given: set[tuple[Path, int, str]] = set()

    def name_unbuilt(self, path: Path, module: translate.Module) -> None:
        """Name each function that the build of the file at `path` left as bytecode, and why."""
        for each in sorted(module.unbuilt, key=lambda each: each.line):
            key = path.resolve(), each.line, each.name
            if key not in self._given:
                self._given.add(key)
                say(f"{path}, line {each.line}: {each.name} stays bytecode, since {each.reason}")
