"""Files that visit a board: they stay in a folder of their own, and leave with the command."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath

from fixtrig_tools.console import progress
from fixtrig_tools.device.board import Board
from fixtrig_tools.errors import ToolError

FOLDER = ".fixtrig-run"
_REMOVE = """
import os
def remove(path):
    if os.stat(path)[0] & 0x4000:
        for name in os.listdir(path):
            remove(path + "/" + name)
        os.rmdir(path)
    else:
        os.remove(path)
if %r in os.listdir():
    remove(%r)
"""


def import_first_from(board: Board, folder: str) -> None:
    """Put a folder at the head of sys.path, now and after every reset."""
    board.prelude = f"__import__('sys').path.insert(0, {folder!r})"
    board.run(board.prelude)


@contextmanager
def visiting(board: Board, files: Mapping[str, bytes]) -> Iterator[None]:
    """Copy files to a board, where they can be imported, and remove them afterwards."""
    board.run(_REMOVE % (FOLDER, FOLDER))  # what a board that was unplugged has kept
    home = PurePosixPath(board.value("os.getcwd()"), FOLDER)
    try:
        with progress(f"Copying {len(files)} files to {board.name}") as show:
            for folder in sorted(
                {home / up for name in files for up in PurePosixPath(name).parents}
            ):
                board.run(f"os.mkdir({str(folder)!r})")
            for name, data in files.items():
                show(name)
                board.write_file(str(home / name), data)
        board.reset()
        import_first_from(board, str(home))
        yield
    finally:
        with suppress(ToolError):
            board.reset()
            board.run(_REMOVE % (FOLDER, FOLDER))
