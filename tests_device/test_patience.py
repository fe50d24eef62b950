"""The tools wait for a board that is slow, and give up on one that has hung."""

import signal
import threading

import pytest

from fixtrig_tools import project
from fixtrig_tools.device import board as boards, patience
from fixtrig_tools.errors import ToolError
from tests_device import qemu
from tests_device.command import plugged_in_pico


def test_an_emulator_that_gets_no_time_for_a_while_is_waited_for(monkeypatch):
    monkeypatch.setattr(boards, "_REPLY_TIMEOUT_S", 1)
    with plugged_in_pico() as pico, boards.connect(pico.port, clock=pico.clock) as board:

        def starve():
            pico.process.send_signal(signal.SIGSTOP)
            threading.Timer(3, pico.process.send_signal, [signal.SIGCONT]).start()

        starve()
        board.start("for i in range(3000): pass\nprint('done')")
        starve()
        assert board.finish(timeout=1) == "done\n"


def test_an_emulator_that_hangs_is_reported():
    with plugged_in_pico() as pico, boards.connect(pico.port, clock=pico.clock) as board:
        with pytest.raises(ToolError, match="hung") as error:
            board.run("while True: pass", timeout=0.5)
        assert "Thonny" not in str(error.value)


def test_an_emulator_whose_clock_has_stopped_is_reported(monkeypatch):
    with plugged_in_pico() as pico, boards.connect(pico.port, clock=pico.clock) as board:
        monkeypatch.setattr(patience, "_STOPPED_S", 1)
        board.start("while True: pass")
        pico.process.send_signal(signal.SIGSTOP)
        with pytest.raises(ToolError, match="hung"):
            board.finish(timeout=1)


def test_a_board_on_a_port_that_hangs_is_reported():
    with qemu.port("m3", qemu.firmware("m3")) as port, boards.connect(port) as board:
        with pytest.raises(ToolError, match=r"sent nothing for 0\.5 s") as error:
            board.run("while True: pass", timeout=0.5)
        assert "Thonny" not in str(error.value)


def test_a_board_sends_a_heartbeat_while_it_reads_a_long_file():
    with (
        plugged_in_pico({"/data/long": bytes(20_000)}) as pico,
        boards.connect(pico.port, clock=pico.clock) as board,
    ):
        board.run(project.board_script("survey"))
        assert len(board.run("listing('/data')")) >= 10
        assert board.value("listing('/data')")["long"][0] == 20_000
