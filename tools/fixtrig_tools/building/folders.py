"""Which of the things in a folder are for a board, and which only for the computer."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from fixtrig_tools.building import marks
from fixtrig_tools.console import say

MODULE_SUFFIXES = (".py", ".mpy")

# What a folder holds for the computer, and not for the board, in lower case. Any of these still
# goes if the program imports it or names it.
_SKIPPED_FOLDERS = ".* __pycache__ __macosx fixtrig test tests node_modules *.egg-info *.dist-info"
_SKIPPED_AT_A_PROJECTS_TOP = "build dist doc docs"  # unless it is a package
_IN_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
_SKIPPED_FILES = """
    .* test_*.py *_test.py conftest.py setup.py manifest.py *.pyc *.pyi *.uf2 *~ *.bak *.md *.rst
    readme readme.txt licen[cs]e licen[cs]e.txt makefile pyproject.toml setup.cfg pytest.ini
    mypy.ini pyrightconfig.json requirements*.txt *.lock package.json thumbs.db desktop.ini
"""


def is_source(path: Path) -> bool:
    """Whether a file is Python source, which is built, and not copied as data is."""
    return path.suffix.lower() == ".py"


def is_module(path: Path) -> bool:
    """Whether a file is source or a .mpy, by its name."""
    return path.suffix.lower() in MODULE_SUFFIXES


def is_package(folder: Path) -> bool:
    """Whether a folder has an `__init__`."""
    return any((folder / f"__init__{suffix}").exists() for suffix in MODULE_SUFFIXES)


def _matches(path: Path, patterns: str) -> bool:
    return any(fnmatchcase(path.name.lower(), pattern) for pattern in patterns.split())


def _is_environment(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in _IN_AN_ENVIRONMENT)


def is_for_the_computer(folder: Path, out: Path | None) -> bool:
    """Whether a folder is an environment or the build's own, and so never goes to a board."""
    return _is_environment(folder) or (out is not None and folder.resolve() == out.resolve())


def _is_skipped_folder(folder: Path, out: Path | None) -> bool:
    if _matches(folder, _SKIPPED_FOLDERS) or is_for_the_computer(folder, out):
        return True
    module = folder.with_name(f"{folder.name}.py")
    if module.is_file() and not is_package(folder):
        say(f"Left out {folder}, since on a board it would hide {module}; to bring it, rename it")
        return True
    return False


def _is_skipped_file(path: Path) -> bool:
    if _matches(path, _SKIPPED_FILES) or marks.is_generated(path):
        return True
    if path.suffix == ".mpy":  # its source wins, as on a board
        source = path.with_suffix(".py")
        return source.is_file() and not marks.is_generated(source)
    return not is_source(path) and not path.is_file()  # a broken link to a module is an error


def contents(folder: Path, out: Path | None, within: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The files and the folders in a folder that are for a board, at any depth.

    `out` is where a build will go. `within` is the real folders that led here, so no link loops.
    """
    within += (folder.resolve(),)
    built = marks.built_files(folder)
    built |= {parent for file in built for parent in file.parents}
    for path in sorted(folder.iterdir()):
        if not path.is_dir():
            found = [] if _is_skipped_file(path) else [path]
        elif any(outer.is_relative_to(path.resolve()) for outer in within) or _is_skipped_folder(
            path, out
        ):
            found = []
        else:
            found = [*contents(path, out, within)]
            if not (path / marks.RECORD).exists():
                found.append(path)
        yield from (each for each in found if each not in built)


def project_contents(folder: Path, out: Path | None) -> Iterator[Path]:
    """The same, for the top folder of a project."""
    skipped = [
        path
        for path in folder.iterdir()
        if path.is_dir() and _matches(path, _SKIPPED_AT_A_PROJECTS_TOP) and not is_package(path)
    ]
    return (path for path in contents(folder, out) if not any(map(path.is_relative_to, skipped)))


def sources_below(top: Path) -> Iterator[Path]:
    """Every source in a folder, at any depth, but for those in hidden folders and environments."""
    seen = set(top.resolve().parents)  # so that no link loops, or leads to all that is around it
    for path, inner_folders, names in os.walk(top, followlinks=True):
        folder = Path(path)
        is_hidden = folder != top and folder.name.startswith(".")
        if is_hidden or _is_environment(folder) or folder.resolve() in seen:
            inner_folders.clear()
            continue
        seen.add(folder.resolve())
        files = (folder / name for name in names)
        yield from (file for file in files if is_source(file) and file.is_file())
