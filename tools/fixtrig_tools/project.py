"""Where the project's own files are, in a checkout and in an installed wheel alike."""

from pathlib import Path
from pkgutil import iter_modules

import fixtrig

_PACKAGE = Path(__file__).parent
CHECKOUT = _PACKAGE.parents[1]
LIBRARY = Path(fixtrig.__file__).parent
# Holds manifest.py, boards/ and examples/steps/. A wheel carries its own copy: see pyproject.toml.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else CHECKOUT
PUBLIC_MODULES = [
    "fixtrig",
    *(f"fixtrig.{found.name}" for found in iter_modules([str(LIBRARY)]) if found.name[0] != "_"),
]
HOST_ONLY = ("_host", "_compiler")  # in the library, but for CPython alone
OLDEST_MICROPYTHON = (1, 23)  # the oldest release that compiles the library


def board_modules(thumb: bool = True) -> dict[str, Path]:
    """The sources that go to a board, by their path in the package less ".py": "doom/_sine".

    Without `thumb`, the kernels that assemble for ARM alone are left out.
    """
    modules = {
        path.relative_to(LIBRARY).with_suffix("").as_posix(): path
        for path in sorted(LIBRARY.rglob("*.py"))
        if path.relative_to(LIBRARY).parts[0].removesuffix(".py") not in HOST_ONLY
    }
    return {name: path for name, path in modules.items() if thumb or not name.endswith("_thumb")}


def board_script(name: str) -> str:
    """The source of one of the scripts that the tools run on a board."""
    return (_PACKAGE / "on_board" / f"{name}.py").read_text(encoding="utf-8")
