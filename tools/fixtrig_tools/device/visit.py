"""Files that visit a board: they stay in a folder of their own, and leave with the command."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePosixPath

from fixtrig_tools import project
from fixtrig_tools.console import progress, say
from fixtrig_tools.device.board import Board, BoardError
from fixtrig_tools.device.space import BLOCKS_PER_FOLDER
from fixtrig_tools.errors import ToolError

FOLDER = ".fixtrig-run"
_REMOVE = """
def _remove(path, os=__import__("os")):
    try:
        mode = os.stat(path)[0]
    except OSError:
        return
    if mode & 0x4000:
        for name in os.listdir(path):
            _remove(path + "/" + name)
        os.rmdir(path)
    else:
        os.remove(path)
_remove(%r)
"""


def import_first_from(board: Board, folder: str, before: str = "") -> None:
    """Put a folder at the head of sys.path, now and after every reset, once `before` has run."""
    board.prelude = f"{before}\n__import__('sys').path.insert(0, {folder!r})"
    board.run(board.prelude)


def _folders(home: PurePosixPath, files: Mapping[str, bytes]) -> list[PurePosixPath]:
    return sorted({home / up for name in files for up in PurePosixPath(name).parents})


def choose_folder(board: Board, files: Mapping[str, bytes]) -> PurePosixPath | None:
    """The folder for these files, or None if they must go in RAM; ToolError if they do not fit."""
    board.run("import gc, os\ngc.collect()")
    cwd, block, free = board.value("os.getcwd(), os.statvfs(os.getcwd())[0], gc.mem_free()")
    home = PurePosixPath(cwd, FOLDER) if block else None  # no blocks, no file system
    needed = sum(map(len, files.values()))
    if home:
        board.run(_REMOVE % str(home))  # what a board that was unplugged has kept
        free = block * board.value("os.statvfs(os.getcwd())[3]")
        needed = block * sum(math.ceil(len(data) / block) for data in files.values())
        needed += block * BLOCKS_PER_FOLDER * len(_folders(home, files))
    if needed > free:
        raise ToolError(
            f"too little space on {board.name}: the program needs {needed >> 10} KB and "
            f"{free >> 10} KB is free; delete some files, or bring fewer"
        )
    return home


def _copy(board: Board, home: PurePosixPath, files: Mapping[str, bytes]) -> None:
    total = sum(map(len, files.values()))
    with progress(f"Copying the program to {board.name}, {total / 1024:.0f} KB") as show:
        for folder in _folders(home, files):
            board.run(f"os.mkdir({str(folder)!r})")
        copied = 0

        def advance(done: int, size: int) -> None:
            show(f"{100 * (copied + done) // total}%")

        for name, data in files.items():
            board.write_file(str(home / name), data, advance)
            copied += len(data)


def _leave(board: Board, home: PurePosixPath) -> None:
    try:
        board.interrupt()  # and no reset, so that the pins stay as the script left them
        board.run(_REMOVE % str(home))
    except BoardError:  # the script has left it no RAM
        board.reset()
        board.run(_REMOVE % str(home))


@contextmanager
def visiting(board: Board, files: Mapping[str, bytes]) -> Iterator[None]:
    """Copy files to a board, where they can be imported, and remove them afterwards."""
    home = choose_folder(board, files)
    if home is None:
        by_path = {f"/{name}": data for name, data in files.items()}
        mount = f"{project.board_script('ram_files')}\nmount('/{FOLDER}', {by_path!r})"
        import_first_from(board, f"/{FOLDER}", mount)
        yield
        return
    try:
        _copy(board, home, files)
        board.reset()
        import_first_from(board, str(home))
        yield
    finally:
        try:
            _leave(board, home)
        except ToolError:
            say(f"Could not remove {home} from {board.name}; the next run will")
