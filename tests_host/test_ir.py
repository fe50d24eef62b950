"""The IR's printer, verifier and copier, and the order of the compiler's stages."""

import ast
from pathlib import Path

import pytest

import fixtrig_compiler
from fixtrig_compiler import errors
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.copier import copied
from fixtrig_compiler.ir.ops import CHECKED, NEVER, Function
from fixtrig_compiler.ir.printer import show
from fixtrig_compiler.ir.values import BOOL, I32, I64, NONE, OBJECT, Int, Label, Temp, Var
from fixtrig_compiler.ir.verifier import MalformedError, verify
from fixtrig_compiler.passes import pipeline
from tests_host.fast_support import function, optimised_ir


def summing():
    """A function with a loop, a branch, a variable and each sort of operand."""
    ir = Function("total", [Temp(I32)], [OBJECT])
    code, (n,), total = Builder(ir.body), ir.parameters, Var("total", I32)
    code.fail_if(code.compare("eq", n, 0), errors.ZERO_DIVISOR)
    code.set(total, Int(I32, 0))
    loop = code.add(ops.CountedLoop(step=2, results=[Temp(I32)]), Int(I32, 0), n)
    with code.into(loop.body):
        choice = code.branch(code.compare("gt", loop.results[0], 9))
        choice.then.append(ops.Break(loop.label))
        with code.into(choice.otherwise):
            code.set(total, code.arith("add", code.get(total), loop.results[0], CHECKED))
    with code.into(code.branch(code.compare("lt", n, 0)).then):
        code.add(ops.Return(), NONE)
    code.add(ops.Return(), code.boxed(code.get(total)))
    return ir


PRINTED = """\
total(%0: i32):
    %1: bool = Compare eq %0, 0
    If rare %1:
        Fail ZeroDivisionError
    Set total 0
    %2: i32 = Count L0 step=2 0, %0:
        %3: bool = Compare lt 9, %2
        If %3:
            Break L0
        Else:
            %4: i32 = Get total
            %5: i32 = Arith checked add %4, %2
            Set total %5
    %6: bool = Compare lt %0, 0
    If %6:
        Return <None>
    %7: i32 = Get total
    %8: object = Box %7
    Return %8
"""


def test_a_well_formed_function_and_its_text():
    verify(summing())
    assert show(summing()) == PRINTED


@pytest.mark.parametrize("own_variables", [False, True])
def test_a_copy_reads_the_same_but_shares_no_result_or_label(own_variables):
    def parts(ir, name):
        return {getattr(op, name) for op in queries.walk(ir.body) if hasattr(op, name)}

    ir = summing()
    body = copied(ir.body, {}, own_variables=own_variables)
    verify(copy := Function(ir.name, ir.parameters, ir.returns, body))
    assert show(copy) == show(ir) == PRINTED
    assert queries.definitions(copy.body).keys().isdisjoint(queries.definitions(ir.body))
    assert parts(copy, "label").isdisjoint(parts(ir, "label"))
    assert parts(copy, "var").isdisjoint(parts(ir, "var")) == own_variables


WORD, FLAG, THING, LATER = Temp(I32), Temp(BOOL), Temp(OBJECT), Temp(I32)
LABEL = Label()
DEFINE = ops.Get(Var("v", I32), results=[LATER])
USE = ops.Set(Var("v", I32), args=[LATER])
RETURN = ops.Return(args=[WORD])
LEAVE = ops.If([ops.Break(LABEL)], args=[FLAG])
UNDEFINED, MISTYPED = "Set uses a value that may not be defined", "has the wrong types"


def verify_body(body):
    verify(Function("f", [WORD, FLAG, THING], [I32], body))


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ([USE, DEFINE], UNDEFINED),
        ([ops.If([DEFINE], args=[FLAG]), USE], UNDEFINED),
        ([ops.If([DEFINE], [USE], args=[FLAG])], UNDEFINED),
        ([ops.Scope(LABEL, [LEAVE, DEFINE]), USE], UNDEFINED),
        ([ops.CountedLoop(args=[WORD, WORD], results=[LATER]), USE], UNDEFINED),
        ([DEFINE, DEFINE], "Get defines a value again"),
        ([ops.Get(Var("v", I32), results=[WORD])], "Get defines a value again"),
        ([ops.Break(LABEL)], "Break is not last in its block"),
        ([ops.Scope(LABEL), LEAVE], "Break is outside its scope"),
        ([ops.Set(Var("v", I32), args=[Int(I32, 1 << 31)])], "a constant that does not fit"),
        ([ops.Set(Var("v", I64), args=[WORD])], MISTYPED),
        ([ops.Get(Var("v", OBJECT), results=[LATER])], MISTYPED),
        ([ops.If(args=[WORD])], MISTYPED),
        ([ops.CountedLoop(step=0, args=[WORD, WORD], results=[LATER])], MISTYPED),
        ([ops.Arith(NEVER, "add", args=[WORD, Int(I64, 1)], results=[LATER])], MISTYPED),
        ([ops.Arith(NEVER, "add", args=[FLAG, FLAG], results=[Temp(BOOL)])], MISTYPED),
        ([ops.Arith(NEVER, "pow", args=[WORD, WORD], results=[LATER])], MISTYPED),
        ([ops.Compare("lt", args=[WORD, Int(I64, 1)], results=[Temp(BOOL)])], MISTYPED),
        ([ops.Compare("lt", args=[THING, THING], results=[Temp(BOOL)])], MISTYPED),
        ([ops.Convert(NEVER, args=[WORD], results=[LATER])], MISTYPED),
        ([ops.Box(args=[THING], results=[Temp(OBJECT)])], MISTYPED),
        ([ops.Unbox(CHECKED, args=[WORD], results=[LATER])], MISTYPED),
        ([ops.Call(args=[THING, WORD], results=[Temp(OBJECT)])], MISTYPED),
        ([ops.If([ops.Return(args=[THING])], args=[FLAG])], MISTYPED),
        ([ops.Compare("lt", args=[WORD, WORD], results=[LATER])], MISTYPED),
    ],
)
def test_the_verifier_rejects(body, fault):
    with pytest.raises(MalformedError, match=f"^f, line 0: .*{fault}"):
        verify_body([*body, RETURN])


@pytest.mark.parametrize(
    "body", [[], [ops.If([RETURN], args=[FLAG])], [ops.Loop(LABEL, [LEAVE, RETURN])]]
)
def test_every_path_must_end_in_a_jump(body):
    with pytest.raises(MalformedError, match="can reach its end"):
        verify_body(body)


@pytest.mark.parametrize(
    "body",
    [
        [ops.If([DEFINE], [RETURN], args=[FLAG]), USE, RETURN],
        [ops.Loop(LABEL, [DEFINE, LEAVE]), USE, RETURN],
        [ops.If([RETURN], [RETURN], args=[FLAG])],
        [ops.Loop()],
    ],
)
def test_the_verifier_follows_only_the_paths_that_go_on(body):
    verify_body(body)


def test_the_tests_verify_after_every_pass(monkeypatch):
    monkeypatch.setattr(pipeline, "remove_dead_code", lambda ir: ir.body.pop(0))
    with pytest.raises(MalformedError, match="may not be defined"):
        optimised_ir(function("return a + 1"))


# Each may import those on earlier rows, but none beside it.
STAGES = [
    ["errors", "ranges", "mpy", "kernels"],
    ["buffers"],
    ["analysis"],
    ["ir", "checks", "program"],
    ["lowering"],
    ["passes"],
    ["llvm", "viper"],
    ["translate"],
]


def imported_by(path):
    """The dotted path of everything that a file imports, at any depth."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (start + alias.name for alias in node.names)


def test_imports_run_one_way_through_the_stages():
    row = {stage: number for number, stages in enumerate(STAGES) for stage in stages}
    package, seen = Path(fixtrig_compiler.__file__).parent, set()
    for path in set(package.rglob("*.py")) - {package / "__init__.py"}:
        seen.add(stage := path.relative_to(package).with_suffix("").parts[0])
        for name in imported_by(path):
            top, other, *_ = [*name.split("."), ""]
            assert top not in ("fixtrig_tools", "fixtrig_dev"), f"{path} imports {name}"
            assert top != "llvmlite" or stage == "llvm", f"{path} imports {name}"
            if top == package.name and other != stage:
                assert row[other] < row[stage], f"{path} imports {name}"
    assert seen == set(row)


def test_the_maintainers_page_shows_todays_ir():
    page = (Path(__file__).parents[1] / "docs/maintaining.md").read_text(encoding="utf-8")
    source = page.split("```python\n")[1].partition("```")[0]
    assert optimised_ir(source) in page
