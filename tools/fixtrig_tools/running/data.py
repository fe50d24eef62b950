"""The files, other than modules, that go to a board with a script."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath

from fixtrig_tools.building import folders, named
from fixtrig_tools.building.imports import Imports
from fixtrig_tools.console import say
from fixtrig_tools.errors import ToolError

_MOST_BYTES = 16 << 20  # the most flash that an RP2040 can have
_MOST_NAMED_BYTES = 256 << 10  # of what the user has not asked for, so that it always fits


def _given(paths: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """Each file by its name, and all that is in each folder below the folder's name."""
    for path in paths:
        if not (path.is_file() or path.is_dir()):
            raise ToolError(f"there is no data file {path}; check the path")
        for each in [path, *sorted(path.rglob("*"))]:
            yield Path(path.name, each.relative_to(path)).as_posix().removeprefix("../"), each


def _named(top: Path, imports: Imports, known: Collection[str]) -> Iterator[tuple[str, Path]]:
    room = _MOST_NAMED_BYTES
    data = (path for path in named.named_files(top, imports.paths) if not folders.is_module(path))
    sources = [*named.named_files(top, imports.paths_of_source)]
    for folder in filter(Path.is_dir, (top / name for name in imports.paths_of_source)):
        sources += sorted(folder.glob("*.py"))
    for path in dict.fromkeys([*sources, *data]):
        name = path.relative_to(top).as_posix()
        if name not in known:
            room -= path.stat().st_size
            if room < 0:
                say(f"Left out {path}, which is large; if the script needs it, give it as DATA")
                return
            yield name, path


class Data:
    """What the user has given as `paths`, and what the program in a `top` folder names.

    `files` has their contents, and `folders` those that must exist, by their paths on a board.
    The `optional` files are only named, so a board's own of the same name come first.
    """

    def __init__(self, top: Path, paths: Sequence[Path], imports: Imports) -> None:
        modules = {path.resolve() for path in imports.files.values()}
        found: dict[str, Path] = {}
        names = {
            each.relative_to(top).as_posix() for each in named.named_folders(top, imports.paths)
        }
        for name, path in _given(paths):
            if path.is_dir():
                names.add(name)
            elif not path.is_file() or (path.resolve() in modules and "/" in name):
                continue  # it is built, and a copy in a folder on sys.path could hide that
            elif not found.setdefault(name, path).samefile(path):
                raise ToolError(f"{found[name]} and {path} have the same name; rename one")
        size = sum(file.stat().st_size for file in found.values())
        if size > _MOST_BYTES:
            raise ToolError(
                f"too little space: the data comes to {size >> 20} MB, and run brings at most "
                f"{_MOST_BYTES >> 20}; bring fewer or smaller files"
            )
        self.optional = dict(_named(top, imports, found))
        self.files = {name: file.read_bytes() for name, file in (self.optional | found).items()}
        paths_there = (PurePosixPath(name) for name in names if name not in (".", ".."))
        self.folders = sorted(
            {str(up) for path in paths_there for up in (path, *path.parents[:-1])}
        )
        for name, file in found.items():
            if (
                folders.is_source(file)
                and file.resolve() not in modules
                and b"@fast" in self.files[name]
            ):
                say(f"{file} is copied and not built, since no import in the script leads to it")
