"""The files that a script writes, and bringing them back."""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from fixtrig_tools.console import progress, say
from fixtrig_tools.device import flash, visit
from fixtrig_tools.device.board import Board
from fixtrig_tools.errors import ToolError
from fixtrig_tools.record import stays_inside
from fixtrig_tools.running.program import Program


def _snapshot(board: Board) -> dict[str, Any]:
    """Each file's contents on the emulator, and otherwise its size and time, by its path."""
    if board.read_flash:
        return flash.files(board.read_flash())
    listing = board.run(f"{Program.helper('launch')}.list_files({visit.FOLDER!r})")
    return dict(map(ast.literal_eval, listing.split("\n")[:-1]))


def _changes(board: Board, before: dict[str, Any]) -> dict[str, Any]:
    return {name: now for name, now in _snapshot(board).items() if now != before.get(name)}


def _contents(board: Board, name: str, snapshot: object) -> bytes:
    if isinstance(snapshot, bytes):
        return snapshot
    with progress(f"Copying {name} from {board.name}") as show:
        return board.read_file(name, lambda done, size: show(f"{done >> 10} of {size >> 10} KB"))


def make_folder(out: Path) -> None:
    """Make the folder that `--out` names."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ToolError(
            f"cannot make the folder {out} ({error.strerror}); choose another with --out"
        ) from None


def save(out: Path, name: str, contents: Callable[[], bytes], sources: set[Path]) -> None:
    """Write a board's file inside `out`, and say so, or say why not."""
    target = out / name
    if not stays_inside(name) or not target.resolve().is_relative_to(out.resolve()):
        say(f"Did not bring back {name}, which would be outside {out}")
    elif target.resolve() in sources:
        say(f"Did not bring back {name}, which would replace the program's own {target}")
    else:
        data = contents()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
        except OSError as error:
            say(f"Did not bring back {name}: cannot write {target} ({error.strerror})")
        else:
            say(f"Brought back {target} ({len(data):,} bytes)")


@contextmanager
def brought_back(board: Board, out: Path, sources: set[Path]) -> Iterator[None]:
    """Copy to `out` the files that are written meanwhile, even after an exception or Ctrl-C."""

    def bring() -> None:
        try:
            board.reset()  # which closes the files that are still open
        except ToolError:
            if not board.read_flash:  # the emulator's can be read even so
                raise
        changes = _changes(board, before)
        for name, now in sorted(changes.items()):
            save(out, name, partial(_contents, board, name, now), sources)
        if not changes:
            say("The script wrote no files, so there is nothing to bring back")

    before = _snapshot(board)
    try:
        yield
    except ToolError:  # the board has gone
        raise
    except BaseException:
        bring()
        raise
    bring()


@contextmanager
def mentioned(board: Board) -> Iterator[None]:
    """Say which files are written meanwhile, if they will go with the emulator."""
    before = _snapshot(board) if board.read_flash else {}
    yield
    if board.read_flash and (names := sorted(_changes(board, before))):
        say(f"The script wrote {', '.join(names)}; to keep what it writes, add --out DIR")
