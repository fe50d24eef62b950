"""`@fast` on CPython: it runs as Python, but checks its promises as built code does."""

import shutil
import subprocess
import sys
from array import array

import pytest

from fixtrig_tools import project
from tests_host.fast_support import IMPORTS, built, checked, function, plain

PARAMETERS = "a: Int32, b, buf: Int16Array"
BEFORE = "from array import array; from contextlib import nullcontext\n"


def run(way, body):
    """Its first line is line 5."""
    return way(function(body, PARAMETERS, BEFORE)).f(100_000, 0.5, array("h", [0]))


@pytest.mark.parametrize(
    ("line", "error", "words"),
    [
        ("c: Int32 = a * a", OverflowError, r"over 32 bits; .*use Int64 \(it is 10000000000\)"),
        ("a <<= 16", OverflowError, r"over 32 bits.*\(it is 6553600000\)"),
        ("a = -a * a >> 1", OverflowError, r"over 32 bits.*\(it is -5000000000\)"),
        ("c: Int64 = a << 47", OverflowError, rf"over 64 bits.*\(it is {100_000 << 47}\)"),
        ("c: Int64 = (a << 40) ** 2", OverflowError, r"over 64 bits.*\(it has 114 bits\)"),
        ("buf[0] = a", OverflowError, r".*buffer's item; clamp or mask it \(it is 100000\)"),
        ("buf[0] -= 32769", OverflowError, r".*buffer's item.*\(it is -32769\)"),
        ("return buf[1]", IndexError, r".*check it against len\(\) \(it is 1\)"),
        ("buf[-2] = 0", IndexError, r".*\(it is -2\)"),
        ("a += b", TypeError, r".*an int is needed; use int\(\).*is a float\)"),
        ("c: Int64 = None", TypeError, r".*an int is needed.*is a NoneType\)"),
        ("buf[0] = b", TypeError, ".*an int is needed"),
        ("return buf[b]", TypeError, ".*an int is needed"),
        ("buf = bytearray(2)", TypeError, r".*Int16Array takes an array\('h'\)"),
        ("buf = array('H')", TypeError, r".*Int16Array takes an array\('h'\)"),
    ],
)
def test_an_error_names_the_function_the_line_the_cure_and_the_number(line, error, words):
    with pytest.raises(error, match=rf"^f\(\), line 5: {words}"):
        run(checked, line)


@pytest.mark.parametrize(
    "assignment",
    [
        "c = given",
        "c: {promise} = given",
        "d = c = given",
        "c = d = given",
        "d, c = 0, given",
        "[d, (c, *e)] = 0, (given, 1)",
        "(c := given)",
        "[c := d for d in [given]]",
        "for c in [given]: pass",
        "for d, c in enumerate([given]): pass",
        "with nullcontext(given) as c: pass",
        "with nullcontext((0, given)) as (d, c): pass",
        "if given is None: pass\nelif given is f: pass\nelse: c = given",
        "try: 1 // 0\nexcept ZeroDivisionError: c = given",
        "try: pass\nfinally: c = given",
    ],
)
@pytest.mark.parametrize(
    ("promise", "good", "bad", "error"),
    [
        ("Int32", -(1 << 31), 1 << 31, OverflowError),
        ("Int64", 1 << 40, 1.0, TypeError),
        ("Int16Array", array("h", [7]), array("H", [7]), TypeError),
    ],
    ids=["Int32", "Int64", "a buffer"],
)
def test_every_kind_of_assignment_is_checked(assignment, promise, good, bad, error):
    body = f"c: {promise}\n{assignment.format(promise=promise)}\nreturn c"
    f = checked(function(body, "given", BEFORE)).f
    assert f(good) == good
    with pytest.raises(error, match=r"^f\(\), line"):
        f(bad)


@pytest.mark.parametrize("parameters", ["a: Int32", "a: Int32, /", "a: Int32 = 0, *rest, **more"])
def test_a_parameter_is_checked_and_a_bool_becomes_an_int(parameters):
    f = checked(function("return a", parameters)).f
    assert repr(f(True)) == "1"
    with pytest.raises(TypeError, match="is a str"):
        f("1")


def test_a_failed_assignment_leaves_the_old_value():
    assert run(checked, "try: a *= a\nexcept OverflowError: return a") == 100_000


@pytest.mark.parametrize(
    "body",
    [
        "a, c[a] = 1, 5",
        "a = c[a] = 1",
        "c[a], a = 5, 1",
        "for a, c[a] in [(1, 5)]: pass",
        "with nullcontext(1) as a, nullcontext(a) as c[0]: pass",
    ],
)
def test_targets_are_assigned_from_left_to_right(body):
    body = f"a, c = 0, [0, 0]\n{body}\nreturn a, c"
    assert run(checked, body) == run(plain, body)


def test_bytes_serve_only_as_a_buffer_that_is_not_written():
    assert checked(function("return a[0]", "a: Uint8Array")).f(b"\7") == 7
    with pytest.raises(TypeError, match="read-only"):
        checked(function("if not a: a[0] = 1", "a: Uint8Array")).f(b"\7")


@pytest.mark.parametrize(
    ("body", "least", "most"),
    [
        ("c: Int32 = a + 0\nreturn c", -(1 << 31), (1 << 31) - 1),
        ("c: Int64 = a + 0\nreturn c", -(1 << 63), (1 << 63) - 1),
        ("b[0] = a\nreturn b[0]", -(1 << 15), (1 << 15) - 1),
    ],
    ids=["an Int32", "an Int64", "an item"],
)
def test_each_limit_is_exact(body, least, most):
    f = checked(function(body, "a, b: Int16Array")).f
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
        ("c: int = a**4\nc += 1\nreturn c", 10**20 + 1),
        ("c: int = b\nreturn a + c, a / 2, 2**-1", (100_000.5, 50_000.0, 0.5)),
        ("return [a for a in (b, None)], a", ([0.5, None], 100_000)),
        ("return list(buf[:1]), max(*buf, a)", ([0], 100_000)),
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
def test_what_breaks_no_promise_runs_as_typed(body, result):
    assert run(checked, body) == run(plain, body) == result
    assert "@micropython.viper" in built(function(body, PARAMETERS))


def test_recursion_and_super():
    source = f"""{IMPORTS}
@fast
def even(n: Int32): return n == 0 or odd(n - 1)
@fast
def odd(n: Int32): return n != 0 and even(n - 1)
class Base:
    def step(self, n): return 2 * n
class Child(Base):
    @fast
    def step(self, n: Int32): return super().step(n) + 1
"""
    users = checked(source)
    assert (users.even(10), users.odd(10), users.Child().step(3)) == (True, False, 7)
    assert built(source).count("@micropython.viper") >= 3


def test_a_closure_shares_its_variables():
    source = f"""{IMPORTS}
def counter(total):
    @fast
    def add(step: Int32):
        nonlocal total
        total += step
    return add, lambda: total
@fast
def doubling(n: Int32):
    readers = []
    for _ in range(2):
        readers.append(lambda: n)
        n *= 2
    return [read() for read in readers]
"""
    users = checked(source)
    add, total = users.counter(1 << 40)
    add(2)
    assert (total(), users.doubling(1)) == ((1 << 40) + 2, [4, 4])
    for f in add, users.doubling:
        with pytest.raises(OverflowError):
            f(1 << 31)


def test_a_generator_is_checked_as_it_runs():
    powers = checked(function("while True:\n yield a\n a *= a", "a: Int32")).f(1 << 8)
    assert (next(powers), next(powers)) == (1 << 8, 1 << 16)
    with pytest.raises(OverflowError, match="line 6"):
        next(powers)


CLASS = f"""{IMPORTS}
@fast
class A:
    __scale = 2
    def method(self, n: Int32): return n * self.__scale
    @staticmethod
    def static(n: Int32): return n * A.__scale
    @classmethod
    def of_class(cls, n: Int32): return n * cls.__scale
    @property
    def doubled(self): return self.n * 2
    @doubled.setter
    def doubled(self, n: Int32): self.n = n
    def through_property(self, n):
        self.doubled = n
        return self.doubled
class B(A):
    @fast
    @staticmethod
    def fast_first(n: Int32): return n * 2
    @staticmethod
    @fast
    def fast_last(n: Int32): return n * 2
"""


@pytest.mark.parametrize(
    "name", ["method", "static", "of_class", "through_property", "fast_first", "fast_last"]
)
def test_each_kind_of_method_is_checked(name):
    method = getattr(checked(CLASS).B(), name)
    assert method(1 << 30) == 1 << 31
    with pytest.raises(OverflowError, match="over 32 bits"):
        method(1 << 31)


@pytest.mark.parametrize("parameters", ["a: Int32, b", "a, b: Int32 = 2", "a, *, b: Int32 = 2"])
def test_arguments_may_go_by_keyword(parameters):
    assert checked(function("return a - b", parameters)).f(b=3, a=1) == -2


def test_a_checked_function_keeps_its_name_docstring_and_defaults():
    f = checked(function("'Subtract.'\nreturn a - b", "a: Int32 = 5, *, b=2")).f
    assert (f.__name__, f.__doc__, f()) == ("f", "Subtract.", 3)


def test_what_has_no_promise_is_returned_untouched():
    source = f"""{IMPORTS}
seen = []
def note(f):
    seen.append(f)
    return f
@fast
@note
def hinted(a: int, b: list):
    c: int = a * a
    return c
@fast
class A:
    @note
    def method(self, a): return a + 1
@fast
@note
def promised(a: Int32): return a
"""
    users = checked(source)
    assert users.seen[:2] == [users.hinted, users.A.method]
    assert users.hinted(0.5, None) == 0.25
    with pytest.raises(TypeError):
        users.promised(0.5)


def test_with_no_source_nothing_is_checked():
    assert plain(function("return a", "a: Int32")).f(0.5) == 0.5


def test_a_plain_copy_of_the_library_runs_it_with_no_compiler(tmp_path):
    shutil.copytree(project.LIBRARY, tmp_path / "fixtrig")
    source = function(
        "c: Int64 = mul(sin(a), N) * b\nreturn c", before="N: Final = const(3 << 16)\n"
    )
    source += "import sys\nprint(f(1 << 22, 1 << 20), 'fixtrig_compiler' in sys.modules)\n"
    (tmp_path / "main.py").write_text(source, encoding="utf-8")
    command = [sys.executable, "-E", "-S", tmp_path / "main.py"]  # with nothing that is installed
    assert subprocess.check_output(command, text=True) == f"{3 << 36} False\n"
