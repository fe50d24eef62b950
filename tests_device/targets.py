"""The places where the library runs. Each has Board's `run` and `value`."""

import contextlib
import functools
import json
import os
import shutil
import subprocess
import threading
from dataclasses import replace

import pytest

from fixtrig_tools import project
from fixtrig_tools.device.board import Board, BoardError
from fixtrig_tools.device.session import ready_board
from fixtrig_tools.firmware import build
from tests_device import qemu
from tests_device.support import need_builds, script

IMPORT_ALL = f"import {', '.join(project.PUBLIC_MODULES)}"


def on_both(target, host, source):
    for place in (target, host):
        place.run(source)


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
        if self.prelude:
            self.run(self.prelude)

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


def unix_with_a_gil():
    """A unix port whose threads take turns, as an ESP32's do."""
    need_builds()
    flags = "-DMICROPY_PY_THREAD_GIL=1 -DMICROPY_PY_THREAD_RECURSIVE_MUTEX=1"
    edits = {
        "ports/unix/Makefile": {"-DMICROPY_PY_THREAD_GIL=0": flags},
        # The port cannot raise KeyboardInterrupt from a signal handler if it has a GIL.
        "ports/unix/variants/mpconfigvariant_common.h": {r"(ASYNC_KBD_INTR +)\(1\)": r"\1(0)"},
    }
    return build.from_debian("unix", None, replace(build.load_recipe("unix"), edits=edits))


@contextlib.contextmanager
def unix(library=project.LIBRARY.parent, program=None):
    program = program or shutil.which("micropython")
    if not program:
        need_builds()
        program = build.from_debian("unix", None)
    board = Unix(program, library)
    with board.processes:
        board.reset()
        if not board.value("getattr(__import__('sys').implementation, '_mpy', 0) >> 10"):
            pytest.skip("MicroPython's unix port has no native emitter for this CPU")
        yield board


TARGETS = {
    "cpython": lambda: contextlib.nullcontext(CPython()),
    "pico": ready_board,
    **{f"{chip}_frozen": functools.partial(qemu.frozen, chip) for chip in qemu.CHIPS},
    **{f"{chip}_loaded": functools.partial(qemu.loaded, chip) for chip in qemu.CHIPS},
    "unix": unix,
}
BOARDS = [name for name in TARGETS if name != "cpython"]
THUMB_BOARDS = [name for name in BOARDS if not name.startswith(("rv32", "unix"))]
