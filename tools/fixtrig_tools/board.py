"""Talking to a MicroPython board through mpremote. Real and emulated boards take the same path."""

import ast
import base64
import errno
import io
import math
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from types import SimpleNamespace
from typing import Any

import serial
from mpremote.commands import CommandError, do_connect
from mpremote.transport import TransportError

from fixtrig_tools.console import say
from fixtrig_tools.errors import ToolError

_REPLY_TIMEOUT_S = 10  # for what a healthy board does at once
_WORK_TIMEOUT_S = 60  # for the longest silence in a script of ours, on a slow emulator
_LONG_SILENCE_S = 30
_END_OF_OUTPUT = b"\x04"
_FRESH_PROMPT = b'Type "help()" for more information.\r\n>>> '
_CHUNK_BYTES = 1024  # of a file, as a literal that the board must find the RAM to compile


class BoardError(ToolError):
    """Code on the board raised. `traceback` is the board's own; the message is its last line."""

    def __init__(self, traceback: str) -> None:
        self.traceback = traceback.replace("\r\n", "\n").rstrip()
        super().__init__(f"the board raised {self.traceback.splitlines()[-1]}")


class Board:
    """A board in its raw REPL. Names that one piece of code defines are there for the next."""

    def __init__(self, transport: Any, name: str) -> None:
        self._transport = transport
        self.name = name

    @contextmanager
    def _talking(self) -> Iterator[None]:
        """Turn each way in which mpremote meets a silent or vanished board into one error."""
        try:
            with redirect_stdout(io.StringIO()):  # mpremote prints the bytes it did not expect
                yield
        except (TransportError, serial.SerialException, struct.error, OSError):
            raise ToolError(
                f"{self.name} is not answering; check that it runs MicroPython and that no other "
                "program (Thonny?) is using it, then reset it and try again"
            ) from None

    def reset(self) -> None:
        """Stop whatever is running and start a fresh interpreter."""
        with self._talking():
            self._transport.enter_raw_repl(soft_reset=True, timeout_overall=_REPLY_TIMEOUT_S)

    def run(self, source: str, timeout: float = _WORK_TIMEOUT_S) -> str:
        """Run code and return what it printed; BoardError if it raises."""
        with self._talking():
            output, traceback = self._transport.exec_raw(source, timeout=timeout)
        if traceback:
            raise BoardError(traceback.decode(errors="replace"))
        return str(output.decode(errors="replace").replace("\r\n", "\n"))

    def value(self, expression: str) -> Any:
        """Evaluate an expression on the board; its result must be made of literals."""
        return ast.literal_eval(self.run(f"print(repr(({expression})))"))

    def stream(self, source: str, write: Callable[[bytes], None]) -> None:
        """Run code for as long as it takes, passing on its output as it comes."""
        with self._talking():
            self._transport.exec_raw_no_follow(source + "\n")
        recent = b""
        while (byte := self._next_byte()) != _END_OF_OUTPUT:
            write(byte)
            recent = (recent + byte)[-len(_FRESH_PROMPT) :]
            if recent == _FRESH_PROMPT:
                raise ToolError(f"{self.name} restarted; look for a reset or watchdog in the code")
        with self._talking():
            traceback = self._transport.read_until(1, _END_OF_OUTPUT, _REPLY_TIMEOUT_S)[:-1]
        if traceback:
            raise BoardError(traceback.decode(errors="replace"))

    def _next_byte(self) -> bytes:
        """A script may rightly be silent for ever, so this waits; but it says that it does."""
        warn_at = time.monotonic() + _LONG_SILENCE_S
        with self._talking():
            while not self._transport.serial.in_waiting:
                time.sleep(0.01)
                if time.monotonic() > warn_at:
                    say(f"Nothing from {self.name} for {_LONG_SILENCE_S} s; Ctrl-C stops waiting")
                    warn_at = math.inf
            return bytes(self._transport.serial.read(1))

    def write_file(self, path: str, data: bytes) -> None:
        """Create or replace a file on the board."""
        self.run(f"import binascii\nfile = open({path!r}, 'wb')")
        for start in range(0, len(data), _CHUNK_BYTES):
            chunk = base64.b64encode(data[start : start + _CHUNK_BYTES])
            self.run(f"file.write(binascii.a2b_base64({chunk!r}))", _REPLY_TIMEOUT_S)
        self.run("file.close()")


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
def connect(port: str, name: str | None = None) -> Iterator[Board]:
    """Open a port, in any form that `mpremote connect` takes, and start a fresh interpreter."""
    state = SimpleNamespace(transport=None, did_action=lambda: None)
    with suppress(CommandError, ValueError):
        do_connect(state, SimpleNamespace(device=[port]))
    transport: Any = state.transport
    if transport is None:
        raise ToolError(_why_unavailable(port))
    try:
        # mpremote sets no timeouts, and would wait for ever on a board that has stopped.
        transport.serial.timeout = _REPLY_TIMEOUT_S
        transport.serial.write_timeout = _REPLY_TIMEOUT_S
        board = Board(transport, name or f"the board on {port}")
        board.reset()
        yield board
    finally:
        with suppress(OSError):
            transport.serial.write(b"\x03")  # stop a script that Ctrl-C or an error left running
            transport.exit_raw_repl()
        with suppress(OSError):
            transport.close()
        transport.serial.close()
