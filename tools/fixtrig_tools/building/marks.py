"""Telling what an earlier build wrote from the user's own files."""

from pathlib import Path

from fixtrig_tools.record import Record

MARK = "# Made by `fixtrig build`"  # how each .py that a build writes begins
RECORD = ".fixtrig-built"  # in the folder that a build writes to


def is_generated(path: Path) -> bool:
    """Whether this is a .py that a build wrote."""
    if path.suffix != ".py" or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MARK)) == MARK.encode()


def record_in(folder: Path) -> Record:
    """The record of the builds into this folder, which is empty if there were none."""
    path = folder / RECORD
    return Record.parse(path.read_bytes()) if path.is_file() else Record()


def built_files(folder: Path) -> set[Path]:
    """The files that builds into this folder wrote."""
    return {folder / name for name in record_in(folder).digests}
