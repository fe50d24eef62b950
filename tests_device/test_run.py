"""`fixtrig run` and `fixtrig bench`, and the emulator behind them."""

import json
import os
import re
import signal
import time

import psutil
import pytest

from fixtrig_tools import cli
from fixtrig_tools.bench import measure_calls
from fixtrig_tools.device import board
from fixtrig_tools.errors import ToolError
from fixtrig_tools.firmware.choose import pico_firmware
from tests_device import qemu
from tests_device.command import fixtrig, plugged_in_pico, started
from tests_host.uf2_image import image


@pytest.fixture
def script(tmp_path):
    def write(source):
        (tmp_path / "script.py").write_text(source, encoding="utf-8")
        return str(tmp_path / "script.py")

    pico_firmware()  # built here, and not under a time limit
    return write


def emulator_of(process):
    (child,) = psutil.Process(process.pid).children()
    return child


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_output_and_then_the_boards_traceback(script):
    file = script("from fixtrig import *\nprint(sin(QUARTER_TURN), '°')\nsin(1.57)\n")
    done = fixtrig("run", file)
    assert (done.returncode, done.stdout) == (1, "65536 °\n")
    assert "emulated" in done.stderr
    assert "Copying" not in done.stderr
    assert re.findall(r'File "(.*)", line (\d+)', done.stderr) == [(file, "3")]
    assert "TypeError" in done.stderr


def test_a_script_that_resets_the_board(script):
    done = fixtrig("run", script("import machine\nmachine.reset()"))
    assert done.returncode == 1
    assert "restarted" in done.stderr.splitlines()[-1]


def test_two_runs_at_once_each_have_their_own_flash(script):
    file = script("import os\nprint(os.listdir())\nopen('note', 'w').close()")
    with started("run", file) as one, started("run", file) as other:
        for process in (one, other):
            assert process.communicate(timeout=120)[0] == "['lib']\n"
            assert process.returncode == 0
    later = fixtrig("run", file)
    assert later.stdout == "['lib']\n"
    assert "wrote note; to keep what it writes, add --out" in later.stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_emulator_keeps_to_loopback_and_always_goes_away(script, stop):
    with started("run", script("print('up')\nwhile True: pass")) as process:
        assert process.stdout.readline() == "up\n"
        emulator = emulator_of(process)
        assert {socket.laddr.ip for socket in emulator.net_connections()} == {"127.0.0.1"}
        process.send_signal(stop)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == (-stop if stop == signal.SIGKILL else 130)
    deadline = time.monotonic() + 30
    while is_running(emulator):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_board_that_vanishes(script):
    with started("run", script("print('up')\nwhile True: pass")) as process:
        assert process.stdout.readline() == "up\n"
        emulator_of(process).kill()
        assert "not answering" in process.communicate(timeout=60)[1].splitlines()[-1]
    assert process.returncode == 1


def test_a_board_that_freezes(monkeypatch):
    with plugged_in_pico() as pico, pytest.raises(ToolError, match="not answering"):
        monkeypatch.setattr(board, "_REPLY_TIMEOUT_S", 3)
        with board.connect(pico.port) as connected:
            pico.process.send_signal(signal.SIGSTOP)
            connected.run("pass")


def test_firmware_that_does_not_start(script, tmp_path):
    (tmp_path / "blank.uf2").write_bytes(image())
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    done = fixtrig("run", script(""), "--firmware", tmp_path / "blank.uf2", env=environment)
    assert done.returncode == 1
    assert "did not start" in done.stderr.splitlines()[-1]


def test_bench_on_a_board_with_no_clock():
    with qemu.port("m0", qemu.firmware("m0", "manifest.py")) as port:
        done = fixtrig("bench", "sin", "--port", port)
    assert done.returncode == 1
    assert "no module named 'time'; the bench needs" in done.stderr


def test_bench_through_a_serial_port():
    with plugged_in_pico() as pico:
        done = fixtrig("bench", "--json", "--port", pico.port, "atan2", "from_str", "fill")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert "Pico" in report["board"]
    assert "MicroPython" in report["firmware"]
    assert (report["clock_hz"], report["emulated"]) == (125_000_000, False)
    atan2, from_str, fill, _ = report["rows"]
    for row in report["rows"]:
        assert row["matches_host"]
        assert row["time"]["cycles"] == pytest.approx(row["time"]["us"] * 125, rel=0.001)
        assert row["ratio"] == pytest.approx(row["float_time"]["us"] / row["time"]["us"], abs=0.02)
    assert (atan2["name"], atan2["bytes_allocated"]) == ("atan2", 0)
    assert 0 < atan2["worst_error"] < 0.00025
    assert from_str["baseline"] == "float(a)"
    assert fill["items"] == 256
    assert all(fill[key] for key in ("further_item", "further_item_at_10x", "viper_time"))


def test_a_mismatch_is_shown_and_fails_the_bench(monkeypatch, capsys):
    real = measure_calls.host_function
    monkeypatch.setattr(
        measure_calls, "host_function", lambda name: real(name.replace("cos", "sin"))
    )
    assert cli.main(["bench", "sin", "cos"]) == 1
    report, errors = capsys.readouterr()
    assert "emulated" in report
    assert "125 MHz" in report
    assert re.search(r"^sin .* yes *\ncos .* NO *$", report, re.M)
    assert "differ from the host's for cos;" in errors
