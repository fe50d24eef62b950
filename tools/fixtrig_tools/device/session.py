"""A board that is ready to import the library: the one at --port, or else an emulated Pico."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import mpy_cross

from fixtrig_tools import cache, project
from fixtrig_tools.console import say
from fixtrig_tools.device.board import Board, connect
from fixtrig_tools.device.deploy import FrozenCopyError, deploy
from fixtrig_tools.device.emulator import emulated_pico
from fixtrig_tools.firmware.choose import pico_firmware

_FLASHES_KEPT = 4  # for each firmware


def saved_flash(firmware: Path) -> Path:
    """Where the emulator keeps its file system as it is just after a deploy of today's library."""
    sources = map(Path.read_bytes, project.board_modules().values())
    library = cache.fingerprint(Path(mpy_cross.mpy_cross).read_bytes(), *sources)
    return cache.folder(f"flash/{cache.fingerprint(firmware.read_bytes())}") / f"{library}.img"


def _provide_library(board: Board) -> bool:
    """Deploy, unless the firmware has the library already. True if it was deployed."""
    try:
        deploy(board)
    except FrozenCopyError:
        say("Using the copy of fixtrig that is frozen in the firmware")
        board.reset()
        return False
    return True


@contextmanager
def _emulated_board(firmware: Path) -> Iterator[Board]:
    # Merely to check the files takes the emulator 15 s, so a flash that is known to be current is
    # trusted. Failing that, the newest one leaves the least to copy.
    flash = saved_flash(firmware)
    current = flash.exists()
    newest_first = sorted(flash.parent.glob("*.img"), key=lambda path: -path.stat().st_mtime)
    with (
        emulated_pico(firmware, flash if current else next(iter(newest_first), None)) as pico,
        connect(pico.port, "the emulated Pico") as board,
    ):
        if not current and _provide_library(board):
            pico.save_flash(flash)  # before the user's code runs, so that it spoils no later run
            for old in newest_first[_FLASHES_KEPT - 1 :]:
                old.unlink(missing_ok=True)
        yield board


@contextmanager
def ready_board(port: str | None = None, firmware: str | None = None) -> Iterator[Board]:
    """Connect, deploy, and yield the board with a fresh interpreter."""
    if port is None:
        image = pico_firmware(firmware)
        say("No --port, so this is an emulated Raspberry Pi Pico")
        with _emulated_board(image) as board:
            yield board
    else:
        with connect(port) as board:
            _provide_library(board)
            yield board
