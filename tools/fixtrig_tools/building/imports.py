"""Finding the modules that a program imports from its own folder."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from fixtrig_tools import runtimes
from fixtrig_tools.building import marks, source
from fixtrig_tools.search_path import SEARCHED_FOLDERS, importable

_FORMS = ("/__init__.py", "/__init__.mpy", ".py", ".mpy")


@dataclass
class Imports:
    """What a program imports, and what those modules import in turn."""

    files: dict[str, Path] = field(default_factory=dict)  # by their paths from sys.path
    others: set[str] = field(default_factory=set)  # the names that are left to the board


def _named(node: ast.AST, package: list[str]) -> Iterator[list[str]]:
    """The dotted names that may be modules, if this node is an import in that package."""
    match node:
        case ast.Import(names):
            yield from (alias.name.split(".") for alias in names)
        case ast.ImportFrom(module, names, level) if level <= len(package):
            parts = package[: len(package) + 1 - level] if level else []
            parts += module.split(".") if module else []
            yield from ([*parts, alias.name] for alias in names)
        case ast.Call(ast.Name("__import__"), [ast.Constant(str(name)), *_]):
            yield name.split(".")


def _find(folder: Path, parts: list[str]) -> tuple[str, Path] | None:
    """The file that holds a module, if there is one, with its path from sys.path."""
    if parts[0] != "fixtrig" and all(part.isidentifier() for part in parts):
        for searched in SEARCHED_FOLDERS:
            for form in _FORMS:
                name = "/".join(parts) + form
                path = folder / searched / name
                if path.is_file() and not marks.is_generated(path):
                    return name, path
    return None


def _imported(name: str, path: Path) -> list[list[str]]:
    """The dotted names that may be modules, in a file's imports. `name` is its path from sys.path.

    Of a ready-made .mpy's imports, only its runtime is known.
    """
    if name.endswith(".mpy"):
        return [[runtime] for runtime in runtimes.imported_by(path.read_bytes())]
    with source.parsing(path):
        tree = ast.parse(source.read(path))
    package = name.split("/")[:-1]
    return [parts for node in ast.walk(tree) for parts in _named(node, package)]


def of(folder: Path, modules: Mapping[str, Path]) -> Imports:
    """Follow every import, reached or not, from modules that are given by their paths in it."""
    found = Imports()
    unread = [(importable(name), path) for name, path in modules.items()]
    for name, path in unread:  # it grows
        for parts in _imported(name, path):
            steps = (_find(folder, parts[: last + 1]) for last in range(len(parts)))
            files = dict(filter(None, steps))
            if not files:
                found.others.add(parts[0])
            for new in sorted(files.keys() - found.files.keys()):
                found.files[new] = files[new]
                if (new, files[new]) not in unread:
                    unread.append((new, files[new]))
    return found
