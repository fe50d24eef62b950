"""Whether files will fit on a board's disk."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from fixtrig_tools.device.board import Board, BoardError
from fixtrig_tools.errors import ToolError

BLOCKS_PER_FOLDER = 2  # in littlefs
_SPARE_BLOCKS = 2  # for a guard, and for a folder's list to grow
_NO_SPACE = re.compile(r"OSError: (\[Errno )?28\b")  # ENOSPC, which most boards cannot name


def check(
    board: Board, what: str, disk: str, written: Iterable[int], freed: Iterable[int], folders: int
) -> None:
    """Refuse before anything changes, so that a copy that works is not lost to a full disk.

    `what` names the files in a message, and `disk` is a folder of their file system.
    `written` and `freed` are the sizes of files, and `folders` is how many will be made.
    """
    block, _, _, free_blocks, *_ = board.value(f"os.statvfs({disk!r})")
    if not block:
        raise ToolError(f"{board.name} has no file system; freeze {what} in its firmware instead")
    needed = _SPARE_BLOCKS + BLOCKS_PER_FOLDER * folders
    needed += sum(math.ceil(size / block) for size in written)
    needed -= sum(size // block for size in freed)
    if needed > free_blocks:
        raise ToolError(
            f"too little space on {board.name}: {what} needs {needed * block >> 10} KB and "
            f"{free_blocks * block >> 10} KB is free; delete some files and try again"
        )


@contextmanager
def filling(board: Board) -> Iterator[None]:
    """Say so if the disk fills up meanwhile."""
    try:
        yield
    except BoardError as error:
        if not _NO_SPACE.search(str(error)):
            raise
        raise ToolError(
            f"too little space on {board.name}: it filled up during the copy; "
            "delete some files and deploy again"
        ) from None
