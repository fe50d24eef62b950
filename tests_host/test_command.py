"""Mistakes that the command meets before it needs a board."""

import os
import re
import socket
import sys

import pytest
import serial

from fixtrig_tools.bench import runner
from fixtrig_tools.device import board
from fixtrig_tools.firmware import debian, uf2
from tests_host.command import refused, write
from tests_host.uf2_image import image


@pytest.fixture
def refusal(capsys, tmp_path, monkeypatch):
    """Run the command in a scratch folder, and return the one line with which it fails."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "script.py").write_text("print(1)")

    def run(*arguments):
        errors = refused(capsys, *arguments)
        assert re.fullmatch(r"fixtrig: .+; .+\n", errors), "one line: the cause; the next step"
        return errors

    return run


@pytest.mark.parametrize(
    "command", [["bench"], ["run", "script.py"], ["time", "script.py", "1"], ["deploy"]]
)
def test_no_such_port(refusal, command):
    assert "no serial port ./absent" in refusal(*command, "--port", "./absent")


def test_a_port_held_by_another_program(refusal):
    master, slave = os.openpty()
    with os.fdopen(master), os.fdopen(slave), serial.Serial(os.ttyname(slave), exclusive=True):
        assert "Thonny" in refusal("deploy", "--port", os.ttyname(slave))


def test_a_port_where_nothing_answers(refusal, monkeypatch):
    monkeypatch.setattr(board, "_REPLY_TIMEOUT_S", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        port = f"socket://127.0.0.1:{silent.getsockname()[1]}"
        assert "not answering" in refusal("deploy", "--port", port)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (None, "cannot be read"),
        (b"", "not a .uf2"),
        (b"<html>", "not a .uf2"),
        (image()[:700], "cut short"),
        (image()[:512], "cut short"),
        (image()[:512] + bytes(512), "damaged"),
        (image(family=uf2.FAMILIES["rp2350"]), "other than the RP2040"),
    ],
    ids=range(7),
)
def test_a_file_that_is_not_firmware(refusal, tmp_path, contents, cause):
    if contents is not None:
        (tmp_path / "image.uf2").write_bytes(contents)
    assert cause in refusal("run", "script.py", "--firmware", "image.uf2")


def test_a_script_that_is_missing_or_not_text(refusal, tmp_path):
    assert "cannot read absent.py" in refusal("run", "absent.py")
    for contents in (b"M\x06\x00\x1f\xff", "print(1)".encode("utf-16")):
        (tmp_path / "script.py").write_bytes(contents)
        assert "not UTF-8 text" in refusal("run", "script.py")


def test_data_that_will_not_do(refusal, tmp_path):
    assert "no data file absent.bin" in refusal("run", "script.py", "absent.bin")
    write(tmp_path, {"a/font.bin": "a", "b/font.bin": "b", "film.bin": ""})
    assert "same name" in refusal("run", "script.py", "a/font.bin", "b/font.bin")
    os.truncate(tmp_path / "film.bin", 1 << 30)
    assert "too little space" in refusal("run", "script.py", "film.bin")
    assert "cannot make the folder" in refusal("run", "script.py", "--out", "film.bin")


@pytest.mark.parametrize("statement", ["f(", "return 1"])
def test_what_is_not_a_statement(refusal, statement):
    assert "is not a statement" in refusal("time", "script.py", statement)


def test_a_tilde_that_names_no_user(refusal):
    assert "cannot be read" in refusal("run", "script.py", "--firmware", "~pico.uf2")


def test_an_unknown_function(refusal):
    assert "no function called sine" in refusal("bench", "sine")


def test_names_pick_functions_and_modules():
    def picked(*names):
        return [case.name for case in runner.select(names)]

    fills = ["wave.Oscillator.fill"] * 2  # a long block and a short one
    assert picked("sin", "fixtrig.atan2") == ["sin", "atan2"]
    assert picked("mul", "fill") == ["fixed.mul", *fills]
    assert picked("wave.fill", "doom.sin") == ["doom.sin", *fills]
    assert picked("text") == ["text.from_str", "text.to_str"]


def test_a_checkout_that_will_not_do(refusal, tmp_path):
    assert "has no ports/rp2" in refusal("firmware", "--micropython", ".")
    assert "--micropython DIR" in refusal("firmware", "--board", "RPI_PICO_W")
    (tmp_path / "ports/rp2/boards/RPI_PICO").mkdir(parents=True)
    (tmp_path / "ports/rp2/boards/RPI_PICO/mpconfigboard.cmake").touch()
    assert "choose from RPI_PICO" in refusal("firmware", "--micropython", ".", "--board", "X")
    assert "submodules" in refusal("firmware", "--micropython", ".")


def test_a_cache_that_cannot_be_made(refusal, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "script.py"))
    assert "XDG_CACHE_HOME" in refusal("run", "script.py", "--firmware", "1.25.0")


def test_missing_packages_without_root(refusal, monkeypatch):
    monkeypatch.setattr(debian, "is_debian", lambda: True)
    monkeypatch.setattr(debian, "_missing", lambda packages: ["cmake"])
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert "sudo apt-get install -y --no-install-recommends cmake" in refusal("bench", "sin")


def test_without_the_tools_extra(refusal, monkeypatch):
    import fixtrig_tools

    for name in [name for name in sys.modules if re.match(r"fixtrig_tools\.(comm|bench)", name)]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.delattr(fixtrig_tools, "commands", raising=False)
    monkeypatch.setitem(sys.modules, "rich", None)
    assert 'pip install ".[tools]"' in refusal("bench")
