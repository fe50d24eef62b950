"""The files and folders beside a program that its text names, as in `open("logs/a.csv")`."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from fixtrig_tools.building import folders


def _existing(top: Path, paths: Iterable[str]) -> Iterator[tuple[Path, bool]]:
    """The longest start of each path that is in `top`, and whether that is the whole path."""
    for name in sorted(paths):
        path = top / name
        start = next(each for each in (path, *path.parents) if os.path.exists(each))  # noqa: PTH110
        steps = [each for each in (start, *start.parents) if top in each.parents]
        if steps and not any(folders.is_for_the_computer(each, None) for each in steps):
            yield start, start == path


def named_folders(top: Path, paths: Iterable[str]) -> set[Path]:
    """Each folder in `top` that one of these paths is, or is in."""
    found = (path if path.is_dir() else path.parent for path, _ in _existing(top, paths))
    return set(found) - {top}


def named_files(top: Path, paths: Iterable[str], out: Path | None = None) -> Iterator[Path]:
    """Each file in `top` that one of these paths is, and the data in each folder that one is."""
    for path, is_whole in _existing(top, paths):
        if is_whole and path.is_file():
            yield path
        elif is_whole and path.is_dir() and not folders.is_for_the_computer(path, out):
            inner = folders.contents(path, out)
            yield from (each for each in inner if each.is_file() and not folders.is_module(each))
