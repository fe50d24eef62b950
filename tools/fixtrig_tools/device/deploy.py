"""Putting the library into a board's /lib, once the board is known to suit it."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from fixtrig_tools import cross, project
from fixtrig_tools.device import released
from fixtrig_tools.device.board import Board, BoardError
from fixtrig_tools.device.disk import Disk
from fixtrig_tools.device.plan import Deployment, Guard
from fixtrig_tools.device.update import update
from fixtrig_tools.errors import ToolError
from fixtrig_tools.record import digest

# While files change, this stands in for the package's __init__.py. A .py hides a .mpy, and every
# import of the package runs it first, so no mix of two versions can be imported.
GUARD = Guard(
    "__init__.py", b"raise ImportError('fixtrig is half deployed; run fixtrig deploy again')\n"
)
_ORIGIN = "fixtrig"  # of every file in the record
_ESP32_C2 = re.compile(r"ESP32-?C2|ESP8684", re.IGNORECASE)


class FrozenCopyError(ToolError):
    """The firmware has fixtrig frozen in, and that copy is the one that imports."""


@dataclass(frozen=True)
class Deployed:
    """What a deploy did. `architecture` is None if the board was given source."""

    folder: str
    architecture: str | None
    copied: int
    unchanged: int
    removed: int


def architecture_of(board: Board) -> str | None:
    """The -march for a board, or None if our mpy-cross does not match its firmware."""
    return cross.matching_architecture(
        board.value("getattr(__import__('sys').implementation, '_mpy', 0)")
    )


def _check_release(board: Board) -> None:
    release = board.value("__import__('sys').implementation.version[:2]")
    if release < project.OLDEST_MICROPYTHON:
        has, needed = ("{}.{}".format(*pair) for pair in (release, project.OLDEST_MICROPYTHON))
        raise ToolError(
            f"{board.name} has MicroPython {has}, and fixtrig needs {needed} or later; "
            "flash a newer firmware from micropython.org/download"
        )


def _check_board(board: Board) -> None:
    if _ESP32_C2.search(board.value("getattr(__import__('sys').implementation, '_machine', '')")):
        raise ToolError(
            f"{board.name} is an ESP32-C2, where MicroPython puts native code in RAM that cannot "
            "run it, so fixtrig would crash; use another chip, such as the ESP32-C3 or C6"
        )
    if not board.value("has_viper()"):
        raise ToolError(
            f"the firmware on {board.name} has no native emitter, which fixtrig needs; "
            "flash a build that supports @micropython.viper"
        )
    in_front = board.value("copy_in_front()")
    if in_front == ".frozen":
        raise FrozenCopyError(
            f"the firmware on {board.name} has fixtrig frozen in, which would hide a deployed "
            "copy; to update it, flash a new image from `fixtrig firmware`"
        )
    if in_front:
        raise ToolError(f"{in_front} on {board.name} would hide a deployed copy; move it away")


def _deployment(files: dict[str, bytes]) -> Deployment:
    def matches_a_release(name: str, contents_digest: str) -> bool:
        is_todays = name in files and contents_digest == digest(files[name])
        return is_todays or released.is_ours(name, contents_digest)

    origins = {_ORIGIN: list(files)}
    return Deployment("the library", files, origins, GUARD, matches_a_release, owns_folder=True)


def _check_import(board: Board, lib: str) -> None:
    try:
        board.run("import fixtrig\nassert fixtrig.sin(fixtrig.QUARTER_TURN) == fixtrig.ONE")
    except BoardError as error:
        if "for native code" in str(error):  # an ESP8266, which keeps it apart from the heap
            advice = "this firmware has too little room for native code, so use another board"
        elif "MemoryError" in str(error):
            advice = (
                "it has too little room for native code, so see that boot.py leaves some RAM, "
                "or freeze fixtrig in the firmware"
            )
        elif "ImportError" in str(error):
            advice = f"check that {lib} is in sys.path"
        else:
            advice = "report this as a bug, with the board's name and its MicroPython version"
        raise ToolError(
            f"fixtrig is in {lib}/fixtrig but does not import: {error}; {advice}"
        ) from None


def deploy(board: Board) -> Deployed:
    """Bring the board's copy up to date, prove that it imports, and leave a fresh interpreter."""
    _check_release(board)
    board.run(project.board_script("survey"))
    _check_board(board)
    lib = board.value("lib_folder()")
    disk = Disk(board, PurePosixPath(lib, "fixtrig"))
    architecture = architecture_of(board)
    files = cross.library_files(architecture)
    plan = update(disk, _deployment(files))
    _check_import(board, lib)
    board.reset()
    copied = len(plan.changed)
    removed = len(set(plan.outdated) - files.keys())
    return Deployed(str(disk.root), architecture, copied, len(files) - copied, removed)
