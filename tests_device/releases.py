"""Running the `fixtrig` command of an earlier release, from git's history."""

import functools
import io
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from fixtrig_tools import project

_COMMAND = """import sys, fixtrig, fixtrig_tools.cli as cli
assert all(module.__file__.startswith(sys.argv[1]) for module in (fixtrig, cli))
sys.exit(cli.main(sys.argv[2:]))
"""
# This makes its board the unix port, as its own tests did, with the folder at --port for a disk.
_ON_THE_UNIX_PORT = """import contextlib, fixtrig_tools.commands, tests_device.targets
@contextlib.contextmanager
def connect(root):
    board = tests_device.targets.Unix({program!r}, root + ":" + root + "/lib")
    with board.processes:
        board.reset()
        yield board
fixtrig_tools.commands.connect = connect
"""


@functools.cache
def _checkout(commit):
    """A temporary folder with a release's files, which lasts until the tests end."""
    command = ["git", "-C", project.CHECKOUT, "archive", "--format=zip", commit]
    if (
        not shutil.which("git")
        or (done := subprocess.run(command, capture_output=True)).returncode
    ):
        pytest.skip("this needs git, and a clone with its history")
    folder = tempfile.TemporaryDirectory()
    with zipfile.ZipFile(io.BytesIO(done.stdout)) as archive:
        archive.extractall(folder.name)
    return folder


def run(commit, *arguments, cwd, before=""):
    """Run a release's command, which must succeed, after the Python in `before`."""
    top = Path(_checkout(commit).name)
    paths = os.pathsep.join(str(top / part) for part in ("lib", "tools", "."))
    command = [sys.executable, "-c", before + _COMMAND, top, *arguments]
    subprocess.run(command, cwd=cwd, env=os.environ | {"PYTHONPATH": paths}, check=True)


def deploy(commit, *paths, cwd, root, micropython):
    """Deploy with a release's command, to the unix port at `micropython` with `root` as disk."""
    before = _ON_THE_UNIX_PORT.format(program=str(micropython))
    run(commit, "deploy", *paths, "--port", root, cwd=cwd, before=before)
