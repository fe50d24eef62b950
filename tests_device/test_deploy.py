"""`fixtrig deploy`. The unix port stands in for a board where a test needs many deploys."""

import dataclasses
import functools
import itertools
import re
import shutil

import pytest
from mpremote.romfs import VfsRomWriter

from fixtrig_dev import releases
from fixtrig_tools import cross, project
from fixtrig_tools.device import flash, released
from fixtrig_tools.device.board import BoardError, connect
from fixtrig_tools.device.deploy import deploy
from fixtrig_tools.device.disk import RECORD, STAGED
from fixtrig_tools.errors import ToolError
from fixtrig_tools.firmware import build
from tests_device import qemu
from tests_device.command import fixtrig, plugged_in_pico
from tests_device.deploying import cut_off, give_disk
from tests_device.targets import IMPORT_ALL, unix
from tests_host.command import files_in, write

USERS_FILES = ["fixtrig/notes.txt", "fixtrig/mine.py", "fixtrig/_mine.py", "other.py"]


def library_in(lib):
    """The files in a board's lib, apart from deploy's notes to itself."""
    return {
        name: data for name, data in files_in(lib).items() if not name.endswith((RECORD, STAGED))
    }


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
    whole = library_in(lib)
    assert {name.rpartition(".")[2] for name in whole} == {"py" if form == "source" else "mpy"}
    assert (first.copied, first.unchanged) == (len(whole), 0)
    assert deploy(board).copied == 0

    (damaged,) = lib.glob("fixtrig/text.*")
    edited = damaged.read_bytes()[::-1]
    damaged.write_bytes(edited)
    assert deploy(board).copied == 1
    assert library_in(lib) == whole | {f"fixtrig/{damaged.name}.bak": edited}


def test_our_stale_files_go_and_the_users_stay(board, lib):
    shutil.copytree(project.LIBRARY, lib / "fixtrig", ignore=shutil.ignore_patterns("__pycache__"))
    for name in USERS_FILES:
        (lib / name).write_text("the user's")
    deploy(board)
    left = {name for name in library_in(lib) if not name.endswith(".mpy")}
    assert left == set(USERS_FILES)
    assert all(any(folder.iterdir()) for folder in lib.rglob("*") if folder.is_dir())
    assert board.value("__import__('fixtrig').__file__").endswith(".mpy")


@pytest.fixture
def history():
    if not shutil.which("git") or not (project.CHECKOUT / ".git").exists():
        pytest.skip("this needs git, and a clone with its history")


@functools.cache
def left_by(release, way):
    """What a release left in a board's fixtrig folder. `way` may be an architecture."""
    copied = releases.sources(release)
    if way == "copied":
        return copied
    if way == "copied on Windows":
        return {name: data.replace(b"\n", b"\r\n") for name, data in copied.items()}
    source = {
        name: copied[name] for name in copied if re.match(r"(?!_host/|_compiler/).*y$", name)
    }
    if way == "source":
        return source
    return {
        name.removesuffix("py") + "mpy": cross.compile_source(data, f"fixtrig/{name}", way)
        for name, data in source.items()
        if way.startswith("arm") or "_thumb" not in name
    }


def test_the_table_of_released_files_is_current(history):
    assert released.TABLE.read_text() == releases.table(), "run: python -m fixtrig_dev.releases"


@pytest.mark.parametrize("release", releases.RELEASES)
@pytest.mark.parametrize("way", ["copied", "copied on Windows", "source", "armv6m", "xtensawin"])
def test_a_release_is_replaced_whole(history, board, lib, form, release, way):
    deploy(board)
    fresh = library_in(lib)
    shutil.rmtree(lib)
    write(lib / "fixtrig", left_by(release, way))
    deploy(board)
    assert library_in(lib) == fresh
    assert all(any(folder.iterdir()) for folder in lib.rglob("*") if folder.is_dir())
    board.run(IMPORT_ALL)


@pytest.mark.parametrize("has_sha256", [True, False])
def test_what_the_user_edited_in_a_release_is_kept(history, board, lib, form, capsys, has_sha256):
    deploy(board)
    fresh = library_in(lib)
    shutil.rmtree(lib)
    old = left_by("80ea9a3", "copied")
    in_the_way = {
        name: old[name] + b"# mine" for name in ("__init__.py", "text.py", "doom/_sine.py")
    }
    elsewhere = {"_compiler/ir.py": b"# mine", "_mine.py": b"import fixtrig._host"}
    earlier = {"fixed.py.bak": b"first", "fixed.py": b"second", "wave/notes.txt": b"third"}
    write(lib / "fixtrig", old | in_the_way | elsewhere | earlier)
    if not has_sha256:
        when_imported(board, "hashlib", "raise ImportError")
    deploy(board)

    kept = {f"{name}.bak": data for name, data in in_the_way.items()} | elsewhere
    kept |= {"fixed.py.bak": b"first", "fixed.py.2.bak": b"second", "wave.bak/notes.txt": b"third"}
    assert library_in(lib) == fresh | {f"fixtrig/{name}": data for name, data in kept.items()}
    assert f"as {lib}/fixtrig/text.py.bak" in capsys.readouterr().err
    board.run(IMPORT_ALL)


def deploy_another_version(board, monkeypatch):
    """One that no table knows: two of its modules differ, and one was later dropped."""
    todays = cross.library_files

    def others(architecture):
        files = todays(architecture)
        changed = {
            name: files[name] + b"\n" for name in files if name.startswith(("text", "fixed"))
        }
        return files | changed | {"_dropped/old.py": b"OLD = True"}

    with monkeypatch.context() as patch:
        patch.setattr(cross, "library_files", others)
        deploy(board)


def test_any_version_that_left_a_record_is_replaced_whole(board, lib, form, monkeypatch):
    deploy(board)
    fresh = files_in(lib)
    deploy_another_version(board, monkeypatch)
    assert deploy(board).removed == 1
    assert files_in(lib) == fresh


def test_a_deploy_cut_off_at_any_step_leaves_no_mix_that_imports(board, lib, form, monkeypatch):
    deploy(board)
    new = library_in(lib)
    deploy_another_version(board, monkeypatch)
    write(lib, {"fixtrig/powers.py": "MINE = True"})
    new["fixtrig/powers.py.bak"] = b"MINE = True"
    old, with_record = library_in(lib), files_in(lib)
    guarded = 0

    for cut in itertools.count():
        shutil.rmtree(lib)
        write(lib, with_record)
        if not deploy_cut_off(board, cut):
            break
        if library_in(lib) not in (old, new):
            guarded += 1
            for module in project.PUBLIC_MODULES:
                with pytest.raises(BoardError, match="half deployed"):
                    board.run(f"import {module}")
        deploy(board)
        assert library_in(lib) == new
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
            f"copied: 1, unchanged: {len(project.board_modules()) - 1}, removed: 0" in done.stdout
        )
        assert flash.files(pico.read_flash())["main.py.bak"] == b"# mine"
        with connect(pico.port, clock=pico.clock) as board:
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
    for cut in [*range(8, 24), 30, 60, 90]:  # the early steps make the folders and the guard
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


def pretend_to_be_an_esp32_c2(board):
    board.run("""
import sys
class C2:
    path, modules = sys.path, sys.modules
    class implementation:
        version, _machine = sys.implementation.version, "ESP32C2 module with ESP32C2"
""")
    when_imported(board, "sys", "return C2")


def test_an_esp32_c2_is_given_nothing(board, lib):
    pretend_to_be_an_esp32_c2(board)
    with pytest.raises(ToolError, match=r"is an ESP32-C2.*use another chip"):
        deploy(board)
    assert not lib.exists()


def test_a_plain_copy_stops_on_an_esp32_c2_before_it_runs_native_code():
    with unix() as board:
        pretend_to_be_an_esp32_c2(board)
        with pytest.raises(BoardError, match="ImportError: an ESP32-C2"):
            board.run("import fixtrig.wave")
        assert board.value("[name for name in sys.modules if 'fixtrig.' in name]") == []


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
