"""Reading a module of the user's, and saying what is wrong with it."""

import tokenize
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fixtrig_tools.errors import ToolError

_MOST_BYTES = 4 << 20  # twice a Pico's flash


def read(path: Path) -> str:
    """The text of a source file, with \\n for its line ends; ToolError if there is none."""
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise ToolError(
                f"{path} is over {_MOST_BYTES >> 20} MB, which no board can load; "
                "move its data to a file that it opens"
            )
        with tokenize.open(path) as file:
            text = file.read()
    except OSError as error:
        raise ToolError(f"cannot read {path} ({error.strerror}); check the path") from None
    except (SyntaxError, UnicodeDecodeError):
        text = None
    if text is None or "\0" in text:
        raise ToolError(f"{path} is not UTF-8 text; give a .py file, saved as UTF-8")
    return text


def mistake(path: Path, line: int | None, message: str) -> ToolError:
    """The error for a mistake in the user's file, at `line` if that is known."""
    return ToolError(f"{path}, line {line}: {message}" if line else f"{path}: {message}")


@contextmanager
def parsing(path: Path, *others: Path) -> Iterator[None]:
    """Report what Python's parser, or the translation of @fast, refuses in one of these files."""
    try:
        with warnings.catch_warnings(action="ignore"):  # CPython's, which a board does not give
            yield
    except SyntaxError as error:
        named = [other for other in others if str(other) == error.filename]
        raise mistake(named[0] if named else path, error.lineno, error.msg) from None
    except (RecursionError, MemoryError):
        raise mistake(path, None, "an expression is nested too deeply; split it up") from None
