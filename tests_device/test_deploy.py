"""`fixtrig deploy`. The unix port stands in for a board where a test needs many deploys."""

import dataclasses
import itertools
import shutil

import pytest

from fixtrig_tools import project
from fixtrig_tools.device import cross
from fixtrig_tools.device.board import BoardError, connect
from fixtrig_tools.device.deploy import deploy
from fixtrig_tools.errors import ToolError
from fixtrig_tools.firmware import build
from tests_device import qemu
from tests_device.command import fixtrig, plugged_in_pico
from tests_device.targets import IMPORT_ALL, unix

USERS_FILES = ["fixtrig/notes.txt", "fixtrig/mine.py", "fixtrig/_mine.py", "other.py"]


class PowerCut(Exception):
    pass


def contents(folder):
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def lib(tmp_path):
    return tmp_path / "lib"


@pytest.fixture
def board(lib):
    with unix(lib) as running:
        yield running


@pytest.fixture(params=["compiled", "source"])
def form(request, monkeypatch):
    if request.param == "source":
        monkeypatch.setattr(cross, "matching_architecture", lambda mpy: None)
    return request.param


def test_the_architecture_comes_from_the_board():
    armv6m, version = 4 << 10, 3 << 8 | 6
    assert cross.matching_architecture(armv6m | version) == "armv6m"
    for other in (armv6m | 2 << 8 | 6, armv6m | 5, 15 << 10 | version, 0):
        assert cross.matching_architecture(other) is None


def test_only_what_differs_is_copied(board, lib, form):
    first = deploy(board)
    board.run(IMPORT_ALL)
    whole = contents(lib)
    assert {name.rpartition(".")[2] for name in whole} == {"py" if form == "source" else "mpy"}
    assert (first.copied, first.unchanged) == (len(whole), 0)
    assert deploy(board).copied == 0

    (damaged,) = lib.glob("fixtrig/text.*")
    damaged.write_bytes(damaged.read_bytes()[::-1])
    assert deploy(board).copied == 1
    assert contents(lib) == whole


def test_our_stale_files_go_and_the_users_stay(board, lib):
    shutil.copytree(project.LIBRARY, lib / "fixtrig", ignore=shutil.ignore_patterns("__pycache__"))
    for name in USERS_FILES:
        (lib / name).write_text("the user's")
    deploy(board)
    left = {name for name in contents(lib) if not name.endswith(".mpy")}
    assert left == {*USERS_FILES, "fixtrig/py.typed"}
    assert board.value("__import__('fixtrig').__file__").endswith(".mpy")


def test_a_deploy_cut_off_at_any_step_leaves_no_mix_that_imports(board, lib, form, monkeypatch):
    deploy(board)
    new = contents(lib)
    old = new | {f"fixtrig/{name}.py": b"OLD = True\n" for name in ("text", "doom/__init__")}
    old |= {name: data + b"\n" for name, data in new.items() if name.startswith("fixtrig/fixed.")}
    files = cross.library_files(deploy(board).architecture)
    monkeypatch.setattr(cross, "library_files", lambda architecture: files)
    run, guarded = board.run, 0

    for cut in itertools.count():
        shutil.rmtree(lib)
        for name, data in old.items():
            (lib / name).parent.mkdir(parents=True, exist_ok=True)
            (lib / name).write_bytes(data)
        steps = iter(range(cut))

        def failing(*arguments, steps=steps):
            if next(steps, None) is None:
                raise PowerCut
            return run(*arguments)

        board.reset()
        board.run = failing
        try:
            deploy(board)
            break
        except PowerCut:
            pass
        finally:
            board.run = run

        board.reset()
        state = {name: data for name, data in contents(lib).items() if "_staged" not in name}
        if state not in (old, new):
            guarded += 1
            for module in project.PUBLIC_MODULES:
                with pytest.raises(BoardError, match="half deployed"):
                    board.run(f"import {module}")
        deploy(board)
        assert contents(lib) == new
    assert guarded > 5


def test_a_copy_that_boot_py_has_imported_is_not_taken_for_a_frozen_one(lib):
    with unix(f".frozen:{lib}") as board:
        deploy(board)
        board.run("import fixtrig\nfixtrig.ONE = None")
        assert deploy(board).copied == 0


def test_a_copy_that_would_hide_ours(tmp_path):
    (tmp_path / "fixtrig.py").touch()
    with (
        unix(f"{tmp_path}:{tmp_path}/lib") as board,
        pytest.raises(ToolError, match=r"fixtrig\.py on .* would hide"),
    ):
        deploy(board)


def test_deploy_and_run_on_a_serial_port(tmp_path):
    with plugged_in_pico() as pico:
        with connect(pico.port) as board:
            board.write_file("/lib/fixtrig/fixed.py", b"raise SystemError")
            board.run("import os\nos.remove('/lib/fixtrig/text.mpy')")
        done = fixtrig("deploy", "--port", pico.port)
        assert done.returncode == 0, done.stderr
        assert "armv6m" in done.stdout
        assert (
            f"copied: 1, unchanged: {len(project.board_modules()) - 1}, removed: 1" in done.stdout
        )
        file = tmp_path / "script.py"
        file.write_text("from fixtrig import fixed, text\nprint(text.to_str(fixed.div(1, 4), 2))")
        assert fixtrig("run", file, "--port", pico.port).stdout == "0.25\n"


@pytest.mark.parametrize("where", ["pico"])
def test_too_little_space(target):
    target.run("""
import rp2, vfs
flash = rp2.Flash(start=0, len=16 * 4096)
vfs.umount("/")
vfs.VfsLfs2.mkfs(flash, progsize=256)
vfs.mount(vfs.VfsLfs2(flash, progsize=256), "/")
""")
    with pytest.raises(ToolError, match="too little space"):
        deploy(target)
    assert target.value("os.listdir('/')") == []


def test_a_frozen_copy():
    with qemu.port("m0", qemu.firmware("m0", "manifest.py")) as port:
        done = fixtrig("deploy", "--port", port)
    assert done.returncode == 1
    assert "has fixtrig frozen in" in done.stderr


def test_no_native_emitter():
    plain = dataclasses.replace(build.load_recipe("qemu_m0"), make=[], edits={})
    with qemu.port("m0", qemu.firmware("m0", recipe=plain)) as port:
        done = fixtrig("deploy", "--port", port)
    assert done.returncode == 1
    assert "no native emitter" in done.stderr
