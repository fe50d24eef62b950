"""A file's imports of fixtrig, and the fallbacks that it may have for when they fail.

A file can run without the library by catching ImportError and defining its own `fast`. Built code
always has the library, so such a fallback must not hide what the imported names mean.
"""

import ast
from collections.abc import Iterator

from fixtrig_compiler.analysis import library
from fixtrig_compiler.analysis.scopes import defined_name, plain_name


def is_library_import(node: ast.stmt) -> bool:
    """Whether a statement imports only what the library has, and so cannot fail."""
    match node:
        case ast.Import(aliases):
            return all(_is_library_module(alias.name) for alias in aliases)
        case ast.ImportFrom(str(module), aliases, level) if not level:
            return _is_library_module(module) and all(_has(module, a.name) for a in aliases)
    return False


def _is_library_module(path: str) -> bool:
    return bool(library.public_names(path))


def _has(module: str, name: str) -> bool:
    """Whether `from module import name` works, for one of the library's modules."""
    if name == "*" or name in library.public_names(module):
        return True
    return _is_library_module(f"{module}.{name}")


def fallback_nodes(node: ast.Try) -> Iterator[ast.AST]:
    """The nodes in a `try`'s handlers that stand in for the library, and so can be ignored.

    If anything else in the `try` could fail, a handler may really run. Then only its stand-ins
    for `fixtrig.fast` are ignored, since building a function changes none of its results.
    """
    is_import = [is_library_import(statement) for statement in node.body]
    if not any(is_import):
        return
    fast_names = library.public_names("fixtrig.fast")
    for handler in node.handlers:
        for part in ast.walk(handler):
            name = plain_name(part) or defined_name(part)
            if all(is_import) or name in fast_names:
                yield part
