"""Talking to a MicroPython board through mpremote. Real and emulated boards take the same path."""

import errno
import io
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from types import SimpleNamespace
from typing import Any

import serial
from mpremote.commands import CommandError, do_connect
from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport

from fixtrig_tools.device.emulator import Pico
from fixtrig_tools.device.patience import Clock, make_patient
from fixtrig_tools.errors import ToolError

_REPLY_TIMEOUT_S = 10  # for what a healthy board does at once
_WORK_TIMEOUT_S = 60  # for the longest silence in a script of ours
_CHUNK_BYTES = 1024  # of a file, as a literal that the board must find the RAM to compile

Progress = Callable[[int, int], None]  # is told the bytes that are done, and the bytes in all


class BoardError(ToolError):
    """Code on the board raised. `traceback` is the board's own; the message is its last line."""

    def __init__(self, traceback: str) -> None:
        self.traceback = traceback.replace("\r\n", "\n").rstrip()
        last_line = self.traceback.rpartition("\n")[2]
        super().__init__(f"the board raised {last_line}")


class _Calls(SerialTransport):  # type: ignore[misc]
    """mpremote's file and eval calls, made through Board.run for its time limit and its errors."""

    def __init__(self, board: "Board") -> None:
        self._board = board

    def exec(self, command: str) -> bytes:
        return self._board.run(command).encode()


class Board:
    """A board in its raw REPL. Names that one piece of code defines are there for the next."""

    def __init__(self, transport: Any, name: str, is_emulated: bool = False) -> None:
        self._transport = transport
        self._is_emulated = is_emulated
        self.name = name
        self.prelude = ""  # code to run after each reset
        self.read_flash: Callable[[], bytes] | None = None  # only the emulator can
        self.emulator: Pico | None = None  # if we started one

    def _why_lost(self, silence_s: float | None) -> str:
        """`silence_s` is for how long the board said nothing, if it was running our code."""
        if self._is_emulated:
            return (
                f"{self.name} is not answering: it has crashed, restarted or hung; "
                "look for a reset or an endless loop in the code"
            )
        if silence_s is not None:
            return (
                f"{self.name} is not answering: it began its work, and then sent nothing for "
                f"{silence_s:g} s, so it has hung or restarted; reset it and try again. "
                "If that happens again, first rename main.py on the board"
            )
        return (
            f"{self.name} is not answering, or has restarted; check that it runs MicroPython "
            "and that no other program (Thonny?) is using it, then reset it and try again. "
            "If its main.py starts a watchdog (machine.WDT), that restarts it once we stop "
            "the program, so first rename main.py on the board, and reset it"
        )

    @contextmanager
    def _talking(self, silence_s: float | None = None) -> Iterator[None]:
        """Turn each way in which mpremote meets a silent or vanished board into one error."""
        try:
            with redirect_stdout(io.StringIO()):  # mpremote prints the bytes it did not expect
                yield
        except TransportError:
            raise ToolError(self._why_lost(silence_s)) from None
        except (serial.SerialException, struct.error, OSError):
            raise ToolError(self._why_lost(None)) from None

    def press_ctrl_c(self) -> None:
        """Raise KeyboardInterrupt in the code that is running, and do not wait for it."""
        with self._talking():
            self._transport.serial.write(b"\x03")

    def interrupt(self) -> None:
        """Stop whatever is running, and keep the interpreter as it is."""
        with self._talking():
            self._transport.enter_raw_repl(soft_reset=False, timeout_overall=_REPLY_TIMEOUT_S)

    def reset(self) -> None:
        """Stop whatever is running and start a fresh interpreter."""
        with self._talking():
            self._transport.enter_raw_repl(soft_reset=True, timeout_overall=_REPLY_TIMEOUT_S)
        if self.prelude:
            self.run(self.prelude)

    def run(self, source: str, timeout: float = _WORK_TIMEOUT_S) -> str:
        """Run code and return what it printed; BoardError if it raises.

        `timeout` is the longest silence, in seconds. An emulator's clock must show it too.
        """
        self.start(source)
        return self.finish(timeout)

    def value(self, expression: str) -> Any:
        """Evaluate an expression on the board; its result must be made of literals."""
        return _Calls(self).eval(f"({expression})")

    def start(self, source: str) -> None:
        """Set code running. Take its output with `read`, and then its end with `finish`."""
        with self._talking():
            self._transport.exec_raw_no_follow(source)

    def read(self) -> bytes:
        """A byte of output, or none if none is waiting."""
        with self._talking():
            return bytes(self._transport.serial.read(min(1, self._transport.serial.in_waiting)))

    def finish(self, timeout: float = _WORK_TIMEOUT_S) -> str:
        """Wait for started code, and return the rest of its output; BoardError if it raised."""
        with self._talking(timeout):
            output, traceback = self._transport.follow(timeout)
        if traceback:
            raise BoardError(traceback.decode(errors="replace"))
        return str(output.decode(errors="replace").replace("\r\n", "\n"))

    def write_file(self, path: str, data: bytes, progress: Progress | None = None) -> None:
        """Create or replace a file on the board."""
        _Calls(self).fs_writefile(path, data, _CHUNK_BYTES, progress)

    def read_file(self, path: str, progress: Progress | None = None) -> bytes:
        """The contents of a file on the board."""
        return bytes(_Calls(self).fs_readfile(path, _CHUNK_BYTES, progress))


def _why_unavailable(port: str) -> str:
    """mpremote reports every failure to open a port alike, so try it again to learn the cause."""
    listing = "plug the board in, and see `mpremote connect list` for its port"
    busy = f"{port} is held by another program; close Thonny or any serial monitor and try again"
    if port == "auto" or port.startswith("id:"):
        return f"no free board matches {port}; close Thonny if it is open, or {listing}"
    try:
        serial.serial_for_url(port.removeprefix("port:"), exclusive=True).close()
    except (OSError, ValueError) as error:
        code = getattr(error, "errno", None)
        # Windows gives no errno, and calls a port that is in use a PermissionError.
        if code in (errno.EAGAIN, errno.EBUSY) or "PermissionError" in str(error):
            return busy
        if code == errno.EACCES:
            return f"no permission to open {port}; join the group that owns it, often dialout"
        return f"there is no serial port {port}; {listing}"
    return busy


@contextmanager
def connect(port: str, name: str | None = None, clock: Clock | None = None) -> Iterator[Board]:
    """Open a port, in any form that `mpremote connect` takes, and start a fresh interpreter.

    `clock` is that of the emulator behind the port, if we started one.
    """
    state = SimpleNamespace(transport=None, did_action=lambda: None)
    with suppress(CommandError, ValueError):
        do_connect(state, SimpleNamespace(device=[port]))
    transport: Any = state.transport
    if transport is None:
        raise ToolError(_why_unavailable(port))
    try:
        make_patient(transport, _REPLY_TIMEOUT_S, clock)
        transport.serial.write_timeout = _REPLY_TIMEOUT_S
        board = Board(transport, name or f"the board on {port}", is_emulated=clock is not None)
        board.reset()
        yield board
    finally:
        with suppress(OSError):
            transport.serial.write(b"\x03")  # stop a script that Ctrl-C or an error left running
            transport.exit_raw_repl()
        with suppress(OSError):
            transport.close()
        transport.serial.close()
