"""`fixtrig deploy PATH`. The unix port stands in for a board, in a folder or on a small disk."""

import contextlib
import functools
import itertools
import re
import shutil

import pytest

from fixtrig_tools import cli, commands, cross
from fixtrig_tools.device.board import BoardError
from fixtrig_tools.device.deploy_project import deploy_project
from fixtrig_tools.device.disk import RECORD
from fixtrig_tools.errors import ToolError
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
