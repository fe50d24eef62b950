"""`fixtrig.fast`'s functions, as CPython has them."""

import ast
import linecache
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.checks.rewrite import with_checks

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
    """Mark a function for `fixtrig build`, and make it raise where the built code would.

    SyntaxError at once for what cannot be built. Where there is no source, it checks nothing.
    """
    code = getattr(function, "__code__", None)
    if code is None:
        raise TypeError("@fast takes a function; put it next to the def, below other decorators")
    module = _module(code.co_filename, function.__globals__)
    for analysis in module.functions:
        first_line = min(line.lineno for line in analysis.node.decorator_list)
        if (analysis.node.name, first_line) == (code.co_name, code.co_firstlineno):
            with module.reporting_refusals(analysis):
                checked: _Function = with_checks(function, module, analysis)
            return checked
    return function
