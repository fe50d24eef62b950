"""Cases that need modules of their own: shared globals, `__debug__`, a long `elif` chain."""

import pytest

from tests_device.fast import SETUPS, Setup, ask, holding
from tests_host.fast_support import IMPORTS, checked

_TWIN = """
from fixtrig import sin
from fixtrig.fast import Int32, Uint8Array, fast

NUMBER = {number}
KEPT = []

@fast
def helper(x: int):
    return x * {number}

@fast
def same_name(x: int, by={number}):
    return helper(x) + by, "{name}", (1 << 40) + {number}, NUMBER, sin(x << 12)

@fast
def only_in_{name}(buffer: Uint8Array):
    total = 0
    for i in range(20_000):
        total = (total + buffer[i & 1] + {number}) & 0xFFFF
    return total, f"{{total}} in {name}"

class Thing:
    @fast
    def step(self, x: Int32):
        self.{name} = x + {number}
        return self.{name} * x

def results(functions=(same_name, only_in_{name}, Thing().step)):
    named, looping, method = functions
    try:
        method(1 << 40)
    except OverflowError:
        pass
    return named(3), named(x=4, by=5), looping(bytearray(b"abc")), method(6)

{middle}

@fast
def later(x: int):
    return helper(x) - {number}, "later in {name}"

def all_results(earlier=results, later=later):
    return earlier(), later(7)
"""

_CLEAR = """
for value in list(one.__dict__.values()):
    if type(value) in (list, dict, set):
        value.clear()
    elif type(value) is bytearray:
        value[:] = b""
"""
_UPDATE = "import other\nglobals().update(other.__dict__)"
# What the module `one` does between its definitions, and what is done once it is imported.
MEDDLING = {
    "update": ("", "one.__dict__.update(other.__dict__)"),
    "update before a def": (_UPDATE, ""),
    "star import": ("from other import *", ""),
    "clear": ("", _CLEAR),
    "clear before a def": (_CLEAR.replace("one.__dict__", "globals()"), ""),
}


def after_meddling(setup, middle, afterwards):
    sources = {
        "one": _TWIN.format(name="one", number=3, middle=middle),
        "other": _TWIN.format(name="other", number=1000, middle="\n" * middle.count("\n")),
    }
    with holding(setup, sources) as board:
        board.run("import one, other\nboth = one.all_results, other.all_results")
        before = ask(board, "[results() for results in both]")
        board.run(afterwards or "pass")
        return before, ask(board, "[results() for results in both]")


@pytest.mark.parametrize("setup", SETUPS, ids=str)
@pytest.mark.parametrize("way", MEDDLING)
def test_nothing_that_built_code_needs_is_among_the_globals(way, setup):
    as_typed = after_meddling(Setup("typed", setup.place), *MEDDLING[way])
    assert after_meddling(setup, *MEDDLING[way]) == as_typed


_DEBUG = f"""{IMPORTS}
@fast
def f(x: int):
    if __debug__:
        x += 1
    if not __debug__:
        x += 100
    return x, __debug__, 5 if __debug__ and x else 6
"""


def test_debug_on_cpython():
    assert checked(_DEBUG).f(1) == (2, True, 5)


@pytest.mark.parametrize("setup", SETUPS, ids=str)
def test_debug(setup):
    with holding(setup, {"debug": _DEBUG}) as board:
        assert ask(board, "__import__('debug').f(1)") == (2, True, 5)


ARMS = 300


def elif_chains(annotation="int"):
    """One chain whose arms return, and one whose arms go on to what follows it."""
    source = IMPORTS
    for name, action in (("returning", "return"), ("assigning", "y =")):
        source += f"@fast\ndef {name}(x: {annotation}):\n    if x == 0:\n        {action} 0\n"
        for arm in range(1, ARMS):
            source += f"    elif x == {arm}:\n        {action} {arm * arm % 1009}\n"
        source += f"    else:\n        {action} -1\n"
    return source + "    return y\n"


CHOICES = range(-1, ARMS + 1)
CHOSEN = [x * x % 1009 if 0 <= x < ARMS else -1 for x in CHOICES]


def test_a_long_elif_chain_on_cpython():
    chains = checked(elif_chains())
    assert [chains.returning(x) for x in CHOICES] == CHOSEN
    assert [chains.assigning(x) for x in CHOICES] == CHOSEN


@pytest.mark.parametrize("setup", SETUPS, ids=str)
def test_a_long_elif_chain(setup):
    # Each arm's fallback is so large through viper that an M0's heap holds only a chain with none.
    annotation = "Int32" if str(setup) == "viper-m0" else "int"
    with holding(setup, {"chains": elif_chains(annotation)}) as board:
        board.run("import chains")
        for name in ("returning", "assigning"):
            assert ask(board, f"[chains.{name}(x) for x in {CHOICES}]") == CHOSEN


@pytest.mark.parametrize(
    "start",
    [
        "G: Final = 3\nif not G:\n min = max",
        "G: Final = 2\ntry:\n from fixtrig import no_such_name\nexcept ImportError:\n G = 3",
    ],
)
@pytest.mark.parametrize("setup", SETUPS[:2], ids=str)
def test_a_binding_that_may_or_may_not_run(setup, start):
    source = f"{IMPORTS}{start}\n@fast\ndef f(x: int):\n    return min(x, 9) * G\n"
    assert checked(source).f(5) == 15
    with holding(setup, {"users": source}) as board:
        assert ask(board, "__import__('users').f(5)") == 15
