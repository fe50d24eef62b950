"""The dialect of low-level functions: each construct means what Python says, or is rejected."""

import importlib
import inspect
import itertools
import operator
import pkgutil
import runpy
import textwrap

import pytest

from fixtrig_compiler import kernels
from fixtrig_compiler.ir import ops
from fixtrig_compiler.ir.values import BITS, BOOL, Int
from fixtrig_compiler.ir.verifier import verify
from fixtrig_compiler.llvm import runtime
from fixtrig_compiler.llvm.runtime import layout
from fixtrig_compiler.lowering.low_level import call_of, lowered
from fixtrig_compiler.lowering.low_level_source import DialectError
from fixtrig_compiler.operators import IntOperator, Predicate

HEADER = """
from typing import NoReturn
from fixtrig_compiler.llvm.runtime.primitives import load
long = int
LIMIT = 7
TABLE = b"abc"
def uint(a): return a % 2**32
def less(a: int, b: int) -> int:
    difference = a - b
    return difference
def pair(a: int) -> tuple[int, int]: return a, a + 1
def nothing(a: int) -> None: pass
def pick(flag: bool) -> int: return flag
def give_up() -> NoReturn: raise ValueError("gave up")
"""
WORDS = [-70000, -3, -1, 0, 1, 2, 7, 70000]
OPERATORS = {
    IntOperator.ADD: operator.add,
    IntOperator.SUB: operator.sub,
    IntOperator.MUL: operator.mul,
    IntOperator.BOUNDED_DIV: operator.floordiv,
    IntOperator.MOD: operator.mod,
    IntOperator.SHL: operator.lshift,
    IntOperator.SAR: operator.rshift,
    IntOperator.SHR: lambda a, b: a % 2**32 >> b,
    IntOperator.AND: operator.and_,
    IntOperator.OR: operator.or_,
    IntOperator.XOR: operator.xor,
    Predicate.EQ: operator.eq,
    Predicate.NE: operator.ne,
    Predicate.LT: operator.lt,
    Predicate.LE: operator.le,
    Predicate.ULT: lambda a, b: a % 2**32 < b % 2**32,
    Predicate.ULE: lambda a, b: a % 2**32 <= b % 2**32,
}


def wrapped(number, type):
    if type is BOOL:
        return number & 1
    half = 1 << BITS[type] - 1
    return (number + half) % (2 * half) - half


def run_block(block, values):
    """Interpret a block, and return the jump that left it, if any, with that jump's arguments."""
    for op in block:
        args = [arg.value if isinstance(arg, Int) else values[arg] for arg in op.args]
        results, jump = [], None
        match op:
            case ops.Get(var):
                results = [values[var]]
            case ops.Set(var):
                values[var] = args[0]
            case ops.Arith(operator=name) | ops.Compare(name):
                results = [OPERATORS[name](*args)]
            case ops.Convert():
                results = args
            case ops.CallDirect(callee):
                results = run(callee, *args)
            case ops.If(then, otherwise):
                jump = run_block(then if args[0] else otherwise, values)
            case ops.Loop(label, body):
                while jump is None:
                    jump = run_block(body, values)
                if isinstance(jump[0], ops.Break) and jump[0].label is label:
                    jump = None
            case ops.Fail(failure):
                assert failure.exception == "ValueError"
                raise ValueError(failure.message)
            case _:
                assert isinstance(op, ops.Return | ops.Break)
                jump = op, args
        if jump:
            return jump
        for result, number in zip(op.results, results, strict=True):
            values[result] = wrapped(number, result.type)
    return None


def run(function, *arguments):
    _, results = run_block(function.body, dict(zip(function.parameters, arguments, strict=True)))
    return results


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except ValueError as error:
        return str(error)


@pytest.fixture
def define(tmp_path):
    """Gives the function `f`, with this body, from a real file."""

    def define(body, signature="(a: int, b: int) -> int"):
        path = tmp_path / "sample.py"
        path.write_text(f"{HEADER}def f{signature}:\n{textwrap.indent(body, '    ')}\n")
        return runpy.run_path(str(path), run_name="sample")["f"]

    return define


@pytest.mark.parametrize(
    "body",
    [
        "return +a",
        "return -a + ~b",
        "return +(a < b)",
        "return -(a < b)",
        "return (a < b) + (a < 2)",
        "return a < 0 or b < 0",
        "return a > 0 and b > 0 and a != b",
        "return not (a or b)",
        "return 5 if a and b or a + 1 else 6",
        "if a & 2 or b & 4 and a: return 1\nreturn 2",
        "while a and b > 0:\n b >>= 1\n a += 1\nreturn a",
        "if a and less(7 // a, b): return 1\nreturn 2",
        "return a > 0 or pick(b > 0) == 1",
        "return a % (b | 1) + a // (b | 1)",
        "return 5 < uint(a)",
        "return uint(a) >= uint(b)",
        "return int(uint(a) >> 4)",
        "return int(long(uint(a)) >> 8)",
        "return int((a + (1 << 40)) >> 20)",
        "return a if b else a < 0",
        "a, b = b, a\nreturn a - b",
        "a, b = pair(b)\nreturn a * 3 + b",
        "if a: c = 1\nelse: c = 2\nreturn c",
        "if a: c = LIMIT\nelse: return b\nreturn c",
        "while True:\n c = a\n if c < 3: break\n a >>= 1\nreturn c",
        "while True:\n if a < 3: return a\n a >>= 1",
        "if a: return b\ngive_up()",
        "if a: c = b\nelse: give_up()\nreturn c",
        "if a: return b\nraise ValueError('no')",
        "nothing(a)\nif a: pass\nreturn b",
    ],
)
def test_it_means_what_python_does(define, body):
    function = define(body)
    ir = lowered(function)
    verify(ir)
    for a, b in itertools.product(WORDS, WORDS):
        assert outcome(lambda *given: run(ir, *given)[0], a, b) == outcome(function, a, b)


def assert_rejected(function, reason, constants=(), at_def=False):
    """The error must name the `def` if `at_def`, or a line marked `# here`, or else the last."""
    lines, first = inspect.getsourcelines(function)
    marked = [number for number, line in enumerate(lines) if "# here" in line]
    line = first
    if not at_def:
        line += marked[0] if marked else len(lines) - 1
    with pytest.raises(DialectError) as error:
        lowered(function, constants)
    assert str(error.value).startswith(f"sample.f(), line {line}: ")
    assert reason in str(error.value)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return a or b", "only for bools"),
        ("return a < 0 and b", "only for bools"),
        ("if (a or b) > 1: return 1  # here\nreturn 2", "only for bools"),
        ("if a: return b", "a path ends"),
        ("while a: return b", "a path ends"),
        ("while True:  # here\n if a: break\n return b", "a path ends"),
        ("nothing(a)", "a path ends"),
        ("return", "needs a value"),
        ("return None", "needs a value"),
        ("return a, b", "values: 2, not 1"),
        ("return pair(a)", "values: 2, not 1"),
        ("return pair(a) + 1", "values: 2, not 1"),
        ("c = nothing(a)", "values: 0, not 1"),
        ("a, b, c = pair(a)", "values: 2, not 3"),
        ("a, TABLE[0] = pair(a)", "does not have"),
        ("return less(a)", "arguments: 1, not 2"),
        ("return less(a, b, 1)", "arguments: 3, not 2"),
        ("return less(a, b=b)", "renames no local"),
        ("return less(a, b, other=a)", "renames no local"),
        ("return int(a, 16)", "takes one argument"),
        ("return load(a, b)", "must be a constant"),
        ("return abs(a)", "no low-level function"),
        ("return f(b, a)", "recursion"),
        ("return 0 < a < b", "does not have"),
        ("return a is b", "does not have"),
        ("return a / b", "does not have"),
        ("return a ** 2", "does not have"),
        ("return uint(a) // b", "take only ints"),
        ("return uint(a) % 10", "take only ints"),
        ("return a % uint(b)", "take only ints"),
        ("return int(long(a) // b)", "take only ints"),
        ("return a // 0", "divides by zero"),
        ("return 1 // 0", "has no value"),
        ("return a << 32", "cannot be shifted"),
        ("return a >> -1", "cannot be shifted"),
        ("return a < uint(b)", "an int with a uint"),
        ("return uint(a) == -1", "an int with a uint"),
        ("while a:  # here\n a -= 1\nelse:\n a = 1\nreturn a", "while ... else"),
        ("while a:\n continue", "does not have"),
        ("if a: c = 1\nreturn c", "before it is set"),
        ("while a:\n c = a\n a -= 1\nreturn c", "before it is set"),
        ("c = LIMIT  # here\nLIMIT = 1\nreturn c", "before it is set"),
        ("return unknown", "before it is set"),
        ("return int(a + (1 << 64))", "fits 64 bits"),
        ("return 1.5", "fits 64 bits"),
        ("return 1 << 31", "long does not fit int"),
        ("a += 1 << 40", "long does not fit int"),
        ("return less(long(a), b)", "long does not fit int"),
        ("return 0 if a else long(b)", "long does not fit int"),
        ("c = a < b\nc = 5", "int does not fit bool"),
        ("return True if a else b", "int does not fit bool"),
        ("return pick(a)", "int does not fit bool"),
        ("a = uint(b)", "was first int"),
        ("return a[0]", "only a ptr8"),
        ("return TABLE[-1]", "no end"),
        ("return TABLE + 1", "no number"),
        ("raise ValueError(a)", "constant message"),
    ],
)
def test_a_body_is_rejected(define, body, reason):
    assert_rejected(define(body), reason)


@pytest.mark.parametrize(
    ("signature", "body", "reason"),
    [
        ("(a: int) -> None", "return a", "values: 1, not 0"),
        ("(a: int) -> tuple[int, int]", "return a", "values: 1, not 2"),
        ("(a: int) -> bool", "return a", "int does not fit bool"),
        ("(a: int) -> NoReturn", "return", "cannot return"),
        ("(a: int) -> NoReturn", "if a: give_up()", "a path ends"),
    ],
)
def test_a_signature_is_held_to(define, signature, body, reason):
    assert_rejected(define(body, signature), reason)


@pytest.mark.parametrize(
    ("signature", "reason"),
    [
        ("(a: int = 1) -> int", "no defaults"),
        ("(*a: int) -> int", "only a primitive"),
        ("(a) -> int", "need an annotation"),
        ("(a: float) -> int", "no kind of word"),
    ],
)
def test_a_signature_is_rejected(define, signature, reason):
    assert_rejected(define("return 1", signature), reason, at_def=True)


def test_a_constant_replaces_a_parameter(define):
    assert run(lowered(define("return a - b"), (None, 3)), 10) == [7]


@pytest.mark.parametrize(
    ("constants", "reason"), [((1 << 31,), "does not fit"), ((1, 2, 3), "more constants")]
)
def test_a_wrong_constant_is_rejected(define, constants, reason):
    assert_rejected(define("return a"), reason, constants, at_def=True)


def test_a_keyword_that_renames_a_local_changes_nothing(define):
    assert run(lowered(define("return less(a, b, difference=a)")), 10, 3) == [7]


@pytest.mark.parametrize(
    ("body", "expected"),
    [("return less(a, b)", False), ("give_up()", True), ("return load(32, a)", True)],
)
def test_a_call_knows_its_side_effects(define, body, expected):
    assert call_of(lowered(define(body))).has_side_effects == expected


@pytest.mark.parametrize("package", [kernels, runtime])
def test_all_of_our_own_functions_are_in_the_dialect(package):
    """A module's build lowers only the functions that it uses, so this tries the rest too."""
    functions = []
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not found.name.endswith((".tables", ".primitives")):  # these run on the host
            members = inspect.getmembers(importlib.import_module(found.name), inspect.isfunction)
            functions += [each for _, each in members if each.__module__ == found.name]
    functions = [each for each in functions if each is not layout.operator_number]  # so does this
    assert functions
    for function in functions:
        verify(lowered(function))
