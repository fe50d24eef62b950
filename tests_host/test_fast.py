"""What @fast refuses, what it raises on CPython, and what it expands. Boards run the results."""

import ast
import random
import re
from array import array

import pytest

from fixtrig._compiler import library
from fixtrig._compiler.module import LARGEST_FUNCTION
from fixtrig_tools.bench.calls import SCALARS
from fixtrig_tools.bench.kinds import word
from fixtrig_tools.bench.measure_calls import host_function
from fixtrig_tools.device import cross
from tests_host.fast_support import IMPORTS, built, checked, plain


def function(body, parameters="a: int, b", before=""):
    """A module whose f starts on line 3, if nothing comes before it."""
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return f"{IMPORTS}{before}@fast\ndef f({parameters}):\n{lines}"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("return a * 0.5", r"div\(3, 10\)"),
        ("return a / 2", "write //"),
        ("a /= 2", "write //"),
        ("return math.sin(a)", "fixtrig's function"),
        ("return root(a)", "fixtrig's function"),
        ("return unset", "give it a value first"),
        ("return a**b", "write <<"),
        ("return [x for x in b]", "for loop"),
        ("return {a: 1}", "outside the function"),
        ("return f'{a}'", "%d"),
        ("return b(*b)", "name each"),
        ("return (c := a)", "line of its own"),
        ("return lambda: a", "top of the file"),
        ("return ptr8(b)", "rename"),
        ("yield a", "buffer"),
        ("assert a", "raise"),
        ("import time", "top of the file"),
        ("del b[0]", "plain function"),
        ("with b: pass", "plain function"),
        ("raise", "raise SomeError"),
    ],
)
@pytest.mark.parametrize("way", [built, checked])
def test_a_refusal_gives_the_line_and_what_to_write(line, advice, way):
    before = "import math; from math import sqrt as root\n"
    with pytest.raises(SyntaxError, match=advice) as caught:
        way(function(f"if b: unset = 1\n{line}", before=before))
    assert (caught.value.lineno, caught.value.text.strip()) == (6, line)
    assert caught.value.filename == "users.py" or way is checked


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("@fast\ndef f(*a): pass", "name each parameter"),
        ("_fast_len = 3\n@fast\ndef f(a): return len(a)", "built code uses; rename it"),
        ("@fast\nasync def f(): pass", "plain def"),
        ("def g(a):\n @fast\n def f(): return a", "enclosing function"),
        ("@fast\ndef f(a): return g(a)\n@fast\ndef g(a): return f(a)", "recursion"),
        ("@fast\n@staticmethod\ndef f(): pass", "next to the def"),
        ("class A:\n @fast\n def f(self): super().f()", "name the class"),
        ("@fast\ndef f(a: Int16Array):\n a: Int32Array = a", "its own name"),
    ],
)
def test_a_refusal_of_a_whole_function(source, cause):
    with pytest.raises(SyntaxError, match=cause):
        built(IMPORTS + source)


def test_helpers_that_double_at_each_level_are_refused_before_they_are_expanded():
    source = f"{IMPORTS}@fast\ndef f0(a: int): return sin(a)\n" + "".join(
        f"@fast\ndef f{n + 1}(a: int): return f{n}(a) + f{n}(a + 1)\n" for n in range(60)
    )
    with pytest.raises(SyntaxError, match=f"over {LARGEST_FUNCTION} terms"):
        built(source)


@pytest.mark.parametrize(
    "body",
    [
        "a = (a ^ 5) + 3\n" * 2000 + "return a",
        "if b: a += sin(a)\n" * 150 + "return a",
        "".join(f"{' ' * n}for i{n} in range(a):\n" for n in range(18)) + " " * 18 + "b += 1",
    ],
    ids=["long", "branching", "deep"],
)
def test_a_large_function_builds(body):
    assert cross.compile_source(built(function(body)).encode(), "a.py", "armv6m")


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("return a * a", OverflowError),
        ("return a * a >> 16", OverflowError),
        ("return a * a // 3 & 1", OverflowError),
        ("return a * a > 0", OverflowError),
        ("return mul(a * a, 1)", OverflowError),
        ("a <<= 16", OverflowError),
        ("buf[0] = a", OverflowError),
        ("return a + b", TypeError),
        ("return a < b", TypeError),
        ("return sin(b)", TypeError),
        ("buf = bytearray(2)", TypeError),
        ("buf = array('H')", TypeError),
    ],
)
def test_cpython_raises_with_the_line_where_built_code_would_differ(line, error):
    source = function(line, "a: int, b, buf: Int16Array", before="from array import array\n")
    with pytest.raises(error, match="line 5: "):
        checked(source).f(100_000, 0.5, array("h", [0]))


@pytest.mark.parametrize(
    "line",
    [
        "return (a * a + 12345) & 0x7FFFFFFF",
        "return sin(a * a) + polar_x(a, a << 20)",
        "return a * a - a * (a - 1)",
        "return 'n' * (a & 3) + '%d' % a",
        "return str(b) + ('odd' if a & 1 else 'even')",
        "return [a] + [b], a == b, a is b, int(b)",
    ],
)
def test_cpython_passes_what_built_code_gets_right(line):
    assert checked(function(line)).f(100_000, 0.5) == plain(function(line)).f(100_000, 0.5)


def test_only_a_function_with_defaults_takes_keywords():
    assert checked(function("return a + b", "a, b=2")).f(b=3, a=1) == 4
    with pytest.raises(TypeError):
        checked(function("return a + b")).f(1, b=3)


def test_with_no_source_nothing_is_checked():
    assert plain(function("return a / 2")).f(1, 0) == 0.5


@pytest.mark.parametrize(
    ("before", "call", "is_expanded"),
    [
        ("", "sin", True),
        ("import fixtrig as ft", "ft.sin", True),
        ("from fixtrig import cos as wave", "wave", True),
        ("from fixtrig import powers; ln = powers.log", "ln", True),
        ("@fast\ndef helper(a): return a + 1", "helper", True),
        ("def helper(a): return a + 1", "helper", False),
        ("def sin(a): return 7", "sin", False),
        ("sin = abs", "sin", False),
        ("def rebind():\n global sin\n sin = abs", "sin", False),
        ("import fixtrig\nfixtrig.sin = abs", "fixtrig.sin", False),
        ("def abs(a): return 7", "abs", False),
    ],
)
def test_a_name_is_expanded_however_it_came_unless_it_is_rebound(before, call, is_expanded):
    source = function(f"return {call}(a)", "a: int", before + "\n")
    (viper,) = re.findall(r"def _fast_f_.*?\n\n", built(source), re.S)
    assert bool(re.search(rf"\b{call.rpartition('.')[2]}\b", viper)) != is_expanded


def test_constant_arguments_are_folded():
    text = built(function("return from_degrees(120) + div(3, 10) * N", "", "N = const(2)\n"))
    assert f"return {round(2**24 / 3) + 2 * round(0.3 * 2**16)}\n" in text


def test_a_built_file_imports_only_public_names():
    calls = (f"fixtrig.{c.name}({', '.join('a' * len(c.kinds))})" for c in SCALARS)
    source = function("\n".join(f"b[0] = {call}" for call in calls), "a: int, b: Int32Array")
    tree = ast.parse(built(f"import fixtrig.doom, fixtrig.powers, fixtrig.text\n{source}"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    ours = [f"{n.module}.{n.names[0].name}" for n in imports if n.module.startswith("fixtrig")]
    assert len(ours) > 8
    assert all(path.endswith("*") or library.public(path) for path in ours)


@pytest.mark.parametrize("case", SCALARS, ids=lambda case: case.name)
def test_the_range_that_the_compiler_assumes_holds_each_result(case):
    path, rng = f"fixtrig.{case.name}", random.Random(0)
    expands = case.name.partition(".")[0] not in ("doom", "text") or ".fixed_" in case.name
    assert library.is_expanded(path, len(case.kinds)) == expands
    for _ in range(500 * expands):
        row = [v if kind.allows(v := word(rng)) else kind.draw(rng) for kind in case.kinds]
        low, high = library.result_range(path, [(value, value) for value in row])
        assert low <= host_function(case.name)(*row) <= high, row
