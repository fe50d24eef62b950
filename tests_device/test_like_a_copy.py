"""Projects as people lay them out do the same through the command as when they are just copied."""

import contextlib
import os
import shutil

import pytest

from fixtrig_tools import cli, commands, cross, project
from fixtrig_tools.device import flash
from fixtrig_tools.device.board import BoardError
from tests_device.command import fixtrig, plugged_in_pico
from tests_device.targets import unix
from tests_host.command import files_in, write

KNOB = "from fixtrig.fast import fast\n\n@fast\ndef read():\n    return 6 * 7\n"
LOGGER = {
    "boot.py": "import sys\nsys.path.insert(0, 'vendor')\n",
    "main.py": """
import json, os, sys
DRIVERS: str = "drivers"
sys.path.insert(0, DRIVERS)
import knob, units
settings = json.load(open("config.json"))
with open("logs/%s.csv" % settings["name"], "w") as log:
    log.write(units.show(knob.read()))
print(open("logs/porch.csv").read(), os.listdir("spool"), open(".env").read())
""",
    "config.json": '{"name": "porch"}',
    ".env": "KEY=1",
    "drivers/knob.py": KNOB,
    "lib/units.py": "show = str  # which the one in vendor hides",
    "vendor/units.py": "def show(n):\n    return '%d mV' % n\n",
    "logs/.gitkeep": "",
    "spool/": None,
    "README.md": "A logger",
}
LAUNCHER = {
    "main.py": """
import os
for name in sorted(os.listdir("apps")):
    if name.endswith(".py"):
        print(__import__("apps." + name[:-3], None, None, ["start"]).start())
for theme in ("day", "night"):
    print(__import__(theme).COLOUR)
exec(open("extra.py").read())
""",
    "apps/clock.py": "from helpers import twice\ndef start():\n    return twice('tick')\n",
    "apps/snake.py": "def start():\n    return 'hiss'\n",
    "helpers.py": "def twice(text):\n    return text * 2\n",
    "day.py": "COLOUR = 1",
    "night.py": "COLOUR = 2",
    "extra.py": "print('extra', theme)",
}
SERVER = {
    "main.py": """
import web
print(web.Router().page(), web.FONT, open("dist/index.html").read())
""",
    "lib/web/__init__.py": """
_LAZY = {"Router": "routing"}
FONT = open(__file__.rpartition("/")[0] + "/font.bin").read()
def __getattr__(name):
    return getattr(__import__(_LAZY[name], globals(), None, True, 1), name)
""",
    "lib/web/routing.py": "class Router:\n    def page(self):\n        return 'home'\n",
    "lib/web/desktop.py": "match 1:\n    case 1:\n        pass\n",
    "lib/web/font.bin": "serif",
    "dist/index.html": "<p>hello",
}
PROJECTS = {"logger": LOGGER, "launcher": LAUNCHER, "server": SERVER}
START = """
for name in "boot.py", "main.py":
    if name in __import__("os").listdir():
        exec(open(name).read())
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def lay_out(folder, files):
    write(folder, {name: text for name, text in files.items() if text is not None})
    for name in files.keys() - files_in(folder).keys():
        (folder / name).mkdir()


@contextlib.contextmanager
def board_in(root, *library):
    root.mkdir(exist_ok=True)
    with unix(":".join(map(str, [root, root / "lib", *library]))) as board:
        board.prelude = f"import os\nos.chdir({str(root)!r})"
        board.reset()
        yield board


def output_of(root):
    with board_in(root, project.LIBRARY.parent) as board:
        return board.run(START)


@pytest.mark.parametrize("name", PROJECTS)
def test_build_deploy_and_run(folder, monkeypatch, name):
    lay_out(folder / "mine", PROJECTS[name])
    expected = output_of(shutil.copytree(folder / "mine", folder / "copy"))
    assert expected.count("\n") in (1, 5)

    for _ in range(2):  # the second finds the first's files
        assert cli.main(["build", "mine", "--arch", "x64"]) == 0
    assert output_of(folder / "build") == expected

    with board_in(folder / "board") as board:
        monkeypatch.setattr(commands, "connect", lambda port: contextlib.nullcontext(board))
        assert cli.main(["deploy", "mine", "--port", "unix"]) == 0
        assert board.run(START) == expected

    done = fixtrig("run", "mine/main.py")
    assert (done.returncode, done.stdout) == (0, expected), done.stderr


def test_a_lone_script_brings_what_is_on_its_path_and_in_its_packages(folder, capsys):
    lay_out(folder, LOGGER)
    assert cli.main(["build", "main.py", "--out", "logger"]) == 0
    assert {"drivers/knob.mpy", "vendor/units.mpy"} <= files_in(folder / "logger").keys()
    assert (folder / "logger/logs").is_dir()
    assert "config.json" not in files_in(folder / "logger")  # the board may have its own

    lay_out(folder / "server", SERVER)
    assert cli.main(["build", "server/main.py", "--out", "out"]) == 0
    made = {name for name in files_in(folder / "out") if name.startswith("lib/web/")}
    names = "__init__.mpy", "routing.mpy", "desktop.py", "font.bin"
    assert made == {f"lib/web/{name}" for name in names}
    assert "desktop.py, so it is copied as it is" in capsys.readouterr().err


def test_run_on_a_real_board_builds_a_folder_given_as_data_and_prefers_the_boards_files(folder):
    main = (
        LOGGER["main.py"].replace("porch", "attic") + "print(type(knob.read) is type(units.show))"
    )
    lay_out(folder, LOGGER | {"main.py": main})
    with plugged_in_pico({"/config.json": b'{"name": "attic"}'}) as pico:
        done = fixtrig("run", "main.py", "drivers", "--port", pico.port)
        held = {name for name in flash.files(pico.read_flash()) if "lib/" not in name}
    assert (done.returncode, done.stdout) == (0, "42 mV [] KEY=1\nFalse\n"), done.stderr
    assert held == {"config.json", "logs/attic.csv"}


@pytest.mark.parametrize("end", ["raise OSError", "pass"])
def test_the_repl_has_the_variables_of_main(folder, end):
    main = f"{KNOB}count = 5\n_hidden = _from_boot + 1\n{end}\n"
    write(folder / "mine", {"boot.py": "_from_boot = 1", "main.py": main})
    assert cli.main(["build", "mine", "--arch", "x64"]) == 0
    with board_in(folder / "build", project.LIBRARY.parent) as board:
        with contextlib.suppress(BoardError):
            board.run(START)
        assert board.value("count, _hidden, read()") == (5, 2, 42)


def test_a_folder_that_boot_appends_by_a_chained_assignment(folder):
    boot = "import sys\nFIRST = SECOND = 'vendor'\nsys.path.append(SECOND)\n"
    write(folder, {"boot.py": boot, "main.py": "import units", "vendor/units.py": ""})
    assert cli.main(["build", "main.py"]) == 0
    assert (folder / "build/vendor/units.mpy").is_file()


def test_a_word_that_is_no_path_brings_nothing(folder):
    write(folder, {"main.py": "mode = 'docs'", "docs/photo.jpg": ""})
    assert cli.main(["build", "."]) == 0
    assert not (folder / "build/docs").exists()


def test_a_console_that_cannot_show_a_name(folder):
    write(folder, {"main.py": "", "Ω.txt": ""})
    done = fixtrig("build", ".", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0 and "\\u03a9.txt" in done.stdout


@pytest.mark.parametrize("command", ["build .", "run main.py"])
def test_each_ready_made_file_that_cannot_load_is_named_first(folder, capsys, command):
    viper = b"@micropython.viper\ndef f(): pass"
    files = {
        "lib/circuit.mpy": b"C\x06\x00\x1f",
        "lib/old.mpy": b"M\x05\x02\x1f",
        "lib/esp.mpy": cross.compile_source(viper, "esp.py", "xtensawin"),
        "lib/page.mpy": b"<!DOCTYPE html>",
        "lib/fine.mpy": cross.compile_source(viper, "fine.py", "armv6m"),
        "lib/anywhere.mpy": cross.compile_source(b"", "anywhere.py", "xtensawin"),
    }
    write(folder, files | {"main.py": "import circuit, old, esp, page, fine, anywhere"})
    assert cli.main(command.split()) == 1
    errors = capsys.readouterr().err.removeprefix("fixtrig: ").splitlines()
    causes = {
        "circuit": "CircuitPython",
        "esp": "xtensawin",
        "old": "format 5",
        "page": "web page",
    }
    for line, (name, cause) in zip(errors, causes.items(), strict=True):
        assert line.startswith(f"lib/{name}.mpy ") and cause in line
    assert not (folder / "build").exists()


def test_one_that_may_never_be_imported_is_named_and_copied(folder, capsys):
    main = "try:\n    import circuit\nexcept ValueError:\n    pass"
    write(folder, {"main.py": main, "circuit.mpy": b"C\x06\x00\x1f"})
    assert cli.main(["build", "."]) == 0
    assert "circuit.mpy is for CircuitPython" in capsys.readouterr().err


@pytest.mark.parametrize(
    "command", ["build .", "build . --source", "build main.py", "run main.py"]
)
@pytest.mark.parametrize("first", ["def f(:", "match 1:\n    case 1: pass"])
def test_the_mistakes_of_every_module_are_reported(folder, capsys, command, first):
    files = {"a.py": first, "b.py": "\nX = const(len([]))", "c.py": "\n\nx = (", "fine.py": ""}
    write(folder, files | {"main.py": "import a, b, c, fine"})
    assert cli.main(command.split()) == 1
    errors = capsys.readouterr().err.removeprefix("fixtrig: ").splitlines()
    assert [line.partition(":")[0] for line in errors] == [
        "a.py, line 1",
        "b.py, line 2",
        "c.py, line 3",
    ]
