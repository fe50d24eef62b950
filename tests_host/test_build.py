"""`fixtrig build`, and what `fixtrig run` decides on the host."""

import errno
import hashlib
import itertools
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from fixtrig_compiler import program
from fixtrig_compiler.mpy import Mpy
from fixtrig_tools import cli, cross, project
from fixtrig_tools.building import imports, marks, module
from fixtrig_tools.running import written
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
    files = files_in(Path(out))
    del files[marks.RECORD]
    return files


def sections(printed):
    """The titles and the texts of what --emit prints for several files."""
    before, *parts = re.split(r"^==> (.*) <==\n", printed, flags=re.MULTILINE)
    assert not before
    return parts[::2], parts[1::2]


def runtimes_in(files):
    return {name for name in files if "_fast_" in name}


def test_modules_packages_and_main(folder, capsys):
    sources = ["main.py", "my code/leg.py", "my code/gait/__init__.py", "my code/gait/walk/a.py"]
    write(folder, dict.fromkeys(sources, "x = 1"))
    files = built("main.py", "my code/leg.py", "my code/gait")
    assert b"main_built" in files.pop("main.py")
    assert set(files) == {"main_built.mpy", "leg.mpy", "gait/__init__.mpy", "gait/walk/a.mpy"}
    assert all(data.startswith(b"M\6") for data in files.values())
    advice = capsys.readouterr().out
    assert all(words in advice for words in ("would hide", "cp -r build/. :", "--arch"))


def test_a_projects_folder_without_what_is_not_the_users(folder):
    names = ["a.py", "lib/b.py", "lib/fixtrig/c.py", ".git/d.py", "env/pyvenv.cfg", "env/e.py"]
    write(folder, dict.fromkeys(names, "x = 1"))
    for _ in range(2):  # the second must replace the first
        assert set(built(".", "--source", out="viper")) == {"a.py", "lib/b.py"}
    assert set(built(".")) == {"a.mpy", "lib/b.mpy"}


def test_a_file_brings_what_it_imports(folder):
    sources = {
        "main.py": "import machine, driver\nfrom gait import walk",
        "gait/__init__.py": "",
        "gait/walk.py": "import ready",
        "gait/unused.py": "",
        "lib/driver.py": "",
        "ready.mpy": b"M\6\0\x1f as it came",
    }
    write(folder / "my robot", sources)
    files = built("my robot/main.py")
    modules = ["main_built", "gait/__init__", "gait/walk", "gait/unused", "lib/driver", "ready"]
    assert set(files) == {"main.py", *(f"{name}.mpy" for name in modules)}
    assert files["ready.mpy"] == sources["ready.mpy"]
    assert set(built("my robot/gait", out="package")) == {
        f"{name}.mpy" for name in ("gait/__init__", "gait/walk", "gait/unused", "ready")
    }


def test_a_folder_as_people_have_it(folder, capsys):
    data = {"font.bin": b"\0\r\n", "sounds/é 1.wav": b"RIFF", "lib/ssd1306.mpy": b"M"}
    for_the_computer = """
        README.md LICENSE requirements.txt Thumbs.db .DS_Store .vscode/settings.json
        ._main.py main.py~ leg.mpy firmware.uf2 __pycache__/leg.cpython-311.pyc docs/photo.jpg
        tests/helpers.py test_leg.py leg_test.py conftest.py typings/machine.pyi build/old.mpy
        venv/pyvenv.cfg venv/lib/six.py conda/conda-meta/history node_modules/a/index.js leg/a.csv
    """
    write(folder, dict.fromkeys(for_the_computer.split(), "not Python ?") | data)
    write(folder, {"main.py": "import self_test", "self_test.py": "", "leg.py": ""})
    write(folder, {"pyproject.toml": "[project]"})
    write(folder.parent / f"{folder.name} shared", {"pid.py": ""})
    (folder / "shared").symlink_to(folder.parent / f"{folder.name} shared")
    for link, target in {"sounds/again": ".", "sounds/up": "../..", "shared/back": folder}.items():
        (folder / link).symlink_to(target)
    (folder / "dangling").symlink_to("absent")
    os.mkfifo(folder / "pipe")
    modules = {"main.py", "main_built.mpy", "self_test.mpy", "leg.mpy", "shared/pid.mpy"}
    for out in ("first", "second"):  # the second must take nothing from the first
        files = built(".", out=out)
        assert {name: files[name] for name in files.keys() - modules} == data
        assert all(files[name].startswith((b"M\6", b"# Made")) for name in modules)
    assert "Left out leg, since on a board it would hide leg.py" in capsys.readouterr().err


def test_only_what_the_same_paths_no_longer_make_is_removed(folder, capsys):
    names = ["a/main.py", "a/old/leg.py", "a/both.py", "a/gone.txt", "a/edited.txt", "b/b.py"]
    write(folder, dict.fromkeys(names, "") | {"a/other.py": "import both"})
    built("a")
    built("a/other.py", "b/b.py")
    write(folder, {"build/mine.mpy": "mine", "build/edited.txt": "mine", "a/new.py": ""})
    for name in names[1:]:
        (folder / name).unlink()
    (folder / "a/old").rmdir()
    assert set(built("a")) == {
        *("main.py", "main_built.mpy", "new.mpy", "other.mpy"),
        *("both.mpy", "b.mpy", "mine.mpy", "edited.txt"),
    }
    assert not (folder / "build/old").exists()
    assert "Removed build/gone.txt" in capsys.readouterr().out


@pytest.mark.parametrize(
    "record",
    [
        "",
        "[]",
        '{"digests": 1}',
        '{"digests": {"../a.txt": ["%s"]}, "origins": {"../a.py": ["../a.txt"]}}',
    ],
)
def test_a_damaged_record_removes_nothing(folder, record):
    record = record.replace("%s", hashlib.sha256(b"mine").hexdigest())
    write(folder, {"a.py": "", "a.txt": "mine", f"build/{marks.RECORD}": record})
    assert set(built("a.py")) == {"a.mpy"}
    assert (folder / "a.txt").exists()


def test_a_build_beside_its_sources(folder):
    write(folder, {"a.py": "", "b.py": "", "font.bin": "mine"})
    built(".", out=".")
    (folder / "b.py").unlink()
    assert set(built(".", out=".")) == {"a.py", "a.mpy", "font.bin"}


@pytest.mark.parametrize("call", ["write_bytes", "rename", "mkdir"])
def test_a_failure_at_any_write_changes_nothing(folder, capsys, monkeypatch, call):
    write(folder, {"p/main.py": "", "p/old.py": "", "p/data.txt": "old"})
    built("p")
    capsys.readouterr()
    (folder / "p/old.py").unlink()
    write(folder, {"p/main.py": "x = 1", "p/new/deep/a.py": "", "p/data.txt": "new"})
    before, real = (files_in(folder), sorted(folder.rglob("*"))), getattr(Path, call)

    def failing(path, *arguments, **options):
        if path.parts[0] == "build" and next(calls) == failure:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, call, failing)
    for failure in itertools.count():
        calls = itertools.count()
        if cli.main(["build", "p"]) == 0:
            break
        assert "nothing there has changed" in capsys.readouterr().err
        assert (files_in(folder), sorted(folder.rglob("*"))) == before, failure
    assert failure >= 3


def test_the_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main(["--version"])
    settings = tomllib.loads((project.CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
    assert capsys.readouterr().out == f"fixtrig {settings['project']['version']}\n"


@pytest.mark.parametrize(("architecture", "number"), [("armv6m", 4), ("x64", 2), ("rv32imc", 11)])
def test_fast_becomes_native_code_for_the_architecture(folder, architecture, number):
    write(folder, {"a.py": FAST})
    assert built("a.py", "--arch", architecture)["a.mpy"][2] >> 2 == number


def test_source_is_viper_under_a_header(folder):
    write(folder, {"a.py": FAST})
    text = built("a.py", "--source")["a.py"].decode()
    assert all(words in text for words in ("@micropython.viper", "1.26", "manifest.py"))


def test_source_is_the_same_for_any_chip(folder):
    write(folder, {"a.py": FAST})
    texts = {
        built("a.py", "--source", "--arch", chip)["a.py"] for chip in ("armv6m", "xtensa", "x64")
    }
    assert len(texts) == 1


@pytest.mark.parametrize(
    ("architecture", "default"), [("armv6m", "llvm"), ("rv32imc", "llvm"), ("xtensawin", "viper")]
)
def test_the_default_back_end(folder, architecture, default):
    write(folder, {"a.py": FAST})
    arguments = ["a.py", "--arch", architecture]
    assert built(*arguments) == built(*arguments, "--backend", default)
    assert (built(*arguments) == built(*arguments, "--backend", "viper")) == (default == "viper")


@pytest.mark.parametrize(
    ("stage", "shown"),
    [("ir", "twice"), ("llvm", "define "), ("asm", "\tpush"), ("viper", "@micropython.viper")],
)
def test_emit_prints_and_writes_nothing(folder, capsys, stage, shown):
    write(folder, {"a.py": f"import b\n{FAST}", "b.py": FAST})
    assert cli.main(["build", "a.py", "--emit", stage]) == 0
    named = capsys.readouterr().out
    assert cli.main(["build", ".", "--emit", stage]) == 0
    titles, texts = sections(capsys.readouterr().out)
    assert all(shown in text for text in texts)
    if stage in ("llvm", "asm"):
        assert titles == ["a.py", "b.py", "the shared runtime"]
        assert sections(named) == (titles[::2], texts[::2])
    else:
        assert titles == ["a.py", "b.py"]
        assert named == texts[0]
    assert sorted(path.name for path in folder.iterdir()) == ["a.py", "b.py"]


@pytest.mark.parametrize("name", ["a.py", "ready.mpy"])
def test_emit_of_a_file_with_nothing_built(folder, capsys, name):
    write(folder, {"a.py": "import b, c", "b.py": FAST, "c.py": FAST, "ready.mpy": "M"})
    assert cli.main(["build", name, "--emit", "asm"]) == 0
    assert capsys.readouterr() == ("", "There is no @fast function to show\n")


@pytest.mark.parametrize("backend", ["llvm", "viper"])
def test_the_ir_after_each_run_of_a_pass(folder, capsys, backend):
    def emit(*more):
        assert cli.main(["build", "a.py", "--emit", "ir", "--backend", backend, *more]) == 0
        return capsys.readouterr().out

    function = "@fast\ndef f(a: Int32):\n b = a & 77\n return a & 5"
    write(folder, {"a.py": f"from fixtrig.fast import Int32, fast\n{function}"})
    lowered = emit("--after", "lower")
    assert lowered.startswith("# after lower, run 1 of 1\nf(")
    assert ", 77" in lowered

    headers = re.findall("^#.*", emit("--after", "dead-code"), re.MULTILINE)
    count = len(headers)
    assert count > 1
    assert headers == [f"# after dead-code, run {n + 1} of {count}" for n in range(count)]
    assert ", 77" not in emit("--after", "dead-code").rpartition("#")[2]

    arguments = ["build", "a.py", "--emit", "ir", "--backend", backend, "--after", "tidy"]
    names = refused(capsys, *arguments).partition("one of ")[2].strip().split(", ")
    assert ("roots" in names) == (backend == "llvm")
    assert all(emit("--after", name).startswith(f"# after {name}, ") for name in names)


def test_a_suffix_in_capitals(folder):
    write(folder, {"clean/a.py": FAST, "saved/a.PY": FAST})
    assert built("saved/a.PY", out="one") == built("clean/a.py", out="other")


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
        ("a.py other/a.mpy", "would both make a.mpy"),
        ("main.py main_built.py", "would both make main_built.mpy"),
        ("a.py --out main.py", "not a folder"),
        ("a.py --arch pico", "choose from"),
        ("a.py absent.py", "cannot read absent.py"),
        ("fast.py --backend llvm --arch xtensawin", "LLVM cannot build"),
        ("fast.py --backend llvm --source", "--source writes viper"),
        ("fast.py --emit asm --arch xtensawin", "use --emit viper"),
        ("fast.py --after simplify", "add --emit ir"),
        ("fast.py --emit asm --after simplify", "add --emit ir"),
        ("fast.py typo.py --emit ir", "typo.py, line 2: "),
        ("notes.txt", "not a module"),
        ("empty", "no .py file in empty"),
        ("a.py other/notes.txt --out .", "notes.txt is not from an earlier build"),
        ("a.py film.mp4", "the largest is film.mp4"),
        ("broken", "cannot read broken/gone.py"),
        ("imports_typo.py", "typo.py, line 2: "),
        ("a.py typo.py", "typo.py, line 2: "),
        ("a.py new.py", "new.py, line 10: MicroPython cannot compile"),
        ("a.py new.py --source", "new.py, line 10: MicroPython cannot compile"),
        ("a.py constant.py", "constant.py, line 11: "),
        ("a.py deep.py", "deep.py"),
        ("fast.py new.py z.py", "new.py, line 10: MicroPython cannot compile"),
        ("fast.py new.py z.py --backend viper", "new.py, line 10: MicroPython cannot compile"),
    ],
)
def test_a_refusal_writes_nothing(folder, capsys, arguments, cause):
    write(folder, dict.fromkeys(["main.py", "a.py", "other/a.py", "notes.txt"], "x = 1"))
    mistakes = {
        "typo.py": "x = 1\nx = = 2",
        "new.py": FAST + "\nx = [*range(3)]",
        "constant.py": FAST + "\nfrom micropython import const\nX = const(twice(1))",
        "deep.py": "x = " + "1 + " * 20000 + "1",
    }
    write(
        folder,
        mistakes | {"fast.py": FAST, "imports_typo.py": "import typo", "other/notes.txt": "other"},
    )
    write(folder, {"z.py": FAST, "main_built.py": "", "other/a.mpy": "M"})
    write(folder, {"film.mp4": bytes(17 << 20) if "film" in arguments else b""})
    (folder / "empty").mkdir()
    (folder / "broken").mkdir()
    (folder / "broken/gone.py").symlink_to("absent.py")
    (folder / "links").mkdir()
    (folder / "links/a.mpy").symlink_to(folder / "a.py")
    before = files_in(folder)
    assert cause in refused(capsys, "build", *arguments.split())
    assert files_in(folder) == before


def test_the_file_that_is_too_deep_for_the_compiler_is_named(folder, capsys, monkeypatch):
    def with_bindings(module, bindings, real=program.with_bindings):
        if "deep" in module.filename:
            raise RecursionError
        return real(module, bindings)

    monkeypatch.setattr(program, "with_bindings", with_bindings)
    write(folder, {"a.py": FAST, "deep.py": FAST + "x = " + "-" * 50 + "1", "z.py": FAST})
    assert "deep.py: an expression is nested too deeply" in refused(capsys, "build", ".")


def test_a_function_whose_viper_will_not_compile_stays_bytecode(folder, capsys, monkeypatch):
    def broken(source, *rest, real=cross.compile_source):
        return real(re.sub(rb"(def _fast_\w+_line5\w*)\(", rb"\1(,", source), *rest)

    monkeypatch.setattr(cross, "compile_source", broken)
    write(folder, {"a.py": FAST})
    assert built("a.py", "--backend", "viper")["a.mpy"][2] >> 2 == 0  # it has no native code
    notice = "a.py, line 5: twice stays bytecode, since MicroPython cannot compile"
    assert capsys.readouterr().err.count(notice) == 1


@pytest.mark.parametrize(
    ("names", "place"),
    [
        ("a.py b.py", ""),
        ("main.py b.py", ""),
        ("a.py gait/b.py", ""),
        ("a.py lib/b.py", "lib"),
        ("main.py game/b.py", "lib"),
    ],
)
def test_where_the_runtime_goes(folder, names, place):
    write(folder, dict.fromkeys(names.split(), FAST))
    (runtime,) = runtimes_in(built("."))
    assert Path(runtime).parent == Path(place)
    assert not runtimes_in(built(".", "--backend", "viper"))


def test_one_built_module_needs_no_runtime(folder):
    write(folder, {"a.py": FAST, "b.py": "import a"})
    assert set(built(".")) == {"a.mpy", "b.mpy"}


def test_a_project_builds_the_same_from_anywhere_and_in_any_order(folder):
    sources = {"a.py": f"import b\n{FAST}", "b.py": FAST, "main.py": FAST.replace("sin", "cos")}
    write(folder / "one", sources)
    write(folder / "the other", sources)
    command = [sys.executable, "-c", "from fixtrig_tools.cli import main; main()", "build"]
    runs = {"1": ["one"], "2": [folder / "the other" / name for name in reversed(sources)]}
    outputs = []
    for seed, paths in runs.items():
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([*command, *paths, "--out", seed], env=environment, check=True)
        outputs.append(files_in(folder / seed) | {marks.RECORD: b""})
    assert outputs[0] == outputs[1]
    assert len(runtimes_in(outputs[0])) == 1


def test_a_runtime_stays_for_just_as_long_as_a_module_needs_it(folder):
    write(folder, dict.fromkeys(["x.py", "y.py"], f"import util\n{FAST}") | {"util.py": FAST})
    of_x = runtimes_in(built("x.py"))
    of_both = runtimes_in(built("y.py"))
    assert len(of_both) == 2
    write(folder, {"y.py": FAST})
    assert runtimes_in(built("y.py")) == of_both  # util stays for x, as y's build made it
    assert runtimes_in(built("x.py")) == of_x

    write(folder, {"build/mine/copy.mpy": (folder / "build/x.mpy").read_bytes(), "x.py": ""})
    assert runtimes_in(built("x.py")) == of_x
    (folder / "build/mine/copy.mpy").unlink()
    assert set(built("y.py")) == {"x.mpy", "y.mpy"}


@pytest.mark.parametrize("has_record", [True, False])
def test_an_earlier_builds_runtime_is_not_taken_for_the_users(folder, has_record):
    write(folder, {"a.py": FAST, "b.py": FAST, "_fast_add.mpy": "the user's"})
    old = runtimes_in(built(".", out=".")) - {"_fast_add.mpy"}
    if not has_record:
        (folder / marks.RECORD).unlink()
    write(folder, {"b.py": FAST + "x = 1"})
    files = built(".")
    assert len(runtimes_in(files) - old) == len(runtimes_in(files)) == 2
    assert files["_fast_add.mpy"] == b"the user's"


@pytest.mark.parametrize("path", ["p", "p/main.py", "p/lib/a.mpy"])
def test_a_ready_made_module_brings_its_runtime(folder, path):
    write(folder, {"a.py": FAST, "b.py": FAST})
    ready = built("a.py", "b.py", out="theirs")
    write(folder / "p/lib", ready)
    write(folder, {"p/main.py": "import a"})
    (runtime,) = runtimes_in(ready)
    files = built(path)
    assert [files[name] for name in runtimes_in(files)] == [ready[runtime]]


SIZED = """from fixtrig.fast import fast

@fast
class Dial:
    @property
    def level(self):
        return self.raw

    @level.setter
    def level(self, value):
        self.raw = value * self.gain // self.steps + self.offset * value
"""


def sizes_in(printed):
    """Each row's bytes, line and name, for each file, and the total."""
    heading, _, table = printed.partition("\n")
    assert heading.split()[:2] == ["bytes", "line"]
    assert max(map(len, table.partition("in all")[0].splitlines())) < 80
    *files, [(total, _, _)] = (
        [(int(row[:9].replace(",", "")), row[9:16].strip(), row[16:].strip()) for row in rows]
        for rows in map(str.splitlines, table.partition("in all")[0].split("\n\n"))
    )
    return files, total


@pytest.mark.parametrize("backend", ["llvm", "viper"])
def test_sizes(folder, capsys, backend):
    write(folder, {"a.py": FAST, "dial.py": SIZED, "plain.py": ""})
    written = built(".", "--sizes", "--backend", backend)
    files, total = sizes_in(capsys.readouterr().out)
    rows = {name.partition(",")[0]: (size, rest) for (size, _, name), *rest in files}
    assert set(rows) == set(written) - {"plain.mpy"}
    sizes = [size for size, _ in rows.values()]
    assert sizes == sorted(sizes, reverse=True)
    assert sum(sizes) == total
    for name, (size, rest) in rows.items():
        assert 0 < size < len(written[name])
        assert not rest or sum(row[0] for row in rest) == size
    setter, getter, other = rows["dial.mpy"][1]
    assert (setter[1:], getter[1:]) == (("10", "Dial.level"), ("6", "Dial.level"))
    assert setter[0] > getter[0] > 0
    assert ("runtime" in other[2]) == (backend == "viper")


@pytest.mark.parametrize("backend", ["llvm", "viper"])
def test_a_functions_size_is_about_what_it_adds_to_its_file(folder, capsys, backend):
    """As viper, `wide` has a frame so large that it is in two parts."""
    wide = f"\n@fast\ndef wide(a):\n    return [{'a.x + 1, ' * 60}]\n"
    own = "\n@micropython.viper\ndef own() -> int:\n    return 1\n"
    found = []
    for source in (FAST + wide + own, FAST + wide + own + wide.replace("wide", "again")):
        write(folder, {"a.py": source})
        size = len(built("a.py", "--sizes", "--backend", backend)["a.mpy"])
        [rows], _ = sizes_in(capsys.readouterr().out)
        found.append((size, {name: size for size, _, name in rows}))
    (before, first), (after, second) = found
    assert second["again"] == pytest.approx(after - before, rel=0.1)
    assert second["a.mpy"] - first["a.mpy"] == pytest.approx(after - before, rel=0.1)
    assert "own" not in second


def test_sizes_with_nothing_built(folder, capsys):
    write(folder, {"a.py": ""})
    built("a.py", "--sizes")
    assert "no sizes to show" in capsys.readouterr().err
    assert "give its path" in refused(capsys, "deploy", "--sizes", "--port", "absent")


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
    found = imports.of(Path(), {"script.py": Path("script.py")}, adds_late=False)
    assert found.files == {name.removeprefix("lib/"): Path(name) for name in wanted}
    assert found.others == {"machine", "fixtrig"}


@pytest.mark.parametrize("name", ["../a", "..\\a", "C:a", "{}/a", "link/a", "script.py"])
def test_out_writes_nothing_outside_its_folder_or_over_the_program(folder, capsys, name):
    write(folder, {"out/script.py": "x = 1"})
    (folder / "out/link").symlink_to(folder)
    written.save(Path("out"), name.format(folder), lambda: b"new", {folder / "out/script.py"})
    assert files_in(folder) == {"out/script.py": b"x = 1"}
    assert "Did not bring back" in capsys.readouterr().err


def test_mapping_code_for_a_profile_changes_no_instruction():
    paths = sorted((project.DATA / "examples/untuned/mower").glob("*.py"))
    members = [module.Member(path, f"{path.stem}.mpy", path.name) for path in paths]
    plain, mapped = (
        module.build_group(members, "armv6m", module.Options(maps_code=maps_code))
        for maps_code in (False, True)
    )
    code = [[Mpy(each.data).machine_code for each in build.values()] for build in (plain, mapped)]
    assert code[0] == code[1] and any(code[0])
    assert any(each.lines for built in mapped.values() for each in built.code_maps)
