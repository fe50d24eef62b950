"""Changing the files in one folder of a board, so that none is ever half written or lost."""

import itertools
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from fixtrig_tools.console import say
from fixtrig_tools.device.board import Board
from fixtrig_tools.record import Record, digest

RECORD = ".fixtrig-deployed"
STAGED = ".fixtrig-staged"  # each file is written here, and takes its own name once it is whole
FOLDER = "folder"  # in place of a digest


class Entry(NamedTuple):
    """A file on a board: its size in bytes, and its digest, which for a folder is `FOLDER`."""

    size: int
    digest: str


Found = dict[str, Entry]  # by each file's name


def folders_of(names: Iterable[str]) -> list[str]:
    """The folders that hold these files, outermost first."""
    return sorted({str(up) for name in names for up in PurePosixPath(name).parents[:-1]})


class Disk:
    """A board's files, by their paths from `root`. The board must have run the survey script."""

    def __init__(self, board: Board, root: PurePosixPath) -> None:
        self.board = board
        self.root = root

    def path(self, name: str) -> str:
        """The whole path of a file, as the board knows it."""
        return str(self.root / name)

    def call(self, function: str, *names: str) -> None:
        """Call a function on the board, with the whole paths of these files."""
        self.board.run(f"{function}({', '.join(repr(self.path(name)) for name in names)})")

    def exists(self, name: str) -> bool:
        """Whether there is a file or a folder of this name."""
        return bool(self.board.value(f"exists({self.path(name)!r})"))

    def missing_roots(self) -> list[PurePosixPath]:
        """Those of the root's parent and the root that do not exist yet, in that order."""
        paths = [str(self.root.parent), str(self.root)]
        missing = self.board.value(f"[path for path in {paths} if not exists(path)]")
        return [PurePosixPath(path) for path in missing]

    def _digest(self, name: str, boards_own: str | None) -> str:
        if boards_own == "":  # this firmware has no SHA-256
            return digest(self.board.read_file(self.path(name)))
        return boards_own or FOLDER

    def look_at(self, names: Iterable[str]) -> Found:
        """Each of these files and folders that exists."""
        paths = {self.path(name): name for name in sorted(names)}
        found = {}
        for path in self.board.value(f"[path for path in {list(paths)} if exists(path)]"):
            size, known = self.board.value(f"describe({path!r})")
            found[paths[path]] = Entry(size, self._digest(paths[path], known))
        return found

    def look_at_all(self) -> Found:
        """Every file below the root."""
        files = self.board.value(f"listing({str(self.root)!r})")
        return {
            name: Entry(size, self._digest(name, known)) for name, (size, known) in files.items()
        }

    def modules_that_name(self, name: str) -> list[str]:
        """Each .mpy below the root that has this name in it, and each such backup of one."""
        return list(self.board.value(f"modules_with({name.encode()!r}, {self.path('')!r})"))

    def record(self) -> Record:
        """What earlier deploys put here."""
        if not self.exists(RECORD):
            return Record()
        return Record.parse(self.board.read_file(self.path(RECORD)))

    def put(self, name: str, data: bytes) -> None:
        """Create or replace a file in one step."""
        self.board.write_file(self.path(STAGED), data)
        self.call("os.rename", STAGED, name)

    def keep_aside(self, name: str, reason: str) -> None:
        """Give a file or a folder of the user's another name, if there is one of this name."""
        if not self.exists(name):
            return
        backup = f"{name}.bak"
        numbers = itertools.count(2)
        while self.exists(backup):
            backup = f"{name}.{next(numbers)}.bak"
        say(f"Keeping the board's own {self.path(name)} as {self.path(backup)}, since {reason}")
        self.call("os.rename", name, backup)
