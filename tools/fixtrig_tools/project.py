"""Where the project's own files are, in a checkout and in an installed wheel alike."""

from pathlib import Path
from pkgutil import iter_modules

import fixtrig
from fixtrig_tools import board_files

_PACKAGE = Path(__file__).parent
CHECKOUT = _PACKAGE.parents[1]
LIBRARY = Path(fixtrig.__file__).parent
# Holds manifest.py, boards/ and examples/steps/. A wheel carries its own copy: see pyproject.toml.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else CHECKOUT
PUBLIC_MODULES = [
    "fixtrig",
    *(f"fixtrig.{found.name}" for found in iter_modules([str(LIBRARY)]) if found.name[0] != "_"),
]
OLDEST_MICROPYTHON = (1, 23)  # the oldest release that compiles the library


def board_modules(thumb: bool = True) -> dict[str, Path]:
    """`board_files.modules`, for our own copy of the library."""
    return board_files.modules(LIBRARY, thumb)


def board_script(name: str) -> str:
    """The source of one of the scripts that the tools run on a board."""
    return (_PACKAGE / "on_board" / f"{name}.py").read_text(encoding="utf-8")
