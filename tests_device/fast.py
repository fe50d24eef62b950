"""Putting built modules on a board, and comparing a random program with itself as typed."""

import ast
import contextlib
import functools
import json
import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple

from fixtrig_compiler.translate import analysed, with_viper
from fixtrig_tools import cross, project
from fixtrig_tools.building import module
from fixtrig_tools.device.board import BoardError
from fixtrig_tools.device.session import PICO_ARCHITECTURE, ready_board
from fixtrig_tools.errors import ToolError
from tests_device import qemu, targets
from tests_device.compilers import NEWEST, compiler
from tests_device.support import script
from tests_host.fast_support import checked, plain
from tests_host.watched_programs import watched

_TRIALS = {}
exec(script("fast_trials"), _TRIALS)
_PATIENCE_S = 20
WITHOUT_FLOATS = {"m0"}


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
def _built(sources, architecture, backend):
    with tempfile.TemporaryDirectory() as folder:
        members = []
        for name, source in sources:
            path = Path(folder, f"{name}.py")
            path.write_text(source, encoding="utf-8")
            members.append(module.Member(path, f"{name}.mpy", path.name))
        built = module.build_group(members, architecture, module.Options(backend=backend))
        return {target: each.data for target, each in built.items()}


def mpys(sources, architecture, backend):
    """What `fixtrig build` writes for some modules, which it builds together."""
    if backend == "llvm":
        return _built(tuple(sources.items()), architecture, backend)
    files = {}
    for name, source in sources.items():  # through viper too, each module stands alone
        if backend == "viper":
            files |= _built(((name, source),), architecture, backend)
        else:
            files[f"{name}.mpy"] = _plainly_compiled(name, source, architecture)
    return files


@functools.lru_cache(maxsize=200)
def _plainly_compiled(name, source, architecture):
    """By the boards' own release. Later ones fold floats, and mpy-cross does so in 64 bits."""
    release = NEWEST if "@micropython." in source else "1.25"
    chip = architecture if release == NEWEST else PICO_ARCHITECTURE
    return cross.compile_source(source.encode(), f"{name}.py", chip, compiler(release))


def mpy(name, source, architecture, backend):
    """What `fixtrig build` writes for a module alone."""
    return mpys({name: source}, architecture, backend)[f"{name}.mpy"]


@contextlib.contextmanager
def holding(setup, sources):
    """A fresh board that can import these modules. QEMU starts one in a tenth of a second."""
    files = mpys(sources, setup.architecture, setup.backend)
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


class _BrokenPromise(tuple):
    """The outcome of a call that a promise changes."""


def _reference(row, as_typed, when_watched):
    """What a row must do, or None if its values grow too large to try.

    That is what it does as typed, unless it breaks a promise. Each function takes the row, and
    `when_watched` also gives the set of what fast_watching.py saw.
    """
    outcome, seen = when_watched(row)
    if "too large" in seen:
        return None
    return _BrokenPromise(outcome) if "promise" in seen else as_typed(row)


def _as_built(expected, program, setup):
    """Less the rows that break a promise, if `f` stays bytecode and so checks none."""
    if not any(isinstance(outcome, _BrokenPromise) for outcome in expected):
        return expected
    analysis = analysed(program.source, "program.py")
    if setup.backend == "viper":
        with_viper(analysis, setup.architecture)
    if not {"f", "Part.f"} & {function.name for function in analysis.unbuilt}:
        return expected
    return [None if isinstance(outcome, _BrokenPromise) else outcome for outcome in expected]


def outcomes(program):
    """What each row must do on CPython, having asserted that it does so under CPython's checks.

    A board does the same only if the program keeps to Level.INTEGERS.
    """
    outcome = _TRIALS["outcome"]
    with_checks, as_typed = checked(program.source), plain(program.source)
    watching = plain(watched(program.source))

    def when_watched(row):
        watching.seen.clear()
        return outcome(watching, *row), watching.seen

    expected = []
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of saturation
        for row in program.rows:
            expected.append(_reference(row, lambda row: outcome(as_typed, *row), when_watched))
        as_checked = _as_built(expected, program, Setup("typed", "cpython"))
        for row, right in zip(program.rows, as_checked, strict=True):
            if right:
                _assert_same(outcome(with_checks, *row), right, f"on CPython, {row}")
    return expected


def _assert_same(got, expected, call):
    assert got == expected, f"{call} gave\n{got}, and not\n{expected}"


def _outcome_on(board, row, name="program"):
    board.run(f"import json, {name}\nfrom fast_trials import outcome")
    return ask(board, f"outcome({name}, *json.loads({json.dumps(row)!r}))")


def compare(board, program, expected, name="program"):
    """Try each row on a board that can import the program, and fast_trials."""
    for row, outcome in zip(program.rows, expected, strict=True):
        if outcome:
            _assert_same(_outcome_on(board, row, name), outcome, row)


@contextlib.contextmanager
def _holding_programs(setup, **sources):
    with holding(setup, sources | {"fast_trials": script("fast_trials")}) as board:
        # The files' garbage would leave no gap in the M0's heap for the last of the tables.
        board.run(f"import gc\ngc.threshold(8192)\nimport {', '.join(sources)}\ngc.threshold(-1)")
        yield board


def _outcomes_as_typed(program, place):
    sources = {"program": program.source, "watching": watched(program.source)}
    with _holding_programs(Setup("typed", place), **sources) as board:

        def when_watched(row):
            board.run("watching.seen.clear()")
            return _outcome_on(board, row, "watching"), board.value("list(watching.seen)")

        as_typed = functools.partial(_outcome_on, board)
        return [_reference(row, as_typed, when_watched) for row in program.rows]


def try_program(program, some_setups):
    """Compare a program in each setup with its source as typed, on the same firmware.

    Returns the outcome of each row that was tried, in each place.
    """
    outcomes(program)
    tried = []
    for place in dict.fromkeys(setup.place for setup in some_setups):
        suited = program.without_floats() if place in WITHOUT_FLOATS else program
        expected = _outcomes_as_typed(suited, place)
        for setup in some_setups:
            if setup.place == place:
                with _holding_programs(setup, program=suited.source) as board:
                    compare(board, suited, _as_built(expected, suited, setup))
        tried += filter(None, expected)
    return tried
