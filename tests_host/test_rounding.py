"""A constant that rounding spoils gets a warning on CPython, and the same words from a build."""

import re
import warnings

import pytest

from fixtrig.fixed import mulq
from fixtrig_tools import cli
from tests_host.command import write
from tests_host.fast_support import plain

START = """from fixtrig import ONE
from fixtrig.fast import Final, const
from fixtrig.fixed import *
from fixtrig.text import from_str
import fixtrig.fixed as fx
RATE = 1000
rate: Final = 2000
_SLOW = const(4000)
variable = 3
"""
LINE = START.count("\n") + 1


def told(tmp_path, capsys, code):
    """The line and the text of each warning, having checked that a build gives the same."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        plain(START + code)
    write(tmp_path, {"users.py": START + code})
    assert cli.main(["build", str(tmp_path / "users.py"), "--out", str(tmp_path / "out")]) == 0
    notices = re.findall(r"users.py, line (\d+): (.*)", capsys.readouterr().err)
    assert all(warning.category is RuntimeWarning for warning in caught)
    assert notices == [(str(warning.lineno), str(warning.message)) for warning in caught]
    return [(int(line), text) for line, text in notices]


@pytest.mark.parametrize(
    "call",
    [
        "div(3, 1000000)",
        "div(-1, 10 * RATE)",
        "fx.div(from_int(1), from_int(9000))",
        "div(1, 5 * rate)",
        "div(1, _SLOW)",
        "muldiv(ONE, 1, 20000)",
        "from_str('0.00003')",
        "from_str(b'1.5', scale=1)",
    ],
)
def test_it_is_told_at_the_top_level_and_in_a_function(tmp_path, capsys, call):
    found = told(tmp_path, capsys, f"x = {call}\ndef f(a):\n    return a + {call}\nf(1)\n")
    assert [line for line, _ in found] == [LINE, LINE + 2]


@pytest.mark.parametrize(
    "code",
    [
        "div(1, 1000)",  # 0.7% out
        "div(0, 7)",
        "div(1, 65536)",
        "muldiv(6, 1, 3)",
        "div(variable, 1000000)",
        "[div(a, 1000000) for a in range(5)]",
        "def f(RATE):\n    return div(1, RATE)\nf(1000000)",
    ],
)
def test_no_other_call_is(tmp_path, capsys, code):
    assert not told(tmp_path, capsys, code)


def test_the_cure_works(tmp_path, capsys):
    ((_, text),) = told(tmp_path, capsys, "div(1, 30000)")
    constant, bits = map(int, re.search(r"mulq\(x, (\d+), (\d+)\)", text).groups())
    assert mulq(900_000_000, constant, bits) == pytest.approx(30000, rel=1e-4)
