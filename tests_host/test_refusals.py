"""What @fast refuses, in the same words on CPython and in a build, and the limits on size."""

import pytest

from fixtrig_compiler.analysis.constants import MOST_BITS
from fixtrig_compiler.analysis.module import LARGEST_FUNCTION
from fixtrig_compiler.analysis.subset import MOST_ARGUMENTS
from fixtrig_tools import cli
from fixtrig_tools.building import module
from tests_host.command import files_in, write
from tests_host.fast_support import IMPORTS, built, checked, function

EACH_WAY = pytest.mark.parametrize("way", [built, checked])


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("return a * 0.5", r"div\(3, 10\)"),
        ("return a / 2", "write //"),
        ("a /= 2", "write //"),
        ("return math.sin(a)", "fixtrig's function"),
        ("return root(a)", "fixtrig's function"),
        ("return unset", "give it a value first"),
        ("return {x for x in b}", "for loop"),
        ("return {x: a for x in b}", "for loop"),
        ("return tuple(x for x in b)", "list comprehension"),
        ("return b(*b)", "name each item"),
        ("return b(**b)", "name each argument"),
        ("return {**b}", r"update\(\)"),
        ("first, *rest = b", "name each item"),
        (f"b({'a, ' * (MOST_ARGUMENTS + 1)})", "pass a list"),
        ("return (c := a)", "line of its own"),
        ("return lambda: a", "top of the file"),
        ("def g(): pass", "top of the file"),
        ("class A: pass", "top of the file"),
        ("import time", "top of the file"),
        ("return ptr8(b)", "rename"),
        ("return locals()", "name each one"),
        ("return super().f()", "name the class"),
        ("return sin(a, a)", "the arguments that it takes"),
        ("return f(a)", "the arguments that it takes"),
        ("return b @ b", "plain function"),
        ("with b: pass", "plain function"),
        ("yield a", "buffer"),
        ("raise", "raise SomeError"),
        ("raise b from b", "raise SomeError"),
    ],
    ids=lambda text: text[:30],
)
@EACH_WAY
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
        ("@fast\nasync def f(): pass", "plain def"),
        ("@fast\ndef f(a):\n try: a()\n finally: pass", "plain function"),
        ("def g(a):\n @fast\n def f(): return a\ng(1)", "enclosing function"),
        ("N: Final = 2\ndef g(N):\n @fast\n def f(): return N\ng(1)", "enclosing function"),
        ("N: Final = 2\ndef g():\n N = 1\n @fast\n def f(): return N\ng()", "enclosing function"),
        ("def g(N):\n @fast\n def f(): return N\ng(1)\nN = const(2)", "enclosing function"),
        ("def g(sin):\n @fast\n def f(a): return sin(a)\ng(abs)", "enclosing function"),
        ("same = lambda f: f\n@fast\n@same\ndef f(): pass", "next to the def"),
        ("@fast\ndef f(a: Int16Array):\n a: Int32Array = a", "its own name"),
        ("def f(): pass\nf = fast(f)", "write @fast above the def"),
        ("HALF = const(0.5)\n@fast\ndef f(a): return a * HALF", "a float"),
        ("N = const(div(3, 10))", r"write `N: Final = div\(3, 10\)`"),
        ("N = const(ONE)", "write `N: Final = ONE`"),
        ("M: Final = 2\nN = const(M + 1)", r"write `N: Final = M \+ 1`"),
    ],
)
@EACH_WAY
def test_a_refusal_of_a_whole_function_or_file(source, cause, way):
    with pytest.raises(SyntaxError, match=cause):
        way(IMPORTS + source)


@pytest.mark.parametrize(
    "start",
    [
        "from settings import fast",
        "from settings import *",
        "from fixtrig.fast import fast\nif DEBUG: fast = print",
    ],
)
def test_a_fast_that_cannot_be_traced_is_not_left_slow_in_silence(start):
    with pytest.raises(SyntaxError, match=r"write `from fixtrig\.fast import fast`"):
        built(f"{start}\n@fast\ndef f(a): return a + 1\n")


SEVERAL = f"""{IMPORTS}@fast
def f(a):
    a = a / 2
    return a * 0.5
class A:
    @fast
    def g(self):
        yield 1
"""
SAID = ["/, which makes a float", "line 5: @fast does not take a float", "line 9: @fast does not"]


@EACH_WAY
def test_all_of_a_files_refusals_come_at_once(way):
    with pytest.raises(SyntaxError) as caught:
        way(SEVERAL)
    lines = caught.value.msg.split("\n")
    assert caught.value.lineno == 4
    assert all(words in line for words, line in zip(SAID, lines, strict=True))


def test_the_command_lists_them_all(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"a.py": SEVERAL})
    assert cli.main(["build", "a.py"]) == 1
    lines = capsys.readouterr().err.splitlines()
    assert lines[0].startswith("fixtrig: a.py, line 4: ")
    assert all(words in line and "a.py, " in line for words, line in zip(SAID, lines, strict=True))
    assert set(files_in(tmp_path)) == {"a.py"}


@pytest.mark.parametrize(
    "source",
    [
        f"{IMPORTS}N = const(10**10**9)",
        f"{IMPORTS}N = const(1 << (1 << 40))",
        function("return 10**10**9"),
    ],
    ids=["power", "shift", "in a function"],
)
def test_a_huge_constant_is_refused_without_being_worked_out(source):
    with pytest.raises(SyntaxError, match=f"a constant of over {MOST_BITS} bits"):
        built(source)


@EACH_WAY
def test_a_function_past_the_size_limit(way):
    with pytest.raises(SyntaxError, match=f"over {LARGEST_FUNCTION} terms.*loop over"):
        way(function("a = (a ^ 5) + 3\n" * (LARGEST_FUNCTION // 7 + 1)))


DOUBLING = f"{IMPORTS}@fast\ndef f0(a: int): return sin(a)\n" + "".join(
    f"@fast\ndef f{n + 1}(a: int): return f{n}(a) + f{n}(a + 1)\n" for n in range(60)
)
NESTED = "".join(f"{' ' * n}for i{n} in range(a):\n" for n in range(18)) + " " * 18 + "b += 1"


@pytest.mark.parametrize("backend", ["llvm", "viper"])
@pytest.mark.parametrize(
    "source",
    [
        function("a = (a ^ 5) + 3\n" * 2000 + "return a"),
        function("if b: a += sin(a)\n" * 150 + "return a"),
        function(NESTED),
        DOUBLING,
    ],
    ids=["long", "branching", "deep", "helpers that double at each level"],
)
def test_a_large_module_builds(tmp_path, source, backend):
    write(tmp_path, {"a.py": source})
    mpy = module.build(tmp_path / "a.py", "armv6m", options=module.Options(backend))
    assert mpy.startswith(b"M\6")
