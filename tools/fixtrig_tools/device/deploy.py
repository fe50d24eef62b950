"""Putting the library into a board's /lib."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from fixtrig_tools import project
from fixtrig_tools.console import progress
from fixtrig_tools.device import cross
from fixtrig_tools.device.board import Board, BoardError
from fixtrig_tools.errors import ToolError

# While files change, this stands in for the package's __init__.py. A .py hides a .mpy, and every
# import of the package runs it first, so no mix of two versions can be imported.
_INIT = "__init__.py"
_GUARD = b"raise ImportError('fixtrig is half deployed; run fixtrig deploy again')\n"
_STAGED = "_staged.py"
# Private modules that boards may have from a release, and that are ours to remove even when the
# library no longer has them. A module that is dropped or renamed must be here.
_RELEASED = """
    _angles _buffers _host _inverse _polar _rotate _rotate_thumb _sine _wave_thumb
    doom/_arithmetic doom/_direction doom/_sine doom/_tangent
"""
_BLOCKS_PER_FOLDER = 2  # in littlefs
_SPARE_BLOCKS = 2  # for the guard, and for a folder's list to grow
_NO_SPACE = re.compile(r"OSError: (\[Errno )?28\b")  # ENOSPC, which most boards cannot name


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


def _our_files() -> set[str]:
    """Every file that some release of ours may have put in the package's folder."""
    today = (path.relative_to(project.LIBRARY) for path in project.LIBRARY.rglob("*.py"))
    modules = [*(path.with_suffix("").as_posix() for path in today), *_RELEASED.split()]
    return {_STAGED} | {module + suffix for module in modules for suffix in (".py", ".mpy")}


def _check_release(board: Board) -> None:
    release = board.value("__import__('sys').implementation.version[:2]")
    if release < project.OLDEST_MICROPYTHON:
        has, needed = ("{}.{}".format(*pair) for pair in (release, project.OLDEST_MICROPYTHON))
        raise ToolError(
            f"{board.name} has MicroPython {has}, and fixtrig needs {needed} or later; "
            "flash a newer firmware from micropython.org/download"
        )


def _check_board(board: Board) -> None:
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


def _folders(package: str, files: Iterable[str]) -> list[PurePosixPath]:
    """Those that the files need, outermost first: the lib, the package, and any inside it."""
    root = PurePosixPath(package)
    inner = {root / parent for name in files for parent in PurePosixPath(name).parents}
    return sorted({root.parent, root, *inner})


def _was_cut_off(board: Board, package: str, present: dict[str, tuple[int, str]]) -> bool:
    """Whether an earlier deploy began to change the package, and did not finish."""
    if _STAGED in present:
        return True
    if _INIT in present:
        return bool(board.value(f"holds('{package}/{_INIT}', {_GUARD!r})"))
    return not present and board.value(f"exists({package!r})")


def _check_space(board: Board, package: str, files: dict[str, bytes], freed: list[int]) -> None:
    """Refuse before anything changes, so that a copy that works is not lost to a full disk."""
    folders = _folders(package, files)
    block, _, _, free_blocks, *_ = board.value(f"os.statvfs('{folders[0].parent}')")
    if not block:
        raise ToolError(f"{board.name} has no file system; freeze fixtrig in its firmware instead")
    missing = board.value(f"[not exists(path) for path in {list(map(str, folders))}]")
    # statvfs counts a littlefs folder twice. So does this for the lib, so that the answer is the
    # same after a deploy that was cut off as soon as it had made that.
    needed = _SPARE_BLOCKS + _BLOCKS_PER_FOLDER * (sum(missing) + missing[0])
    needed += sum(-(-len(data) // block) for data in files.values())
    needed -= sum(size // block for size in freed)
    if needed > free_blocks:
        raise ToolError(
            f"too little space on {board.name}: fixtrig needs {needed * block >> 10} KB and "
            f"{free_blocks * block >> 10} KB is free; delete some files and try again"
        )


def _replace_init(board: Board, package: str, source: bytes) -> None:
    """Change __init__.py in one step: half of one, or an empty one, would import."""
    board.write_file(f"{package}/{_STAGED}", source)
    board.run(f"os.rename('{package}/{_STAGED}', '{package}/{_INIT}')")


def _update(
    board: Board, package: str, files: dict[str, bytes], outdated: list[str], init: bytes | None
) -> None:
    """Remove `outdated` and write `files` behind the guard, which then gives way to `init`."""
    with progress(f"Copying the library to {board.name}") as show:
        folders = _folders(package, files)
        for folder in folders[:2]:
            board.run(f"make_folder('{folder}')")
        _replace_init(board, package, _GUARD)
        for name in outdated:
            if name not in (_INIT, _STAGED):
                board.run(f"os.remove({f'{package}/{name}'!r})")
        # An empty folder takes two blocks, and would hide a module of its name.
        for folder in reversed(_folders(package, outdated)[2:]):
            board.run(f"remove_if_empty('{folder}')")
        for folder in folders[2:]:
            board.run(f"make_folder('{folder}')")
        for done, (name, data) in enumerate(files.items()):
            show(f"{done + 1} of {len(files)}: {name}")
            if name != _INIT:
                board.write_file(f"{package}/{name}", data)
        if init is not None:
            _replace_init(board, package, init)
        else:  # the package is compiled
            board.run(f"os.remove('{package}/{_INIT}')")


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
    lib, mpy = board.value("lib_folder(), getattr(sys.implementation, '_mpy', 0)")
    package = f"{lib}/fixtrig"
    architecture = cross.matching_architecture(mpy)
    wanted = cross.library_files(architecture)
    present: dict[str, tuple[int, str]] = board.value(f"listing({package!r})")

    current = {
        name
        for name, data in wanted.items()
        if present.get(name) == (len(data), hashlib.sha256(data).hexdigest())
    }
    outdated = sorted((present.keys() & _our_files()) - current)
    files = {name: data for name, data in wanted.items() if name not in current}
    if files or outdated:
        # The estimate has margins, which a deploy that was cut off has already spent. That one
        # passed it, and left no working copy to lose, so the disk alone decides.
        if not _was_cut_off(board, package, present):
            _check_space(board, package, files, [present[name][0] for name in outdated])
        try:
            _update(board, package, files, outdated, wanted.get(_INIT))
        except BoardError as error:
            if not _NO_SPACE.search(str(error)):
                raise
            raise ToolError(
                f"too little space on {board.name}: it filled up during the copy; "
                "delete some files and deploy again"
            ) from None

    _check_import(board, lib)
    board.reset()
    removed = sum(name not in wanted for name in outdated)
    return Deployed(package, architecture, len(files), len(wanted) - len(files), removed)
