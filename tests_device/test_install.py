"""Each way in which people install the library and the command."""

import json
import shutil
import subprocess
import sys

import pytest

from fixtrig_dev.footprint import pico_with, weigh_imports
from fixtrig_tools import project
from fixtrig_tools.device.board import connect
from fixtrig_tools.device.emulator import emulated_pico
from fixtrig_tools.firmware.choose import pico_firmware
from tests_device.command import fixtrig
from tests_device.targets import IMPORT_ALL


def check_every_module_imports(board):
    board.run(IMPORT_ALL, timeout=600)
    assert board.value("fixtrig.__file__") == "/lib/fixtrig/__init__.py"
    calls = "fixtrig.hypot(3, 4), fixtrig.doom.finesine(0), bool(fixtrig.wave._thumb_kernel)"
    assert board.value(calls) == (5, 25, True)


def test_mip():
    with emulated_pico(pico_firmware()) as pico:
        mpremote = [sys.executable, "-m", "mpremote", "connect", pico.port]
        subprocess.run(
            [*mpremote, "mip", "install", "package.json"], cwd=project.CHECKOUT, check=True
        )
        with connect(pico.port) as board:
            check_every_module_imports(board)


def test_a_plain_copy():
    files = {
        path.relative_to(project.LIBRARY).as_posix(): path.read_bytes()
        for path in project.LIBRARY.rglob("*")
        if path.is_file()
    }
    with pico_with(pico_firmware(), files) as board:
        check_every_module_imports(board)


@pytest.mark.parametrize("where", ["pico"])
def test_the_heap_that_a_deployed_copy_keeps(target):
    [(heap, loaded)] = weigh_imports(target, "fixtrig")
    assert 0 < heap <= 10 * 1024
    assert not set(loaded) & set(project.PUBLIC_MODULES[1:])


def test_from_a_wheel_and_from_a_git_url(tmp_path):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout

    def check_bench():
        done = fixtrig("bench", "--json", "wrap", program=scripts / "fixtrig", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        assert json.loads(done.stdout)["rows"][0]["matches_host"]
        (packages,) = tmp_path.glob("venv/lib/*/site-packages")
        assert (packages / "fixtrig/py.typed").exists()
        assert (packages / "fixtrig_tools/data/boards/pico/board.toml").exists()

    if not shutil.which("git"):
        pytest.skip("this needs git")
    pico_firmware()
    source, scripts = tmp_path / "source", tmp_path / "venv/bin"
    shutil.copytree(project.CHECKOUT, source, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (
        ["init", "--quiet", "--initial-branch=main"],
        ["add", "."],
        ["commit", "--no-gpg-sign", "-m", "Test"],
    ):
        run(*git, *step)
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python"]

    run(sys.executable, "-m", "pip", "wheel", "--no-deps", source)
    (wheel,) = tmp_path.glob("*.whl")
    run(*pip, "install", wheel)
    assert [row["name"] for row in json.loads(run(*pip, "list", "--format=json"))] == ["fixtrig"]
    run(*pip, "install", "--no-compile", f"{wheel}[tools]")
    check_bench()

    run(*pip, "uninstall", "--yes", "fixtrig")
    run(*pip, "install", f"fixtrig[tools] @ git+file://localhost{source}")
    check_bench()
