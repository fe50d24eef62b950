"""A module or a package that the bench times: its files for a board, and its import on CPython."""

import sys
from dataclasses import dataclass
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from fixtrig_tools.bench.stopwatch import as_typed
from fixtrig_tools.building.module import WHOLE_FILE, Choice, Member, Options, build_group


@dataclass(frozen=True)
class Target:
    """What to build for. With no architecture, the board takes only source."""

    architecture: str | None
    backend: str | None = None  # None is the build's own choice


def _modules(path: Path, name: str) -> dict[str, Path]:
    """The sources at `path`, by where a board must have them to import `name`, less ".py"."""
    if path.is_dir():
        return {f"{name}/{file.stem}": file for file in sorted(path.glob("*.py"))}
    return {name: path}


@cache
def typed(path: Path, name: str, target: Target) -> dict[str, bytes]:
    """The files for a board to import `path` as `name`, with `@fast` doing nothing."""
    files: dict[str, bytes] = {}
    for module, file in _modules(path, name).items():
        files |= as_typed(module, file.read_text(encoding="utf-8"), target.architecture)
    return files


@cache
def built(path: Path, name: str, target: Target, every_function: bool = False) -> dict[str, bytes]:
    """The same, built; or none, if the board cannot take machine code.

    With `every_function`, each one is treated as decorated.
    """
    if target.architecture is None:
        return {}
    modules = _modules(path, name)
    whole_files = frozenset(Choice(file.resolve(), WHOLE_FILE) for file in modules.values())
    options = Options(target.backend, chosen=whole_files if every_function else frozenset())
    members = [Member(file, f"{module}.mpy", file.name) for module, file in modules.items()]
    products = build_group(members, target.architecture, options)
    return {place: product.data for place, product in products.items()}


@cache
def on_host(path: Path) -> ModuleType:
    """Import a module or a package on CPython."""
    name = f"_fixtrig_bench_{path.parent.name}_{path.stem}"
    spec = spec_from_file_location(name, path / "__init__.py" if path.is_dir() else path)
    assert spec and spec.loader
    sys.modules[name] = module = module_from_spec(spec)  # where a relative import looks
    spec.loader.exec_module(module)
    return module
