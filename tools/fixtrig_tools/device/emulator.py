"""Starting and stopping an emulated Raspberry Pi Pico."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fixtrig_tools.device.patience import SLOWDOWN, Clock
from fixtrig_tools.device.sampling.samples import Samples
from fixtrig_tools.errors import ToolError


class _ReportedClock(threading.Thread):
    """Keeps the latest reading of its clock that the emulator has printed."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        super().__init__(daemon=True)
        self._lines = lines
        self._seconds = 0.0

    def run(self) -> None:
        for line in self._lines:
            with suppress(ValueError):  # rp2040py's log is among them
                self._seconds = float(line)

    def read(self) -> float:
        return self._seconds


@dataclass
class Pico:
    """A running emulator. `port` is its address, as mpremote takes it."""

    process: subprocess.Popen[bytes]
    port: str
    clock: Clock

    def _ask(self, request: bytes) -> Any:
        assert self.process.stdin and self.process.stdout
        with suppress(BrokenPipeError):
            os.write(self.process.stdin.fileno(), request + b"\n")
        try:
            return pickle.load(self.process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise ToolError(
                "the emulated Pico has stopped; look for a reset in the code"
            ) from None

    def read_flash(self) -> bytes:
        """The image of the board's file system, as it is now."""
        return bytes(self._ask(b"flash"))

    def read_samples(self) -> Samples | None:
        """Stop sampling, and give what was seen; None if it could not start."""
        samples: Samples | None = self._ask(b"samples")
        return samples

    def seconds(self) -> float:
        """How long the board has been on, by its own clock."""
        return self.clock() / SLOWDOWN


@contextmanager
def emulated_pico(
    firmware: Path, flash: bytes | None = None, pty: bool = False, sample: bool = False
) -> Iterator[Pico]:
    """Boot `firmware` on a free loopback port or a pseudo-terminal, with any image of files.

    With `sample`, a program may have its stack sampled.
    """
    command = [sys.executable, "-P", "-X", "utf8", "-m", "fixtrig_tools.device.pico_process"]
    command += [str(firmware.absolute()), "--flash-bytes", str(len(flash or b""))]
    if pty:
        command.append("--pty")
    if sample:
        command.append("--sample")
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        assert process.stdin and process.stdout and process.stderr
        clock = _ReportedClock(process.stderr)
        clock.start()
        try:
            process.stdin.write(flash or b"")
            process.stdin.flush()
            port = process.stdout.readline().decode().strip()
            if not port:
                raise ToolError(
                    f"{firmware} did not start on the emulated Pico; "
                    "give --firmware a MicroPython image for the plain Raspberry Pi Pico"
                )
            yield Pico(process, port, clock.read)
        finally:
            process.kill()
            clock.join()
