"""Each way in which people install the library and the command."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from fixtrig_dev.footprint import weigh_imports
from fixtrig_tools import project
from fixtrig_tools.device.session import pico_holding
from fixtrig_tools.firmware.choose import pico_firmware
from tests_device import qemu
from tests_device.command import fixtrig
from tests_device.support import script
from tests_device.targets import IMPORT_ALL

CALLS = "(fixtrig.__file__, fixtrig.hypot(3, 4), bool(fixtrig.wave._thumb_kernel))"
RESULTS = "/lib/fixtrig/__init__.py", 5, True
DOOM_CALL, DOOM_RESULT = "fixtrig.doom.finesine(0)", 25
FAST_MODULE = """
from fixtrig import sin
from fixtrig.fast import fast

@fast
def step(angle: int) -> int:
    return sin(angle)
"""


def test_mip():
    """On QEMU, since the emulated Pico's serial line would take minutes."""
    disk = f"{script('small_disk')}\nimport io\nmount_as_root(io.BytesIO(1 << 20), 256, True)"
    with qemu.port("m3", qemu.firmware("m3")) as port:
        steps = ["exec", disk, "mip", "install", "package.json", "+", "exec", IMPORT_ALL]
        steps += ["eval", f"({CALLS}, {DOOM_CALL})"]
        done = subprocess.run(
            [sys.executable, "-m", "mpremote", "connect", port, *steps],
            cwd=project.CHECKOUT,
            capture_output=True,
            text=True,
            timeout=300,
        )
    assert done.stdout.rstrip().endswith(repr((RESULTS, DOOM_RESULT))), done.stdout + done.stderr


def test_a_plain_copy():
    """The emulated Pico takes minutes to compile it all, so an M0 with less heap does the rest."""
    heap = "__import__('gc').mem_free() + __import__('gc').mem_alloc()"
    files = {
        f"/lib/fixtrig/{path.relative_to(project.LIBRARY)}": path.read_bytes()
        for path in project.LIBRARY.rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }
    with pico_holding(pico_firmware(), files) as board:
        board.run("import fixtrig.wave", timeout=600)
        assert board.value(CALLS) == RESULTS
        picos_heap = board.value(heap)
    with qemu.loaded("m0", release=None) as board:
        assert board.value(heap) <= picos_heap
        board.run(IMPORT_ALL)
        assert board.value(DOOM_CALL) == DOOM_RESULT


@pytest.mark.parametrize("where", ["pico"])
def test_the_heap_that_a_deployed_copy_keeps(target):
    [(heap, loaded)] = weigh_imports(target, "fixtrig")
    assert 0 < heap <= 11 * 1024
    assert loaded == ["fixtrig"]


def test_from_a_wheel_and_from_a_git_url(tmp_path):
    def run(*command):
        options = {"cwd": tmp_path, "stdout": subprocess.PIPE, "timeout": 600}
        return subprocess.run(command, check=True, **options).stdout

    def installed(*arguments):
        done = fixtrig(*arguments, program=scripts / "fixtrig", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def installed_files():
        (packages,) = tmp_path.glob("venv/lib/*/site-packages")
        files = filter(Path.is_file, packages.glob("fixtrig*/**/*"))
        names = (path.relative_to(packages).as_posix() for path in files)
        return {name for name in names if not re.search(r"\.dist-info/|\.pyc$", name)}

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
    from_wheel = installed_files()
    shipped = {"fixtrig", "fixtrig_compiler", "fixtrig_tools"}
    assert {name.partition("/")[0] for name in from_wheel} == shipped
    assert {"fixtrig/py.typed", "fixtrig_tools/data/boards/pico/board.toml"} < from_wheel
    report = json.loads(installed("bench", "--json", "wrap", "programs.leg"))
    assert [row["matches_host"] for row in report["rows"] + report["programs"]] == [True, True]
    (tmp_path / "step.py").write_text(FAST_MODULE)
    installed("build", "step.py", "--source")
    assert "@micropython.viper" in (tmp_path / "build/step.py").read_text()

    run(*pip, "uninstall", "--yes", "fixtrig")
    run(*pip, "install", f"fixtrig[tools] @ git+file://localhost{source}")
    assert installed_files() == from_wheel
    assert json.loads(installed("bench", "--json", "wrap"))["rows"][0]["matches_host"]
    installed("build", "step.py")
