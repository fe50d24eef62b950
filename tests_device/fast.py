"""Putting built modules on a board, and comparing a random program with itself as typed."""

import ast
import contextlib
import functools
import json
import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple

from fixtrig_tools import cross, project
from fixtrig_tools.building import module
from fixtrig_tools.device.board import BoardError
from fixtrig_tools.device.session import PICO_ARCHITECTURE, ready_board
from fixtrig_tools.errors import ToolError
from tests_device import qemu, targets
from tests_device.support import script
from tests_host.fast_support import checked, plain

_TRIALS = {}
exec(script("fast_trials"), _TRIALS)
_PATIENCE_S = 20
_CHECKS_OWN = ("raised OverflowError", "raised TypeError")  # where plain Python may go on


class Setup(NamedTuple):
    """A back end, or "typed" for none, and a chip, a variant of the M3's firmware, or a port."""

    backend: str
    place: str

    def __str__(self):
        return f"{self.backend}-{self.place}"

    @property
    def chip(self):
        return "m3" if self.place in qemu.VARIANTS else self.place

    @property
    def architecture(self):
        others = {"unix": "x64", "unix_gil": "x64", "pico": PICO_ARCHITECTURE}
        return others.get(self.place) or qemu.CHIPS[self.chip].architecture


BACKENDS = ["llvm", "viper"]


def setups(*places):
    """Each back end that builds for each of these places."""
    every = (Setup(backend, place) for place in places for backend in BACKENDS)
    return [setup for setup in every if (setup.backend, setup.architecture) != ("llvm", "x64")]


SETUPS = setups(*qemu.CHIPS, "unix")


@functools.lru_cache(maxsize=200)
def mpy(name, source, architecture, backend):
    """What `fixtrig build` writes for a module."""
    if backend == "typed":
        return cross.compile_source(source.encode(), f"{name}.py", architecture)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{name}.py")
        path.write_text(source, encoding="utf-8")
        return module.build(path, architecture, options=module.Options(backend=backend))


@contextlib.contextmanager
def holding(setup, sources):
    """A fresh board that can import these modules. QEMU starts one in a tenth of a second."""
    files = {
        f"{name}.mpy": mpy(name, source, setup.architecture, setup.backend)
        for name, source in sources.items()
    }
    with contextlib.ExitStack() as stack:
        if setup.place in ("unix", "unix_gil"):
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            for name, data in files.items():
                Path(folder, name).write_bytes(data)
            program = targets.unix_with_a_gil() if setup.place == "unix_gil" else None
            running = targets.unix(f"{project.LIBRARY.parent}:{folder}", program)
        elif setup.place == "pico":
            running = ready_board(files=lambda _: files)
        else:
            image = qemu.variant(setup.place) if setup.place in qemu.VARIANTS else None
            running = qemu.loaded(setup.chip, files=files, image=image)
        yield stack.enter_context(running)


def ask(board, expression):
    """Like `board.value`, but it gives up sooner on a board that has crashed, and says where."""
    try:
        return ast.literal_eval(board.run(f"print(repr({expression}))", _PATIENCE_S))
    except BoardError:
        raise
    except ToolError:
        raise AssertionError(f"the board hung or crashed in {expression}") from None


def outcomes(program):
    """What each row does under CPython's checks, which is what plain Python does, or an error."""
    with_checks, as_typed = checked(program.source), plain(program.source)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of saturation
        expected = [_TRIALS["outcome"](with_checks, *row) for row in program.rows]
        for row, outcome in zip(program.rows, expected, strict=True):
            if outcome[0] not in _CHECKS_OWN:
                assert outcome == _TRIALS["outcome"](as_typed, *row), f"CPython's checks, on {row}"
    return expected


def _outcome_on(board, row, name="program"):
    board.run(f"import json, {name}\nfrom fast_trials import outcome")
    return ask(board, f"outcome({name}, *json.loads({json.dumps(row)!r}))")


def compare(board, program, expected, name="program"):
    """Try each row on a board that can import the program, and fast_trials."""
    for row, outcome in zip(program.rows, expected, strict=True):
        got = _outcome_on(board, row, name)
        assert got == outcome, f"{row} gave\n{got}, and not\n{outcome}"


@contextlib.contextmanager
def _holding_program(setup, program):
    sources = {"program": program.source, "fast_trials": script("fast_trials")}
    with holding(setup, sources) as board:
        # The files' garbage would leave no gap in the M0's heap for the last of the tables.
        board.run("import gc\ngc.threshold(8192)\nimport program\ngc.threshold(-1)")
        yield board


def try_program(program, some_setups):
    """Compare a program in each setup with its source as typed, on the same firmware.

    Where @fast raises an error of its own, CPython's checks say what to expect. Returns each row's
    outcome under those checks.
    """
    on_cpython, expected = outcomes(program), {}
    for place in {setup.place for setup in some_setups}:
        with _holding_program(Setup("typed", place), program) as board:
            expected[place] = [
                outcome if outcome[0] in _CHECKS_OWN else _outcome_on(board, row)
                for row, outcome in zip(program.rows, on_cpython, strict=True)
            ]
    for setup in some_setups:
        with _holding_program(setup, program) as board:
            compare(board, program, expected[setup.place])
    return on_cpython
