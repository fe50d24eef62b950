"""`fixtrig build`, and what `fixtrig run` decides on the host."""

from pathlib import Path

import pytest

from fixtrig_tools import cli
from fixtrig_tools.building import module
from fixtrig_tools.running import imports, written
from tests_host import fast_support
from tests_host.command import files_in, refused, write

FAST = """from fixtrig import sin
from fixtrig.fast import fast

@fast
def twice(a: int) -> int:
    if a:
        return 2 * sin(a)
    return 0
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def built(*arguments, out="build"):
    assert cli.main(["build", *arguments, "--out", out]) == 0
    return files_in(Path(out))


def test_modules_packages_and_main(folder, capsys):
    sources = ["main.py", "my code/leg.py", "my code/gait/__init__.py", "my code/gait/walk/a.py"]
    write(folder, dict.fromkeys(sources, "x = 1"))
    assert cli.main(["build", "main.py", "my code/leg.py", "my code/gait"]) == 0
    files = files_in(folder / "build")
    assert b"from main_built import" in files.pop("main.py")
    assert set(files) == {"main_built.mpy", "leg.mpy", "gait/__init__.mpy", "gait/walk/a.mpy"}
    assert all(data.startswith(b"M\6") for data in files.values())
    assert "would hide" in capsys.readouterr().out


def test_a_projects_folder_without_what_is_not_the_users(folder):
    names = ["a.py", "lib/b.py", "lib/fixtrig/c.py", ".git/d.py", "env/pyvenv.cfg", "env/e.py"]
    write(folder, dict.fromkeys(names, "x = 1"))
    for _ in range(2):  # the second must replace the first
        assert set(built(".", "--source", out="viper")) == {"a.py", "lib/b.py"}
    assert set(built(".")) == {"a.mpy", "lib/b.mpy"}


@pytest.mark.parametrize(("architecture", "number"), [("armv6m", 4), ("x64", 2), ("rv32imc", 11)])
def test_fast_becomes_native_code_for_the_architecture(folder, architecture, number):
    write(folder, {"a.py": FAST})
    assert built("a.py", "--arch", architecture)["a.mpy"][2] >> 2 == number


def test_source_is_viper_under_a_header(folder):
    write(folder, {"a.py": FAST})
    text = built("a.py", "--source")["a.py"].decode()
    assert all(words in text for words in ("@micropython.viper", "1.26", "manifest.py"))


@pytest.mark.parametrize("architecture", ["armv6m", "xtensawin", "x64"])
def test_source_is_the_form_for_any_chip_and_compiler(folder, architecture):
    source = FAST.replace("(a: int)", "(a: int, state)").replace("2 *", "state.gain *")
    portable = fast_support.built(source, wide=True)
    assert portable != fast_support.built(source)
    write(folder, {"a.py": source})
    assert built("a.py", "--source", "--arch", architecture)["a.py"].decode().endswith(portable)


@pytest.mark.parametrize(
    "saved", ["\ufeff" + FAST, FAST.replace("\n", "\r\n"), FAST.replace("    ", "\t"), FAST[:-1]]
)
def test_a_file_builds_the_same_however_it_was_saved(folder, saved):
    write(folder, {"clean/a.py": FAST, "saved/a.py": saved})
    assert built("saved/a.py", out="one") == built("clean/a.py", out="other")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("main.py --out .", "main.py is a source"),
        ("a.py --source --out .", "a.py is a source"),
        ("a.py --source --out other", "a.py is a source"),
        ("a.py --out links", "a.mpy is a source"),
        ("a.py other/a.py", "would both make"),
        ("a.py --out main.py", "not a folder"),
        ("a.py --arch pico", "choose from"),
        ("a.py absent.py", "cannot read absent.py"),
        ("a.py notes.txt", "not a module"),
        ("a.py links", "no .py file in links"),
        ("a.py typo.py", "typo.py, line 2: "),
        ("a.py new.py", "new.py, line 10: MicroPython cannot compile"),
        ("a.py new.py --source", "new.py, line 10: MicroPython cannot compile"),
        ("a.py float.py", "float.py, line 7: "),
        ("a.py deep.py", "deep.py"),
    ],
)
def test_a_refusal_writes_nothing(folder, capsys, arguments, cause):
    write(folder, dict.fromkeys(["main.py", "a.py", "other/a.py", "notes.txt"], "x = 1"))
    mistakes = {
        "typo.py": "x = 1\nx = = 2",
        "new.py": FAST + "\nx = [*range(3)]",
        "float.py": FAST.replace("2 *", "2.5 *"),
        "deep.py": "x = " + "1 + " * 20000 + "1",
    }
    write(folder, mistakes)
    (folder / "links").mkdir()
    (folder / "links/a.mpy").symlink_to(folder / "a.py")
    before = files_in(folder)
    assert cause in refused(capsys, "build", *arguments.split())
    assert files_in(folder) == before


def test_a_compilers_error_in_generated_code_names_the_users_function(folder, capsys, monkeypatch):
    generated = "def _one(): pass\n@micropython.viper\ndef _two() -> int:\n    return ptr8(0)\n"
    monkeypatch.setattr(module, "translate", lambda *_: (generated, "a = _one\n\nb = _two\n"))
    write(folder, {"a.py": ""})
    assert "a.py, line 3: " in refused(capsys, "build", "a.py")


def test_run_follows_every_kind_of_import(folder):
    wanted = {
        "a.py": "import script, machine",
        "script.py": "import a, fixtrig\nfrom p import b\ndef f():\n __import__('c')\n import q.d",
        "p/__init__.py": "from .e import x",
        "p/e.py": "from . import r",
        "p/r/__init__.py": "from .. import g",
        "p/g.py": "",
        "p/b.py": "import driver",
        "c.mpy": "",
        "q/d.py": "",
        "lib/driver.py": "",
    }
    write(folder, wanted | dict.fromkeys(["p/unused.py", "e.py", "fixtrig/__init__.py"], "?"))
    found = imports.of(Path("script.py"))
    assert found.files == {name.removeprefix("lib/"): Path(name) for name in wanted}
    assert found.others == {"machine", "fixtrig"}


@pytest.mark.parametrize("name", ["../a", "..\\a", "C:a", "{}/a", "link/a", "script.py"])
def test_out_writes_nothing_outside_its_folder_or_over_the_program(folder, capsys, name):
    write(folder, {"out/script.py": "x = 1"})
    (folder / "out/link").symlink_to(folder)
    written.save(Path("out"), name.format(folder), lambda: b"new", {folder / "out/script.py"})
    assert files_in(folder) == {"out/script.py": b"x = 1"}
    assert "Did not bring back" in capsys.readouterr().err
