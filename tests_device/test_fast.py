"""Built code against the same source as plain Python: each back end, on each board."""

import functools
import itertools
import json
import random
import re
import sys
import time
from unittest import mock

import pytest

from fixtrig_compiler.translate import analysed
from fixtrig_tools.bench.calls import SCALARS
from fixtrig_tools.bench.kinds import word
from fixtrig_tools.bench.measure_calls import host_function
from fixtrig_tools.device.board import BoardError
from tests_device.fast import SETUPS, Setup, ask, holding, setups, try_program
from tests_device.support import script
from tests_host.fast_support import IMPORTS, checked, plain
from tests_host.inputs import EDGES
from tests_host.random_programs import for_each_program

# The modules of cases in on_board/. fast_expect.py says what a case is.
TOPICS = ["order", "integers", "buffers", "guards", "constructs", "runtime", "everyday"]
TOPICS += ["names", "corners", "operators"]
TOPICS += ["instances", "properties", "subscripts", "special", "callees", "isinstance"]
TOPICS += ["builtins", "inlining", "methods", "slots", "resuming"]
# CPython has no soft callbacks, and its classes change in other ways.
BOARD_TOPICS = ["shrinking", "callbacks", "classes"]
HELPERS = ["sibling", "neighbour", "meddling"]  # built modules that the cases import
OTHER_FIRMWARE = setups("newest", "repr_c")
PROGRAMS = 6  # for each setup. `make fuzz` tries many more.


def on_cpython(topic, load):
    """What each case yields."""
    expect = plain(script("fast_expect"))
    expect.backend = "typed" if load is plain else None
    with mock.patch.dict(sys.modules, fast_expect=expect):
        for helper in HELPERS:
            sys.modules[f"fast_{helper}"] = load(script(f"fast_{helper}"))
        sys.modules["fast_edges"] = plain(script("fast_edges"))
        cases = load(script(f"fast_{topic}"))
        sys.modules[cases.__name__] = cases
        return {name: expect.observed(cases, name) for name in expect.cases(cases)}


@functools.cache
def on_a_board(topic, setup):
    """What each case yields, or else its traceback."""
    names = ["fast_expect", f"fast_{topic}"]
    for name in names:  # it grows
        imported = re.findall(r"^ *(?:from|import) (fast_\w+)", script(name), re.M)
        names += sorted(set(imported) - set(names))
    with holding(setup, {name: script(name) for name in names}) as board:
        board.run("import gc\ngc.threshold(8192)")  # or an M0's heap has no gap for the code
        if "import doom" in script(f"fast_{topic}"):  # nor for the largest tables, after the code
            board.run("import fixtrig.doom")
        board.run(f"import fast_expect as expect, fast_{topic} as cases\ngc.threshold(-1)")
        board.run(f"expect.backend = {setup.backend!r}")
        observed = {}
        for name in board.value("expect.cases(cases)"):
            try:
                observed[name] = ask(board, f"expect.observed(cases, {name!r})")
            except BoardError as error:
                observed[name] = error.traceback
        return observed


def assert_alike(observed, as_typed):
    assert observed.keys() == as_typed.keys() and observed
    faults = []
    for name, got in observed.items():
        if tracebacks := [text for text in (got, as_typed[name]) if isinstance(text, str)]:
            faults.append(f"{name}: {tracebacks[0]}")
        elif got != as_typed[name]:
            pairs = enumerate(itertools.zip_longest(got, as_typed[name]))
            at, (ours, typed) = next((at, pair) for at, pair in pairs if pair[0] != pair[1])
            faults.append(f"{name} yields at {at}:\n{ours}, but as typed:\n{typed}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("topic", [*TOPICS, *BOARD_TOPICS, *HELPERS, "cases", "loops", "holding"])
def test_the_cases_are_built(topic):
    """Or else they would compare bytecode with itself."""
    module = analysed(script(f"fast_{topic}"), f"fast_{topic}.py")
    assert module.functions and not module.unbuilt


@pytest.mark.parametrize("topic", TOPICS)
def test_the_cases_on_cpython(topic):
    assert_alike(on_cpython(topic, checked), on_cpython(topic, plain))


def assert_alike_in_each(topic, some_setups):
    """One test takes all of a topic's setups, since many share a build, or a run as typed."""
    for setup in some_setups:
        try:
            assert_alike(on_a_board(topic, setup), on_a_board(topic, Setup("typed", setup.place)))
        except Exception as error:
            error.add_note(f"in {setup}")
            raise


@pytest.mark.parametrize("topic", TOPICS + BOARD_TOPICS)
def test_the_cases(topic):
    assert_alike_in_each(topic, SETUPS + OTHER_FIRMWARE)


_READING_AN_ITEM_TWICE = f"""{IMPORTS}
@fast
def sweep(grid, steps):
    total = drift = 0
    for step in steps:
        total += grid[total % 3, 1]
        grid[1, total & 1] += step.size
        drift += step.size
        grid[2, 1] = total & 15
    return total, drift
"""


@pytest.mark.parametrize("setup", SETUPS, ids=str)
def test_the_end_of_a_loop_is_not_taken_for_an_item(setup):
    """A guard that read the type of that null pointer would crash an M0 or RV32."""
    with holding(setup, {"users": _READING_AN_ITEM_TWICE}) as board:
        board.run("import users")
        assert ask(board, "[users.sweep(None, e) for e in ([], iter(()))]") == [(0, 0), (0, 0)]


def classes_of_each_size(sizes):
    """A module whose `make_3` makes an instance with three attributes, and so on."""
    source = IMPORTS
    for size in sizes:
        stores = "".join(f"        self.field_{at * size} = first + {at}\n" for at in range(size))
        source += f"@fast\nclass Of{size}:\n    def __init__(self, first):\n{stores}"
        source += f"@fast\ndef make_{size}(first):\n    return Of{size}(first)\n"
    return source


@pytest.mark.parametrize("setup", setups("m3"), ids=str)
def test_instances_of_each_size_have_their_attributes_in_the_same_order(setup):
    sizes = range(1, 21)

    def attributes(setup):
        with holding(setup, {"sized": classes_of_each_size(sizes)}) as board:
            board.run(f"import sized\nmakers = [getattr(sized, 'make_%d' % n) for n in {sizes}]")
            board.run("made = [make(first) for make in makers for first in range(3)]")
            board.run("for instance in made[2::3]: instance.later = None")
            return board.value("[list(instance.__dict__.items()) for instance in made]")

    assert attributes(setup) == attributes(Setup("typed", setup.place))


@pytest.mark.parametrize("setup", SETUPS + OTHER_FIRMWARE, ids=str)
def test_random_programs(setup):
    """Each setup has programs of its own."""
    count = PROGRAMS if setup in SETUPS else PROGRAMS // 2
    for_each_program(lambda program: try_program(program, [setup]), str(setup), count)


def calls_to_expand():
    """Each function that expands, with unknown arguments, and each short form at its limits."""
    for case in SCALARS:
        if case.name.partition(".")[0] not in ("doom", "text") or ".fixed_" in case.name:
            yield case.name, list("abc"[: len(case.kinds)])
    narrow = ["b >> 14", "b >> 15", "b >> 20", "b & 0xFFFF"]
    for b in [*narrow, "a", "1", "-3", "37837", "65536", "-65537", "500000", "1 << 29"]:
        yield "fixed.mul", ["a", b]
        yield "fixed.mul", ["a >> 16", b]
        yield from (("fixed.mulq", ["a", b, q]) for q in ("1", "8", "26", "30"))
    yield from (("fixed.mulq", ["a", "b", str(q)]) for q in range(31))
    for unit in (1, 2, 7, 360, 4096, 6732, 44100, 46341, 1920000, 1 << 24):
        yield "from_steps", ["a", str(unit)]
        yield "fixed.div", ["a", str(unit)]


def hard_rows():
    """Edges, any words, and products near to where a short form must give up, or near a tie."""
    rng = random.Random(0)
    rows = [[a, b, rng.choice(EDGES)] for a, b in itertools.product(EDGES[::2], EDGES[1::3])]
    rows += [
        [word(rng), word(rng), rng.choice([word(rng), rng.randrange(31)])] for _ in range(150)
    ]
    for bits in [*range(44, 61), *range(44, 61), *range(30)]:
        a = rng.randrange(1 << max(0, bits - 31), 1 << min(31, bits + 1)) + (bits > 30)
        b = (1 << bits) // a + rng.randint(-1, 1) * rng.choice([1, 40000])
        if bits < 30:
            a, b = (2 * rng.randrange(999) + 1) << bits // 2, 1 << (bits - bits // 2)
        rows.append([min(a, EDGES[-2]) * rng.choice([1, -1]), min(b, (1 << 31) - 1), 0])
    return rows


_ATTEMPT = """
def attempt(function, *arguments):
    try:
        return function(*arguments)
    except (ValueError, ZeroDivisionError) as error:
        return type(error).__name__
"""


@functools.cache
def results_on_the_host():
    """Of each of calls_to_expand(), for each of hard_rows()."""
    attempt, rows, results = plain(_ATTEMPT).attempt, hard_rows(), []
    for name, arguments in calls_to_expand():
        given = eval(f"lambda a, b, c: [{', '.join(arguments)}]")
        results.append([attempt(host_function(name), *given(*row)) for row in rows])
    return results


@pytest.mark.filterwarnings("ignore:.*saturated:RuntimeWarning")
@pytest.mark.parametrize("setup", [*setups("m3", "unix"), Setup("llvm", "m0")], ids=str)
def test_an_expansion_gives_what_the_call_does(setup):
    source, calls = f"import fixtrig.doom, fixtrig.powers\n{IMPORTS}", list(calls_to_expand())
    for at, (name, arguments) in enumerate(calls):
        call = f"fixtrig.{name}({', '.join(arguments)})"
        source += f"@fast\ndef f{at}(a: int, b: int, c: int):\n    return {call}\n"
    with holding(setup, {"calls": source}) as board:
        board.run(f"import calls, json\n{_ATTEMPT}")
        board.run(f"rows = json.loads({json.dumps(hard_rows())!r})")
        for at, expected in enumerate(results_on_the_host()):
            got = board.value(f"[attempt(calls.f{at}, *row) for row in rows]")
            assert got == expected, calls[at]


def test_indices_buffers_and_resizes_on_cpython():
    assert checked(script("fast_cases")).faults() == []


@pytest.mark.parametrize("setup", SETUPS + setups("pico"), ids=str)
def test_indices_buffers_resizes_and_the_heap(setup):
    on_host = checked(script("fast_cases")).Filter()
    with holding(setup, {"cases": script("fast_cases")}) as board:
        board.run("""
import cases, gc
def weigh(step):
    before = gc.mem_alloc()
    result = step(999)
    return gc.mem_alloc() - before, result
""")
        assert board.value("cases.faults()") == []
        assert board.value("weigh(cases.Filter().step)") == (0, on_host.step(999))
        if setup.place == "pico":
            board.run(f"{script('interrupted')}\none, other = cases.Filter(), cases.Filter()")
            calls = "lambda: one.step(-20), lambda: other.step(999)"
            on_hosts = [type(on_host)(), type(on_host)()]
            for host, x, count in zip(
                on_hosts, (-20, 999), board.value(f"interrupt({calls}, 5)"), strict=True
            ):
                for _ in range(count):
                    host.step(x)
            assert board.value("[one.level, other.level]") == [host.level for host in on_hosts]


def stop_with_ctrl_c(board, code):
    """Start some code, press Ctrl-C while it runs, and expect `KeyboardInterrupt`."""
    board.start(code)
    time.sleep(0.5)
    board._transport.serial.write(b"\x03")  # `interrupt` is too hasty for an emulator
    with pytest.raises(BoardError, match="KeyboardInterrupt"):
        board.finish()


@pytest.mark.parametrize("setup", setups("pico"), ids=str)
def test_a_loop_never_locks_the_user_out(setup):
    rounds, total = 30_000, 0  # enough to poll
    for count in range(rounds, 0, -1):
        total = (total * 3 + count) & 0xFFFF
    with holding(setup, {"loops": script("fast_interrupts")}) as board:
        board.run("import loops")
        for name in ("idle", "calling_for_ever", "for_hours"):
            board.run("state = loops.State()")
            while not board.value("state.has_started"):  # or else Ctrl-C came too soon to tell
                stop_with_ctrl_c(board, f"loops.{name}(state)")
        for work in ("light_work", "heavy_work"):  # by the emulated clock
            assert board.value(f"loops.longest_wait_us(loops.{work})") < 15_000
        assert board.value(f"loops.in_a_hard_interrupt({rounds})") == (total, 0)
