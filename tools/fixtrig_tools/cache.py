"""The user's cache folder, where each entry is made once, and again if it is ever damaged."""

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


def _digest(contents: Path) -> bytes:
    total = hashlib.sha256()
    for path in sorted(filter(Path.is_file, contents.rglob("*"))):
        total.update(
            bytes(path.relative_to(contents)) + hashlib.sha256(path.read_bytes()).digest()
        )
    return total.hexdigest().encode()


def _is_intact(contents: Path, record: Path) -> bool:
    try:
        return contents.is_dir() and record.read_bytes() == _digest(contents)
    except OSError:
        return False


def _discard(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def entry(name: str, fill: Callable[[Path], None]) -> Path:
    """The cached folder of this name. Unless it is as it was made, `fill` is given a new one."""
    whole, record = folder() / name, folder("digests") / name
    if _is_intact(whole, record):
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
        if not _is_intact(whole, record):
            if whole.exists():
                say(f"{whole} is damaged, or from an older fixtrig, so it will be made again")
            _discard(partial)
            partial.mkdir()
            fill(partial)
            _discard(whole)
            record.write_bytes(_digest(partial))
            partial.rename(whole)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
        lock.release()
    return whole
