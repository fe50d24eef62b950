"""A project's settings, which are under `[tool.fixtrig]` in its pyproject.toml."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fixtrig_tools.errors import ToolError

_FILE_NAME = "pyproject.toml"
_EXAMPLE = 'fast = ["ili9341", "game.Sprite.draw"]'


@dataclass(frozen=True)
class Settings:
    """What one `file` says. Each name in `fast` is as for `--fast`."""

    file: Path
    fast: tuple[str, ...]


def nearest(path: Path) -> Settings | None:
    """The settings in the nearest pyproject.toml at or above a path, if there is such a file."""
    start = (path if path.is_dir() else path.parent).resolve()
    for folder in (start, *start.parents):
        if (folder / _FILE_NAME).is_file():
            return _read(folder / _FILE_NAME)
    return None


def _parsed(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ToolError(f"cannot read {file} ({error.strerror}); check its permissions") from None
    except UnicodeDecodeError:
        raise ToolError(f"{file} is not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise ToolError(f"{file} is not valid TOML: {error}; put that right") from None


def _read(file: Path) -> Settings:
    tools = _parsed(file).get("tool", {})
    table = tools.get("fixtrig", {}) if isinstance(tools, dict) else None
    if not isinstance(table, dict):
        raise ToolError(
            f"{file}: tool.fixtrig is not a table; write [tool.fixtrig], and below it {_EXAMPLE}"
        )
    if unknown := sorted(table.keys() - {"fast"}):
        raise ToolError(
            f"{file}: [tool.fixtrig] has no setting {unknown[0]!r}; it takes only {_EXAMPLE}"
        )
    fast = table.get("fast", [])
    if not isinstance(fast, list) or not all(isinstance(name, str) for name in fast):
        raise ToolError(
            f"{file}: fast under [tool.fixtrig] is not a list of names; write it as {_EXAMPLE}"
        )
    return Settings(file, tuple(fast))
