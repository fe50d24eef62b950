"""Files that the released `fixtrig build` wrote still run, against today's library."""

import io
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from fixtrig_tools import project
from tests_device import qemu
from tests_host.fast_support import plain

RELEASE = "80ea9a3"
SOURCE = """
from array import array

import fixtrig, fixtrig.doom, fixtrig.fixed, fixtrig.powers
from fixtrig import polar_y, wrap
from fixtrig.fast import Int16Array, Int32Array, const, fast
from fixtrig.fixed import div, mul, mulq

STEP = const(1 << 20)


class Tone:
    phase = 0

    @fast
    def render(self, samples: Int16Array, volume: int = 1000):
        for i in range(len(samples)):
            samples[i] = polar_y(volume, self.phase)
            self.phase = wrap(self.phase + STEP)


@fast
def products(a: int, b: int):
    # Built code has these for everyday sizes, and leaves the others to the library.
    return [mul(a, b), mul(a, 3000), mulq(a, b, 26), div(a, b), div(a, 3 << 16)]


@fast
def others(out: Int32Array, a: int, b: int):
    out[0] = fixtrig.atan2(a, b)
    out[1] = fixtrig.hypot(a, b)
    out[2] = fixtrig.from_steps(a, 360)
    out[3] = fixtrig.fixed.sqrt(abs(a))
    out[4] = fixtrig.powers.log(abs(b))
    out[5] = fixtrig.doom.fixed_mul(a, b)


def results():
    samples, out, found = array("h", bytes(32)), array("i", bytes(24)), []
    Tone().render(samples)
    for a, b in (3, 4), (-70000, 12345), (1000000000, -999999999):
        others(out, a, b)
        found.append(products(a, b) + list(out))
    return list(samples), found
"""
_COMMAND = """import sys, fixtrig, fixtrig_tools.cli as cli
assert all(module.__file__.startswith(sys.argv[1]) for module in (fixtrig, cli))
sys.exit(cli.main(sys.argv[2:]))
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """A folder with the release's library and tools."""
    command = ["git", "-C", project.CHECKOUT, "archive", "--format=zip", RELEASE, "lib", "tools"]
    if (
        not shutil.which("git")
        or (done := subprocess.run(command, capture_output=True)).returncode
    ):
        pytest.skip("this needs git, and a clone with its history")
    with zipfile.ZipFile(io.BytesIO(done.stdout)) as archive:
        archive.extractall(folder := tmp_path_factory.mktemp("release"))
    return folder


@pytest.mark.parametrize("name", ["users.mpy", "users.py"])
@pytest.mark.parametrize("chip", qemu.CHIPS)
def test_what_the_release_built_gives_the_same_results(release, tmp_path, chip, name):
    (tmp_path / "users.py").write_text(SOURCE, encoding="utf-8")
    how = ["--source"] if name == "users.py" else ["--arch", qemu.CHIPS[chip].architecture]
    paths = os.pathsep.join(str(release / part) for part in ("lib", "tools"))
    command = [sys.executable, "-c", _COMMAND, release, "build", "users.py", *how]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths}, check=True)
    data = (tmp_path / "build" / name).read_bytes()
    assert b"_fast_" in data
    with qemu.loaded(chip, files={name: data}) as board:
        board.run("import users")
        assert board.value("users.results()") == plain(SOURCE).results()
