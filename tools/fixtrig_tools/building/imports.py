"""Finding the modules that a program imports from its own folder, and the files that it names."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from fixtrig_tools import runtimes
from fixtrig_tools.building import folders, marks, source
from fixtrig_tools.building.mentions import Import, Mentions
from fixtrig_tools.errors import ToolError
from fixtrig_tools.search_path import SEARCHED_FOLDERS, importable

_FORMS = ("/__init__.py", "/__init__.mpy", ".py", ".mpy")


@dataclass
class Imports:
    """What a program imports, and what those modules import in turn.

    Modules and a package's data go by their paths from sys.path. `paths` and `paths_of_source` are
    as `Mentions` gives them, for all of the modules.
    """

    files: dict[str, Path] = field(default_factory=dict)
    package_data: dict[str, Path] = field(default_factory=dict)
    certain: set[Path] = field(default_factory=set)  # the program cannot start without these
    named: set[Path] = field(default_factory=set)  # some import names these
    late: set[Path] = field(default_factory=set)  # these only share a package or folder with those
    others: set[str] = field(default_factory=set)  # the names that are left to the board
    is_open: bool = False  # whether it may import a module that its text does not name
    paths: set[str] = field(default_factory=set)
    paths_of_source: set[str] = field(default_factory=set)


def _mentions(name: str, path: Path) -> Mentions | None:
    """None for a .mpy, and for a file with a mistake, which is for its build to report."""
    if not folders.is_source(path):
        return None
    try:
        with source.parsing(path):
            return Mentions(ast.parse(source.read(path)), name.split("/")[:-1])
    except ToolError:
        return None


def _extended(search_path: list[str], mentions: Mentions | None) -> list[str]:
    """The folders of sys.path, once a module has added its own."""
    result = list(search_path)
    for folder, is_first in mentions.search_folders() if mentions else ():
        if folder not in result:
            result.insert(0 if is_first else len(result), folder)
    return result


class _Search:
    """Follows imports from some `roots`, along a `search_path` within a program's top `folder`."""

    def __init__(
        self, folder: Path, search_path: list[str], roots: Mapping[str, Path], adds_late: bool
    ) -> None:
        self.found = Imports()
        self._adds_late = adds_late
        self.extended_path = search_path  # with any folders that the modules add
        self._folder = folder
        self._search_path = search_path
        self._unread = [(importable(name), path) for name, path in roots.items()]
        self._whole: set[Path] = set()
        self._needs: dict[Path, set[Path]] = {}
        for name, path in self._unread:  # it grows
            self._read(name, path)
        self.found.late = set(self.found.files.values()) - self.found.named - set(roots.values())
        certain = [path for path in roots.values() if folders.is_source(path)]
        for path in certain:  # so does this
            certain += self._needs.get(path, set()).difference(certain)
        self.found.certain = set(certain)

    def _places(self, parts: list[str]) -> Iterator[Path]:
        """Where a dotted name may be, less its suffix."""
        if parts[0] != "fixtrig" and all(part.isidentifier() for part in parts):
            yield from (self._folder.joinpath(searched, *parts) for searched in self._search_path)

    def _find(self, parts: list[str]) -> Iterator[tuple[str, Path]]:
        """The file of a module and of each package that it is in, with its path from sys.path."""
        for count in range(1, len(parts) + 1):
            candidates = (
                ("/".join(parts[:count]) + form, Path(f"{place}{form}"))
                for place in self._places(parts[:count])
                for form in _FORMS
            )
            for name, path in candidates:
                if path.is_file() and not marks.is_generated(path):
                    yield name, path
                    break

    def _add(self, name: str, path: Path) -> None:
        if name not in self.found.files:
            self.found.files[name] = path
            if (name, path) not in self._unread:
                self._unread.append((name, path))
            if path.stem == "__init__":
                self._add_whole(name.rpartition("/")[0], path.parent)

    def _add_whole(self, name: str, folder: Path) -> None:
        """A package may import any of its modules late, as asyncio does, or read its own files."""
        if not self._whole.intersection([folder, *folder.parents]):
            self._whole.add(folder)
            for path in folders.contents(folder, None):
                inner = f"{name}/{path.relative_to(folder).as_posix()}"
                if path.is_file() and not folders.is_module(path):
                    self.found.package_data[inner] = path
                elif path.is_file() and self._adds_late:
                    self._add(inner, path)

    def _follow(self, importer: Path, imported: Import) -> None:
        files = dict(self._find(imported.parts))
        if not files:
            self.found.others.add(imported.parts[0])
        self.found.named.update(files.values())
        if imported.is_certain:
            self._needs.setdefault(importer, set()).update(files.values())
        for name, path in files.items():
            self._add(name, path)

    def _read(self, name: str, path: Path) -> None:
        if path.suffix == ".mpy":  # of its imports, only its runtime is known
            self.found.is_open = True
            for runtime in runtimes.imported_by(path.read_bytes()):
                self._follow(path, Import([runtime], is_certain=True))
        mentions = _mentions(name, path)
        if mentions is None:
            return
        self.extended_path = _extended(self.extended_path, mentions)
        for imported in mentions.imports():
            self._follow(path, imported)
        self.found.is_open |= mentions.makes_up_imports or mentions.runs_text
        for parts in mentions.possible_imports():
            for found in self._find(parts):
                self._add(*found)
            for place in filter(Path.is_dir, self._places(parts)):
                self._add_whole("/".join(parts), place)
        self.found.paths |= mentions.paths()
        self.found.paths_of_source |= mentions.paths_of_source()


def of(folder: Path, modules: Mapping[str, Path], adds_late: bool = True) -> Imports:
    """Follow every import, reached or not, from modules that are given by their paths in it."""
    boot = _mentions("boot.py", folder / "boot.py") if (folder / "boot.py").is_file() else None
    path = _extended(list(SEARCHED_FOLDERS), boot)
    # A module may add to sys.path after another has been looked for, so that takes a new search.
    while (search := _Search(folder, path, modules, adds_late)).extended_path != path:
        path = search.extended_path
    return search.found


def of_script(script: Path) -> Imports:
    """The same for one run of a script, which has no REPL from which to import anything more."""
    found = of(script.parent, {script.name: script}, adds_late=False)
    return of(script.parent, {script.name: script}) if found.is_open else found
