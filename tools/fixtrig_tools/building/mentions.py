"""What a module's text says of the files around it: its imports, its paths and its sys.path."""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from fixtrig_tools.building.aliases import Aliases
from fixtrig_tools.record import stays_inside

_LONGEST_PATH = 255
_PLACEHOLDER = re.compile(r"%[-\d.]*[a-z]|\{")  # as `%` and `format` take
_IMPORTERS = ("__import__", "import_module")
_OPENERS = ("open", "listdir", "ilistdir", "stat", "chdir")
_ALWAYS_RUN = ast.Module | ast.ClassDef | ast.With


class Import(NamedTuple):
    """A dotted name that may be a module's. One that `is_certain` always runs."""

    parts: list[str]
    is_certain: bool = False


def _assignments(tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    """Each name that a module's top level assigns, with its value."""
    for node in tree.body:
        match node:
            case ast.Assign(targets, value):
                yield from ((each.id, value) for each in targets if isinstance(each, ast.Name))
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                yield name, value


def _paths_among(texts: Iterable[str]) -> Iterator[str]:
    """Each text that may be a path on the board; of a template, the folder that begins it."""
    for text in texts:
        start, *rest = _PLACEHOLDER.split(text)
        path = PurePosixPath((start.rpartition("/")[0] if rest else start).lstrip("/"))
        if path.parts and stays_inside(str(path)) and text.isprintable():
            yield str(path)


class Mentions:
    """Those in the `tree` of a module that is in a `package`, such as ["game", "levels"]."""

    def __init__(self, tree: ast.Module, package: list[str]) -> None:
        self._tree = tree
        self._package = package
        self._aliases = Aliases(tree)
        self._calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
        self._globals = dict(_assignments(tree))

    def _texts(self, node: ast.AST, depth: int = 1) -> Iterator[str]:
        """The text within an expression, and within the globals that it names."""
        for part in ast.walk(node):
            match part:
                case ast.Constant(str(text)) if len(text) <= _LONGEST_PATH:
                    yield text
                case ast.Name(name) if depth and name in self._globals:
                    yield from self._texts(self._globals[name], depth - 1)

    def _calls_of(self, *names: str) -> list[ast.Call]:
        found = []
        for call in self._calls:
            match call.func:
                case ast.Name(name) | ast.Attribute(_, name) if name in names:
                    found.append(call)
        return found

    # Modules

    def _imports_in(self, node: ast.AST, is_certain: bool) -> Iterator[Import]:
        match node:
            case ast.Import(names):
                yield from (Import(alias.name.split("."), is_certain) for alias in names)
            case ast.ImportFrom(module, names, level) if level <= len(self._package):
                parts = self._package[: len(self._package) + 1 - level] if level else []
                parts += module.split(".") if module else []
                yield from (Import([*parts, alias.name], is_certain) for alias in names)
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.stmt | ast.ExceptHandler):
                yield from self._imports_in(child, is_certain and isinstance(node, _ALWAYS_RUN))

    def imports(self) -> Iterator[Import]:
        """Each import, reached or not."""
        yield from self._imports_in(self._tree, is_certain=True)
        for call in self._calls_of(*_IMPORTERS):
            match call.args:
                case [ast.Constant(str(name)), *_]:
                    yield Import(name.split("."))

    @property
    def makes_up_imports(self) -> bool:
        """Whether it works out a module's name as it runs."""
        calls = self._calls_of(*_IMPORTERS)
        return any(call.args and not isinstance(call.args[0], ast.Constant) for call in calls)

    @property
    def runs_text(self) -> bool:
        """Whether it runs source of which we know nothing."""
        return bool(self._calls_of("exec", "eval", "execfile"))

    def possible_imports(self) -> Iterator[list[str]]:
        """If it `makes_up_imports`, each text that may be a module's name, or may begin one."""
        if self.makes_up_imports:
            for text in self._texts(self._tree, depth=0):
                yield _PLACEHOLDER.split(text)[0].strip("./").replace("/", ".").split(".")

    def search_folders(self) -> Iterator[tuple[str, bool]]:
        """Each folder that it adds to sys.path, and whether that goes first."""
        for node in ast.walk(self._tree):
            match node:
                case ast.Call(
                    ast.Attribute(target, "append" | "extend" | "insert" as how), [*_, new]
                ):
                    is_first = how == "insert"
                case ast.AugAssign(target, ast.Add(), new):
                    is_first = False
                case _:
                    continue
            if self._aliases.member(target, "sys", ["path"]):
                yield from ((path, is_first) for path in _paths_among(self._texts(new)))

    # Files

    def _paths_given_to(self, *functions: str) -> Iterator[str]:
        """Those in the first argument of each call of these functions."""
        for call in self._calls_of(*functions):
            if call.args:
                yield from _paths_among(self._texts(call.args[0]))

    def paths(self) -> set[str]:
        """All that its text may name. A plain word counts only if it goes to one of `_OPENERS`."""
        texts = (text for text in self._texts(self._tree, depth=0) if "/" in text or "." in text)
        return {*_paths_among(texts), *self._paths_given_to(*_OPENERS)}

    def paths_of_source(self) -> set[str]:
        """The .py files that it opens, and the folders in which it looks for such files."""
        paths = {path for path in self._paths_given_to("open", "execfile") if path.endswith(".py")}
        if ".py" in self._texts(self._tree, depth=0):
            paths.update(self._paths_given_to("listdir", "ilistdir"))
        return paths
