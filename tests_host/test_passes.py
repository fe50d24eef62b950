"""Each pass on a small function: where it must act, and where it must not. Boards run the code."""

import re
from functools import partial

import pytest

from fixtrig_compiler.ir import ops, queries
from fixtrig_compiler.ir.values import I32, Int, Temp, Var
from fixtrig_compiler.passes import induction
from fixtrig_compiler.passes.abstract_state import AbstractState, AbstractValue
from fixtrig_compiler.passes.calls_by_name import join_calls
from fixtrig_compiler.passes.dead_code import remove_dead_code
from fixtrig_compiler.passes.duals import lower_duals
from fixtrig_compiler.passes.forget_slots import forget_slots
from fixtrig_compiler.passes.index_checks import hoist_index_checks
from fixtrig_compiler.passes.inline import inline_helpers, inline_kernels
from fixtrig_compiler.passes.roots import insert_roots
from fixtrig_compiler.passes.safepoints import Costs, insert_safepoints
from fixtrig_compiler.passes.simplify import simplify
from fixtrig_compiler.passes.slots import find_slots
from fixtrig_compiler.passes.speculation import speculate_small_ints
from fixtrig_compiler.passes.versioning import version_loops
from fixtrig_compiler.ranges import SMALL, Range
from fixtrig_compiler.translate import analysed, with_llvm
from tests_host.fast_support import IMPORTS, function, optimised_ir
from tests_host.ir_support import after, lowered, on_usual_path, tidy

BUFFERS = "a: Int32, b: Int16Array, c: Int16Array"
add_safepoints = partial(insert_safepoints, costs=Costs(1, lambda _: 100), may_recurse=False)


def is_left_alone(ir, run):
    return after(ir) == after(ir, run)


def speculated(body, parameters="a, b"):
    """A function's IR, as loop versioning gets it."""
    ir = lowered(body, parameters)
    after(ir, tidy, speculate_small_ints, tidy)
    return ir


def arms(text):
    """The rare version of some code, and then the usual one with whatever follows it."""
    rare, usual = re.split(r"(?m)^    Else:\n", text)
    return rare.partition("\n    If rare")[2], usual


# simplify, with its folding rules


@pytest.mark.parametrize(
    ("body", "gone", "present"),
    [
        ("c = a\nd = c\nreturn d", "Get", "Return %"),
        ("c = 6\nreturn c * 7", "Arith", "Return <42>"),
        ("c = 1\nif c: return 2\nreturn 3", "If", "Return <2>"),
        ("if a & 15 > 15: return 1\nreturn 2", "If", "Return <2>"),
        ("for i in range(a & 0): b += 1\nreturn b", "CountedLoop", "Return %"),
        ("c = (a, b)\nd, e = c\nreturn e", "Unpack", "Box"),
        ("return a + 0", "add", "Box"),
        ("return a // 8", "div", "i32 = Arith exact sar %, 3"),
        ("c = 8\nreturn a % c", "mod", "i32 = Arith exact and %, 7"),
        ("return a // ((b & 7) + 1)", "Guard", "Arith exact div"),
        ("if b > 0: return a // b", "Guard", "Arith exact div"),
        ("return a >> (b & 15)", "Guard", "i32 = Arith exact sar"),
        ("return (a & 255) * (b & 255)", "i64", "i32 = Arith exact mul"),
        ("return a < b", "i64", "Compare lt"),
        ("c = a + b\nreturn c", "i64", "i32 = Arith guarded add"),
        ("c: Int32 = a + b\nreturn c", "i64", "i32 = Arith checked add"),
        ("if a < 100:\n c = a + 1\n return c", "Guarded", "i32 = Arith exact add"),
        ("if a < 100:\n c: Int32 = a + 1\n return c", "Convert checked", "i32 = Arith exact add"),
        ("c = sin(a) * 30000\nreturn c", "Guarded", "i32 = Arith exact mul"),
        ("c = a & 255\nreturn c * c", "Evaluate", "i32 = Arith exact mul"),
        ("c = 1 << 14\nreturn sin(c << 8)", "CallDirect", "Return <65536>"),
    ],
)
def test_simplify(body, gone, present):
    ir = lowered(body)
    assert gone in after(ir)
    text = after(ir, simplify, remove_dead_code)
    assert gone not in text and present in text


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("return a // 6", "Arith exact div"),
        ("return a // (b & 7)", "Guard %"),
        ("if b >= 0: return a // b", "Guard %"),
        ("return a // b", "i64 = Arith exact div"),  # the least word over -1 is no word
        ("return a >> b", "Guard %"),
        ("return a * b", "i64 = Arith exact mul"),
        ("return a * b * a", "i64 = Arith guarded mul"),
        ("return (a & 0xFFFF) * (b & 0xFFFF)", "i64 = Arith exact mul"),
        ("c = sin(a) * 32768\nreturn c", "guarded mul"),
        ("c: Int32 = sin(a) * 32768\nreturn c", "checked mul"),
        ("if a > 100:\n c = a + 1\n return c", "guarded add"),
        ("if a < 100: b = 0\nc = a + 1\nreturn c", "guarded add"),
        ("return g.x * 0", "Evaluate"),  # it may be a float, or a list
        ("return g.x + 0", "Evaluate"),
        ("if a & 15 > 14: return 1\nreturn 2", "If %"),
        ("c = 1\nif a: c = 2\nreturn c", "Get c"),
        ("c = 1\nwhile a:\n a -= c\n c = 2", "Get c"),
        ("c = 0\nreturn div(1, c)", "CallDirect"),  # it raises when it runs
    ],
)
def test_what_simplify_must_keep(body, kept):
    assert kept in after(lowered(body), tidy, tidy)


@pytest.mark.parametrize(
    ("value", "word", "count"),
    [("a * b", "mul", 1), ("sin(a)", "CallDirect", 1), ("g.x", "GetAttr", 2)],
)
def test_simplify_shares_arithmetic_but_not_what_may_run_code(value, word, count):
    ir = lowered(f"return {value}, {value}")
    assert after(ir).count(word) == 2
    assert after(ir, simplify).count(word) == count


# strength_reduction


@pytest.mark.parametrize(
    ("call", "form"),
    [
        ("mul(a & 255, b & 0xFFFF)", "fitting_product"),
        ("mul(a, b & 0xFFF)", "small_factor"),
        ("mul(a, b)", "q16_product"),
        ("mulq(a, b, 24)", "fine_product"),
        ("div(a, 3 * ONE)", "by_constant"),
        ("from_steps(a, 360)", "few_steps"),
        ("mulq(a, b, b)", "mulq"),
        ("mulq(a, b, 31)", "mulq"),
        ("div(a, b)", "div"),
        ("div(a, 0)", "div"),
        ("from_steps(a, b)", "from_steps"),
        ("from_steps(a, 0)", "from_steps"),
    ],
)
def test_a_call_takes_the_shortest_form_that_its_ranges_allow(call, form):
    ir, name = lowered(f"return {call}"), call.partition("(")[0]
    assert re.search(rf"CallDirect \S*\.{name} ", after(ir, simplify))
    assert re.search(
        rf"CallDirect \S*\b{form}\b", after(ir, partial(simplify, reduce_strength=True))
    )


@pytest.mark.parametrize("in_method_calls", [False, True])
def test_a_form_among_a_methods_arguments(in_method_calls):
    shorten = partial(simplify, reduce_strength=True, in_method_calls=in_method_calls)
    assert ("q16_product" in after(lowered("g.put(mul(a, b))"), shorten)) == in_method_calls


# dead_code


@pytest.mark.parametrize(
    ("body", "word", "is_dead"),
    [
        ("c = a ^ b", "xor", True),
        ("c = a ^ b\nd = c | 1\ne = d", "xor", True),
        ("c = sin(a)", "CallDirect", True),
        ("c = [a, b]", "MakeList", True),
        ("if a < b: c = 1", "If", True),
        ("c = a ^ b\nreturn c", "xor", False),
        ("c: Int32 = a + b", "checked add", False),
        ("c = g.x + 1", "Evaluate", False),
        ("c = a // b", "Evaluate", False),
        ("c = div(a, b)", "CallDirect", False),
        ("c = g.x", "GetAttr", False),
        ("pass", "Unbox checked", False),
        ("while True: pass", "Loop", False),
    ],
)
def test_dead_code_goes_unless_it_may_raise_or_act(body, word, is_dead):
    ir = lowered(body)
    assert word in after(ir, simplify)
    assert (word not in after(ir, remove_dead_code)) == is_dead


@pytest.mark.parametrize(
    ("value", "parameters"), [("a * b * a", "a: Int32, b: Int32"), ("a + b", "a: Int64, b: Int64")]
)
def test_a_guard_stays_once_a_comparison_has_relied_on_it(value, parameters):
    """The fast path knows the answer, but only because its arithmetic has not overflowed."""
    ir = lowered(f"return {value} > 0x7FFFFFFFFFFFFFFF", parameters)
    assert "Evaluate" in after(ir, tidy, tidy)


# inline

HELPER = "@fast\ndef helper(x: Int32, y: Int32 = 1):\n if x: return x ^ 77\n return y\n"


def inliner(is_sparing=False):
    helper = lowered("if x: return x ^ 77\nreturn y", "x: Int32, y: Int32 = 1")
    tidy(helper)
    return partial(inline_helpers, helpers=lambda _: helper, is_sparing=is_sparing)


@pytest.mark.parametrize("call", ["helper(a, b)", "helper(y=b, x=a)", "g.put(helper(a, b))"])
def test_a_helper_is_inlined_for_as_long_as_its_name_is_not_rebound(call):
    text = after(lowered(f"return {call}", before=HELPER), inliner())
    rare, usual = arms(text)
    assert "Is %, <the function of line 3>" in text
    assert " Call " in rare and "77" not in rare
    assert " Call " not in usual and "xor %, 77" in usual
    assert text.count("Return") == 1


@pytest.mark.parametrize("call", ["helper(a)", "other(a, b)", "g.put(helper(a, b))"])
def test_a_call_that_is_not_inlined(call):
    assert is_left_alone(lowered(f"return {call}", before=HELPER), inliner(is_sparing=True))


def test_dead_code_takes_the_scope_of_an_inlined_helper():
    ir = lowered("return helper(a, b)", before=HELPER)
    assert "Scope" in after(ir, inliner())
    assert not re.search("Scope|Break", after(ir, remove_dead_code))


@pytest.mark.parametrize(
    ("helper", "is_inlined"),
    [
        ("@fast\ndef helper(x: int): return x ^ 77", True),
        ("@traced\n@fast\ndef helper(x: int): return x ^ 77", False),
        ("@fast\ndef helper(x: int): yield x ^ 77", False),
        ("@fast\ndef helper(x: int):\n try: return x ^ 77\n finally: g()", False),
        ("@fast\ndef helper(x: int):\n" + " g(x)\n" * 200 + " return x ^ 77", False),
    ],
    ids=["small", "wrapped", "a generator", "with a try", "large"],
)
def test_which_helpers_the_pipeline_inlines(helper, is_inlined):
    text = optimised_ir(f"{IMPORTS}{helper}\n@fast\ndef f(a: int): return helper(a)\n")
    assert (", 77" in text) == is_inlined


def test_a_kernel_is_inlined_unless_it_is_among_a_methods_arguments():
    ir = lowered("return sin(a)")
    assert "CallDirect" in after(ir)
    text = after(ir, inline_kernels)
    assert "CallDirect" not in text and "ReadTable" in text
    assert is_left_alone(lowered("g.put(sin(a))"), inline_kernels)


# speculation, versioning and duals


def test_an_operand_is_taken_for_a_small_int_behind_a_guard():
    ir = speculated("return a.x + b")
    assert {op.limits for op in on_usual_path(ir, ops.Split)} == {SMALL}
    assert on_usual_path(ir, ops.Guard) and not on_usual_path(ir, ops.Evaluate)
    text = after(ir)
    assert "i32 = Arith exact add" in text and "Evaluate (_ + _)" in text
    assert text.count("GetAttr") == 1


@pytest.mark.parametrize("body", ["return a + b", "return g.x, g.y", "return g.x + 0.5"])
def test_code_that_needs_no_guard(body):
    assert "Guard" not in after(speculated(body, "a: Int32, b: Int32"))


def versions(body, parameters="a, b"):
    """The fast version of a function's loop, and the general one."""
    ir = speculated(f"{body}\nreturn a", parameters)
    after(ir, version_loops, tidy, tidy)
    outer, fast = on_usual_path(ir, ops.Loop)
    assert outer.is_versioned
    return fast, outer.body[-1]


def kinds_in(scope):
    return {type(op) for op in queries.walk(scope.body)}


@pytest.mark.parametrize("loop", ["for i in range(9): a += b", "while a < 99: a += b"])
def test_a_loop_gets_a_version_that_keeps_its_objects_unboxed(loop):
    fast, general = versions(loop)
    assert ops.Arith in kinds_in(fast)
    assert kinds_in(fast).isdisjoint({ops.Split, ops.Unbox, ops.Box, ops.Join, ops.Evaluate})
    assert ops.Evaluate in kinds_in(general) and ops.Guarded not in kinds_in(general)


@pytest.mark.parametrize(
    ("body", "restarts"), [("a += b\n c[i] = 1", True), ("c[i] ^= 1\n a += b", False)]
)
def test_a_failed_guard_restarts_its_round_only_if_that_has_had_no_effect(body, restarts):
    fast, _ = versions(f"for i in range(9):\n {body}", "a, b, c: Int16Array")
    (guarded,) = (op for op in queries.walk(fast.body) if isinstance(op, ops.Guarded))
    assert isinstance(guarded.fallback[-1], ops.Break) == restarts
    assert any(isinstance(op, ops.Evaluate) for op in guarded.fallback) != restarts


@pytest.mark.parametrize(
    ("body", "parameters"),
    [
        ("for i in range(9): a += b", "a: Int32, b: Int32"),
        ("for i in range(9): a = g(a + 1)", "a, b"),
        ("for i in range(9):\n try: a += b\n except E: pass", "a, b"),
        ("for i in range(9):\n" + " a += b\n" * 200, "a, b"),
    ],
    ids=["words already", "with a call", "with a try", "large"],
)
def test_a_loop_that_gets_no_second_version(body, parameters):
    assert is_left_alone(speculated(f"{body}\nreturn a", parameters), version_loops)


def test_a_back_end_sees_no_operation_that_takes_a_dual_apart():
    ir = speculated("c = a + b\nif c: c = c * a\nd: Int32 = c\nreturn c, d")
    assert "Join" in after(ir) and "UnboxDual" in after(ir)
    assert not re.search("Join|Narrow|UnboxDual", after(ir, lower_duals))


# index_checks


@pytest.mark.parametrize(
    ("body", "unchecked"),
    [
        ("for i in range(a): b[i] = c[i + 1]", 2),
        ("for i in range(9): b[i] = c[i + a]", 2),
        ("for i in range(a): b[i] = c[i] ^ c[b[i]]", 3),  # all but the one at b[i]
    ],
)
def test_indices_that_go_up_by_ones_are_checked_before_the_loop(body, unchecked):
    text = after(lowered(body, BUFFERS), tidy, tidy, hoist_index_checks)
    rare, usual = arms(text)
    assert "Length b" in text and "Length c" in text
    assert "Store b" in rare and "is_within" not in rare
    assert usual.count("is_within") == unchecked


@pytest.mark.parametrize(
    "body",
    [
        "for i in range(a): b[2 * i] = c[2 * i]",
        "for i in range(a): b[i + i] = c[i + i]",
        "for i in range(a): b[a - i] = c[a - i]",
        "for i in range(a, 0, -1): b[i] = c[i]",
        "for i in range(a):\n b[i] = c[i]\n g()",  # which may resize them
        "for i in range(a):\n b[i] = c[i]\n b = c",
        "for i in range(9):\n b[a] = c[a]\n a += 2",
        "while a:\n b[a] = c[a]\n a += 1",
    ],
)
def test_indices_that_are_checked_each_time(body):
    after(ir := lowered(body, BUFFERS), tidy, tidy)
    assert is_left_alone(ir, hoist_index_checks)


# safepoints


@pytest.mark.parametrize(
    ("body", "polls", "loops"),
    [
        ("return a", 0, 0),
        ("for i in range(100): a ^= i", 0, 1),
        ("for i in range(5000): a ^= i", 1, 1),  # just once, before it
        ("while True: pass", 1, 1),
        ("while a: a >>= 1", 1, 1),
        ("while a:\n a >>= 1\n if a & 1: continue\n b[0] = 1", 1, 1),
        ("for i in range(3): g()", 1, 1),
        ("for i in range(a): a ^= i", 1, 2),  # in strips
        ("for i in range(len(b)): a ^= b[i]", 1, 2),
        ("for i in b: a ^= i", 1, 2),
        ("for i in range(1 << 30): a ^= i", 1, 2),
        ("for i in range(1000):\n for j in range(1000): a ^= j", 1, 2),
    ],
)
def test_a_loop_polls_if_it_may_be_long(body, polls, loops):
    text = after(lowered(f"{body}\nreturn a", BUFFERS), tidy, tidy, add_safepoints)
    assert (text.count("Poll\n"), text.count("Loop ")) == (polls, loops)


def test_a_strips_inner_loop_pays_nothing_for_polling():
    text = after(lowered("for i in range(a): b ^= i\nreturn b"), tidy, tidy, add_safepoints)
    inner = re.search(r"\n {12}.*CountedLoop .*\n((?: {16}.*\n)+)", text)[1]
    assert "xor" in inner and not re.search("Fuel|Poll", inner)


def test_indices_are_checked_again_after_each_safepoint():
    ir = lowered("for i in range(a): b[i] = c[i]", BUFFERS)
    text = after(ir, tidy, tidy, add_safepoints, hoist_index_checks)
    assert text.index(" Loop ") < text.index("Poll") < text.index("Length b")
    assert "Poll" not in text[text.index("Length b") :]


def test_a_recursions_safepoint_does_not_part_a_tuple_from_its_return():
    ir = lowered("if a: return a, b\nreturn b")
    text = after(ir, tidy, partial(add_safepoints, may_recurse=True))
    assert (text.count("ChangeDepth 1"), text.count("ChangeDepth -1")) == (1, 2)
    assert len(queries.consumed_at_once(ir.body, ops.MakeTuple, ops.Return)) == 1


# calls_by_name, slots and forget_slots


@pytest.mark.parametrize(
    ("body", "is_joined"),
    [
        ("return a.put(b, 1)", True),
        ("return a.put(g())", False),  # which may replace the method
        ("return a.put(item=b)", False),
        ("return a.put(*b)", False),
        ("c, d = a.get()\nreturn c", False),  # its tuple may be on the stack
    ],
)
def test_a_lookup_is_joined_to_its_call_if_nothing_comes_between(body, is_joined):
    text = after(lowered(body, "a, b"), tidy, join_calls)
    assert ("CallByName" in text) == is_joined
    assert ("GetMethod" in text) != is_joined


def with_slots(body, is_hot=True):
    ir = speculated(body)
    after(ir, partial(find_slots, is_hot=is_hot, has_threads=False), tidy)
    return ir


@pytest.mark.parametrize(
    ("body", "searches"),
    [
        ("return a.x + a.x", 1),
        ("a.x += 1", 1),
        ("return a.x + a.y", 2),
        ("return a.x + b.x", 2),
        ("return a.x, b(), a.x", 2),
        ("if b is None: b = a.x\nreturn a.x, b", 2),
        ("return a.__class__", 0),
    ],
)
def test_uses_of_a_name_share_a_slot_until_any_python_runs(body, searches):
    assert len(on_usual_path(with_slots(body), ops.FindSlot)) == searches


@pytest.mark.parametrize(
    ("body", "is_lifted"),
    [
        ("b += a.x", True),
        ("a.x += a.items[i]", True),
        ("b += GAIN", True),
        ("b += a.x\n g()", False),
        ("a = a.next", False),
    ],
)
def test_a_quiet_loop_keeps_a_slot_from_round_to_round(body, is_lifted):
    ir = with_slots(f"for i in range(9):\n {body}\nreturn a, b")
    assert "FindSlot" in after(ir)
    assert (on_usual_path(ir, ops.FindSlot) == []) == is_lifted


@pytest.mark.parametrize("threads", ["import _thread", "from _thread import allocate_lock", ""])
def test_a_program_with_threads_finds_its_slots_in_every_round(threads):
    source = function("for i in range(9):\n b += a.x\nreturn b", "a, b", before=f"{threads}\n")
    module = analysed(source, "users.py")
    (ir,) = with_llvm([module], "armv6m").functions.values()
    assert bool(on_usual_path(ir, ops.FindSlot)) == bool(threads)


def test_no_slot_is_forgotten_between_a_call_and_its_unpacking():
    ir = speculated("for i in range(9):\n b += a.x\n if i & 1: b, c = g()\nreturn b")
    find_slots(ir, is_hot=True, has_threads=False)
    assert "Set slot" in after(ir, forget_slots).partition("Unpack")[2]
    assert queries.consumed_at_once(ir.body, ops.Call, ops.Unpack)


@pytest.mark.parametrize("body", ["return GAIN", "if b is None: return a.x"])
def test_a_function_that_no_loop_calls_gets_fewer_fast_paths(body):
    assert on_usual_path(with_slots(body), ops.FindSlot)
    assert not on_usual_path(with_slots(body, is_hot=False), ops.FindSlot)


@pytest.mark.parametrize(
    ("body", "runs_python"),
    [("a.x += b", "Evaluate"), ("while b is not None: a.x = a.y", "Poll")],
)
def test_a_slot_is_forgotten_after_any_python(body, runs_python):
    forgetting = re.compile(rf"{runs_python}.*\n(.*Split.*\n)? *Set slot\S* 0\n")
    ir = speculated(body)
    find_slots(ir, is_hot=True, has_threads=False)
    assert not forgetting.search(after(ir, add_safepoints))
    assert forgetting.search(after(ir, forget_slots))


# roots


@pytest.mark.parametrize(
    ("body", "roots"),
    [
        ("return g.x, g.y", 0),
        ("return g.x + h()", 1),
        ("return g.x, h()", 1),
        ("c = [a]\nwhile a: a -= c[0]", 1),
        ("c = g()\nif a: c = h()\nreturn c", 2),
    ],
)
def test_an_object_that_is_held_for_long_is_kept_in_the_frame(body, roots):
    assert after(lowered(body), tidy, insert_roots).count("Root") == roots


# induction and abstract_state


def outer_loop(ir):
    return next(op for op in queries.walk(ir.body) if isinstance(op, ops.Loop))


@pytest.mark.parametrize(
    ("loop", "change"),
    [
        ("for i in range(100): a += 3", Range(0, 300)),
        ("for i in range(0, 100, 10): a -= 1", Range(-10, 0)),
        ("for i in range(100): a += b[i]", Range(-3_276_800, 3_276_700)),
        ("for i in range(100):\n if b[i]: a += 2\n else: a -= 1", Range(-100, 200)),
        ("for i in range(100): a *= 3", None),
        ("for i in range(100): a = 3 - a", None),
        ("for i in range(100):\n a += 1\n if b[i]: a = i", None),
        ("for i in range(100):\n for j in range(100): a += 1", None),
        ("while b[0]: a += 1", None),
    ],
)
def test_how_far_a_loop_can_move_a_variable(loop, change):
    after(ir := lowered(f"{loop}\nreturn a", BUFFERS), tidy)
    changes = {var.name: span for var, span in induction.total_changes(outer_loop(ir)).items()}
    assert changes.get("a") == change


@pytest.mark.parametrize(("rounds", "overflow"), [(65535, "exact"), (65537, "checked")])
def test_a_sum_is_unchecked_only_while_it_cannot_overflow(rounds, overflow):
    """65,536 times the least item is the least word."""
    ir = lowered(f"t: Int32 = 0\nfor i in range({rounds}): t += b[i]\nreturn t", BUFFERS)
    assert f"i32 = Arith {overflow} add" in after(ir, tidy, tidy)


def test_where_paths_meet_only_what_holds_on_both_is_known():
    same, different, one_sided = (Var(name, I32) for name in "abc")
    before = AbstractState({same: AbstractValue(Int(I32, 7), Range(7, 7))})
    left, right, tested = before.copy(), before.copy(), Temp(I32, Range(0, 99))
    left.ranges[tested] = Range(0, 9)
    left.variables[different] = left.variables[one_sided] = AbstractValue(tested, Range(0, 99))
    right.variables[different] = AbstractValue(Int(I32, -5), Range(-5, -5))
    joined = before.join([right, left])
    assert joined.variables == {
        same: before.variables[same],
        different: AbstractValue(None, Range(-5, 9)),
    }
    assert joined.range(tested) == Range(0, 99)


@pytest.mark.parametrize(
    ("line", "at_head"),
    [
        ("c = a & 15", Range(0, 20)),
        ("c = a", Range(-(1 << 31), (1 << 31) - 1)),
        ("", Range(20, 20)),
    ],
)
def test_at_a_loops_head_a_variable_has_what_any_round_gives_it(line, at_head):
    ir = lowered(f"c = 20\nwhile g(c):\n a = g()\n a: Int32 = a\n {line}")
    after(ir, simplify)
    variable = next(op.var for op in ir.body if isinstance(op, ops.Set) and op.var.name == "c")
    state = AbstractState({variable: AbstractValue(Int(I32, 20), Range(20, 20))})
    state.widen(outer_loop(ir))
    assert state.variables[variable].range == at_head
