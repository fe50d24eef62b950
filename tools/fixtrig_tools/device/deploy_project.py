"""Putting the user's built project in a board's top folder."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from fixtrig_tools import project
from fixtrig_tools.device import space
from fixtrig_tools.device.board import Board
from fixtrig_tools.device.disk import Disk, folders_of
from fixtrig_tools.device.plan import Deployment, Guard
from fixtrig_tools.device.update import update
from fixtrig_tools.record import Origins

# While files change, this stands in for main.py, so that a board never starts half a program.
_GUARD = Guard(
    "main.py", b"raise ImportError('this program is half deployed; run fixtrig deploy again')\n"
)


@dataclass(frozen=True)
class Deployed:
    """The folder that a project went to, and how many files were copied, left and removed."""

    folder: str
    copied: int
    unchanged: int
    removed: int


def deploy_project(
    board: Board, files: Mapping[str, bytes], origins: Origins, empty_folders: Iterable[str] = ()
) -> Deployed:
    """Bring the project's files up to date, and leave a fresh interpreter.

    `files` has the contents of each, by its path from the board's top folder. `origins` has the
    files that come from each of the command's paths. The `empty_folders` are made if they are
    missing, and never removed, since the program may have written there.
    """
    board.run(project.board_script("survey"))
    disk = Disk(board, PurePosixPath(board.value("lib_folder()")).parent)
    guard = _GUARD if _GUARD.name in files else None
    plan = update(disk, Deployment("the project", files, origins, guard))
    with space.filling(board):
        for folder in folders_of(f"{name}/any" for name in empty_folders):
            disk.call("make_folder", folder)
    board.reset()
    copied = len(plan.written)
    removed = len(set(plan.outdated) - files.keys())
    return Deployed(str(disk.root), copied, len(files) - copied, removed)
