"""Starting and stopping an emulated Raspberry Pi Pico."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from fixtrig_tools.errors import ToolError


@dataclass
class Pico:
    """A running emulator. `port` is its address, as mpremote takes it."""

    process: subprocess.Popen[str]
    port: str

    def save_flash(self, path: Path) -> None:
        """Write the board's file system to `path`, whole or not at all."""
        assert self.process.stdin and self.process.stdout
        partial = path.with_suffix(f".{os.getpid()}.partial")
        print(partial, file=self.process.stdin, flush=True)
        if self.process.stdout.readline():
            partial.replace(path)


@contextmanager
def emulated_pico(firmware: Path, flash: Path | None = None, pty: bool = False) -> Iterator[Pico]:
    """Boot `firmware` on a free loopback port or a pseudo-terminal, with saved flash if given."""
    command = [sys.executable, "-P", "-X", "utf8", "-m", "fixtrig_tools.device.pico_process"]
    command.append(str(firmware.absolute()))
    if flash:
        command += ["--flash", str(flash)]
    if pty:
        command.append("--pty")
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, encoding="utf-8"
    ) as process:
        try:
            assert process.stdout
            port = process.stdout.readline().strip()
            if not port:
                raise ToolError(
                    f"{firmware} did not start on the emulated Pico; "
                    "give --firmware a MicroPython image for the plain Raspberry Pi Pico"
                )
            yield Pico(process, port)
        finally:
            process.kill()
