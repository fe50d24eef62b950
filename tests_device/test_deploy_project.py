"""`fixtrig deploy PATH`. The unix port stands in for a board, in a folder or on a small disk."""

import contextlib
import functools
import itertools
import re
import shutil

import pytest

from fixtrig_tools import cli, commands, cross, runtimes
from fixtrig_tools.building import inputs, products
from fixtrig_tools.device.board import BoardError
from fixtrig_tools.device.deploy_project import deploy_project
from fixtrig_tools.device.disk import RECORD
from fixtrig_tools.errors import ToolError
from fixtrig_tools.record import Record
from tests_device import qemu, releases
from tests_device.deploying import cut_off, give_disk
from tests_device.targets import unix
from tests_host.command import files_in, write

LEG = """from fixtrig.fast import fast

@fast
def half(a: int) -> int:
    return a >> 1
"""
PROJECT = {
    "main.py": "import leg, driver\nprint(__name__, leg.half(a=8), driver.NAME)",
    "leg.py": LEG,
    "lib/driver.py": "NAME = 'new'",
    "sounds/it's é.wav": "RIFF",
    "tests/test_leg.py": "import pytest",
}
DEPLOYED = {"main.py", "main_built.mpy", "leg.mpy", "lib/driver.mpy", "sounds/it's é.wav"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    write(tmp_path / "my robot", PROJECT)
    monkeypatch.chdir(tmp_path / "my robot")
    monkeypatch.setattr(cross, "library_files", functools.cache(cross.library_files))
    return tmp_path / "my robot"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "board").mkdir()
    return tmp_path / "board"


@pytest.fixture
def board(root, monkeypatch):
    with unix(f"{root}:{root}/lib") as running:
        running.prelude = f"import os\nos.chdir({str(root)!r})"
        running.reset()
        monkeypatch.setattr(commands, "connect", lambda port: contextlib.nullcontext(running))
        yield running


def deploy(*paths):
    assert cli.main(["deploy", *paths, "--port", "unix"]) == 0


def held(root):
    """The board's files, but for the library and the record."""
    files = files_in(root)
    return {name: files[name] for name in files if "lib/fixtrig/" not in name and name != RECORD}


def deploying(files):
    return lambda board: deploy_project(board, files, {".": files})


def test_only_what_differs_is_copied(folder, root, board, capsys):
    deploy(".")
    assert set(held(root)) == DEPLOYED
    assert board.run("import main") == "__main__ 4 new\n"
    assert held(root)["leg.mpy"][2] >> 2 == board.value(
        "__import__('sys').implementation._mpy >> 10"
    )
    deploy(".")
    assert "copied: 0, unchanged: 5, removed: 0.\nReset" in capsys.readouterr().out
    write(folder, {"lib/driver.py": "NAME = 'newer'"})
    deploy(".")
    output, errors = capsys.readouterr()
    assert "copied: 2, unchanged: 3" in output  # main.py stood guard meanwhile
    assert "Keeping" not in errors
    assert board.run("import main") == "__main__ 4 newer\n"


def test_a_renamed_module_goes_and_other_paths_files_stay(folder, root, board):
    write(folder.parent, {"tool.py": ""})
    deploy(".")
    deploy("../tool.py")
    (folder / "leg.py").unlink()
    write(folder, {"leg/__init__.py": LEG})
    shutil.rmtree(folder / "sounds")
    deploy(".")
    kept = {"main.py", "main_built.mpy", "lib/driver.mpy", "tool.mpy"}
    assert set(held(root)) == kept | {"leg/__init__.mpy"}
    assert not (root / "sounds").exists()

    shutil.rmtree(folder / "leg")
    write(folder, {"leg.py": LEG})
    deploy(".")
    assert set(held(root)) == kept | {"leg.mpy"}
    assert board.run("import main") == "__main__ 4 new\n"


def test_the_users_own_files_are_kept_and_named(root, board, capsys):
    in_the_way = ["main.py", "leg.py", "leg.mpy", "driver.py", "lib/driver.py", "sounds"]
    others = ["main.py.bak", "boot.py", "log.txt", "lib/other.py"]
    write(root, {name: f"# {name}" for name in [*in_the_way, *others, "leg/steps.csv"]})
    deploy(".")
    kept = {f"{name}.bak": name for name in in_the_way} | {name: name for name in others}
    kept |= {"main.py.2.bak": "main.py", "leg.bak/steps.csv": "leg/steps.csv"}
    files = held(root)
    assert {name: files[name] for name in files.keys() - DEPLOYED} == {
        name: f"# {was}".encode() for name, was in kept.items()
    }
    said = re.findall(rf"Keeping the board's own {root}/(\S+) as", capsys.readouterr().err)
    assert sorted(said) == sorted([*in_the_way, "leg"])
    assert board.run("import main") == "__main__ 4 new\n"


@pytest.mark.parametrize("has_sha256", [True, False])
def test_a_file_that_was_edited_or_copied_by_hand_is_the_users(root, board, has_sha256):
    if not has_sha256:
        board.prelude += "\nimport sys\nsys.modules['hashlib'] = sys"
        board.reset()
    write(root, {"by hand": "1"})
    deploying(dict.fromkeys(["by hand", "edited", "dropped", "ours"], b"1"))(board)
    write(root, {"edited": "mine", "dropped": "mine"})
    deploying({"edited": b"2", "ours": b"2"})(board)
    users = {"by hand": b"1", "edited.bak": b"mine", "dropped": b"mine"}
    assert held(root) == users | {"edited": b"2", "ours": b"2"}


def test_code_that_never_imports_fixtrig_is_built_by_name(folder, root, board, capsys):
    driver = "def double(a):\n    return a + a\nasync def poll():\n    pass"
    write(folder, {"main.py": "", "leg.py": "", "lib/driver.py": driver})

    def is_built():
        assert board.value("__import__('driver').double(21)") == 42
        return held(root)["lib/driver.mpy"][2] >> 2 != 0  # the number of its architecture

    deploy(".", "--fast", "driver")
    assert is_built()
    assert (root / "lib/fixtrig").is_dir()
    assert capsys.readouterr().err.count("lib/driver.py, line 3: poll stays bytecode") == 1
    deploy(".")
    assert not is_built()
    write(folder, {"pyproject.toml": "[tool.fixtrig]\nfast = ['driver.double']"})
    deploy(".")
    assert is_built()


def test_a_mistake_in_the_project_changes_nothing(folder, root, board, capsys):
    write(folder, {"leg.py": LEG.replace("a >> 1", "[*range(a)]")})
    assert cli.main(["deploy", ".", "--port", "unix"]) == 1
    assert "leg.py, line 5" in capsys.readouterr().err
    assert not files_in(root)


def test_a_firmware_that_our_compiler_does_not_match_gets_source(root, board, monkeypatch, capsys):
    deploy(".")
    monkeypatch.setattr(cross, "matching_architecture", lambda mpy: None)
    deploy(".")
    assert "as typed" in capsys.readouterr().out
    assert held(root) == {n: PROJECT[n].encode() for n in PROJECT if not n.startswith("tests")}


@pytest.mark.parametrize("first", [True, False], ids=["first", "update"])
def test_a_cut_at_any_step_loses_nothing_starts_no_mix_and_is_mended(root, board, first):
    main = b"import a, b\nprint(a.VERSION, b.VERSION)"
    old = {"main.py": main, "a.py": b"VERSION = 1", "b/__init__.py": b"VERSION = 1"}
    new = {"main.py": main + b"\n", "a.py": b"VERSION = 2", "lib/b.py": b"VERSION = 2"}
    new["data/big"] = bytes(2500)
    users = {"data/big": b"mine", "b.py": b"VERSION = 1 # mine"}
    if first:
        users |= {"main.py": main, "a.py": old["a.py"]}
    else:
        deploying(old)(board)
    write(root, users)
    start = shutil.copytree(root, root.with_name("start"))
    guarded = 0

    for cut in itertools.count():
        shutil.rmtree(root)
        shutil.copytree(start, root)
        if not cut_off(board, cut, deploying(new)):
            break
        assert set(users.values()) <= set(held(root).values())
        try:
            assert board.run("import main") in ("1 1\n", "2 2\n")
        except BoardError as error:
            assert re.search("half deployed|no module named 'main'", str(error))
            guarded += 1
        deploying(new)(board)
        assert held(root) == new | {f"{name}.bak": data for name, data in users.items()}
        assert not (root / "b").exists()
    assert guarded > 10


def test_a_nearly_full_board(board, tmp_path):
    old = {"main.py": b"print('old')", "a.bin": bytes(20_000)}
    new = {"main.py": b"print('new')", "b.bin": bytes(30_000), "sounds/c.bin": bytes(30_000)}

    def board_of(blocks):
        give_disk(board, tmp_path / "flash", blocks)
        deploying(old)(board)
        board.write_file("/b.bin", b"mine" * 2000)

    def shortfall(blocks):
        board_of(blocks)
        with pytest.raises(ToolError, match=r"too little space.*the project needs") as refusal:
            deploying(new)(board)
        assert board.run("import main") == "old\n"
        assert sorted(board.value("os.listdir('/')")) == [RECORD, "a.bin", "b.bin", "main.py"]
        needed, free = map(int, re.findall(r"(\d+) KB", str(refusal.value)))
        return (needed - free) // 4

    least = 16 + shortfall(16)
    assert shortfall(least - 1) == 1
    for cut in (6, 8, 10, 12, 14, 16, 20, 50, 90):
        board_of(least)
        assert cut_off(board, cut, deploying(new))
        deploying(new)(board)
        assert board.run("import main") == "new\n"
        assert board.read_file("/b.bin.bak") == b"mine" * 2000


def test_a_disk_that_was_filled_after_a_cut(board, tmp_path):
    files = {"main.py": b"print('whole')", "a.bin": bytes(40_000)}
    give_disk(board, tmp_path / "flash", 30)
    assert cut_off(board, 20, deploying(files))
    board.run("with open('/log', 'wb') as log: log.write(bytes(4096 * (os.statvfs('/')[3] - 4)))")
    with pytest.raises(ToolError, match="filled up during the copy"):
        deploying(files)(board)
    board.reset()
    board.run("os.remove('/log')")
    deploying(files)(board)
    assert board.run("import main") == "whole\n"


# The runtime that built modules share. LLVM does not build for the unix port, so these projects
# are built for an M0, and QEMU runs what the unix port was given.


def module(imports="", result="1"):
    return f"from fixtrig.fast import fast\n{imports}\n@fast\ndef f():\n    return {result}\n"


SHARING = {
    "x.py": module("import util", "util.f() + 10"),
    "y.py": module("import util", "util.f() + 20"),
    "util.py": module(),
}


@pytest.fixture
def for_an_m0(monkeypatch):
    monkeypatch.setattr(commands, "architecture_of", lambda board: "armv6m")


def runtimes_in(root):
    return {name for name in held(root) if "_fast_" in name}


def run_on_an_m0(root, source):
    with qemu.loaded("m0", files=held(root)) as m0:
        return m0.run(f"sys.path.append('/flash/lib')\n{source}")


def results(root, *names):
    printed = run_on_an_m0(root, f"for name in {names}: print(__import__(name).f())")
    return [int(line) for line in printed.split()]


def test_a_runtime_stays_for_just_as_long_as_a_module_needs_it(folder, root, board, for_an_m0):
    write(folder, SHARING)
    deploy("x.py")
    of_x = runtimes_in(root)
    deploy("y.py")
    (of_y,) = runtimes_in(root) - of_x
    assert results(root, "x", "y") == [11, 21]

    write(folder, {"y.py": module(result="20")})
    deploy("y.py")  # util stays for x, and still needs the runtime that it had from y's build
    assert runtimes_in(root) == of_x | {of_y}
    assert results(root, "x", "y") == [11, 20]
    deploy("x.py")
    assert runtimes_in(root) == of_x
    assert results(root, "x", "y") == [11, 20]

    write(folder, {"x.py": module()})
    deploy("x.py")
    assert set(held(root)) == {"x.mpy", "y.mpy"}
    assert "_fast_" not in (root / RECORD).read_text()


@pytest.mark.parametrize("copy", ["spare.mpy", "lib/deep/er/spare.mpy", "x.mpy.bak"])
def test_a_runtime_stays_for_a_module_that_was_copied_by_hand(
    folder, root, board, for_an_m0, copy
):
    write(folder, SHARING)
    deploy("x.py")
    (old,) = runtimes_in(root)
    write(root, {copy: held(root)["x.mpy"]})
    write(folder, {"util.py": module(result="2")})
    deploy("x.py")
    (new,) = runtimes_in(root) - {old}
    assert runtimes_in(root) == {old, new}
    (root / copy).unlink()
    deploy("x.py")
    assert runtimes_in(root) == {new}


@pytest.mark.parametrize("offset", [0, 2032, 2040, 2048, 5000])
def test_the_board_finds_a_runtimes_name_anywhere_in_a_module(root, board, offset):
    runtime = "_fast_0123456789.mpy"
    write(root, {"mine.mpy": bytes(offset) + b"_fast_0123456789\0"})
    deploy_project(board, {runtime: b"M"}, {runtimes.ORIGIN: [runtime]})
    deploy_project(board, {}, {runtimes.ORIGIN: []})
    assert runtimes_in(root) == {runtime}


def test_a_runtime_moves_to_lib_and_back(folder, root, board, for_an_m0, capsys):
    shutil.rmtree(folder / "lib")
    write(folder, SHARING | {"main.py": ""})
    deploy(".")
    (runtime,) = runtimes_in(root)
    write(folder, {"lib/plain.py": ""})
    deploy(".")
    assert runtimes_in(root) == {f"lib/{runtime}"}
    shutil.rmtree(folder / "lib")
    deploy(".")
    assert runtimes_in(root) == {runtime}
    assert "Keeping" not in capsys.readouterr().err
    deploy(".", "--sizes")
    output = capsys.readouterr().out
    assert f"{runtime}, the shared runtime" in output
    assert re.search(r"project is in .*\nFiles copied: 0, .* removed: 0", output)


def built_project(folder):
    """A function that deploys the project as it is now, with no more building."""
    gathered = inputs.gather([folder])
    built = products.make(gathered, "armv6m", products.options_for(gathered, None, [], None))
    files = {name: product.data for name, product in built.items()}
    origins = products.origins(gathered, built, lambda each: each.board_path)
    return files, lambda board: deploy_project(board, files, origins)


@pytest.mark.parametrize("has_main", [True, False])
def test_no_cut_leaves_a_module_without_its_runtime(tmp_path, root, board, has_main):
    versions = []
    for number in "12":
        sources = {"A.py": module(result=number), "b.py": module(), "lib/c.py": module()}
        write(tmp_path / number, sources | {"main.py": ""})
        files, deploy_it = built_project(tmp_path / number)
        if not has_main:  # and so no guard
            del files["main.py"]
        versions.append((files, deploy_it))
    (old, deploy_old), (new, deploy_new) = versions
    deploy_old(board)
    start = shutil.copytree(root, root.with_name("start"))

    for cut in itertools.count():
        shutil.rmtree(root)
        shutil.copytree(start, root)
        if not cut_off(board, cut, deploy_new):
            break
        modules = {name: data for name, data in held(root).items() if name.endswith(".mpy")}
        assert modules.items() <= old.items() or modules.items() <= new.items()
        for data in modules.values():
            for name in re.findall(rb"_fast_[0-9a-f]{10}", data):
                assert f"lib/{name.decode()}.mpy" in modules
        # The user may go on to either version.
        files, deploy_it = versions[cut % 2]
        deploy_it(board)
        assert held(root) == files
    assert cut > 20


def test_a_board_too_full_for_a_new_build_keeps_the_old_one_whole(board, tmp_path):
    sources = SHARING | {"main.py": ""}
    write(tmp_path / "old", sources)
    write(tmp_path / "new", sources | {"util.py": module(result="2"), "a.bin": bytes(20_000)})
    (old, deploy_old), (new, deploy_new) = (built_project(tmp_path / n) for n in ("old", "new"))

    def on_board():
        names = set(board.value("os.listdir('/')")) - {RECORD}
        return {name: board.read_file(f"/{name}") for name in names}

    refusals = 0
    for blocks in itertools.count(16):
        give_disk(board, tmp_path / "flash", blocks)
        deploy_old(board)
        try:
            deploy_new(board)
        except ToolError as error:
            assert "the project needs" in str(error)
            assert on_board() == old
            refusals += 1
        else:
            break
    assert refusals
    assert on_board() == new


@pytest.mark.parametrize("release", ["80ea9a3", "f41da67"])
def test_a_board_that_a_release_deployed_to(folder, root, board, for_an_m0, capsys, release):
    write(folder, SHARING | {"dropped.py": ""})
    write(folder.parent, {"tool.py": ""})
    has_projects = release == "f41da67"
    for paths in (["."], ["../tool.py"]) if has_projects else ([],):
        releases.deploy(release, *paths, cwd=folder, root=root, micropython=board.command[0])
    assert ("dropped.mpy" in held(root)) == has_projects
    (folder / "dropped.py").unlink()
    deploy(".")
    assert "Keeping" not in capsys.readouterr().err
    (runtime,) = runtimes_in(root)
    expected = DEPLOYED | {"x.mpy", "y.mpy", "util.mpy", runtime}
    if has_projects:
        expected.add("tool.mpy")
    assert set(held(root)) == expected
    assert set(Record.parse((root / RECORD).read_bytes()).digests) == expected
    assert run_on_an_m0(root, "import main") == "__main__ 4 new\n"
