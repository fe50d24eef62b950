"""Putting the library into a board's /lib."""

import hashlib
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
# Ours to remove, though no longer ours to copy. A module that is dropped or renamed goes here.
_NOT_DEPLOYED = ("_host", "_staged")
_SPARE_BLOCKS = 8  # the guard, and the two blocks that littlefs takes for each of three folders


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
    modules = [*project.board_modules(), *_NOT_DEPLOYED]
    return {module + suffix for module in modules for suffix in (".py", ".mpy")}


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


def _check_space(board: Board, lib: str, new: Iterable[int], freed: Iterable[int]) -> None:
    block, _, _, free_blocks, *_ = board.value(f"os.statvfs({lib.rpartition('/')[0] or '/'!r})")
    if not block:
        raise ToolError(f"{board.name} has no file system; freeze fixtrig in its firmware instead")
    needed = _SPARE_BLOCKS + sum(-(-size // block) for size in new)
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
        folders = {PurePosixPath(package, name).parent for name in [*files, _INIT]}
        for folder in sorted({PurePosixPath(package).parent, *folders}):
            board.run(f"make_folder('{folder}')")
        _replace_init(board, package, _GUARD)
        for name in outdated:
            if name not in (_INIT, _STAGED):
                board.run(f"os.remove({f'{package}/{name}'!r})")
        for done, (name, data) in enumerate(files.items()):
            show(f"{done + 1} of {len(files)}: {name}")
            if name != _INIT:
                board.write_file(f"{package}/{name}", data)
        if init is not None:
            _replace_init(board, package, init)
        else:  # the package is compiled
            board.run(f"os.remove('{package}/{_INIT}')")


def deploy(board: Board) -> Deployed:
    """Bring the board's copy up to date, prove that it imports, and leave a fresh interpreter."""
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
        _check_space(board, lib, map(len, files.values()), (present[name][0] for name in outdated))
        _update(board, package, files, outdated, wanted.get(_INIT))

    try:
        board.run("import fixtrig\nassert fixtrig.sin(fixtrig.QUARTER_TURN) == fixtrig.ONE")
    except BoardError as error:
        raise ToolError(
            f"fixtrig is in {package} but does not import: {error}; "
            f"check that {lib} is in sys.path and that boot.py leaves some RAM"
        ) from None
    board.reset()
    removed = sum(name not in wanted for name in outdated)
    return Deployed(package, architecture, len(files), len(wanted) - len(files), removed)
