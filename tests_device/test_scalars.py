"""Every function declared for the bench gives the host's bits on every board, without the heap."""

import json
import random

import numpy as np
import pytest

from fixtrig import ONE, TURN, sin
from fixtrig_tools.bench.calls import SCALARS
from fixtrig_tools.bench.measure_calls import import_as_f
from tests_device.targets import BOARDS, TARGETS, CPython, on_both, script
from tests_device.wide_arguments import WRAPPING
from tests_host.inputs import INT_MAX, INT_MIN, word
from tests_host.lanes import sweep

# With more arguments there are more combinations, so fewer of these are used.
EDGES = [INT_MIN, INT_MAX, 0, -1, 512, 511, -(1 << 30), 1 << 30, 1, ONE, -ONE, -512]
EDGES_BY_ARITY = {1: 12, 2: 8, 3: 4, 4: 3}
FAST_BOARDS = ["m0_frozen", "unix"]


def cases_of(module):
    return [case for case in SCALARS if case.name.rpartition(".")[0] == module]


@pytest.mark.parametrize("module", sorted({case.name.rpartition(".")[0] for case in SCALARS}))
@pytest.mark.parametrize("where", BOARDS)
def test_same_bits_as_the_host_and_no_allocation(target, where, module):
    pool_size, turns = (48, 1) if where == "pico" else (200, 10 if where == "m0_loaded" else 50)
    rng = random.Random(0)
    words = json.dumps(EDGES + [word(rng) for _ in range(pool_size)])
    host = CPython()
    on_both(target, host, f"{script('scalars')}\nimport json\nwords = json.loads('{words}')")

    for case in cases_of(module):
        limits = [(kind.legal[0], kind.legal[-1], kind.zero_is_legal) for kind in case.kinds]
        setup = f"""
{import_as_f(case.name)}
first = [pool_for(words, *limits) for limits in {limits}]
edges = every_combination([pool[:{EDGES_BY_ARITY[len(limits)]}] for pool in first])
def pools(turn):
    return [pool_for(varied(words, turn), *limits) for limits in {limits}] if turn > 0 else first
def batch(turn):
    return edges if turn < 0 else shuffled(pools(turn), turn)
"""
        if case.name == "text.from_str":
            setup += "from fixtrig.text import to_str\n"
            setup += "def batch(turn): return [[to_str(a, a % 9) for a in pools(turn)[0]]]"
        on_both(target, host, setup)
        sums = f"[checksum(f, batch(turn)) for turn in range(-1, {turns})]"
        assert target.value(sums) == host.value(sums), case.name

        if module != "text":
            columns = "[list(edge) + more for edge, more in zip(edges, batch(turn))]"
            if module == "doom":
                columns = f"with_small_results(f, {columns})"
            allocated = f"sum(bytes_allocated(f, {columns}) for turn in range({min(turns, 5)}))"
            assert target.value(allocated) == 0, case.name


def test_each_turn_brings_new_inputs():
    host, rng = CPython(), random.Random(0)
    host.run(f"{script('scalars')}\nwords = {EDGES + [word(rng) for _ in range(200)]}")
    seen = host.value("{w for turn in range(50) for w in varied(words, turn)}")
    assert len(seen) > 5000
    assert (min(seen), max(seen)) == (INT_MIN, INT_MAX)


@pytest.mark.parametrize("where", FAST_BOARDS)
def test_the_allocation_check_can_fail(target):
    target.run(script("scalars"))
    with pytest.raises(Exception, match="MemoryError"):
        target.run("bytes_allocated(lambda a: a << 70, [[1]])")


@pytest.mark.parametrize("where", FAST_BOARDS)
def test_every_input_of_the_small_domains(target):
    host = CPython()
    on_both(target, host, script("scalars"))
    domains = {"asin": range(-ONE, ONE + 1), "acos": range(-ONE, ONE + 1)}
    domains |= {c.name: c.kinds[0].legal for c in SCALARS if len(c.kinds[0].legal) < ONE}
    for name, domain in domains.items():
        on_both(target, host, import_as_f(name))
        sums = f"[checksum(f, [{domain}[at : at + 500]]) for at in range(0, {len(domain)}, 500)]"
        assert target.value(sums) == host.value(sums), name


@pytest.mark.parametrize("where", FAST_BOARDS)
def test_sine_at_every_angle(target):
    target.run("""
from fixtrig import sin

@micropython.viper
def weighted_sum(start: int, count: int, f) -> int:
    total = 0
    for at in range(count):
        total += int(f(start + at)) * (at + at + 1)
    return total & 0x3FFFFFFF
""")
    count = 1 << 20
    sines = sweep(sin, np.arange(TURN)).reshape(-1, count)
    expected = (sines @ np.arange(1, 2 * count, 2)) & 0x3FFFFFFF
    got = [target.value(f"weighted_sum({at}, {count}, sin)") for at in range(0, TURN, count)]
    assert got == list(expected)


@pytest.mark.parametrize("where", TARGETS)
def test_what_is_not_an_int_raises_type_error(target, where):
    arities = {case.name: len(case.kinds) for case in SCALARS if case.name != "text.from_str"}
    arities["text.to_str"] = 2
    target.run(f"""
import fixtrig.doom, fixtrig.fixed, fixtrig.powers, fixtrig.text
accepted = []
for name, arity in {arities}.items():
    f = eval("fixtrig." + name)
    for at in range(arity):
        for bad in ["1", None] + {"[]" if where.startswith("m0") else "[1.57, 2.0]"}:
            try:
                f(*[bad if i == at else 1 for i in range(arity)])
                accepted.append((name, at, bad))
            except TypeError:
                pass
""")
    assert target.value("accepted") == []


@pytest.mark.parametrize("where", BOARDS)
def test_errors_are_the_hosts(target):
    calls = """
        fixed.div(1,0) fixed.muldiv(1,1,0) fixed.sqrt(-1) from_steps(1,0) to_steps(1,-1)
        fixed.mulq(1,1,31) powers.log(0) powers.log2(-1) powers.log10(0) powers.pow(-1,1)
        text.from_str('1,5') text.from_str(b'16384') text.from_str('1°') text.from_str(1)
        text.to_str(1,-1) doom.finesine(10240) doom.finesine(-1) doom.finecosine(8192)
        doom.finetangent(4096) doom.finetangent(-1) doom.tantoangle(2049) doom.tantoangle(-1)
    """
    host = CPython()
    source = """
import fixtrig.doom, fixtrig.fixed, fixtrig.powers, fixtrig.text
def error(call):
    try:
        eval("fixtrig." + call)
    except Exception as raised:
        return type(raised).__name__, str(raised).split(" ", 1)[1]
"""
    on_both(target, host, source)
    errors = f"[error(call) for call in {calls.split()}]"
    assert None not in host.value(errors)
    assert target.value(errors) == host.value(errors)


@pytest.mark.parametrize("where", TARGETS)
def test_an_argument_past_32_bits_raises_unless_it_wraps(target):
    target.run(script("wide_arguments"))
    assert target.value(f"faults({WRAPPING})") == []


@pytest.mark.parametrize("where", ["m0_loaded", *FAST_BOARDS])
def test_what_was_linked_outlives_a_collection(target):
    calls = "[cos(12345), acos(-777), polar_x(True, 0), polar_x(1 << 30, 999), mul(1 << 30, 3)]"
    host = CPython()
    on_both(target, host, "from fixtrig import *\nfrom fixtrig.fixed import mul")
    target.run("""
import gc
gc.collect()
junk = None
try:
    while True:  # write over each block that is free
        junk = junk, -1
except MemoryError:
    junk = None
""")
    assert target.value(calls) == host.value(calls)


@pytest.mark.parametrize("where", ["cpython", *FAST_BOARDS])
def test_an_angle_may_have_any_size(target):
    rng = random.Random(0)
    huge = [word(rng) << rng.choice([0, 0, 1, 20, 32, 33, 70]) for _ in range(150)]
    target.run(f"words = {huge}")
    in_doom = ["doom.sin", "doom.cos", "doom.from_angle", "doom.to_angle"]
    for name in ["sin", "cos", "tan", "wrap", *in_doom]:
        target.run(import_as_f(name))
        period = 1 << 32 if name.startswith("doom") else TURN
        assert target.value(f"all(f(a) == f(a % {period}) for a in words)"), name
