"""Files that visit a board: they stay in a folder of their own, and leave with the command."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePosixPath

from fixtrig_tools import project
from fixtrig_tools.console import progress, say
from fixtrig_tools.device.board import Board
from fixtrig_tools.errors import ToolError

FOLDER = ".fixtrig-run"
_BLOCKS_PER_FOLDER = 2  # in littlefs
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


def _copy(board: Board, home: PurePosixPath, files: Mapping[str, bytes]) -> None:
    block, _, _, free_blocks, *_ = board.value("os.statvfs(os.getcwd())")
    folders = {home / up for name in files for up in PurePosixPath(name).parents}
    folders.discard(PurePosixPath("/"))
    needed = _BLOCKS_PER_FOLDER * len(folders)
    needed += sum(-(-len(data) // block) for data in files.values())
    if needed > free_blocks:
        raise ToolError(
            f"too little space on {board.name}: the program needs {needed * block >> 10} KB and "
            f"{free_blocks * block >> 10} KB is free; delete some files, or bring fewer"
        )
    total = sum(map(len, files.values()))
    with progress(f"Copying the program to {board.name}, {total / 1024:.0f} KB") as show:
        for folder in sorted(folders):
            board.run(f"os.mkdir({str(folder)!r})")
        copied = 0

        def advance(done: int, size: int) -> None:
            show(f"{100 * (copied + done) // total}%")

        for name, data in files.items():
            board.write_file(str(home / name), data, advance)
            copied += len(data)


@contextmanager
def visiting(board: Board, files: Mapping[str, bytes]) -> Iterator[None]:
    """Copy files to a board, where they can be imported, and remove them afterwards."""
    board.run("import os")
    cwd, block = board.value("os.getcwd(), os.statvfs(os.getcwd())[0]")
    if not block:  # there is no file system
        by_path = {f"/{name}": data for name, data in files.items()}
        mount = f"{project.board_script('ram_files')}\nmount('/{FOLDER}', {by_path!r})"
        import_first_from(board, f"/{FOLDER}", mount)
        yield
        return
    home = PurePosixPath(cwd, FOLDER)
    board.run(_REMOVE % str(home))  # what a board that was unplugged has kept
    try:
        _copy(board, home, files)
        board.reset()
        import_first_from(board, str(home))
        yield
    finally:
        try:
            board.interrupt()  # and no reset, so that the pins stay as the script left them
            board.run(_REMOVE % str(home))
        except ToolError:
            say(f"Could not remove {home} from {board.name}; the next run will")
