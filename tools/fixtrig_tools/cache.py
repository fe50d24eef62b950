"""The user's cache folder, where each entry is made once and is either whole or absent."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import filelock
import platformdirs

from fixtrig_tools.console import say
from fixtrig_tools.errors import ToolError


def folder(name: str = "") -> Path:
    """The cache folder, or a folder in it, which exists on return."""
    home = os.environ.get("XDG_CACHE_HOME")
    root = Path(home, "fixtrig") if home else platformdirs.user_cache_path("fixtrig", False)
    path = (root / name).absolute()
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ToolError(
            f"cannot make the cache folder {path} ({error.strerror}); "
            "set XDG_CACHE_HOME to a folder that you can write to"
        ) from None
    return path


def fingerprint(*parts: bytes) -> str:
    """A short name for an entry that changes whenever any of its inputs does."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def entry(name: str, fill: Callable[[Path], None]) -> Path:
    """The cached folder of this name. If there is none, `fill` is given an empty one to fill."""
    whole = folder() / name
    if whole.is_dir():
        return whole
    lock = filelock.FileLock(folder("locks") / name)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        say(f"Waiting for another fixtrig to finish making {name}")
        lock.acquire()
    # The folder gets its real name last, so an interrupted run leaves nothing to be trusted.
    partial = folder() / f"{name}.partial"
    try:
        if not whole.is_dir():
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            fill(partial)
            partial.rename(whole)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
        lock.release()
    return whole
