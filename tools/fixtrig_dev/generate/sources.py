"""Finds the tables, kernels and constants, so that a new module of them needs no listing."""

import ast
import importlib
import inspect
import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from types import ModuleType
from typing import Any, TypeVar

import fixtrig_compiler.kernels.public
import fixtrig_dev.kernels
import fixtrig_dev.tables
from fixtrig_compiler.kernels import tables as computed

_T = TypeVar("_T")
_CONSTANT = re.compile(r"^(_[A-Z][A-Z0-9_]*) = (.+?)(  #.*)?$", re.M)
_KERNELS = (fixtrig_compiler.kernels, fixtrig_dev.kernels)
_PUBLIC = fixtrig_compiler.kernels.public
_NOT_IN_LIB = "forms"  # the short forms, which only the compiler uses


def _modules(*packages: ModuleType) -> Iterator[ModuleType]:
    for package in packages:
        for found in pkgutil.iter_modules(package.__path__):
            if found.name != _NOT_IN_LIB:
                yield importlib.import_module(f"{package.__name__}.{found.name}")


def _unique(pairs: Iterable[tuple[str, _T]]) -> dict[str, _T]:
    named: dict[str, _T] = {}
    for name, value in pairs:
        if name in named:
            raise NameError(f"{name} is defined in two modules; rename one, or import the other")
        named[name] = value
    return named


def _functions(*packages: ModuleType) -> dict[str, Callable[..., Any]]:
    return _unique(
        (name, function)
        for module in _modules(*packages)
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_")
    )


@cache
def tables() -> dict[str, Callable[[], list[str]]]:
    """What makes each table's lines, by name."""
    return _functions(fixtrig_dev.tables) | {
        name: partial(fixtrig_dev.tables.bytes_constant, name, data, 1)
        for name, data in vars(computed).items()
        if isinstance(data, bytes)
    }


def parse_kernel(source: str) -> ast.FunctionDef:
    """A function's tree, in which a hexadecimal number stays one, by posing as a name."""

    class KeepHexadecimal(ast.NodeTransformer):
        def visit_Constant(self, node: ast.Constant) -> ast.expr:
            text = ast.get_source_segment(source, node) or ""
            return ast.Name(text, ast.Load()) if text.startswith("0x") else node

    function: ast.FunctionDef = KeepHexadecimal().visit(ast.parse(source).body[0])
    return function


@cache
def kernels() -> dict[str, ast.FunctionDef]:
    """Each kernel, by name."""
    return {name: parse_kernel(inspect.getsource(f)) for name, f in _functions(*_KERNELS).items()}


@cache
def public_functions() -> dict[str, ast.FunctionDef]:
    """Each of the library's scalar functions, by name."""
    return {name: parse_kernel(inspect.getsource(f)) for name, f in _functions(_PUBLIC).items()}


@cache
def _constants() -> dict[str, tuple[str, str]]:
    """Each constant's expression and comment, by name."""
    found = [(name, str(n), "") for name, n in vars(computed).items() if isinstance(n, int)]
    for module in _modules(*_KERNELS, _PUBLIC):
        if module is not computed:
            found += _CONSTANT.findall(inspect.getsource(module))
    return _unique((name, (value, note)) for name, value, note in found)


def declarations(names: set[str]) -> str:
    """A `const` for each of these names that is a shared constant, after those that it needs."""
    lines: dict[str, str] = {}

    def declare(wanted: Iterable[str]) -> None:
        for name, (value, note) in _constants().items():
            if name in wanted and name not in lines:
                declare(re.findall(r"\w+", value))
                lines[name] = f"{name} = const({value}){note}\n"

    declare(names)
    return "".join(lines.values())
