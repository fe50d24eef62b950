"""The hooks of `profile` and `ranges` change no program, and their reports fit a terminal."""

import ast
import sys
import types
import warnings
from unittest import mock

import pytest

from fixtrig_tools.device.sampling.samples import Operand
from fixtrig_tools.profiling import hooks as timed_hooks, report as profile_report
from fixtrig_tools.profiling.result import Function, Kind, Line, Profile
from fixtrig_tools.ranges import formats, hooks as range_hooks, report as ranges_report
from fixtrig_tools.ranges.formats import Cause
from fixtrig_tools.ranges.quantities import Quantity
from tests_device.fast import outcomes
from tests_device.support import script
from tests_host.command import refused
from tests_host.fast_support import plain
from tests_host.test_random_programs import some_programs

REWRITERS = {
    "profile": lambda source: timed_hooks.with_hooks(ast.parse(source), 12, lambda _: 14),
    "ranges": lambda source: range_hooks.with_hooks(
        ast.parse(source), "a.py", range_hooks.Sites()
    ),
}
EFFECTS = """
log = []
def seen(value):
    log.append(value)
    return value
class Loud:
    def __repr__(self): return "Loud"
    def __getitem__(self, key): return seen(("get", key)) and 1.5
    def __setitem__(self, key, value): seen(("set", key, value))
    @property
    def x(self): return seen(2.5)
    @x.setter
    def x(self, value): seen(("x", value))
    @property
    def inner(self): return seen(self)
a, i, row = Loud(), 0, [0.5, 1.5]
seen(a)[seen(1)] += seen(2.0)
a.inner.x -= seen(0.25)
a.inner.x = a.inner.x + seen(1.0)
a.inner.inner[seen(3), 4] = b = seen(7.0)
row[i], i, a.x, *a[seen(5)] = 9.0, 1, 2.0, 3.0
i, row[i] = 0, 4.0
row[seen(0):] += [1.0]
alias = row
alias += [2.0]
seen(row).append(seen(3.0))
def echo():
    got = yield seen(1.0)
    yield from seen([got])
items = echo()
seen([next(items), items.send(6.0), row, b, i])
"""


@pytest.fixture(autouse=True)
def recorders():
    """Stand-ins, which keep what they are given."""
    module = types.ModuleType("recorder")
    module.calls = []

    def hook(value, *rest):
        module.calls.append(rest)
        return value

    module.enter = module.leave = module.catch = module.note = module.note_item = hook
    module.key_for = lambda owner, key: key
    with mock.patch.dict(sys.modules, _fixtrig_timed=module, _fixtrig_floats=module):
        yield module


@pytest.mark.parametrize("tool", REWRITERS)
def test_each_effect_happens_once_and_in_order(tool, recorders):
    assert repr(plain(REWRITERS[tool](EFFECTS).text).log) == repr(plain(EFFECTS).log)
    assert len(recorders.calls) > 20


@pytest.mark.parametrize("tool", REWRITERS)
def test_random_programs_do_what_they_did(tool):
    outcome = plain(script("fast_trials")).outcome
    for program in some_programs()[::3]:
        original, rewritten = plain(program.source), plain(REWRITERS[tool](program.source).text)
        rows = (
            row for row, is_safe in zip(program.rows, outcomes(program), strict=True) if is_safe
        )
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            for row in rows:
                assert outcome(rewritten, *row) == outcome(original, *row), program.source


def assert_reads_at_a_glance(text):
    assert "\x1b" not in text and "--all" in text
    assert len(text.splitlines()) <= 55 and max(map(len, text.splitlines())) < 80


def long_name(number):
    return f"[bold]\x1bVeryLongNameOfAClass.and_a_longer_name_for_its_method_{number}"


def test_a_profile_of_100_functions_fits_a_terminal(capsys):
    file = "a/deep/tree/of/folders/with_a_long_name_for_the_file.py"
    functions = [Function(long_name(n), file, n + 1, Kind.BUILT, 12345) for n in range(100)]
    profile = Profile(functions, set(), has_lines=True)
    for function in functions:
        line = Line(function, function.line)
        profile.stacks[(function,)] = profile.lines[line] = 1 / function.line
        profile.allocated[line] = 10**9
        profile.slow_paths[line][list(Operand)[function.line % 3]] = 1
    profile_report.print_text(profile, "the emulated Pico", everything=False)
    assert_reads_at_a_glance(capsys.readouterr().out)


def test_the_ranges_of_100_quantities_fit_a_terminal(capsys):
    values = [1.23456 * 10.0 ** (n % 20 - 14) for n in range(100)]
    quantities = [
        Quantity(
            long_name(1),
            "with_a_long_name.py",
            1000,
            x,
            x,
            formats.to_write(x, Cause.CONSTANT),
            -x,
        )
        for x in values
    ]
    ranges_report.print_text(quantities, [], everything=False)
    assert_reads_at_a_glance(capsys.readouterr().out)


@pytest.mark.parametrize("exponent", range(-14, 12))
def test_the_bits_for_a_constant_keep_it_and_fit_a_small_int(exponent):
    value = 3.7 * 10.0**exponent
    bits = formats.fraction_bits(value, formats.to_write(value, Cause.CONSTANT))
    assert formats.integer(value, bits) < 1 << 30
    assert formats.integer(value, bits) / 2**bits == pytest.approx(value, rel=formats.TOLERANCE)
    in_q16 = round(value * 65536)
    assert (bits == 16) == (in_q16 < 1 << 30 and abs(in_q16 / 65536 / value - 1) <= 0.0006)


@pytest.mark.parametrize("flame", ["main.py", ".", "nowhere/flame.json"])
def test_a_flame_graph_that_cannot_be_written_is_refused_first(
    tmp_path, monkeypatch, capsys, flame
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "main.py").write_text("kept = True\n")
    assert "--flame" in refused(capsys, "profile", "main.py", "--flame", flame)
    assert (tmp_path / "main.py").read_text() == "kept = True\n"
