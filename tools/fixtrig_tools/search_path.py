"""Where a board looks for a module. It tries its top folder and then lib.

In each of those it takes a folder of the module's name first, then a .py, and then a .mpy.
"""

from collections.abc import Iterable, Iterator

SEARCHED_FOLDERS = ("", "lib")
STARTUP_SCRIPTS = ("boot.py", "main.py")  # what a board runs by itself, and only as source


def importable(name: str) -> str:
    """A file's path from sys.path, where `name` is its path from a board's top folder."""
    return name.removeprefix("lib/")


def found_before(name: str) -> Iterator[str]:
    """The paths that would hide the file at `name`, because an import tries them first."""
    stem, _, suffix = name.rpartition(".")
    if suffix not in ("py", "mpy") or name in STARTUP_SCRIPTS:
        return
    yield stem
    if suffix == "mpy":
        yield f"{stem}.py"
    if importable(name) != name:
        top_level_name = importable(stem).partition("/")[0]
        yield from (top_level_name, f"{top_level_name}.py", f"{top_level_name}.mpy")


def hidden_by(folder: str, names: Iterable[str]) -> list[str]:
    """Those of these files that a folder would hide."""
    return [name for name in names if folder in found_before(name)]
