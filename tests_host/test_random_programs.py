"""CPython's checks against plain Python on random programs, and what those programs are worth."""

import ast
import functools
from collections import Counter

import pytest

from fixtrig_compiler.translate import analysed
from tests_device.fast import outcomes
from tests_host.fast_support import function, plain
from tests_host.random_programs import for_each_program
from tests_host.watched_programs import watched


@functools.cache
def some_programs():
    programs = []
    for seed in range(20):
        for_each_program(programs.append, seed, 10)
    # By source, so that the simplest programs count only once.
    return list({program.source: program for program in programs}.values())


def test_the_checks_change_no_result_and_most_calls_return():
    ends = Counter()
    for program in some_programs():
        for outcome in outcomes(program):
            result = outcome[0] if outcome else "too large"
            ends[result if result.startswith(("raised", "too large")) else "returned"] += 1
    assert ends["returned"] >= 0.65 * ends.total(), ends
    assert ends["too large"] <= 0.05 * ends.total(), ends
    for error in ("OverflowError", "TypeError", "NameError"):
        assert ends[f"raised {error}"], ends


def test_the_programs_are_built_and_have_the_whole_language():
    kinds, unbuilt, too_rich_for_viper = set(), 0, 0
    for program in some_programs():
        own = {type(node) for node in ast.walk(ast.parse(program.source))}
        kinds |= own
        too_rich_for_viper += bool(own & {ast.Try, ast.With, ast.Yield, ast.Nonlocal})
        names = {each.name for each in analysed(program.source, "program.py").unbuilt}
        unbuilt += bool(names & {"f", "Part.f"})
    assert unbuilt <= 0.05 * len(some_programs())
    assert 0.25 <= too_rich_for_viper / len(some_programs()) <= 0.6
    wanted = {ast.Try, ast.With, ast.Yield, ast.Nonlocal, ast.Lambda, ast.NamedExpr, ast.Starred}
    wanted |= {ast.Div, ast.Delete, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp}
    assert wanted <= kinds


@pytest.mark.parametrize(
    ("body", "result", "seen"),
    [
        ("a += 1\nreturn a", 2, set()),
        ("try: a <<= 31\nexcept OverflowError: return -a", -1, {"promise"}),
        ("try: b[0], a = 7, 0.5\nexcept TypeError: return b[0]", 7, {"promise"}),
        ("try: b[0] -= 1\nexcept OverflowError: return b[0]", 0, {"promise"}),
        ("return (a := True)", 1, {"promise"}),
        ("try: a + 'a'\nexcept TypeError: return 0", 0, set()),
        ("x = 3\ntry:\n  while x: x *= x\nfinally: return 0", 0, {"too large"}),
        ("try: 'a' * (a << 40)\nfinally: return 0", 0, {"too large"}),
    ],
)
def test_the_watcher(body, result, seen):
    module = plain(watched(function(body, "a: Int32, b: Uint8Array")))
    assert (repr(module.f(1, bytearray(1))), module.seen) == (repr(result), seen)
