"""Reporting the mistakes in all of a program's files, though a build stops at the first."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fixtrig_tools.building import module
from fixtrig_tools.building.source import SourceError
from fixtrig_tools.console import say


def _mistake_in(path: Path, architecture: str | None) -> SourceError | None:
    try:
        module.check(path, architecture)
    except SourceError as error:
        return error
    return None


@contextmanager
def all_reported(paths: Iterable[Path], architecture: str | None) -> Iterator[None]:
    """If one of these sources has a mistake, add those in the others to the error."""
    try:
        yield
    except SourceError as first:
        others = (path for path in dict.fromkeys(paths) if path != first.path)
        errors = [first, *filter(None, (_mistake_in(path, architecture) for path in others))]
        errors.sort(key=lambda error: error.path)
        raise SourceError(first.path, "\n".join(map(str, errors))) from None


def unbuildable(paths: Iterable[Path], architecture: str | None) -> set[Path]:
    """Find and name those with a mistake, among sources that may never be imported."""
    found = set()
    for path in sorted(paths):
        if error := _mistake_in(path, architecture):
            say(f"{error}\nNothing imports {path}, so it is copied as it is")
            found.add(path)
    return found
