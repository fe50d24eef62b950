"""`fixtrig deploy`. The unix port stands in for a board where a test needs many deploys."""

import dataclasses
import functools
import io
import itertools
import re
import shutil
import subprocess
import zipfile

import pytest
from mpremote.romfs import VfsRomWriter

from fixtrig_tools import project
from fixtrig_tools.device import cross, flash, leftovers
from fixtrig_tools.device.board import BoardError, connect
from fixtrig_tools.device.deploy import deploy
from fixtrig_tools.errors import ToolError
from fixtrig_tools.firmware import build
from tests_device import qemu
from tests_device.command import fixtrig, plugged_in_pico
from tests_device.deploying import cut_off, give_disk
from tests_device.targets import IMPORT_ALL, unix
from tests_host.command import files_in, write

USERS_FILES = ["fixtrig/notes.txt", "fixtrig/mine.py", "fixtrig/_mine.py", "other.py"]
RELEASE = "80ea9a3"
# Only a plain copy has this. No import ties it to the rest, so it could be a user's, and stays.
UNTIED = "_compiler/unparse.py"


def deploy_cut_off(board, steps):
    return cut_off(board, steps, deploy)


def when_imported(board, module, outcome):
    """Make importing a module run a `return` or `raise` statement instead."""
    board.run(f"""
import builtins
def hook(name, *rest, real=__import__):
    if name == {module!r}:
        {outcome}
    return real(name, *rest)
builtins.__import__ = hook
""")


@pytest.fixture(autouse=True)
def compile_once(monkeypatch):
    monkeypatch.setattr(cross, "library_files", functools.cache(cross.library_files))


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
    whole = files_in(lib)
    assert {name.rpartition(".")[2] for name in whole} == {"py" if form == "source" else "mpy"}
    assert (first.copied, first.unchanged) == (len(whole), 0)
    assert deploy(board).copied == 0

    (damaged,) = lib.glob("fixtrig/text.*")
    damaged.write_bytes(damaged.read_bytes()[::-1])
    assert deploy(board).copied == 1
    assert files_in(lib) == whole


def test_our_stale_files_go_and_the_users_stay(board, lib):
    shutil.copytree(project.LIBRARY, lib / "fixtrig", ignore=shutil.ignore_patterns("__pycache__"))
    for name in USERS_FILES:
        (lib / name).write_text("the user's")
    deploy(board)
    left = {name for name in files_in(lib) if not name.endswith(".mpy")}
    assert left - {"fixtrig/fast.pyi", "fixtrig/py.typed"} == set(USERS_FILES)
    assert all(any(folder.iterdir()) for folder in lib.rglob("*") if folder.is_dir())
    assert board.value("__import__('fixtrig').__file__").endswith(".mpy")


@pytest.fixture(scope="module")
def released():
    """What the release left in a board's lib, by each way of getting there."""
    command = ["git", "-C", project.CHECKOUT, "archive", "--format=zip", f"{RELEASE}:lib"]
    if (
        not shutil.which("git")
        or (done := subprocess.run(command, capture_output=True)).returncode
    ):
        pytest.skip("this needs git, and a clone with its history")
    with zipfile.ZipFile(io.BytesIO(done.stdout)) as archive:
        copied = {name: archive.read(name) for name in archive.namelist() if name.endswith(".py")}
    source = {name: copied[name] for name in copied if not re.search("/_(host|compiler)/", name)}
    compiled = {
        name.removesuffix("py") + "mpy": cross.compile_source(data, name, "armv6m")
        for name, data in source.items()
    }
    return {"copied": copied, "source": source, "compiled": compiled}


@pytest.fixture
def later_library(tmp_path, monkeypatch):
    """Pretend that some private modules have since been dropped: no list can have their names."""
    later = shutil.copytree(project.LIBRARY, tmp_path / "later")
    for name in ("_polar.py", "_frames_thumb.py", "doom/_tangent.py"):
        (later / name).unlink()
    monkeypatch.setattr(project, "LIBRARY", later)


@pytest.mark.parametrize("way", ["copied", "source", "compiled"])
def test_the_release_is_replaced_whole(board, lib, form, released, way):
    deploy(board)
    fresh = files_in(lib)
    shutil.rmtree(lib)
    write(lib, released[way])
    deploy(board)
    untied = {name: data for name, data in released[way].items() if name.endswith(UNTIED)}
    assert files_in(lib) == fresh | untied
    assert all(any(folder.iterdir()) for folder in lib.rglob("*") if folder.is_dir())
    board.run(IMPORT_ALL)


@pytest.mark.parametrize("way", ["copied", "source", "compiled"])
def test_dropped_modules_are_told_from_the_users(board, lib, released, later_library, way):
    users = dict.fromkeys(["_mine.py", "_mine.mpy", "_own/a.py"], "import fixtrig._host")
    users |= dict.fromkeys(["_patch.py", "_host/mine.py", "_compiler/notes.txt", "mine.py"], "")
    ours = {name.removeprefix("fixtrig/"): data for name, data in released[way].items()}
    ours["text.py"] = b"import fixtrig._patch, fixtrig.mine"  # as the user edited it
    write(lib / "fixtrig", ours | users)
    board.run(project.board_script("survey"))

    def our_files():
        return leftovers.our_files(board, f"{lib}/fixtrig", files_in(lib / "fixtrig"))

    order = our_files()
    assert sorted(order) == sorted(ours.keys() - {UNTIED})
    for done in range(0, len(order), 7):  # wherever a removal stops, the rest are still known
        for name in order[:done]:
            (lib / "fixtrig" / name).unlink(missing_ok=True)
        assert sorted(our_files()) == sorted(order[done:])


def test_a_deploy_cut_off_at_any_step_leaves_no_mix_that_imports(board, lib, form):
    deploy(board)
    new = files_in(lib)
    old = new | {f"fixtrig/{name}.py": b"OLD = True\n" for name in ("text", "doom/__init__")}
    old |= {name: data + b"\n" for name, data in new.items() if name.startswith("fixtrig/fixed.")}
    guarded = 0

    for cut in itertools.count():
        shutil.rmtree(lib)
        for name, data in old.items():
            (lib / name).parent.mkdir(parents=True, exist_ok=True)
            (lib / name).write_bytes(data)
        if not deploy_cut_off(board, cut):
            break
        state = {name: data for name, data in files_in(lib).items() if "_staged" not in name}
        if state not in (old, new):
            guarded += 1
            for module in project.PUBLIC_MODULES:
                with pytest.raises(BoardError, match="half deployed"):
                    board.run(f"import {module}")
        deploy(board)
        assert files_in(lib) == new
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


def test_a_project_on_a_serial_port(tmp_path):
    faults = {"/lib/fixtrig/fixed.py": b"raise SystemError", "/lib/fixtrig/doom/__init__.mpy": b""}
    main = "from fixtrig import doom, fixed\nprint(fixed.div(1, 4), doom.finesine(0))"
    write(tmp_path, {"main.py": main})
    with plugged_in_pico(faults | {"/main.py": b"# mine"}) as pico:
        done = fixtrig("deploy", tmp_path, "--port", pico.port)
        assert done.returncode == 0, done.stderr
        assert "built for armv6m" in done.stdout
        assert (
            f"copied: 1, unchanged: {len(project.board_modules()) - 1}, removed: 1" in done.stdout
        )
        assert flash.files(pico.read_flash())["main.py.bak"] == b"# mine"
        with connect(pico.port) as board:
            assert board.run("import main") == "16384 25\n"


def test_a_watchdog_is_named():
    main = b"import machine\nwatchdog = machine.WDT(timeout=50)\nwhile True: watchdog.feed()"
    with plugged_in_pico({"/main.py": main}) as pico:
        done = fixtrig("deploy", "--port", pico.port)
    assert done.returncode == 1
    assert "watchdog" in done.stderr.splitlines()[-1]


def test_the_space_that_it_asks_for_is_enough_even_when_cut_off(board, tmp_path):
    def shortfall(blocks):
        give_disk(board, tmp_path / "flash", blocks)
        with pytest.raises(ToolError, match="too little space") as refusal:
            deploy(board)
        assert board.value("os.listdir('/')") == []
        needed, free = map(int, re.findall(r"(\d+) KB", str(refusal.value)))
        return (needed - free) // 4

    least = 16 + shortfall(16)
    assert shortfall(least - 1) == 1
    for cut in [*range(8, 18), 30, 60, 90]:  # the early steps make the folders and the guard
        give_disk(board, tmp_path / "flash", least)
        assert deploy_cut_off(board, cut)
        deploy_cut_off(board, 25)
        deploy(board)
        board.run(IMPORT_ALL)


def test_a_disk_that_was_filled_after_a_cut(board, tmp_path):
    give_disk(board, tmp_path / "flash", 150)
    assert deploy_cut_off(board, 40)
    board.run("with open('/log', 'wb') as log: log.write(bytes(4096 * (os.statvfs('/')[3] - 4)))")
    with pytest.raises(ToolError, match="too little space"):
        deploy(board)
    board.reset()
    board.run("os.remove('/log')")
    deploy(board)


@pytest.mark.parametrize("mount_point", ["/rom", "/assets"])
def test_a_romfs_is_passed_over(lib, mount_point):
    def mount_romfs_holding(name):
        romfs = VfsRomWriter()
        romfs.opendir("lib")
        romfs.mkfile(name, b"")
        romfs.closedir()
        board.run(f"import vfs\nvfs.mount(vfs.VfsRom({bytes(romfs.finalise())}), '{mount_point}')")

    with unix(f"{mount_point}:{mount_point}/lib:{lib}") as board:
        mount_romfs_holding("other.py")
        assert deploy(board).folder == f"{lib}/fixtrig"
        mount_romfs_holding("fixtrig.py")
        with pytest.raises(ToolError, match=rf"{mount_point}/lib/fixtrig\.py on .* would hide"):
            deploy(board)


def test_a_board_that_is_too_old(board, lib):
    board.run("class Old:\n class implementation:\n  version = (1, 22, 2, '')")
    when_imported(board, "sys", "return Old")
    with pytest.raises(ToolError, match=r"has MicroPython 1\.22, and fixtrig needs 1\.23"):
        deploy(board)
    assert not lib.exists()


@pytest.mark.parametrize("detail", ["bytes for native code", "bytes"], ids=["esp8266", "others"])
def test_too_little_room_for_native_code(board, detail):
    message = f"memory allocation failed, allocating 412 {detail}"
    when_imported(board, "fixtrig", f"raise MemoryError({message!r})")
    with pytest.raises(ToolError, match="too little room for native code") as refusal:
        deploy(board)
    assert "sys.path" not in str(refusal.value)


@pytest.mark.parametrize("manifest", ["manifest.py", "dropped/manifest.py"])
def test_a_frozen_copy(manifest):
    with qemu.port("m0", qemu.firmware("m0", manifest)) as port:
        done = fixtrig("deploy", "--port", port)
    assert done.returncode == 1
    assert "has fixtrig frozen in" in done.stderr


def test_no_native_emitter():
    plain = dataclasses.replace(build.load_recipe("qemu_m0"), make=[], edits={})
    with qemu.port("m0", qemu.firmware("m0", recipe=plain)) as port:
        done = fixtrig("deploy", "--port", port)
    assert done.returncode == 1
    assert "no native emitter" in done.stderr
