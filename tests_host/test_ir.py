"""The tools of the IR, such as its printer and verifier; the pipeline; the stages' order."""

import ast
from pathlib import Path

import pytest

import fixtrig_compiler
from fixtrig_compiler import errors
from fixtrig_compiler.analysis.group import Group
from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.builder import Builder
from fixtrig_compiler.ir.copier import copied
from fixtrig_compiler.ir.liveness import live_across
from fixtrig_compiler.ir.ops import CHECKED, GUARDED, NEVER, Function
from fixtrig_compiler.ir.printer import show
from fixtrig_compiler.ir.rewriter import Rewriter
from fixtrig_compiler.ir.values import BOOL, I32, I64, NONE, OBJECT, Int, Label, Temp, Var
from fixtrig_compiler.ir.verifier import MalformedError, verify
from fixtrig_compiler.operators import IntOperator, Predicate, PythonOperator
from fixtrig_compiler.passes import catalogue, dead_code
from fixtrig_compiler.passes.pipeline import Pass, Pipeline, optimised
from fixtrig_compiler.passes.safepoints import Costs
from fixtrig_compiler.translate import analysed
from tests_host.fast_support import function, optimised_ir


def summing():
    """A function with a loop, a branch, a variable and each kind of operand."""
    ir = Function("total", [Temp(I32)], [OBJECT])
    code, (n,), total = Builder(ir.body), ir.parameters, Var("total", I32)
    code.fail_if(code.compare(Predicate.EQ, n, 0), errors.ZERO_STEP)
    code.set(total, Int(I32, 0))
    loop = code.add(ops.CountedLoop(step=2, results=[Temp(I32)]), Int(I32, 0), n)
    with code.into(loop.body):
        choice = code.branch(code.compare(Predicate.GT, loop.results[0], 9))
        choice.then.append(ops.Break(loop.label))
        with code.into(choice.otherwise):
            code.set(total, code.arith(IntOperator.ADD, code.get(total), loop.results[0], CHECKED))
    with code.into(code.branch(code.compare(Predicate.LT, n, 0)).then):
        code.add(ops.Return(), NONE)
    code.add(ops.Return(), code.boxed(code.get(total)))
    return ir


PRINTED = """\
total(%0: i32):
    %1: bool = Compare eq %0, 0
    If rare %1:
        Fail ValueError
    Set total 0
    %2: i32 = CountedLoop L0 step=2 0, %0:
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
GUARD, UNGUARDED = ops.Guard(args=[FLAG]), "is outside any Guarded"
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
        ([ops.Guarded([GUARD, DEFINE], [USE])], UNDEFINED),
        ([ops.Guarded([GUARD, DEFINE]), USE], UNDEFINED),
        ([ops.Try([DEFINE], [USE])], UNDEFINED),
        ([ops.Guarded(), GUARD], UNGUARDED),
        ([ops.Arith(GUARDED, IntOperator.ADD, args=[WORD, WORD], results=[LATER])], UNGUARDED),
        ([DEFINE, DEFINE], "Get defines a value again"),
        ([ops.Get(Var("v", I32), results=[WORD])], "Get defines a value again"),
        ([ops.Break(LABEL)], "Break is not last in its block"),
        ([ops.Scope(LABEL), LEAVE], "Break is outside its scope"),
        ([ops.Set(Var("v", I32), args=[Int(I32, 1 << 31)])], "a constant that does not fit"),
        ([ops.Set(Var("v", I64), args=[WORD])], MISTYPED),
        ([ops.Get(Var("v", OBJECT), results=[LATER])], MISTYPED),
        ([ops.If(args=[WORD])], MISTYPED),
        ([ops.CountedLoop(step=0, args=[WORD, WORD], results=[LATER])], MISTYPED),
        ([ops.Arith(NEVER, IntOperator.ADD, args=[WORD, Int(I64, 1)], results=[LATER])], MISTYPED),
        ([ops.Arith(NEVER, IntOperator.ADD, args=[FLAG, FLAG], results=[Temp(BOOL)])], MISTYPED),
        ([ops.Arith(NEVER, PythonOperator.POWER, args=[WORD, WORD], results=[LATER])], MISTYPED),
        ([ops.Compare(Predicate.LT, args=[WORD, Int(I64, 1)], results=[Temp(BOOL)])], MISTYPED),
        ([ops.Compare(Predicate.LT, args=[THING, THING], results=[Temp(BOOL)])], MISTYPED),
        ([ops.Convert(NEVER, args=[WORD], results=[LATER])], MISTYPED),
        ([ops.Box(args=[THING], results=[Temp(OBJECT)])], MISTYPED),
        ([ops.Unbox(CHECKED, args=[WORD], results=[LATER])], MISTYPED),
        ([ops.Split(None, args=[THING], results=[LATER])], MISTYPED),
        ([ops.Join(args=[WORD, THING, FLAG], results=[Temp(OBJECT)])], MISTYPED),
        ([ops.Call(args=[THING, WORD], results=[Temp(OBJECT)])], MISTYPED),
        ([ops.If([ops.Return(args=[THING])], args=[FLAG])], MISTYPED),
        ([ops.Compare(Predicate.LT, args=[WORD, WORD], results=[LATER])], MISTYPED),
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
        [ops.Guarded([GUARD, DEFINE], [RETURN]), USE, RETURN],
    ],
)
def test_the_verifier_follows_only_the_paths_that_go_on(body):
    verify_body(body)


def test_the_tests_verify_after_every_pass(monkeypatch):
    monkeypatch.setattr(dead_code, "remove_dead_code", lambda ir: ir.body.pop(0))
    with pytest.raises(MalformedError, match="may not be defined"):
        optimised_ir(function("return a + 1"))


def test_a_rewriter_with_no_rules_changes_nothing():
    ir = summing()
    Rewriter().rewrite(ir.body)
    assert show(ir) == PRINTED


def test_a_rewriter_replaces_an_operation_at_any_depth_and_keeps_its_line():
    class Subtracting(Rewriter):
        def visit_arith(self, op):
            self.add(ops.Arith(op.overflow, IntOperator.SUB, results=op.results), *op.args)

    def only_arith(ir):
        (op,) = (op for op in queries.walk(ir.body) if isinstance(op, ops.Arith))
        return op

    ir = summing()
    only_arith(ir).line = 7
    Subtracting().rewrite(ir.body)
    assert show(ir) == PRINTED.replace("checked add", "checked sub")
    assert only_arith(ir).line == 7


def marker(name):
    """An operation that a test can tell by its name."""
    return ops.GetGlobal(name)


@pytest.mark.parametrize(
    ("act", "names"),
    [
        (lambda code: None, "acd"),
        (Rewriter.take_next, "ad"),
        (Rewriter.drop_rest, "a"),
        (lambda code: code.visit_instead([marker("x"), marker("y")]), "axycd"),
        (lambda code: code.add(ops.Return()), "a"),
    ],
    ids=["remove", "take_next", "drop_rest", "visit_instead", "jump"],
)
def test_what_a_rewriter_can_do_in_place_of_an_operation(act, names):
    class Acting(Rewriter):
        def visit_poll(self, op):
            act(self)

    block = [marker("a"), ops.Poll(), marker("c"), marker("d")]
    Acting().rewrite(block)
    assert "".join(op.name for op in block if isinstance(op, ops.GetGlobal)) == names


def test_a_rewriter_knows_when_it_is_in_a_rare_arm_or_a_method_call():
    rare, in_method_call = [], []

    class Noting(Rewriter):
        def visit_get_global(self, op):
            if self.is_rare:
                rare.append(op.name)
            if self.in_method_call:
                in_method_call.append(op.name)

    Noting().rewrite(
        [
            ops.If([marker("a"), ops.Scope(body=[marker("b")])], [marker("c")], rare=True),
            ops.GetMethod("outer"),
            ops.GetMethod("inner"),
            ops.If([marker("d")]),
            ops.CallMethod(),
            marker("e"),
            ops.CallMethod(),
            marker("f"),
        ]
    )
    assert (rare, in_method_call) == (["a", "b"], ["d", "e"])


X, Y = Var("x", I32), Var("y", I32)
YIELD = ops.Yield(args=[NONE])


def read(variable):
    return ops.Get(variable, results=[Temp(I32)])


def write(variable):
    return ops.Set(variable, args=[Int(I32, 0)])


@pytest.mark.parametrize(
    ("body", "live"),
    [
        ([read(X), YIELD, read(Y)], {Y}),
        ([YIELD, write(X), read(X)], set()),
        ([DEFINE, YIELD, USE], {LATER}),
        ([YIELD, DEFINE, USE], {DEFINE.var}),
        ([YIELD, ops.If([write(X)], [read(Y)], args=[FLAG]), read(X)], {FLAG, X, Y}),
        ([YIELD, ops.Guarded([GUARD, write(X)], [read(Y)]), read(X)], {FLAG, X, Y}),
        ([ops.If([YIELD, RETURN], args=[FLAG]), read(X)], {WORD}),
        ([ops.Scope(LABEL, [YIELD, LEAVE, write(X)]), read(X)], {FLAG, X}),
        ([ops.Loop(body=[read(X), write(Y), read(Y), YIELD])], {X}),
        ([ops.Loop(body=[read(X), ops.Loop(LABEL, [LEAVE, read(Y), YIELD])])], {FLAG, X, Y}),
        ([ops.Try([YIELD, write(X)], [read(X)])], {X}),  # it may be thrown into
        ([ops.Try([], [read(X)]), YIELD], set()),
    ],
)
def test_what_is_live_across_a_yield(body, live):
    assert set(live_across(Function("f", [], [], body))[YIELD]) == live


def test_what_is_live_from_a_handler_on():
    inner = ops.Try([read(Var("in_body", I32))], [write(Y)])
    outer = ops.Try([inner, read(Y)], [read(X)])
    live = live_across(Function("f", [], [], [outer, RETURN]))
    assert set(live[inner]) == set(live[outer]) == {X, WORD}


SAFEPOINTS = catalogue.insert_safepoints(Costs(1, lambda op: 100))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (SAFEPOINTS, catalogue.HOIST_INDEX_CHECKS),
        (SAFEPOINTS, catalogue.LOWER_COUNTED_LOOPS),
        (catalogue.inline_helpers(is_sparing=False), SAFEPOINTS),
        (catalogue.HOIST_INDEX_CHECKS, catalogue.LOWER_COUNTED_LOOPS),
        (catalogue.short_forms(in_method_calls=True), catalogue.INLINE_KERNELS),
        (catalogue.short_forms(in_method_calls=True), catalogue.ROOTS),
        (catalogue.SIMPLIFY, catalogue.ROOTS),
        (catalogue.inline_helpers(is_sparing=False), catalogue.SPECULATE),
        (catalogue.VERSION_LOOPS, catalogue.LOWER_DUALS),
        (catalogue.LOWER_DUALS, catalogue.ROOTS),
    ],
    ids=lambda each: each.name,
)
def test_a_pipeline_refuses_passes_in_the_wrong_order(first, second):
    Pipeline([first], [second], largest_helper=0)
    message = f"^{second.name} may not run before {first.name}$"
    with pytest.raises(ValueError, match=message):
        Pipeline([second], [first], largest_helper=0)
    with pytest.raises(ValueError, match=message):
        Pipeline([], [first, second, catalogue.DEAD_CODE, first], largest_helper=0)


def test_not_followed_by_names_only_passes_that_exist():
    passes = [each for each in vars(catalogue).values() if isinstance(each, Pass)]
    passes += [SAFEPOINTS, catalogue.inline_helpers(True), catalogue.short_forms(True)]
    assert {name for each in passes for name in each.not_followed_by} <= {p.name for p in passes}


def test_an_observer_sees_the_function_after_lowering_and_after_each_pass():
    names, texts = [], []

    def observe(name, ir):
        names.append(name)
        texts.append(show(ir))

    pipeline = Pipeline([catalogue.SIMPLIFY], [catalogue.DEAD_CODE, catalogue.SIMPLIFY], 0)
    module = analysed(function("c: Int32 = 6\nreturn c * 7"), "users.py")
    (ir,) = optimised(Group([module]), pipeline, observe=observe).values()
    assert names == ["lower", "simplify", "dead-code", "simplify"]
    assert pipeline.names == ["lower", "simplify", "dead-code"]
    assert ["Arith" in text for text in texts] == [True, False, False, False]
    assert ["Set c" in text for text in texts] == [True, True, False, False]
    assert texts[-1] == show(ir)


# Each may import those on earlier rows, but none beside it.
STAGES = [
    ["bytecode", "operators"],
    ["errors", "ranges", "mpy", "kernels"],
    ["buffers"],
    ["analysis"],
    ["ir", "checks", "program"],
    ["lowering", "products"],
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


def test_the_compilers_page_shows_todays_ir():
    page = (Path(__file__).parents[1] / "docs/compiler.md").read_text(encoding="utf-8")
    source = page.split("```python\n")[1].partition("```")[0]
    assert optimised_ir(source) in page
