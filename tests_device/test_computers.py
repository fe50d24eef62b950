"""Computers for which some of the tools' packages have no wheel."""

import json
import os
import subprocess
import sys

import pytest
from packaging.requirements import Requirement

from fixtrig_tools import cross, project

COMPILED = {"littlefs-python", "llvmlite", "mpy-cross"}


@pytest.mark.parametrize(
    ("platform", "expected"),
    [("win-amd64", COMPILED), ("musllinux-1.2-x86_64", {"littlefs-python"}), ("win-arm64", set())],
)
def test_the_extra_asks_only_for_what_has_a_wheel(platform, expected):
    if sys.platform != "linux":
        pytest.skip("only on Linux do the tags follow _PYTHON_HOST_PLATFORM")
    install = ["install", "--quiet", "--dry-run", "--no-deps", "--ignore-installed", "--report=-"]
    report = subprocess.check_output(
        [sys.executable, "-m", "pip", *install, project.CHECKOUT],
        env=os.environ | {"_PYTHON_HOST_PLATFORM": platform},
    )
    wanted = json.loads(report)["install"][0]["metadata"]["requires_dist"]
    assert {Requirement(line).name for line in wanted} & {*COMPILED, "rich"} == {*expected, "rich"}


def without(module, folder, *arguments, path=""):
    """Run the command where a package cannot be imported, and with only this on the PATH."""
    script = f"""
import sys
sys.modules[{module!r}] = None
from fixtrig_tools import cli
sys.exit(cli.main())
"""
    (folder / "step.py").write_text("print(1)")
    command = [sys.executable, "-c", script, *arguments]
    environment = os.environ | {"PATH": str(path)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_mpy_cross_can_come_from_the_path(tmp_path):
    done = without("mpy_cross", tmp_path, "build", "step.py")
    assert done.stderr.startswith("fixtrig: this needs mpy-cross 1.26 or later; run")
    done = without("mpy_cross", tmp_path, "build", "step.py", path=cross.COMPILER.parent)
    assert done.returncode == 0, done.stderr


def test_only_the_emulator_needs_littlefs(tmp_path):
    assert without("littlefs", tmp_path, "build", "step.py").returncode == 0
    done = without("littlefs", tmp_path, "run", "step.py", path=os.environ["PATH"])
    assert "run `pip install littlefs-python`" in done.stderr.splitlines()[-1]
