"""Built code against the same source as plain Python, on every board and under every compiler."""

import contextlib
import itertools
import json
import random

import pytest

from fixtrig._compiler import library
from fixtrig_tools import project
from fixtrig_tools.bench.calls import SCALARS
from fixtrig_tools.bench.kinds import word
from fixtrig_tools.bench.measure_calls import host_function
from fixtrig_tools.device import cross
from fixtrig_tools.device.session import ready_board
from tests_device import fast, qemu, targets
from tests_device.compilers import compiler
from tests_device.support import script
from tests_host.fast_support import IMPORTS, built, checked
from tests_host.inputs import EDGES

PLACES = [*qemu.CHIPS, "pico", "unix"]
COMPILERS = [(name, release) for name, chip in qemu.CHIPS.items() for release in chip.releases]


@contextlib.contextmanager
def holding(place, sources, folder):
    """A board that can import these modules, built as `fixtrig build` builds them for it."""
    modules = {name: built(source, wide=place == "unix") for name, source in sources.items()}

    def compiled(architecture):
        return {
            f"{name}.mpy": cross.compile_source(text.encode(), name, architecture)
            for name, text in modules.items()
        }

    if place == "unix":
        for name, text in modules.items():
            (folder / f"{name}.py").write_text(text, encoding="utf-8")
        running = targets.unix(f"{project.LIBRARY.parent}:{folder}")
    elif place == "pico":
        running = ready_board(files=compiled)
    else:
        running = qemu.loaded(place, modules=modules)
    with running as board:
        yield board


def compare_all(board, programs):
    for name, program in programs.items():
        fast.compare(board, name, *program)
    assert sum(len(expected) for _, expected in programs.values()) >= 3 * len(programs)


@pytest.mark.parametrize("place", PLACES)
def test_random_programs(place, tmp_path):
    """All of them run the first program, and each has further ones of its own."""
    first = 100 * PLACES.index(place)
    own = [range(first + start, first + start + 4) for start in (1, 5, 9)]
    for seeds in [[0]] if place == "pico" else [[0], *own]:  # as many as an M0 has room for
        programs = {f"program{seed}": fast.trials(seed, 2 if seed else 4) for seed in seeds}
        sources = {name: source for name, (source, _) in programs.items()}
        with holding(place, sources, tmp_path) as board:
            compare_all(board, programs)


@pytest.mark.parametrize(("chip", "release"), [*COMPILERS, *((chip, None) for chip in qemu.CHIPS)])
def test_the_viper_that_source_writes_under_each_compiler(chip, release):
    """Up to 1.25, ARMv6-M has no long branch, so each module here has one small function."""
    programs, modules = {}, {}
    for seed in range(14):
        source, expected = fast.trials(seed, functions=1, calls=8, depth=1, blocks=1)
        text = fast.portable(source)
        try:
            checker = compiler(release or "1.25")
            cross.compile_source(text.encode(), "a.py", qemu.CHIPS[chip].architecture, checker)
        except cross.CompileError as error:
            assert "too big" in error.output and (release or "1.25") <= "1.25"
            continue
        programs[f"program{seed}"], modules[f"program{seed}"] = (source, expected), text
    assert len(programs) >= 7
    with qemu.loaded(chip, release, modules=modules) as board:
        compare_all(board, programs)


def calls_to_expand():
    """Each function that expands, with unknown arguments, and each short form at its limits."""
    for case in SCALARS:
        if library.is_expanded(f"fixtrig.{case.name}", len(case.kinds)):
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


@pytest.mark.parametrize("place", ["m3", "unix"])
def test_an_expansion_gives_what_the_call_does(place, tmp_path):
    source, calls = f"import fixtrig.doom, fixtrig.powers\n{IMPORTS}", list(calls_to_expand())
    for at, (name, arguments) in enumerate(calls):
        call = f"fixtrig.{name}({', '.join(arguments)})"
        source += f"@fast\ndef f{at}(a: int, b: int, c: int):\n    return {call}\n"
    rows = hard_rows()
    attempt = """
def attempt(function, *arguments):
    try:
        return function(*arguments)
    except (ValueError, ZeroDivisionError) as error:
        return type(error).__name__
"""
    host = {}
    exec(attempt, host)
    with holding(place, {"calls": source}, tmp_path) as board:
        board.run(f"import calls, json\n{attempt}\nrows = json.loads({json.dumps(rows)!r})")
        for at, (name, arguments) in enumerate(calls):
            given = eval(f"lambda a, b, c: [{', '.join(arguments)}]")
            expected = [host["attempt"](host_function(name), *given(*row)) for row in rows]
            got = board.value(f"[attempt(calls.f{at}, *row) for row in rows]")
            assert got == expected, (name, arguments)


def test_the_cases_hold_on_cpython():
    assert checked(script("fast_cases")).faults() == []


@pytest.mark.parametrize("place", PLACES)
def test_indices_buffers_resizes_and_the_heap(place, tmp_path):
    on_host = checked(script("fast_cases")).Filter()
    with holding(place, {"cases": script("fast_cases")}, tmp_path) as board:
        board.run("""
import cases, gc
def weigh(step):
    before = gc.mem_alloc()
    result = step(999)
    return gc.mem_alloc() - before, result
""")
        assert board.value("cases.faults()") == []
        assert board.value("weigh(cases.Filter().step)") == (0, on_host.step(999))
        if place == "pico":
            board.run(f"{script('interrupted')}\none, other = cases.Filter(), cases.Filter()")
            calls = "lambda: one.step(-20), lambda: other.step(999)"
            on_hosts = [type(on_host)(), type(on_host)()]
            for host, x, count in zip(
                on_hosts, (-20, 999), board.value(f"interrupt({calls}, 5)"), strict=True
            ):
                for _ in range(count):
                    host.step(x)
            assert board.value("[one.level, other.level]") == [host.level for host in on_hosts]
