"""Telling our files in a board's fixtrig folder from the user's, with no list of past names."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from fixtrig_tools import project
from fixtrig_tools.device.board import Board

_IMPORTED = re.compile(r"(?P<module>[\w.]*)(?: import (?P<names>[\w, ]+))?")
_MODULE_FILE = re.compile(r"(.+?)(?:/__init__)?\.m?py")


def _module(file: str) -> str | None:
    """The dotted name in the package for a file, such as "doom._sine"; None if it is no module."""
    found = _MODULE_FILE.fullmatch(file)
    return found[1].replace("/", ".") if found else None


def _names(text: str) -> Iterator[str]:
    """The modules that may be meant by what follows "fixtrig", in a .py or in a .mpy."""
    if found := _IMPORTED.match(text):
        parts = found["module"].split(".")[1:]
        yield from (".".join(parts[: last + 1]) for last in range(len(parts)))
        yield from (".".join([*parts, name]) for name in re.findall(r"\w+", found["names"] or ""))


def our_files(board: Board, package: str, present: Collection[str]) -> list[str]:
    """Those of the package's files that some release of ours put there, last found first.

    A module is ours if today's library has one of its name. A private one that the library has
    since dropped is known by the imports that tie it to the board's copies of those, and with
    no such tie it stays. Removing files in the order given keeps each tie for as long as it is
    needed, even if that is cut off.
    """
    today = {
        _module(path.relative_to(project.LIBRARY).as_posix())
        for path in project.LIBRARY.rglob("*.py")
    }
    modules = {file: module for file in sorted(present) if (module := _module(file))}
    ours = [file for file, module in modules.items() if module in today]
    unknown = {
        file: module
        for file, module in modules.items()
        if module not in today and "._" in f".{module}"
    }

    @cache
    def imported_by(file: str) -> set[str]:
        texts = board.value(f"texts_after({f'{package}/{file}'!r}, b'fixtrig')")
        return {name for text in texts for name in _names(text.decode("ascii", "replace"))}

    def is_tied(file: str, imported: set[str]) -> bool:
        outer = file.partition("/")[0]
        if outer.startswith("_") and outer in imported:  # it is in a private package of ours
            return unknown[file] in imported or outer in imported_by(file)
        # A user may have edited our source to import theirs. Ours imports the host's stand-ins.
        return unknown[file] in imported and (
            file.endswith(".mpy") or "_host" in imported_by(file)
        )

    imported: set[str] = set()
    for file in ours if unknown else ():  # it grows
        imported |= imported_by(file)
        ours += [other for other in unknown if other not in ours and is_tied(other, imported)]
    return ours[::-1]
