"""What the modules that start boards share."""

import os
import tempfile
from pathlib import Path

import pytest

from fixtrig_tools import cache
from fixtrig_tools.firmware import debian

_CCACHE_COMPILERS = "/usr/lib/ccache"


def script(name):
    return (Path(__file__).parent / "on_board" / f"{name}.py").read_text(encoding="utf-8")


def need_builds(packages=()):
    """Get ready to build MicroPython, with these packages as well; skip where we cannot.

    From here on the C compilers go through ccache, so that freezing a changed library, or the
    same one in another way, compiles one file and not hundreds.
    """
    if not debian.is_debian():
        pytest.skip("this needs Debian's packages of the compilers and of MicroPython's sources")
    debian.require(["ccache", *packages])
    if _CCACHE_COMPILERS not in os.environ["PATH"]:
        os.environ.update(
            PATH=_CCACHE_COMPILERS + os.pathsep + os.environ["PATH"],
            CCACHE_DIR=str(cache.folder("ccache")),
            CCACHE_MAXSIZE="1G",
            # Each build has a new temporary folder, whose name must not count.
            CCACHE_BASEDIR=tempfile.gettempdir(),
            CCACHE_NOHASHDIR="1",
        )
