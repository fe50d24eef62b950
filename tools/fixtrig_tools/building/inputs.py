"""Which of the user's files the paths each to `build` or `deploy` stand for."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from fixtrig_tools import runtimes
from fixtrig_tools.building import imports, marks
from fixtrig_tools.console import say
from fixtrig_tools.errors import ToolError

MODULE_SUFFIXES = (".py", ".mpy")
_MOST_BYTES = 16 << 20  # the most flash that an RP2040 can have

# What a folder holds for the computer, and not for the board, in lower case. A module among these
# still goes if it is imported.
_SKIPPED_FOLDERS = ".* __pycache__ __macosx fixtrig test tests node_modules *.egg-info *.dist-info"
_SKIPPED_AT_A_PROJECTS_TOP = "build dist doc docs"  # unless it is a package
_IN_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
_SKIPPED_FILES = """
    .* test_*.py *_test.py conftest.py setup.py manifest.py *.pyc *.pyi *.uf2 *~ *.bak *.md *.rst
    readme readme.txt licen[cs]e licen[cs]e.txt makefile pyproject.toml setup.cfg pytest.ini
    mypy.ini pyrightconfig.json requirements*.txt *.lock package.json thumbs.db desktop.ini
"""


@dataclass(frozen=True)
class Input:
    """One of the command's paths, and the user's files that it stands for.

    `board_path` is where it goes on a board, which is "." for a project. `files` has each file by
    its own path there.
    Its `own_sources` are the .py files among those, less any that are only imported.
    """

    path: Path
    board_path: str
    files: dict[str, Path]
    own_sources: dict[str, Path]


def is_source(path: Path) -> bool:
    """Whether a file is Python source, which is built, and not copied as data is."""
    return path.suffix.lower() == ".py"


def _matches(path: Path, patterns: str) -> bool:
    return any(fnmatchcase(path.name.lower(), pattern) for pattern in patterns.split())


def _is_package(folder: Path) -> bool:
    return any((folder / f"__init__{suffix}").exists() for suffix in MODULE_SUFFIXES)


def _is_environment(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in _IN_AN_ENVIRONMENT)


def _is_skipped_folder(folder: Path, out: Path | None) -> bool:
    if (
        _matches(folder, _SKIPPED_FOLDERS)
        or _is_environment(folder)
        or (out and folder.resolve() == out.resolve())
    ):
        return True
    module = folder.with_name(f"{folder.name}.py")
    if module.is_file() and not _is_package(folder):
        say(f"Left out {folder}, since on a board it would hide {module}; to bring it, rename it")
        return True
    return False


def _is_skipped_file(path: Path) -> bool:
    if _matches(path, _SKIPPED_FILES) or marks.is_generated(path):
        return True
    if path.suffix == ".mpy":  # its source wins, as on a board
        return path.with_suffix(".py").is_file() and not marks.is_generated(
            path.with_suffix(".py")
        )
    return not is_source(path) and not path.is_file()  # a broken link to a module is an error


def _files_in(folder: Path, out: Path | None, within: tuple[Path, ...] = ()) -> Iterator[Path]:
    """The files for a board. `within` is the real folders that led here, so that no link loops."""
    within += (folder.resolve(),)
    built = marks.built_files(folder)
    for path in sorted(folder.iterdir()):
        if not path.is_dir():
            found = [] if _is_skipped_file(path) else [path]
        elif any(outer.is_relative_to(path.resolve()) for outer in within):
            found = []
        else:
            found = [] if _is_skipped_folder(path, out) else [*_files_in(path, out, within)]
        yield from (file for file in found if file not in built)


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


def _project(folder: Path, out: Path | None) -> dict[str, Path]:
    skipped = [
        path
        for path in folder.iterdir()
        if path.is_dir() and _matches(path, _SKIPPED_AT_A_PROJECTS_TOP) and not _is_package(path)
    ]
    files = (file for file in _files_in(folder, out) if not any(map(file.is_relative_to, skipped)))
    return {file.relative_to(folder).as_posix(): file for file in files}


def _usual_name(name: str) -> str:
    """Windows imports leg.PY, and a board does not."""
    stem, dot, suffix = name.rpartition(".")
    return stem + dot + suffix.lower() if dot + suffix.lower() in MODULE_SUFFIXES else name


def _check_size(path: Path, files: Iterable[Path]) -> None:
    sizes = {file: file.stat().st_size for file in files if not is_source(file)}
    if sum(sizes.values()) > _MOST_BYTES:
        raise ToolError(
            f"the data in {path} comes to over {_MOST_BYTES >> 20} MB, and the largest is "
            f"{max(sizes, key=sizes.__getitem__)}; move out what the board does not need, "
            "or name just the files and folders that it does"
        )


def _without_spare_runtimes(files: dict[str, Path]) -> dict[str, Path]:
    """A folder's files, less the runtimes of earlier builds that none of its .mpy files needs."""
    modules = (file for name, file in files.items() if name.endswith(".mpy"))
    needed = {name for file in modules for name in runtimes.imported_by(file.read_bytes())}
    return {
        name: file
        for name, file in files.items()
        if not runtimes.is_runtime(name) or runtimes.import_name(name) in needed
    }


def _input(path: Path, out: Path | None) -> Input:
    if not path.is_dir():
        if not path.is_file():
            raise ToolError(f"cannot read {path} (there is no such file); check the path")
        root = path.parent
        board_path = path.name
        files = {path.name: path}
    elif not _is_package(path) and ((path / "main.py").exists() or path.samefile(".")):
        root = path
        board_path = "."
        files = _project(path, out)
    else:
        board_path = path.resolve().name
        # Where it can, this keeps the user's own spelling, for messages.
        root = path.parent if path.name == board_path else path.resolve().parent
        files = {
            str(PurePosixPath(board_path, *file.relative_to(path).parts)): file
            for file in _files_in(path, out)
        }
    _check_size(path, files.values())
    files = {_usual_name(name): file for name, file in files.items()}
    if path.is_dir():
        files = _without_spare_runtimes(files)
    modules = {name: file for name, file in files.items() if name.endswith(MODULE_SUFFIXES)}
    sources = {name: file for name, file in modules.items() if is_source(file)}
    imported = {
        file.relative_to(root).as_posix(): file
        for file in imports.of(root, modules).files.values()
    }
    return Input(path, board_path, imported | files, sources)


def gather(paths: Sequence[Path], out: Path | None = None) -> list[Input]:
    """Each path's files, with the modules that those import. Nothing is taken from `out`."""
    inputs = [_input(path, out) for path in paths]
    files = {file for each in inputs for file in each.files.values()}
    for each in inputs:
        if not each.files:
            raise ToolError(f"there is no .py file in {each.path}; give a module or a package")
    if not any(file.suffix.lower() in MODULE_SUFFIXES for file in files):
        raise ToolError(f"{paths[0]} is not a module, and holds none; give a .py file or a folder")
    return inputs
