"""Which of the user's files the paths given to `build` or `deploy` stand for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from fixtrig_tools import runtimes
from fixtrig_tools.building import folders, imports, named
from fixtrig_tools.building.folders import MODULE_SUFFIXES, is_module, is_source
from fixtrig_tools.console import say
from fixtrig_tools.errors import ToolError
from fixtrig_tools.search_path import STARTUP_SCRIPTS, hidden_by

_MOST_BYTES = 16 << 20  # the most flash that an RP2040 can have


@dataclass(frozen=True)
class Input:
    """One of the command's paths, and the user's files that it stands for.

    `board_path` is where it goes on a board, which is "." for a project. `files` has each file by
    its own path there, and `empty_folders` the paths of the folders that hold none of those.
    Its `own_sources` are the .py files among them, less any that are only imported.
    The program reads those that `stay_source` as text, so they are copied and not built.
    `certain` and `late` are as in `Imports`.
    """

    path: Path
    board_path: str
    files: dict[str, Path]
    empty_folders: set[str]
    own_sources: dict[str, Path]
    stay_source: set[Path]
    certain: set[Path]
    late: set[Path]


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


def _layout(path: Path, out: Path | None) -> tuple[Path, str, dict[str, Path]]:
    """What stands for the board's top folder; a path's place there; and its files and folders."""
    if not path.is_dir():
        if not path.is_file():
            raise ToolError(f"cannot read {path} (there is no such file); check the path")
        return path.parent, path.name, {path.name: path}
    if not folders.is_package(path) and ((path / "main.py").exists() or path.samefile(".")):
        found = folders.project_contents(path, out)
        return path, ".", {each.relative_to(path).as_posix(): each for each in found}
    name = path.resolve().name
    # Where it can, this keeps the user's own spelling, for messages.
    top = path.parent if path.name == name else path.resolve().parent
    contents = (*folders.contents(path, out), path)
    return top, name, {str(PurePosixPath(name, *c.relative_to(path).parts)): c for c in contents}


def _empty_folders(names: Iterable[str], files: dict[str, Path]) -> set[str]:
    """Those that hold none of the files, and that would hide none of them."""
    filled = {str(parent) for name in files for parent in PurePosixPath(name).parents}
    return {name for name in set(names) - filled if not hidden_by(name, files)}


def _read_as_text(files: dict[str, Path], paths: set[str]) -> set[Path]:
    """The sources that are at these paths, or directly in them. It names any that has @fast."""
    found = {
        file
        for name, file in files.items()
        if is_source(file) and name not in STARTUP_SCRIPTS
        if name in paths or str(PurePosixPath(name).parent) in paths
    }
    for file in sorted(found):
        if b"@fast" in file.read_bytes():
            say(f"{file} is copied and not built, since the program looks for it as a .py file")
    return found


def _input(path: Path, out: Path | None) -> Input:
    top, board_path, contents = _layout(path, out)
    files = {_usual_name(name): each for name, each in contents.items() if not each.is_dir()}
    _check_size(path, files.values())
    if path.is_dir():
        files = _without_spare_runtimes(files)
    modules = {name: file for name, file in files.items() if is_module(file)}
    sources = {name: file for name, file in modules.items() if is_source(file)}
    found = imports.of(top, modules)

    more = [*found.files.values(), *found.package_data.values()]
    more += named.named_files(top, found.paths_of_source, out)
    if board_path == ".":  # even what a project would otherwise leave out
        more += (file for file in named.named_files(top, found.paths, out) if not is_module(file))
    files = {file.relative_to(top).as_posix(): file for file in more} | files
    _check_size(path, files.values())

    names = [name for name, each in contents.items() if each.is_dir()]
    names += (each.relative_to(top).as_posix() for each in named.named_folders(top, found.paths))
    stay_source = _read_as_text(files, found.paths_of_source)
    empty = _empty_folders(names, files)
    # A library may have modules that are for other boards, or for the computer.
    libraries = {file for name, file in sources.items() if name.startswith("lib/")}
    late = found.late | (libraries - found.named if board_path == "." else set())
    return Input(path, board_path, files, empty, sources, stay_source, found.certain, late)


def gather(paths: Sequence[Path], out: Path | None = None) -> list[Input]:
    """Each path's files, with the modules that those import. Nothing is taken from `out`."""
    inputs = [_input(path, out) for path in paths]
    if not any(is_module(file) for each in inputs for file in each.files.values()):
        if not inputs[0].files:
            raise ToolError(f"there is no .py file in {paths[0]}; give a module or a package")
        raise ToolError(f"{paths[0]} is not a module, and holds none; give a .py file or a folder")
    return inputs


def empty_folders(inputs: Sequence[Input]) -> list[str]:
    """Those of all the inputs, outermost first."""
    return sorted({name for each in inputs for name in each.empty_folders})
