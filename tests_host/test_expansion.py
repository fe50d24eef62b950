"""What the compiler takes a file's names to mean: `fast`, constants and the library's calls."""

import ast
import random
import re

import pytest

from fixtrig_compiler.analysis import library
from fixtrig_compiler.passes.library_ranges import result_range
from fixtrig_compiler.ranges import Range
from fixtrig_compiler.translate import analysed
from fixtrig_tools.bench.calls import SCALARS
from fixtrig_tools.bench.kinds import word
from fixtrig_tools.bench.measure_calls import host_function
from tests_host.fast_support import built, function, optimised_ir


@pytest.mark.parametrize(
    ("start", "is_ours"),
    [
        ("from fixtrig.fast import *\n@fast", True),
        ("import fixtrig.fast\n@fixtrig.fast.fast", True),
        ("from fixtrig.fast import fast as quick\n@quick", True),
        ("try: from fixtrig.fast import fast\nexcept ImportError: fast = abs\n@fast", True),
        ("try: from fixtrig.fast import *\nexcept:\n def fast(f): return f\n@fast", True),
        ("from fixtrig.fast import fast\nfrom settings import *\n@fast", True),
        ("def fast(f): return f\n@fast", False),
    ],
)
def test_a_function_is_built_however_fast_was_imported(start, is_ours):
    module = analysed(f"{start}\ndef f(a): return a + 1\n", "users.py")
    assert [facts.node.name for facts in module.functions] == ["f"] * is_ours


@pytest.mark.parametrize(
    ("before", "call", "is_expanded"),
    [
        ("", "sin", True),
        ("", "abs", True),
        ("import fixtrig as ft", "ft.sin", True),
        ("from fixtrig import cos as wave", "wave", True),
        ("from fixtrig import powers; ln = powers.log", "ln", True),
        ("@fast\ndef helper(a): return a + 1", "helper", True),
        ("def helper(a): return a + 1", "helper", False),
        ("def sin(a): return 7", "sin", False),
        ("sin = abs", "sin", False),
        ("from settings import *", "sin", False),
        ("def rebind():\n global sin\n sin = abs", "sin", False),
        ("import fixtrig\nfixtrig.sin = abs", "fixtrig.sin", False),
        ("def abs(a): return 7", "abs", False),
    ],
)
def test_a_name_is_expanded_however_it_came_unless_it_is_rebound(before, call, is_expanded):
    ir = optimised_ir(function(f"return {call}(a)", "a: int", before + "\n"))
    # The call that stands behind an inlined helper's guard is further in.
    assert bool(re.search(r"^    %\d+: object = Call(Method|ByName)? ", ir, re.M)) != is_expanded


@pytest.mark.parametrize(
    ("before", "is_folded"),
    [
        ("N = const(2)", True),
        ("M = const(1)\nN = const(M + 1)", True),
        ("N: Final = 2", True),
        ("N: Final[int] = to_int(div(4, 2))", True),
        ("import typing\nN: typing.Final = 2", True),
        ("N = 2", False),
        ("N: Final = 2\ndef change():\n global N\n N = 3", False),
    ],
)
def test_constant_arguments_are_folded(before, is_folded):
    ir = optimised_ir(function("return from_degrees(120) + div(3, 10) * N", "", before + "\n"))
    assert (f"Return <{round(2**24 / 3) + 2 * round(0.3 * 2**16)}>" in ir) == is_folded
    assert ("GetGlobal N" in ir) != is_folded
    assert "CallKernel" not in ir


def test_a_built_file_imports_only_public_names():
    calls = (f"fixtrig.{c.name}({', '.join('a' * len(c.kinds))})" for c in SCALARS)
    # Among a method's arguments, viper calls the library, where elsewhere it has a copy.
    # Outside a loop, so many calls would all be left as they are typed.
    body = "; ".join(f"b.append({call}); b[0] = {call}" for call in calls)
    source = function(f"while a: {body}")
    tree = ast.parse(built(f"import fixtrig.doom, fixtrig.powers, fixtrig.text\n{source}"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    paths = [f"{node.module}.{alias.name}" for node in imports for alias in node.names]
    ours = [path for path in paths if path.startswith("fixtrig") and not path.endswith("*")]
    assert len(ours) > 8
    assert all(map(library.public, ours))


@pytest.mark.parametrize("case", SCALARS, ids=lambda case: case.name)
def test_the_range_that_the_compiler_assumes_holds_each_result(case):
    path, rng = f"fixtrig.{case.name}", random.Random(0)
    expands = case.name.partition(".")[0] not in ("doom", "text") or ".fixed_" in case.name
    assert (path in library.KERNELS) == expands
    for _ in range(500 * expands):
        row = [v if kind.allows(v := word(rng)) else kind.draw(rng) for kind in case.kinds]
        result = host_function(case.name)(*row)
        assert result_range(path, [Range(value, value) for value in row]).holds(result), row
        wider = [Range(value, value).join(Range(other := word(rng), other)) for value in row]
        assert result_range(path, wider).holds(result), (row, wider)
