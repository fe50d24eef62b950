"""Reading a module of the user's, and saying what is wrong with it."""

import ast
import tokenize
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from fixtrig_tools.errors import ToolError

_MOST_BYTES = 4 << 20  # twice a Pico's flash
_TOO_DEEP = "an expression is nested too deeply; split it up"


class SourceError(ToolError):
    """Something is wrong with the file at `path`, which the message names."""

    def __init__(self, path: Path, message: str) -> None:
        super().__init__(message)
        self.path = path


def read(path: Path) -> str:
    """The text of a source file, with \\n for its line ends; ToolError if there is none."""
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise SourceError(
                path,
                f"{path} is over {_MOST_BYTES >> 20} MB, which no board can load; "
                "move its data to a file that it opens",
            )
        with tokenize.open(path) as file:
            text = file.read()
    except OSError as error:
        raise SourceError(path, f"cannot read {path} ({error.strerror}); check the path") from None
    except (SyntaxError, UnicodeDecodeError):
        text = None
    if text is None or "\0" in text:
        raise SourceError(path, f"{path} is not UTF-8 text; give a .py file, saved as UTF-8")
    return text


def mistake(path: Path, line: int | None, message: str) -> SourceError:
    """The error for a mistake in the user's file, at `line` if that is known."""
    return SourceError(path, f"{path}, line {line}: {message}" if line else f"{path}: {message}")


def _without_warnings() -> warnings.catch_warnings:
    return warnings.catch_warnings(action="ignore")  # CPython's, which a board does not give


@contextmanager
def parsing(path: Path) -> Iterator[None]:
    """Report what Python's parser, or the analysis of @fast, refuses in this file."""
    try:
        with _without_warnings():
            yield
    except SyntaxError as error:
        raise mistake(path, error.lineno, error.msg) from None
    except (RecursionError, MemoryError):
        raise mistake(path, None, _TOO_DEEP) from None


def _depth(tree: ast.AST) -> int:
    """How many levels a tree has. It does not recurse, since the tree may be too deep for that."""
    depth, level = 0, [tree]
    while level:
        depth += 1
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    return depth


@contextmanager
def translating(trees: Mapping[Path, ast.AST]) -> Iterator[None]:
    """Report what the compiler refuses in any of these files, which it builds together."""
    try:
        with _without_warnings():
            yield
    except SyntaxError as error:
        raise mistake(Path(str(error.filename)), error.lineno, error.msg) from None
    except (RecursionError, MemoryError):
        deepest = max(trees, key=lambda path: _depth(trees[path]))
        raise mistake(deepest, None, _TOO_DEEP) from None
