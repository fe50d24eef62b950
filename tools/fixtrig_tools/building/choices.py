"""Finding the code that `--fast`, or `fast` in a project's settings, treats as decorated."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path, PurePosixPath

from fixtrig_tools.building import folders, module, settings
from fixtrig_tools.building.module import WHOLE_FILE, Choice
from fixtrig_tools.errors import ToolError
from fixtrig_tools.search_path import importable

_MOST_SUGGESTIONS = 3


@dataclass(frozen=True)
class _Candidate:
    """A package, module, class or function, in one file.

    `name` is dotted, as a board would import it. `host_name` also has the host's folders above it.
    """

    name: str
    host_name: str
    choice: Choice


def chosen(
    names: Sequence[str], paths: Sequence[Path], files: Iterable[tuple[str, Path]]
) -> frozenset[Choice]:
    """What these names stand for, with those in the settings of the command's `paths`.

    `files` has each file of the build, after its path on a board. A name that stands for nothing
    is a ToolError.
    """
    projects = [found for found in dict.fromkeys(map(settings.nearest, paths)) if found]
    if not names and not any(project.fast for project in projects):
        return frozenset()
    candidates = [
        candidate
        for board_path, file in files
        if folders.is_module(file)
        for candidate in _candidates_in(board_path, file)
    ]
    choices: set[Choice] = set()
    for name in names:
        found = _matches(name, Path(), candidates)
        choices |= _checked(f"--fast {name!r}", name, found, candidates)
    for project in projects:
        folder = project.file.parent
        for name in project.fast:
            # A project may have several programs, and this one need not import what is named.
            found = _matches(name, folder, candidates) or _matches_in_project(name, folder)
            choices |= _checked(f"{project.file}: {name!r} in fast", name, found, candidates)
    return frozenset(choices)


def _modules_of(board_path: str, file: Path) -> list[_Candidate]:
    """Each package that holds a file, from the outermost, and last the file's own module."""
    parts = PurePosixPath(importable(board_path)).with_suffix("").parts
    folders_above = Path(os.path.normpath(file.absolute())).parts[: -len(parts)]
    if parts[-1] == "__init__" and len(parts) > 1:
        parts = parts[:-1]
    whole = Choice(file.resolve(), WHOLE_FILE)
    return [
        _Candidate(".".join(parts[:count]), ".".join(folders_above + parts[:count]), whole)
        for count in range(1, len(parts) + 1)
    ]


def _candidates_in(board_path: str, file: Path) -> Iterator[_Candidate]:
    """All that can be named in a file. Of a .mpy, that is only its module and its packages."""
    modules = _modules_of(board_path, file)
    yield from modules
    if folders.is_source(file):
        own = modules[-1]
        for name in sorted(module.defined_names(file)):
            choice = Choice(own.choice.file, name)
            yield _Candidate(f"{own.name}.{name}", f"{own.host_name}.{name}", choice)


def _matches(name: str, folder: Path, candidates: Collection[_Candidate]) -> set[Choice]:
    """What a name stands for: as a board has it, as a path from `folder`, or as a name's end."""
    if exact := {each.choice for each in candidates if each.name == name}:
        return exact
    if name and os.path.exists(folder / name):  # noqa: PTH110, as Path's raises for a long name
        path = (folder / name).resolve()
        files = {each.choice.file for each in candidates}
        if within := {Choice(file, WHOLE_FILE) for file in files if file.is_relative_to(path)}:
            return within
        if path.is_file() and folders.is_source(path):
            return set()  # it is not in the build, and another file of its name is not meant
    ending = "." + _dotted(name)
    return {each.choice for each in candidates if each.host_name.endswith(ending)}


def _dotted(name: str) -> str:
    """A name, or a path such as "drivers/ili9341.py", as a dotted name."""
    return name.removesuffix(".py").replace("\\", "/").strip("/").replace("/", ".")


def _matches_in_project(name: str, folder: Path) -> set[Choice]:
    """What a name stands for among all the sources in a folder, whether they are built or not."""
    last_part = _dotted(name).rpartition(".")[2].encode()
    candidates: list[_Candidate] = []
    for file in folders.sources_below(folder):
        board_path = file.relative_to(folder).as_posix()
        candidates += _modules_of(board_path, file)
        with suppress(ToolError, OSError):  # a mistake in another program does not stop this one
            if last_part in file.read_bytes():  # which saves analysing most files
                candidates += _candidates_in(board_path, file)
    return _matches(name, folder, candidates)


def _checked(
    shown: str, name: str, found: set[Choice], candidates: Collection[_Candidate]
) -> set[Choice]:
    """The choices that are in source files, or else a ToolError that begins with `shown`."""
    compiled = {choice for choice in found if choice.file.suffix.lower() == ".mpy"}
    if found - compiled:
        return found - compiled
    if compiled:
        raise ToolError(
            f"{shown} is already compiled, as {min(compiled).file.name}; put its .py there instead"
        )
    if near := _near_names(name, candidates):
        advice = f"did you mean {' or '.join(near)}?"
    else:
        advice = "name one from a .py file that you give, or that those import from their folder"
    raise ToolError(f"{shown} matches no module, class or function of the program; {advice}")


def _near_names(name: str, candidates: Collection[_Candidate]) -> list[str]:
    """The few full names that end most like this one, with the nearest first."""
    wanted = _dotted(name).lower().split(".")
    # If nothing is like the whole name, its last part may be right but in the wrong place.
    for count in (len(wanted), 1):
        by_ending: dict[str, list[str]] = {}
        for full_name in sorted({each.name for each in candidates}):
            ending = ".".join(full_name.lower().split(".")[-count:])
            by_ending.setdefault(ending, []).append(full_name)
        if endings := get_close_matches(".".join(wanted[-count:]), by_ending):
            near = [full_name for ending in endings for full_name in by_ending[ending]]
            return near[:_MOST_SUGGESTIONS]
    return []
