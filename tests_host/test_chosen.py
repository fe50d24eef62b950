"""`--fast`, `fast` in pyproject.toml, and the notices of what stays bytecode."""

import json
import re
from pathlib import Path

import pytest

from fixtrig_tools import cli
from tests_host.command import files_in, refused, write

DRIVER = """class Display:
    def fill(self, n):
        return n + 1

    def clear(self, n):
        return n + 2

def colour(n):
    return n + 3
"""
PROJECT = {
    "main.py": "import game, touch, ready\nfrom drivers import ili9341\ndef loop(n): return n + 4",
    "game.py": "def fill(n): return n + 5\ndef touch(n): return n + 6",
    "drivers/__init__.py": "def probe(n): return n + 7",
    "drivers/ili9341.py": DRIVER,
    "lib/touch.py": "def read(n): return n + 8",
    "ready.mpy": b"M\6\0\x1f",
    "spare.py": "def unused(n): return n + 9",
}
# Each function adds its own number, by which it is known in what the compiler prints.
DISPLAY, ILI9341, EVERYTHING = {1, 2}, {1, 2, 3}, {1, 2, 3, 4, 5, 6, 7, 8}
UNBUILDABLE = """from fixtrig.fast import fast

class Radio:
    async def poll(self):
        return 1

def relay(items):
    yield from items

def careful(n):
    for i in range(n):
        try:
            n += i
        except ValueError:
            pass
    return n
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    write(tmp_path, PROJECT)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def numbers_built(capsys):
    def run(*arguments):
        assert cli.main(["build", *arguments, "--emit", "ir", "--after", "lower"]) == 0
        return {int(n) for n in re.findall(r"\badd\b.*, (\d)\b", capsys.readouterr().out)}

    return run


def settings(*names):
    return f"[tool.fixtrig]\nfast = {json.dumps(names)}\n"


def built(*arguments):
    assert cli.main(["build", *arguments]) == 0
    return files_in(Path("build"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("drivers.ili9341", ILI9341),
        ("drivers", ILI9341 | {7}),
        ("drivers.probe", {7}),
        ("drivers.ili9341.Display", DISPLAY),
        ("drivers.ili9341.Display.fill", {1}),
        ("main.loop", {4}),
        ("touch", {8}),  # the module, and not game.touch
        ("lib.touch", {8}),
        ("ili9341", ILI9341),
        ("ili9341.Display", DISPLAY),
        ("Display", DISPLAY),
        ("Display.fill", {1}),
        ("fill", {1, 5}),
        ("drivers/ili9341.py", ILI9341),
        ("drivers\\ili9341.py", ILI9341),
        ("./drivers/__init__.py", {7}),
        ("ili9341.py", ILI9341),
        ("lib/", {8}),
        (".", EVERYTHING),
    ],
)
def test_what_a_name_stands_for(folder, numbers_built, name, expected):
    assert numbers_built("main.py", "--fast", name) == expected
    write(folder, {"pyproject.toml": settings(name)})
    assert numbers_built("main.py") == expected


def test_flags_settings_and_decorators_add_up(folder, numbers_built):
    decorated = PROJECT["main.py"].replace("def ", "from fixtrig.fast import fast\n@fast\ndef ")
    write(folder, {"pyproject.toml": settings("Display.fill"), "main.py": decorated})
    flags = ["--fast", "colour", "--fast", "touch", "--fast", "main.loop"]
    assert numbers_built("main.py", *flags) == {1, 3, 4, 8}


@pytest.mark.parametrize("how", [["--backend", "llvm"], ["--backend", "viper"], ["--source"]])
def test_each_build_follows_its_own_flags(how):
    plain = built(".", *how)
    chosen = built(".", *how, "--fast", "Display")
    changed = {Path(name).stem for name in plain if plain[name] != chosen[name]}
    assert changed == {"ili9341", ".fixtrig-built"}
    assert built(".", *how) == plain


def test_only_the_nearest_settings_count(folder, numbers_built, monkeypatch):
    write(folder, {"pyproject.toml": settings("drivers/ili9341.py")})
    monkeypatch.chdir(folder / "lib")
    assert numbers_built("../drivers") == ILI9341
    write(folder, {"drivers/pyproject.toml": settings("probe")})
    assert numbers_built("../drivers") == {7}
    write(folder, {"drivers/pyproject.toml": "[tool.ruff]"})
    assert numbers_built("../drivers") == set()


def test_settings_serve_every_program_of_a_project(folder, numbers_built):
    names = settings("drivers", "spare.unused", "lib/touch.py", "shared.pid")
    write(folder, {"pyproject.toml": names, "draft.py": "def unused(:", ".common/pid.py": ""})
    for link, target in {"shared": ".common", "lib/back": "..", "up": ".."}.items():
        (folder / link).symlink_to(target)
    assert numbers_built("game.py") == set()
    assert numbers_built("drivers/ili9341.py") == ILI9341


def test_settings_as_windows_saves_them(folder, numbers_built):
    write(folder, {"pyproject.toml": "\ufeff" + settings("Display").replace("\n", "\r\n")})
    assert numbers_built("main.py") == DISPLAY


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("ili9431", "did you mean drivers.ili9341"),
        ("display", "did you mean drivers.ili9341.Display"),
        ("Display.fil", "did you mean drivers.ili9341.Display.fill"),
        ("drivers/ili9431.py", "did you mean drivers.ili9341"),
        ("qqqqqqqqqqqqqqq.colour", "did you mean drivers.ili9341.colour"),
        ("9341", "matches no module"),
        ("_thread", "matches no module"),
        ("", "matches no module"),
        pytest.param("x" * 300, "name one from a .py file", id="long"),
        ("ready", "already compiled, as ready.mpy"),
    ],
)
def test_a_name_that_matches_nothing(folder, capsys, name, advice):
    message = refused(capsys, "build", "main.py", "--fast", name)
    assert f"--fast {name!r}" in message
    assert advice in message
    write(folder, {"pyproject.toml": settings(name)})
    message = refused(capsys, "build", "main.py")
    assert f"pyproject.toml: {name!r}" in message
    assert advice in message
    assert not (folder / "build").exists()


@pytest.mark.parametrize("name", ["spare", "spare.py", "unused"])
@pytest.mark.parametrize("command", ["run main.py", "time main.py pass", "deploy main.py"])
def test_a_name_outside_the_program_is_refused_before_a_board_is_needed(capsys, command, name):
    arguments = [*command.split(), "--fast", name, "--port", "./absent"]
    assert "matches no module" in refused(capsys, *arguments)


def test_deploy_with_no_project(capsys):
    assert "give its path" in refused(capsys, "deploy", "--fast", "game", "--port", "./absent")


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("[tool.fixtrig]\nfast = [game]", "line 2"),
        (settings("game").encode("utf-16"), "not UTF-8"),
        ("tool = 1", "not a table"),
        ("[tool]\nfixtrig = ['game']", "not a table"),
        ("[tool.fixtrig]\nfast = 'game'", "not a list of names"),
        ("[tool.fixtrig]\nfast = true", "not a list of names"),
        ("[tool.fixtrig]\nfast = ['game', 1]", "not a list of names"),
        ("[tool.fixtrig]\nfats = ['game']", "no setting 'fats'"),
    ],
)
def test_settings_that_will_not_do(folder, capsys, contents, cause):
    write(folder, {"pyproject.toml": contents})
    message = refused(capsys, "build", ".")
    assert str(folder / "pyproject.toml") in message
    assert cause in message


@pytest.mark.parametrize(
    ("how", "is_viper"),
    [
        ("--backend llvm", False),
        ("--backend viper", True),
        ("--source", True),
        ("--emit asm", False),
        ("--emit viper", True),
    ],
)
def test_what_stays_bytecode_is_named_once(folder, capsys, how, is_viper):
    write(folder, {"drivers/radio.py": UNBUILDABLE})
    expected = [("4", "Radio.poll"), ("7", "relay")]
    if is_viper:
        expected.append(("10", "careful"))
    for _ in range(2):  # each command has its own notices
        paths = ["drivers", "drivers/radio.py"]  # which build the file twice
        assert cli.main(["build", *paths, "--fast", "drivers.radio", *how.split()]) == 0
        output, errors = capsys.readouterr()
        notice = r"^drivers/radio\.py, line (\d+): (\S+) stays bytecode, since \S.+$"
        assert re.findall(notice, errors, re.MULTILINE) == expected
        assert "stays bytecode" not in output


def test_only_what_was_asked_for_is_named(folder, capsys):
    write(folder, {"radio.py": UNBUILDABLE.replace("def relay", "@fast\ndef relay")})
    built("radio.py")
    assert re.findall(r"(\S+) stays bytecode", capsys.readouterr().err) == ["relay"]
