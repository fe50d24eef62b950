"""A board that is ready to import the library: the one at --port, or else an emulated Pico."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path, PurePosixPath

from fixtrig_tools import cross
from fixtrig_tools.console import say
from fixtrig_tools.device import flash, visit
from fixtrig_tools.device.board import Board, connect
from fixtrig_tools.device.deploy import Deployed, FrozenCopyError, architecture_of, deploy
from fixtrig_tools.device.emulator import emulated_pico
from fixtrig_tools.firmware.choose import pico_firmware

# Files by their paths, given the board's architecture: None if it must have source.
Files = Callable[[str | None], Mapping[str, bytes]]

PICO_ARCHITECTURE = "armv6m"
_VISITORS = f"/lib/{visit.FOLDER}"
_USING_FROZEN = "Using the copy of fixtrig that is frozen in the firmware"
_MPY = "getattr(__import__('sys').implementation, '_mpy', 0)"
_IS_FROZEN = """
import sys
sys.path[:] = ['.frozen']
try:
    import fixtrig
    print('frozen')
except ImportError:
    pass
"""


def library_on_flash(architecture: str | None = PICO_ARCHITECTURE) -> dict[str, bytes]:
    """The library's files, by the paths that a deploy gives them on a Pico."""
    files = cross.library_files(architecture)
    return {f"/lib/fixtrig/{name}": data for name, data in files.items()}


@contextmanager
def pico_holding(
    firmware: Path, files: Mapping[str, bytes], sample: bool = False
) -> Iterator[Board]:
    """An emulated Pico that starts with just these files, by their absolute paths."""
    with (
        emulated_pico(firmware, flash.image(files), sample=sample) as pico,
        connect(pico.port, "the emulated Pico", pico.clock) as board,
    ):
        board.read_flash, board.emulator = pico.read_flash, pico
        yield board


def supply_library(board: Board) -> Deployed | None:
    """Deploy the library, unless the firmware has it frozen in."""
    try:
        return deploy(board)
    except FrozenCopyError:
        say(_USING_FROZEN)
        board.reset()
        return None


@contextmanager
def _supplied_by_wire(board: Board, files: Files | None) -> Iterator[Board]:
    visitors = files(architecture_of(board)) if files else {}
    if visitors:
        visit.choose_folder(board, visitors)  # to refuse now, and not after copying the library
    supply_library(board)
    with visit.visiting(board, visitors) if visitors else nullcontext():
        yield board


@contextmanager
def _emulated_board(choice: str | None, files: Files | None, sample: bool) -> Iterator[Board]:
    visitors = files(PICO_ARCHITECTURE) if files else {}
    contents = library_on_flash()
    contents |= {str(PurePosixPath(_VISITORS, name)): data for name, data in visitors.items()}
    firmware = pico_firmware(choice)
    say("No --port, so this is an emulated Raspberry Pi Pico")
    with pico_holding(firmware, contents, sample) as board:
        mpy, folders = board.value(f"{_MPY}, __import__('os').listdir()")
        architecture = cross.matching_architecture(mpy)
        if architecture == PICO_ARCHITECTURE and "lib" in folders:
            if choice:  # the default firmware has no copy
                if board.run(_IS_FROZEN):
                    say(_USING_FROZEN)
                board.reset()
            if visitors:
                visit.import_first_from(board, _VISITORS)
            yield board
            return
    # This firmware takes another format of .mpy, or keeps its files elsewhere in the flash.
    with (
        pico_holding(firmware, library_on_flash(architecture), sample) as board,
        _supplied_by_wire(board, files),
    ):
        board.read_flash = None
        yield board


@contextmanager
def ready_board(
    port: str | None = None,
    firmware: str | None = None,
    files: Files | None = None,
    sample: bool = False,
) -> Iterator[Board]:
    """Yield a board that has the library, with a fresh interpreter.

    It imports `files` ahead of its own modules, even after a reset, and keeps none of them.
    `sample` is as for `emulated_pico`.
    """
    if port is None:
        with _emulated_board(firmware, files, sample) as board:
            yield board
    else:
        with connect(port) as board, _supplied_by_wire(board, files):
            yield board
