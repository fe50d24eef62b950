"""Built modules that are odd in their text, their size, their compiler or their firmware."""

import functools
import itertools
import os
import re
import subprocess
import sys

import pytest

from fixtrig_compiler.translate import analysed
from fixtrig_tools import cross, project
from fixtrig_tools.building import module
from fixtrig_tools.building.notices import Notices
from fixtrig_tools.device.board import BoardError
from tests_device import fast, qemu
from tests_device.compilers import compiler
from tests_device.fast import Setup, holding, setups
from tests_device.support import script
from tests_host.fast_support import IMPORTS, built, checked, plain
from tests_host.random_forms import Level
from tests_host.random_programs import for_each_program

EACH_BACK_END = pytest.mark.parametrize("setup", setups("m3"), ids=str)
COMPILERS = [(name, release) for name, chip in qemu.CHIPS.items() for release in chip.releases]
# Only built code, or CPython's checks, raise for this.
IS_BUILT = """
try:
    users.square(1 << 20)
except OverflowError:
    print("built")
"""
SQUARE = "def square(a: Int32):\n    a *= a\n    return a\n"

TARGETS = ["t", "x, y", "y, x", "[o.p, x]", "items[x & 1], x", "y, items[y & 1]", "x, x"]
VALUES = ["a + 1, a + 2", "y, x", "o.pair", "swap(x + 1, y)"]
ASSIGNMENTS = """
class Owner:
    p, pair = 0, (41, 52)

@fast
def swap(a: int, b: int):
    return b, a
"""


@pytest.mark.parametrize("setup", setups("m3", "rv32"), ids=str)
def test_every_order_of_chained_and_tuple_assignment(setup):
    chains = [*itertools.permutations(TARGETS, 1), *itertools.permutations(TARGETS, 2)]
    chains += [("t", "x, y", "y, items[y & 1]"), ("x, y", "t", "y, x")]
    # Each chain meets both literal values, and one of the others.
    lines = [
        " = ".join([*chain, value])
        for at, chain in enumerate(chains)
        for value in [*VALUES[:2], VALUES[2 + at % 2]]
    ]
    lines += ["(x, y), t = t = (y, x), 3", "x, (y, x) = y, (x, a)", "x = y = x + y", "(x,) = (y,)"]
    lines += ["x = items[x & 1] = x + 1", "x, y, t = y, a, x", "[x, y] = t = [y, x]"]
    source = f"{IMPORTS}{ASSIGNMENTS}" + "".join(
        f"@fast\ndef f{at}(a: int, x: int, y: int, o, items):\n"
        f"    t = None\n    {line}\n    return t, x, y, o.p, items\n"
        for at, line in enumerate(lines)
    )
    calls = "[getattr(users, 'f%d' % at)(100, 10, 21, users.Owner(), [0, 0]) for at in range({})]"
    calls = calls.format(len(lines))
    expected = eval(calls, {"users": plain(source)})
    assert eval(calls, {"users": checked(source)}) == expected
    with holding(setup, {"users": source}) as board:
        board.run("import users")
        for line, got, right in zip(lines, board.value(calls), expected, strict=True):
            assert got == right, line


@EACH_BACK_END
def test_a_name_is_spelt_as_the_board_spells_it(setup):
    """CPython's parser turns the micro sign into a mu, and MicroPython's does not."""
    source = f"""{IMPORTS}
LONGEST_µs = 9
class Pulse:
    def __init__(self):
        self.width_µs = 5
    def add(self, more_µs):
        return more_µs
    @fast
    def widen_µs(self, by_µs: int = 1):
        self.width_µs += self.add(more_µs=by_µs) + LONGEST_µs
""".replace("\N{GREEK SMALL LETTER MU}", "\N{MICRO SIGN}")
    with holding(setup, {"users": source}) as board:
        board.run("import users\npulse = users.Pulse()\nu = chr(0xB5)")
        board.run("getattr(pulse, 'widen_%ss' % u)(**{'by_%ss' % u: 2})")
        assert board.value("list(pulse.__dict__.items()) == [('width_%ss' % u, 16)]")


@EACH_BACK_END
@pytest.mark.parametrize(
    "start",
    [
        "from fixtrig.fast import *\n@fast",
        "import fixtrig.fast\n@fixtrig.fast.fast",
        "from fixtrig.fast import fast as quick\n@quick",
        "try:\n from fixtrig.fast import fast\nexcept ImportError:\n fast = lambda f: f\n@fast",
        "try:\n from fixtrig.fast import *\nexcept ImportError:\n def fast(f): return f\n@fast",
        "if True:\n from fixtrig.fast import fast\n@fast",
        "from fixtrig.fast import fast\nfrom settings import *\n@fast",
        "from settings import *\n@fast",
    ],
)
def test_however_fast_is_imported_it_is_built_or_named(setup, start):
    users = f"from fixtrig.fast import Int32\n{start}\n{SQUARE}"
    sources = {"settings": "from fixtrig.fast import fast\n", "users": users}
    is_traceable = "fixtrig" in start
    reasons = [unbuilt.reason for unbuilt in analysed(users, "users.py").unbuilt]
    assert ["cannot be traced" in reason for reason in reasons] == ([] if is_traceable else [True])
    with holding(setup, sources) as board:
        assert board.run(f"import users\n{IS_BUILT}") == ("built\n" if is_traceable else "")
        assert board.value("users.square(3)") == 9


@EACH_BACK_END
@pytest.mark.parametrize(
    "rebinding", ["globals()[name] = value", "globals().update({name: value})"]
)
def test_any_name_may_be_rebound_through_globals(setup, rebinding):
    source = f"""{IMPORTS}
def rebind(name, value):
    {rebinding}
@fast
def f(a: int):
    return sin(a), abs(a), ONE
"""
    with holding(setup, {"users": source}) as board:
        assert board.value("__import__('users').f(-1 << 22)") == (-65536, 1 << 22, 65536)
        board.run("import users\nfor name in 'sin', 'abs', 'ONE': users.rebind(name, bool)")
        assert board.value("users.f(-1) == (True, True, bool)")


@pytest.mark.parametrize("setup", setups("m0"), ids=str)
def test_a_palette_of_150_rows_is_a_constant(setup):
    palette = tuple((at, (255 - at, None), at > 9, at << 28) for at in range(150))
    source = f"{IMPORTS}@fast\ndef colour(at: int):\n    return {palette}[at]\n"
    with holding(setup, {"users": source}) as board:
        board.run("import users, micropython\nrows = [0] * 150\ncolour, at = users.colour, 0")
        board.run("""
micropython.heap_lock()
for at in range(150):
    rows[at] = colour(at)
micropython.heap_unlock()
""")
        assert repr(board.value("tuple(rows)")) == repr(palette)


def many_constants(count):
    literals = "".join(f"B{at} = b'constant {at}'\n" for at in range(count))
    function = "def f(a: int):\n    return polar_y(1000, a), b'the last', 1 << 40\n"
    return f"{IMPORTS}{literals}@fast\n{function}"


@pytest.mark.parametrize("setup", setups("m0", "rv32"), ids=str)
def test_600_constants_work(setup):
    with holding(setup, {"users": many_constants(600)}) as board:
        board.run("import users")
        assert board.value("users.f(1 << 22)") == (1000, b"the last", 1 << 40)


@pytest.mark.parametrize(
    ("architecture", "backend", "count", "is_native"),
    [
        ("xtensawin", "viper", 200, True),
        ("xtensawin", "viper", 600, False),
        ("rv32imc", "viper", 600, False),
        ("rv32imc", "llvm", 600, True),
        ("armv6m", "viper", 600, True),
        ("armv6m", "llvm", 600, True),
    ],
)
def test_too_many_constants_leave_bytecode(
    tmp_path, capsys, architecture, backend, count, is_native
):
    """Past 256 for an ESP32, and 512 for RV32, mpy-cross writes broken code."""
    (path := tmp_path / "users.py").write_text(many_constants(count), encoding="utf-8")
    options = module.Options(backend=backend, notices=Notices())
    data = module.build(path, architecture, options=options)
    architecture_number = data[2] >> 2  # in the header, where 0 stands for only bytecode
    assert (architecture_number != 0) == is_native
    notice = re.search(
        r"f stays bytecode.*constants.*; ", " ".join(capsys.readouterr().err.split())
    )
    assert (notice is None) == is_native


FAULTS = {
    "a = a * a": "OverflowError",
    "wide: Int64 = a * a * a * a": "OverflowError",
    "buf[0] = a": "OverflowError",
    "return mul(a * a, 1)": "OverflowError",
    "a = b": "TypeError",
    "buf = b": "TypeError",
    "return buf[a]": "IndexError",
    "for a in range(0, 9, a - 100000): pass": "ValueError",
}
PYTHONS_FAULTS = {
    "return a + b": "TypeError",
    "return a // (a - 100000)": "ZeroDivisionError",
    "return a % (a - 100000)": "ZeroDivisionError",
    "return a << -a": "ValueError",
    "assert a < 0": "AssertionError",
}


def faulty(lines):
    return IMPORTS + "".join(
        f"@fast\ndef faulty{at}(a: Int32, b, buf: Uint8Array):\n    {line}\n"
        for at, line in enumerate(lines)
    )


def pythons_errors(setup):
    with holding(setup, {"users": faulty(PYTHONS_FAULTS)}) as board:
        for at, kind in enumerate(PYTHONS_FAULTS.values()):
            with pytest.raises(BoardError, match=kind) as caught:
                board.run(f"import users\nusers.faulty{at}(100000, None, bytearray(1))")
            yield str(caught.value)


@EACH_BACK_END
def test_an_error_that_python_has_too_is_in_its_words(setup):
    as_typed = Setup("typed", setup.place)
    assert list(pythons_errors(setup)) == list(pythons_errors(as_typed))


@EACH_BACK_END
def test_an_error_names_the_function_and_the_line(setup):
    with holding(setup, {"users": faulty(FAULTS)}) as board:
        for at, (line, kind) in enumerate(FAULTS.items()):
            with pytest.raises(BoardError) as caught:
                board.run(f"import users\nusers.faulty{at}(100000, None, bytearray(1))")
            assert re.search(rf"{kind}: .*faulty{at}\b.*line {4 + 3 * at}: ", str(caught.value)), (
                line
            )
        with pytest.raises(BoardError, match=r"OverflowError: .*Int64"):
            board.run("users.faulty0(100000, None, bytearray(1))")


@pytest.mark.parametrize("setup", setups("other_lists", "other_arrays"), ids=str)
def test_firmware_that_is_not_understood_stops_the_import(setup):
    """The viper back end may instead get by without knowing the layouts."""
    source = f"""{IMPORTS}
@fast
def f(items, buf: Int16Array):
    return [item + buf[-1] for item in items], len(items), len(buf)
"""
    with holding(setup, {"users": source}) as board:
        try:
            board.run("import users\nfrom array import array")
        except BoardError as error:
            assert re.search(r"ImportError: .*firmware.*; ", str(error))
            assert board.value("'users' not in __import__('sys').modules")
        else:
            assert setup.backend == "viper"
            assert board.value("users.f([1, 2], array('h', [5, 6, -7]))") == ([-6, -5], 2, 3)


@pytest.mark.parametrize("setup", setups("m3", "rv32"), ids=str)
def test_all_that_a_built_module_holds_can_be_printed(setup):
    """As help(module) and an editor's list of variables do."""
    source = f"""{IMPORTS}
@fast
def double(a):
    return 2 * a
@fast
def f(owner):
    return double(owner.items[0]), 1, 2
"""
    with holding(setup, {"users": source}) as board:
        board.run("import users\nclass Owner: items = [1 << 30]")
        assert board.value("users.f(Owner())") == (1 << 31, 1, 2)
        assert "'double': <function" in board.value("repr(users.__dict__)")


_DIGESTS = """
import hashlib, pathlib, sys
from fixtrig_tools.building.module import Options, build, portable
path = pathlib.Path(sys.argv[1])
print(hashlib.sha256(portable(path).encode()).hexdigest())
for architecture, backend in ("armv6m", "llvm"), ("armv6m", "viper"), ("rv32imc", "llvm"):
    data = build(path, architecture, options=Options(backend=backend))
    print(hashlib.sha256(data).hexdigest())
"""


def test_the_same_source_builds_the_same_bytes(tmp_path):
    """In other processes, with other hashes of strings, and from other folders."""
    said = set()
    for seed in "12":
        (folder := tmp_path / seed).mkdir()
        (path := folder / "users.py").write_text(script("fast_constructs"), encoding="utf-8")
        command = [sys.executable, "-c", _DIGESTS, path]
        said.add(subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}))
    assert len(said) == 1 and len(said.pop().split()) == 4


def is_too_big(text, chip, release):
    """Up to 1.25, ARMv6-M has no long branch, and says so. A board's own compiler is 1.25."""
    try:
        checker = compiler(release or "1.25")
        cross.compile_source(text.encode(), "a.py", qemu.CHIPS[chip].architecture, checker)
    except cross.CompileError as error:
        assert "too big" in error.output and (release or "1.25") <= "1.25", error.output
        return True
    return False


def without_any_float(program):
    """The M0 has none, and the other chips round them otherwise than CPython."""
    rows = [row for row in program.rows if "float" not in row]
    return program.without_floats()._replace(rows=rows)


@functools.cache
def small_programs():
    """Each with the viper that `--source` writes, and what it must do."""
    programs = []
    for_each_program(
        lambda each: programs.append(without_any_float(each)),
        0,
        12,
        depth=1,
        parts=1,
        highest=Level.INTEGERS,
    )
    return [(program, built(program.source), fast.outcomes(program)) for program in programs]


@pytest.mark.parametrize(("chip", "release"), [*COMPILERS, *((chip, None) for chip in qemu.CHIPS)])
def test_the_viper_that_source_writes_under_each_compiler(chip, release):
    programs = [each for each in small_programs() if not is_too_big(each[1], chip, release)]
    assert len(programs) >= 7
    modules = {f"program{at}": text for at, (_, text, _) in enumerate(programs)}
    with qemu.loaded(
        chip, release, modules=modules | {"fast_trials": script("fast_trials")}
    ) as board:
        for name, (program, _, expected) in zip(modules, programs, strict=True):
            fast.compare(board, program, expected, name)
            board.reset()


@pytest.mark.parametrize("release", [*qemu.CHIPS["m3"].releases, None])
def test_a_long_function_from_source_on_armv7m(release):
    """Up to 1.26.1, a branch of over 4 KB goes astray there. With no gravity, this takes one."""
    source = (project.DATA / "examples/steps/mahony.py").read_text(encoding="utf-8")
    steps = """
mahony = users.Mahony()
for gravity in (0, 0, 0), (300, -200, 16000), (0, 0, 0):
    mahony.update(100, 200, 300, *gravity)
state = mahony.quaternion, mahony.bias, mahony.roll, mahony.pitch, mahony.yaw
"""
    host = {"users": plain(source)}
    exec(steps, host)
    with qemu.loaded("m3", release, modules={"users": built(source)}) as board:
        board.run(f"import users\n{steps}")
        assert board.value("state") == host["state"]
