"""Knowing the runtime that the modules of one build share, and the modules that need it.

A module may outlast the build that made it, or be copied by hand. So its own bytes, and no record,
say which runtime it needs.
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from fixtrig_compiler.translate import RUNTIME_PREFIX
from fixtrig_tools.record import Origins

# A record lists runtimes under this key, as if one more path made them, since no one path does.
ORIGIN = "<runtimes>"

_NAME = RUNTIME_PREFIX + "[0-9a-f]{10}"
_FILE_NAME = re.compile(rf"{_NAME}\.mpy")
_IN_AN_MPY = re.compile(f"({_NAME})\0".encode())  # a .mpy ends each of its names with a NUL


def is_runtime(path: str) -> bool:
    """Whether a path such as "lib/_fast_0123456789.mpy" is a runtime's."""
    return bool(_FILE_NAME.fullmatch(PurePosixPath(path).name))


def import_name(path: str) -> str:
    """The name by which modules import the runtime at a path."""
    return PurePosixPath(path).stem


def imported_by(mpy: bytes) -> set[str]:
    """The name of the runtime that a .mpy imports, if it imports one."""
    return {name.decode() for name in _IN_AN_MPY.findall(mpy)}


def missing_from(files: Mapping[str, bytes]) -> set[str]:
    """The names of the runtimes that some files import, and that are not among them."""
    modules = (data for path, data in files.items() if path.endswith(".mpy"))
    imported = {name for data in modules for name in imported_by(data)}
    return imported - {import_name(path) for path in files if is_runtime(path)}


def keeping(origins: Origins, paths: Iterable[str]) -> Origins:
    """The same origins, with these earlier runtimes listed too, so that they are not stale."""
    return {**origins, ORIGIN: [*origins.get(ORIGIN, ()), *paths]}
