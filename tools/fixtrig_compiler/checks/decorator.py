"""`fixtrig.fast`'s functions, as CPython has them."""

import ast
import linecache
import sys
from collections.abc import Callable
from functools import lru_cache
from types import FunctionType
from typing import Any, TypeVar

from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.checks.rewrite import has_promises, with_checks

_Function = TypeVar("_Function", bound=Callable[..., Any])
_T = TypeVar("_T")


@lru_cache(maxsize=8)
def _analysed(source: str, filename: str) -> Module:
    return Module(ast.parse(source, filename), source, filename)


def _module(filename: str, names: dict[str, Any]) -> Module:
    linecache.checkcache(filename)
    return _analysed("".join(linecache.getlines(filename, names)), filename)


def const(value: _T) -> _T:
    """The value. SyntaxError if the caller's file has a const() that MicroPython would refuse."""
    caller = sys._getframe(1)
    _module(caller.f_code.co_filename, caller.f_globals)
    return value


def fast(function: _Function) -> _Function:
    """Mark a function, or each method of a class, for `fixtrig build`.

    One that has a promise, such as `Int32`, is made to check it. Any other is returned as it is,
    as is one whose source cannot be found.
    """
    checked: _Function = _checked(function)
    return checked


def _checked(value: Any) -> Any:
    if isinstance(value, type):
        for name, member in vars(value).copy().items():
            is_its_own = getattr(member, "__qualname__", "").startswith(f"{value.__qualname__}.")
            if (is_its_own or isinstance(member, property)) and (
                new := _checked(member)
            ) is not member:
                setattr(value, name, new)
        return value
    if isinstance(value, staticmethod | classmethod):
        inner = _checked(value.__func__)
        return value if inner is value.__func__ else type(value)(inner)
    if isinstance(value, property):
        old = value.fget, value.fset, value.fdel
        accessors = tuple(map(_checked, old))
        return value if accessors == old else property(*accessors)
    return _checked_function(value) if isinstance(value, FunctionType) else value


def _checked_function(function: FunctionType) -> FunctionType:
    code = function.__code__
    module = _module(code.co_filename, function.__globals__)
    for analysis in module.functions:
        node = analysis.node
        first_line = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
        is_this_one = (node.name, first_line) == (code.co_name, code.co_firstlineno)
        if is_this_one and has_promises(analysis) and not hasattr(function, "__wrapped__"):
            return with_checks(function, module, analysis)
    return function
