"""Exceptions, generators, closures and numbers of every type, against the same source as typed."""

import pytest

from fixtrig_compiler.translate import analysed
from tests_device.fast import SETUPS, WITHOUT_FLOATS, Setup, holding
from tests_device.support import script
from tests_device.test_fast import (
    OTHER_FIRMWARE,
    assert_alike,
    assert_alike_in_each,
    on_cpython,
    stop_with_ctrl_c,
)
from tests_host.fast_support import IMPORTS, checked, plain

# The modules of cases in on_board/, each with those of its functions that must stay bytecode.
TOPICS = {
    "exceptions": set(),
    "generators": {"echoing", "chained"},
    "closures": set(),
    "numbers": set(),
    "floats": set(),
}


@pytest.mark.parametrize("topic", TOPICS)
def test_the_cases_are_built(topic):
    """Or else they would compare bytecode with itself."""
    module = analysed(script(f"fast_{topic}"), f"fast_{topic}.py")
    assert {function.name for function in module.unbuilt} == TOPICS[topic]


@pytest.mark.parametrize("topic", TOPICS)
def test_the_cases_on_cpython(topic):
    assert_alike(on_cpython(topic, checked), on_cpython(topic, plain))


@pytest.mark.parametrize("topic", TOPICS)
def test_the_cases(topic):
    unsuited = WITHOUT_FLOATS if topic == "floats" else ()
    everywhere = SETUPS + OTHER_FIRMWARE
    assert_alike_in_each(topic, [setup for setup in everywhere if setup.place not in unsuited])


_INTERRUPTED = f"""{IMPORTS}
log = []

class Lock:
    def __enter__(self):
        log.append("enter")

    def __exit__(self, kind, error, traceback):
        log.append(kind.__name__)

@fast
def catching():
    rounds = twice = 0
    try:
        with Lock():
            while True:
                rounds = (rounds + 1) & 0xFFFF | 1
                twice = 2 * rounds
    except Exception:
        log.append("ordinary")
    except KeyboardInterrupt:
        log.append(twice == 2 * rounds > 0)
        raise
    finally:
        log.append("finally")

@fast
def trying_in_each_round():
    rounds = 0
    with Lock():
        while True:
            try:
                rounds = (rounds + 1) & 0xFFFF
                continue
            except Exception:
                log.append("ordinary")

@fast
def never_yielding():
    try:
        with Lock():
            while log:
                pass
            yield
    finally:
        log.append("finally")

@fast
def waiting_for_an_item():
    for _ in never_yielding():
        log.append("item")
"""
_LOGS = {
    "catching": ["enter", "KeyboardInterrupt", True, "finally"],
    "trying_in_each_round": ["enter", "KeyboardInterrupt"],
    "waiting_for_an_item": ["enter", "KeyboardInterrupt", "finally"],
}


@pytest.mark.parametrize("setup", [Setup("llvm", "pico"), Setup("typed", "pico")], ids=str)
def test_ctrl_c_runs_each_handler(setup):
    with holding(setup, {"loops": _INTERRUPTED}) as board:
        board.run("import loops")
        for name, expected in _LOGS.items():
            board.run("loops.log.clear()")
            while not board.value("loops.log"):  # or else Ctrl-C came too soon to tell
                stop_with_ctrl_c(board, f"loops.{name}()")
            assert board.value("loops.log") == expected, name
