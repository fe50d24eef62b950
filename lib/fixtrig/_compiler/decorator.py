"""`fixtrig.fast` as CPython has it."""

import linecache
from array import array
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

from fixtrig._compiler.checked import with_checks
from fixtrig._compiler.module import Module

_Function = TypeVar("_Function", bound=Callable[..., Any])

Uint8Array: TypeAlias = "bytearray | array[int] | memoryview"
Int16Array: TypeAlias = "array[int] | memoryview"
Uint16Array: TypeAlias = "array[int] | memoryview"
Int32Array: TypeAlias = "array[int] | memoryview"

_module = lru_cache(maxsize=8)(Module)


def fast(function: _Function) -> _Function:
    """Mark a function for `fixtrig build`, and make it raise where the built code would differ.

    SyntaxError at once for what cannot be built. Where there is no source, it checks nothing.
    """
    code = getattr(function, "__code__", None)
    if code is None:
        raise TypeError("@fast takes a function; put it next to the def, below other decorators")
    linecache.checkcache(code.co_filename)
    source = "".join(linecache.getlines(code.co_filename, function.__globals__))
    module = _module(source, code.co_filename)
    for node in module.scopes:
        first_line = min([node.lineno] + [line.lineno for line in node.decorator_list])
        if (node.name, first_line) == (code.co_name, code.co_firstlineno):
            with module.working_on(node):
                checked: _Function = with_checks(function, module, module.function(node))
            return checked
    return function
