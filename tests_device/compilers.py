"""Each release's compiler. They all write one .mpy format, so one firmware runs them all."""

import importlib.metadata
import shutil
import sys
import tempfile
from pathlib import Path

from fixtrig_tools import cache, cross, project
from fixtrig_tools.firmware.job import job

# Raising mpy-cross in pyproject.toml adds the new releases here.
_NEWEST_MINOR = int(importlib.metadata.version("mpy-cross").split(".")[1])
RELEASES = [f"1.{minor}" for minor in range(project.OLDEST_MICROPYTHON[1], _NEWEST_MINOR + 1)]
NEWEST = RELEASES[-1]


def compiler(release):
    """The mpy-cross of a release such as "1.27", which pip fetches into the cache once."""

    def fetch(into):
        title = f"Fetching mpy-cross {release}"
        with job(name, title) as work, tempfile.TemporaryDirectory() as scratch:
            install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile"]
            work.run(*install, "--target", scratch, f"mpy-cross=={release}.*")
            shutil.copy(Path(scratch, "mpy_cross", cross.COMPILER.name), into)
        (into / cross.COMPILER.name).chmod(0o755)

    if release == NEWEST:
        return cross.COMPILER
    name = f"mpy-cross-{release}"
    return cache.entry(name, fetch) / cross.COMPILER.name
