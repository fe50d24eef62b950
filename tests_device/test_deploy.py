"""`fixtrig deploy`. The unix port stands in for a board where a test needs many deploys."""

import dataclasses
import functools
import itertools
import re
import shutil

import pytest
from mpremote.romfs import VfsRomWriter

from fixtrig_tools import project
from fixtrig_tools.device import cross
from fixtrig_tools.device.board import BoardError
from fixtrig_tools.device.deploy import deploy
from fixtrig_tools.errors import ToolError
from fixtrig_tools.firmware import build
from tests_device import qemu
from tests_device.command import fixtrig, plugged_in_pico
from tests_device.support import script
from tests_device.targets import IMPORT_ALL, unix
from tests_host.command import files_in

USERS_FILES = ["fixtrig/notes.txt", "fixtrig/mine.py", "fixtrig/_mine.py", "other.py"]
FIRST_RELEASE = """
    __init__ _angles _buffers _inverse _polar _rotate _rotate_thumb _sine _wave_thumb fixed points
    text wave doom/__init__ doom/_arithmetic doom/_direction doom/_sine doom/_tangent
"""


class PowerCut(Exception):
    pass


def deploy_cut_off(board, steps):
    """Deploy, but cut the power after so many exchanges. False if the deploy finished first."""
    run, left = board.run, iter(range(steps))

    def failing(*arguments):
        if next(left, None) is None:
            raise PowerCut
        return run(*arguments)

    board.reset()
    board.run = failing
    try:
        deploy(board)
    except PowerCut:
        return True
    finally:
        del board.run
        board.reset()
    return False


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


def give_disk(board, image, blocks):
    """Give the unix port a new, small flash for its root, which lasts through resets."""
    image.write_bytes(bytes(blocks * 4096))
    mount = f"{script('small_disk')}\nmount_as_root(open({str(image)!r}, 'r+b'), {blocks}, %s)"
    board.prelude = mount % True
    board.reset()
    board.prelude = mount % False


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
    assert left == {*USERS_FILES, "fixtrig/py.typed"}
    assert all(any(folder.iterdir()) for folder in lib.rglob("*") if folder.is_dir())
    assert board.value("__import__('fixtrig').__file__").endswith(".mpy")


@pytest.mark.parametrize("way", ["deployed", "copied"])
def test_the_first_release_is_replaced_whole(board, lib, form, way):
    deploy(board)
    fresh = files_in(lib)
    shutil.rmtree(lib)
    names = [name + (".mpy" if way == "deployed" else ".py") for name in FIRST_RELEASE.split()]
    (lib / "fixtrig/doom").mkdir(parents=True)
    for name in names if way == "deployed" else [*names, "_host.py"]:
        (lib / "fixtrig" / name).write_text("raise SystemError")
    deploy(board)
    assert files_in(lib) == fresh
    board.run(IMPORT_ALL)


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


def test_deploy_and_run_on_a_serial_port(tmp_path):
    faults = {"/lib/fixtrig/fixed.py": b"raise SystemError", "/lib/fixtrig/doom/__init__.mpy": b""}
    with plugged_in_pico(faults) as pico:
        done = fixtrig("deploy", "--port", pico.port)
        assert done.returncode == 0, done.stderr
        assert "armv6m" in done.stdout
        assert (
            f"copied: 1, unchanged: {len(project.board_modules()) - 1}, removed: 1" in done.stdout
        )
        file = tmp_path / "script.py"
        file.write_text(
            "from fixtrig import doom, fixed\nprint(fixed.div(1, 4), doom.finesine(0))"
        )
        assert fixtrig("run", file, "--port", pico.port).stdout == "16384 25\n"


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
