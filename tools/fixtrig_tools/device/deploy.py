"""Putting the library into a board's /lib."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from fixtrig_tools import project
from fixtrig_tools.console import progress
from fixtrig_tools.device import cross, leftovers, space
from fixtrig_tools.device.board import Board, BoardError
from fixtrig_tools.errors import ToolError
from fixtrig_tools.record import digest

# While files change, this stands in for the package's __init__.py. A .py hides a .mpy, and every
# import of the package runs it first, so no mix of two versions can be imported.
_INIT = "__init__.py"
_GUARD = b"raise ImportError('fixtrig is half deployed; run fixtrig deploy again')\n"
_STAGED = "_staged.py"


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
    folders = _folders(package, files)
    missing = board.value(f"[not exists(path) for path in {list(map(str, folders))}]")
    # statvfs counts a littlefs folder twice. So does this for the lib, so that the answer is the
    # same after a deploy that was cut off as soon as it had made that.
    new_folders = sum(missing) + missing[0]
    disk = str(folders[0].parent)
    space.check(board, "fixtrig", disk, map(len, files.values()), freed, new_folders)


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
        board.run(f"remove_empty_folders({package!r})")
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
    lib = board.value("lib_folder()")
    package = f"{lib}/fixtrig"
    architecture = architecture_of(board)
    wanted = cross.library_files(architecture)
    present: dict[str, tuple[int, str]] = board.value(f"listing({package!r})")

    current = {
        name for name, data in wanted.items() if present.get(name) == (len(data), digest(data))
    }
    ours = leftovers.our_files(board, package, present)
    outdated = [name for name in ours if name not in current] + [_STAGED] * (_STAGED in present)
    files = {name: data for name, data in wanted.items() if name not in current}
    if files or outdated:
        # The estimate has margins, which a deploy that was cut off has already spent. That one
        # passed it, and left no working copy to lose, so the disk alone decides.
        if not _was_cut_off(board, package, present):
            _check_space(board, package, files, [present[name][0] for name in outdated])
        with space.filling(board):
            _update(board, package, files, outdated, wanted.get(_INIT))

    _check_import(board, lib)
    board.reset()
    removed = sum(name not in wanted for name in outdated)
    return Deployed(package, architecture, len(files), len(wanted) - len(files), removed)
