"""The places where the library runs. Each has Board's `run` and `value`."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest

from fixtrig_tools import project
from fixtrig_tools.device import cross
from fixtrig_tools.device.board import Board, BoardError, connect
from fixtrig_tools.device.session import ready_board
from fixtrig_tools.firmware import build, debian

IMPORT_ALL = f"import {', '.join(project.PUBLIC_MODULES)}"
SPARE_FLASH = 1 << 19  # on the Cortex-M0, well past the firmware


def script(name):
    return (Path(__file__).parent / "on_board" / f"{name}.py").read_text(encoding="utf-8")


def on_both(target, host, source):
    for place in (target, host):
        place.run(source)


def need_debian(packages=()):
    if not debian.is_debian():
        pytest.skip("this needs Debian's packages of the compilers and of MicroPython's sources")
    debian.require(packages)


class CPython:
    def __init__(self):
        self.names = {}

    def run(self, source):
        exec(source, self.names)

    def value(self, expression):
        return eval(expression, self.names)


class Unix(Board):
    """The unix port, which has no raw REPL, behind the same methods as a board."""

    def __init__(self, program, library):
        super().__init__(None, "the unix port")
        self.command = [program, "-X", "heapsize=8M", "-c", script("unix_server")]
        self.environment = os.environ | {"MICROPYPATH": str(library)}
        self.processes = contextlib.ExitStack()

    def reset(self):
        self.processes.close()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        self.process = subprocess.Popen(self.command, env=self.environment, **pipes)
        self.processes.enter_context(self.process)
        self.processes.callback(self.process.kill)

    def run(self, source, timeout=60):
        watchdog = threading.Timer(timeout, self.process.kill)
        watchdog.start()
        try:
            print(json.dumps(source), file=self.process.stdin, flush=True)
            output = ""
            while not (line := self.process.stdout.readline()).startswith("\4"):
                assert line, f"the unix port hung or died, with status {self.process.wait()}"
                output += line
        finally:
            watchdog.cancel()
        if traceback := json.loads(line[1:]):
            raise BoardError(traceback)
        return output


@contextlib.contextmanager
def unix(library=project.LIBRARY.parent):
    program = shutil.which("micropython")
    if not program:
        need_debian()
        program = build.from_debian("unix", None)
    board = Unix(program, library)
    with board.processes:
        board.reset()
        if not board.value("getattr(__import__('sys').implementation, '_mpy', 0) >> 10"):
            pytest.skip("MicroPython's unix port has no native emitter for this CPU")
        yield board


@contextlib.contextmanager
def qemu_port(*options, manifest="manifest.py", recipe=None):
    """Boot the strict Cortex-M0, and yield its address for mpremote."""
    need_debian(["qemu-system-arm"])
    image = build.from_debian("qemu_m0", manifest, recipe)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = f"""
            qemu-system-arm -machine microbit -nographic -monitor null -semihosting
            -global nrf51-soc.flash-size=1048576 -global nrf51-soc.sram-size=262144
            -chardev socket,id=uart,fd={listener.fileno()},server=on,wait=on,nodelay=on
            -serial chardev:uart
        """.split()
        quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        process = subprocess.Popen(
            [*command, "-kernel", image, *options], pass_fds=[listener.fileno()], **quiet
        )
        port = f"socket://127.0.0.1:{listener.getsockname()[1]}"
    with process:
        try:
            yield port
        finally:
            process.kill()


@contextlib.contextmanager
def m0_frozen():
    with qemu_port() as port, connect(port, "the Cortex-M0") as board:
        yield board


@contextlib.contextmanager
def m0_loaded():
    """The same board, but with the library loaded into RAM from what `fixtrig deploy` copies."""
    places, contents = {}, b""
    for name, data in cross.library_files("armv6m").items():
        places[f"/fixtrig/{name}"] = (SPARE_FLASH + len(contents), len(data))
        contents += data
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(contents)
        loader = f"loader,file={file.name},addr={SPARE_FLASH},force-raw=on"
        with qemu_port("-device", loader) as port, connect(port, "the Cortex-M0") as board:
            board.run(f"{script('flash_files')}\nfiles.update({places})")
            yield board


TARGETS = {
    "cpython": lambda: contextlib.nullcontext(CPython()),
    "pico": ready_board,
    "m0_frozen": m0_frozen,
    "m0_loaded": m0_loaded,
    "unix": unix,
}
BOARDS = ["pico", "m0_frozen", "m0_loaded", "unix"]
