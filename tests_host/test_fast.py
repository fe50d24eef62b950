"""`@fast` on CPython: it runs as Python, but raises wherever built code would."""

import shutil
import subprocess
import sys
from array import array

import pytest

from fixtrig_tools import project
from tests_host.fast_support import IMPORTS, built, checked, function, plain


def run(way, body):
    """Its first line is line 5."""
    source = function(body, "a: int, b, buf: Int16Array", before="from array import array\n")
    return way(source).f(100_000, 0.5, array("h", [0]))


@pytest.mark.parametrize(
    ("line", "error", "words"),
    [
        ("c = a * a", OverflowError, r"over 32 bits; use an Int64 local.*\(it is 10000000000\)"),
        ("a <<= 16", OverflowError, r"over 32 bits.*\(it is 6553600000\)"),
        ("c = -a * a >> 1", OverflowError, r"over 32 bits.*\(it is -5000000000\)"),
        ("return mul(a * a, 1)", OverflowError, r"over 32 bits.*\(it is 10000000000\)"),
        ("for _ in range(a * a): pass", OverflowError, "over 32 bits"),
        ("return a * a * a * a", OverflowError, rf"over 64 bits; shift.*\(it is {10**20}\)"),
        ("return a * a * a * a >> 60", OverflowError, "over 64 bits"),
        ("return a * a * a * a // 3 & 1", OverflowError, "over 64 bits"),
        ("return a * a * a * a > 0", OverflowError, "over 64 bits"),
        ("return a * a * a * a & -a", OverflowError, "over 64 bits"),
        ("c: Int64 = a << 47", OverflowError, rf"over 64 bits.*\(it is {100_000 << 47}\)"),
        ("return (a << 40) * (a << 40)", OverflowError, r"over 64 bits.*\(it has 114 bits\)"),
        ("return 3**a", OverflowError, "over 64 bits"),
        ("buf[0] = a", OverflowError, r".*buffer's item; clamp or mask it \(it is 100000\)"),
        ("buf[0] -= 32769", OverflowError, r".*buffer's item.*\(it is -32769\)"),
        ("return buf[1]", IndexError, r".*check it against len\(\) \(it is 1\)"),
        ("buf[-2] = 0", IndexError, r".*\(it is -2\)"),
        ("return a + b", TypeError, r"arithmetic takes ints; use a fixed.*\(this is a float\)"),
        ("return a < b", TypeError, "arithmetic takes ints"),
        ("return sin(b)", TypeError, "arithmetic takes ints"),
        ("return 2**-a", TypeError, "a negative power makes a float; use div"),
        ("buf = bytearray(2)", TypeError, r".*Int16Array takes an array\('h'\)"),
        ("buf = array('H')", TypeError, r".*Int16Array takes an array\('h'\)"),
        ("return a // buf[0]", ZeroDivisionError, "divide by zero; test the divisor"),
        ("return a >> -a", ValueError, "negative shift count; shift the other way"),
    ],
)
def test_an_error_names_the_function_the_line_the_cure_and_the_number(line, error, words):
    with pytest.raises(error, match=rf"^f\(\), line 5: {words}"):
        run(checked, line)


@pytest.mark.parametrize(
    ("body", "least", "most"),
    [
        ("c = a + 0\nreturn c", -(1 << 31), (1 << 31) - 1),
        ("c: Int64 = a + 0\nreturn c", -(1 << 63), (1 << 63) - 1),
        ("b[0] = a\nreturn b[0]", -(1 << 15), (1 << 15) - 1),
    ],
    ids=["a local", "an Int64", "an item"],
)
def test_each_limit_is_exact(body, least, most):
    kind = "Int64" if "Int64" in body else "int"
    f = checked(function(body, f"a: {kind}, b: Int16Array")).f
    for limit, past in (least, least - 1), (most, most + 1):
        assert f(limit, array("h", [0])) == limit
        with pytest.raises(OverflowError, match=f"it is {past}"):
            f(past, array("h", [0]))


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("return a * a", 10**10),
        ("return a * a >> 16", 10**10 >> 16),
        ("return a * a // 3 & 1", 1),
        ("return a * a > 0", True),
        ("c: Int64 = a * a\nc *= a\nreturn c", 10**15),
        ("c = 1 << 40\nc += a\nreturn c", (1 << 40) + 100_000),
        ("c = (a * a * a * a + 12345) & 0x7FFFFFFF\nreturn c", (10**20 + 12345) % 2**31),
        ("return a * a * a * a % 2**32", 10**20 % 2**32),
        ("return sin(a * a * a * a << 4) + polar_x(a, a << 20)", 100_000),
        ("return a * a - a * (a - 1)", 100_000),
        ("return 'n' * (a & 3) + '%d' % a", "100000"),
        ("return str(b) + ('odd' if a & 1 else 'even')", "0.5even"),
        ("return [a] + [b], a == b, a is b, int(b)", ([100_000, 0.5], False, False, 0)),
        ("return a ** len(buf), a**3", (100_000, 10**15)),
        ("return [x + a for x in range(2)]", [100_000, 100_001]),
        ("return sum(x * a for x in range(3))", 300_000),
        ("return {a: 1}, {a}", ({100_000: 1}, {100_000})),
        ("return f'{a:x}'", "186a0"),
        ("assert a\nc = [a, b]\ndel c[0]\nreturn c", [0.5]),
    ],
)
def test_what_built_code_gets_right_passes(body, result):
    assert run(checked, body) == run(plain, body) == result
    assert "@micropython.viper" in built(function(body, "a: int, b, buf: Int16Array"))


def test_recursion_and_super():
    source = f"""{IMPORTS}
@fast
def even(n: int): return n == 0 or odd(n - 1)
@fast
def odd(n: int): return n != 0 and even(n - 1)
class Base:
    def step(self, n): return 2 * n
class Child(Base):
    @fast
    def step(self, n: int): return super().step(n) + 1
"""
    users = checked(source)
    assert (users.even(10), users.odd(10), users.Child().step(3)) == (True, False, 7)
    assert built(source).count("@micropython.viper") >= 3


@pytest.mark.parametrize("parameters", ["a, b", "a, b=2", "a, *, b"])
def test_arguments_may_go_by_keyword(parameters):
    assert checked(function("return a - b", parameters)).f(b=3, a=1) == -2


def test_with_no_source_nothing_is_checked():
    assert plain(function("return a / 2")).f(1, 0) == 0.5


def test_a_plain_copy_of_the_library_runs_it_with_no_compiler(tmp_path):
    shutil.copytree(project.LIBRARY, tmp_path / "fixtrig")
    source = function("c = mul(sin(a), N) * b\nreturn c", before="N: Final = const(3 << 16)\n")
    source += "import sys\nprint(f(1 << 22, 1 << 20), 'fixtrig_compiler' in sys.modules)\n"
    (tmp_path / "main.py").write_text(source, encoding="utf-8")
    command = [sys.executable, "-E", "-S", tmp_path / "main.py"]  # with nothing that is installed
    assert subprocess.check_output(command, text=True) == f"{3 << 36} False\n"
