"""A board that is ready to import the library: the one at --port, or else an emulated Pico."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fixtrig_tools import cache
from fixtrig_tools.board import Board, connect
from fixtrig_tools.console import say
from fixtrig_tools.deploy import FrozenCopyError, deploy
from fixtrig_tools.emulator import emulated_pico
from fixtrig_tools.firmware.choose import pico_firmware


def saved_flash(firmware: Path) -> Path:
    """Where the emulator keeps its file system for this firmware, as it is just after a deploy."""
    return cache.folder("flash") / f"{cache.fingerprint(firmware.read_bytes())}.img"


def _provide_library(board: Board) -> bool:
    """Deploy, unless the firmware has the library already. True if any file changed."""
    try:
        deployed = deploy(board)
    except FrozenCopyError:
        say("Using the copy of fixtrig that is frozen in the firmware")
        board.reset()
        return False
    return bool(deployed.copied or deployed.removed)


@contextmanager
def ready_board(port: str | None = None, firmware: str | None = None) -> Iterator[Board]:
    """Connect, deploy, and yield the board with a fresh interpreter."""
    if port is not None:
        with connect(port) as board:
            _provide_library(board)
            yield board
        return
    image = pico_firmware(firmware)
    flash = saved_flash(image)
    say("No --port, so this is an emulated Raspberry Pi Pico")
    with (
        emulated_pico(image, flash if flash.exists() else None) as pico,
        connect(pico.port, "the emulated Pico") as board,
    ):
        # Saved before the user's code runs, so nothing that it writes can spoil a later run.
        if _provide_library(board):
            pico.save_flash(flash)
        yield board
