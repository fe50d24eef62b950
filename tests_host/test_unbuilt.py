"""What stays bytecode and why, the few files that are refused, and the limits on size."""

import pytest

from fixtrig_compiler import translate
from fixtrig_compiler.analysis.constants import MOST_BITS
from fixtrig_compiler.analysis.limits import LARGEST_FUNCTION, MOST_ARGUMENTS
from fixtrig_compiler.translate import analysed, with_viper
from fixtrig_tools import cli
from fixtrig_tools.building import module
from tests_host.command import files_in, write
from tests_host.fast_support import IMPORTS, built, checked, function

EACH_WAY = pytest.mark.parametrize("way", [built, checked])


def with_llvm(analysis, architecture):
    return translate.with_llvm([analysis], architecture)


def reasons(source, backend=with_viper):
    """Why each function of a file stays bytecode, by its name, once a back end has run."""
    analysis = analysed(source, "users.py")
    backend(analysis, "armv6m")
    unbuilt = {each.name: each.reason for each in analysis.unbuilt}
    assert unbuilt.keys().isdisjoint(each.name for each in analysis.functions)
    assert unbuilt or analysis.functions
    return unbuilt


def in_a_loop(lines, before=""):
    return function("for _ in b:\n " + lines.replace("\n", "\n "), before=before)


@pytest.mark.parametrize(
    "lines",
    [
        "a = a * 0.5 / math.sin(a) @ b",
        "if a: unset = 1\nb(unset)",
        "b({x for x in b}, {x: x for x in b})",
        "b(*b, **b)",
        "first, *rest = b",
        "b(c := a)",
        "b(lambda: 1)",
        "def g(): pass",
        "class A: pass",
        "import time",
        "ptr8(b)",
        "sin(a, a)",
        "f(a)",
        "raise",
        "raise b from b",
        f"b({'a, ' * MOST_ARGUMENTS})",
    ],
    ids=lambda text: text[:30],
)
@pytest.mark.parametrize("backend", [with_llvm, with_viper])
def test_what_both_back_ends_build(lines, backend):
    assert reasons(in_a_loop(lines, "import math\n"), backend) == {}


@pytest.mark.parametrize(
    ("source", "name", "reason"),
    [
        (in_a_loop("yield a"), "f", "it is a generator"),
        (in_a_loop("with b: pass"), "f", "a try or a with"),
        (in_a_loop("try: b()\nfinally: pass"), "f", "a try or a with"),
        (in_a_loop("b(lambda: a)"), "f", "shares a variable"),
        (f"{IMPORTS}def g(a):\n @fast\n def f(): return a", "g.f", "shares a variable"),
        (f"{IMPORTS}N: Final = 2\ndef g(N):\n @fast\n def f(): return N", "g.f", "shares"),
        (f"{IMPORTS}def g(sin):\n @fast\n def f(a): return sin(a)", "g.f", "shares"),
    ],
    ids=["yield", "with", "try", "a cell", "a closure", "a hidden Final", "a hidden sin"],
)
def test_what_only_llvm_builds(source, name, reason):
    assert reasons(source, with_llvm) == {}
    assert reason in reasons(source, with_viper)[name]


def test_viper_leaves_a_function_with_more_values_than_it_can_reach():
    names = [f"v{n}" for n in range(210)]
    lines = [*(f"{name} = b()" for name in names), *(f"b({name})" for name in names)]
    assert "values at once" in reasons(function("\n".join(lines)))["f"]


MANY_NAMES = ", ".join(f"a{n}" for n in range(MOST_ARGUMENTS + 1))
LEFT_BY_BOTH = [
    (f"{IMPORTS}@fast\nasync def f(): pass", "an async def"),
    (in_a_loop("a = yield"), "sent values"),
    (in_a_loop("yield from b"), "yield from"),
    (function("return [[a := c for c in d] for d in b]"), ":= within two comprehensions"),
    (function("return lambda: 1"), "no faster"),
    (function("import time"), "no faster"),
    (f"{IMPORTS}@fast\n@micropython.viper\ndef f(): pass", "@micropython.viper"),
    (f"{IMPORTS}@micropython.asm_thumb\n@fast\ndef f(): nop()", "@micropython.asm_thumb"),
    (function("a = (a ^ 5) + 3\n" * (LARGEST_FUNCTION // 7 + 1)), f"{LARGEST_FUNCTION} terms"),
    (function("return " + "b + " * 900 + "b"), "nested too deeply"),
    (function("pass", MANY_NAMES), f"over {MOST_ARGUMENTS} parameters"),
    (function(f"b({MANY_NAMES})"), f"over {MOST_ARGUMENTS} arguments"),
    (function(f"b({'a, ' * 30}*b)"), "a * after 30 arguments"),
    (function("return super().f()"), "super() outside a method"),
    (function("try: b()\nfinally: raise"), "bare raise within a finally"),
    (in_a_loop("def g(c=(yield)): pass"), "in the head of a definition"),
    (function("return {**b}"), "MicroPython may not take"),
    (function("return [*b]"), "MicroPython may not take"),
    (function("match a:\n case 1: pass"), "MicroPython may not take"),
    (function("break"), "outside any loop"),
    (function("b: Int32Array = b", "b: Int16Array"), "two kinds of buffer"),
    (function("b: Int32 = 0", "b: Int16Array"), "as a buffer and as an int"),
    (function("N = const(2)") + "print(N)", "defines a const for other code"),
    (function("return _N", before="import errno\n_N = const(errno.EIO)\n"), "the value of _N"),
    (f"{IMPORTS}def g():\n N = const(2)\n @fast\n def f(): return N", "a const of the function"),
    (f"{IMPORTS}def f(): pass\nf = fast(f)", "write @fast above the def"),
]


@pytest.mark.parametrize(("source", "reason"), LEFT_BY_BOTH, ids=[why for _, why in LEFT_BY_BOTH])
def test_what_stays_bytecode_is_left_as_it_was_typed(source, reason):
    (given,) = reasons(source).values()
    assert reason in given
    assert built(source) == source


@pytest.mark.parametrize(
    "start",
    [
        "from settings import fast",
        "from settings import *",
        "from fixtrig.fast import fast\nif DEBUG: fast = print",
    ],
)
def test_a_fast_that_cannot_be_traced_is_not_left_slow_in_silence(start):
    reason = reasons(f"{start}\n@fast\ndef f(a): return a + 1\n")["f"]
    assert "write `from fixtrig.fast import fast`" in reason


def test_the_rest_of_a_file_is_built_and_what_is_not_is_listed_in_order():
    source = f"""{IMPORTS}@fast
class A:
    def left_by_viper(self): yield 1
    def method(self, a): return a + 1
    async def left_by_both(self): pass
"""
    analysis = analysed(source, "users.py")
    assert [function.name for function in with_viper(analysis, None).functions] == ["method"]
    listed = [(each.name, each.line) for each in analysis.unbuilt]
    assert listed == [("A.left_by_viper", 4), ("A.left_by_both", 6)]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("N = const(div(3, 10))", r"write `N: Final = div\(3, 10\)`"),
        ("N = const(ONE)", "write `N: Final = ONE`"),
        ("N = const(M + 1)", r"write `N: Final = M \+ 1`"),
    ],
)
@EACH_WAY
def test_a_const_that_micropython_would_refuse(line, advice, way):
    with pytest.raises(SyntaxError, match=advice) as caught:
        way(f"{IMPORTS}M: Final = 2\n{line}")
    assert (caught.value.lineno, caught.value.text.strip()) == (3, line)
    assert caught.value.filename == "users.py" or way is checked


SEVERAL = f"{IMPORTS}A = const(ONE)\nB = const(2)\nC = const(TURN)\n"
SAID = ["`A: Final = ONE`", "`C: Final = TURN`"]


@EACH_WAY
def test_all_of_a_files_refusals_come_at_once(way):
    with pytest.raises(SyntaxError) as caught:
        way(SEVERAL)
    lines = caught.value.msg.split("\n")
    assert caught.value.lineno == 2 and "line 4: " in lines[1]
    assert all(words in line for words, line in zip(SAID, lines, strict=True))


def test_the_command_lists_them_all(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"a.py": SEVERAL})
    assert cli.main(["build", "a.py"]) == 1
    lines = capsys.readouterr().err.splitlines()
    assert lines[0].startswith("fixtrig: a.py, line 2: ")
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


DOUBLING = f"{IMPORTS}@fast\ndef f0(a: int): return sin(a)\n" + "".join(
    f"@fast\ndef f{n + 1}(a: int): return f{n}(a) + f{n}(a + 1)\n" for n in range(60)
)
NESTED = "".join(f"{' ' * n}for i{n} in range(a):\n" for n in range(18)) + " " * 18 + "b += 1"


@pytest.mark.parametrize("backend", ["llvm", "viper"])
@pytest.mark.parametrize(
    "source",
    [
        function("a = (a ^ 5) + 3\n" * 2000 + "return a", "a: Int32"),
        function("a = (a ^ 5) + 3\n" * 300 + "return a"),
        function("if b: a += sin(a)\n" * 150 + "return a"),
        function(NESTED),
        DOUBLING,
    ],
    ids=["long", "with many guards", "branching", "deep", "helpers that double at each level"],
)
def test_a_large_module_builds(tmp_path, source, backend):
    write(tmp_path, {"a.py": source})
    mpy = module.build(tmp_path / "a.py", "armv6m", options=module.Options(backend))
    assert mpy.startswith(b"M\6")
