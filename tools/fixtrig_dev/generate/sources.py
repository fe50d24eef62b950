"""Finds the tables, kernels and constants, so that a new module of them needs no listing."""

import ast
import importlib
import inspect
import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from types import ModuleType
from typing import Any, TypeVar

import fixtrig_dev.kernels
import fixtrig_dev.tables

_T = TypeVar("_T")
_CONSTANT = re.compile(r"^(_[A-Z][A-Z0-9_]*) = (.+?)(  #.*)?$", re.M)


def _modules(package: ModuleType) -> Iterator[ModuleType]:
    for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        yield importlib.import_module(found.name)


def _unique(pairs: Iterable[tuple[str, _T]]) -> dict[str, _T]:
    named: dict[str, _T] = {}
    for name, value in pairs:
        if name in named:
            raise NameError(f"{name} is defined in two modules; rename one, or import the other")
        named[name] = value
    return named


def _public_functions(package: ModuleType) -> dict[str, Callable[..., Any]]:
    return _unique(
        (name, function)
        for module in _modules(package)
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_")
    )


@cache
def tables() -> dict[str, Callable[[], list[str]]]:
    """What makes each table's lines, by name."""
    return _public_functions(fixtrig_dev.tables)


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
    functions = _public_functions(fixtrig_dev.kernels)
    return {name: parse_kernel(inspect.getsource(kernel)) for name, kernel in functions.items()}


@cache
def _constants() -> dict[str, tuple[str, str]]:
    """Each constant's expression and comment, by name."""
    texts = map(inspect.getsource, _modules(fixtrig_dev.kernels))
    return _unique(
        (name, (value, note)) for t in texts for name, value, note in _CONSTANT.findall(t)
    )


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
