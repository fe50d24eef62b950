"""The modules of one build on a board: with their runtime, without it, and among another's."""

import itertools

import pytest

from fixtrig_tools import cli
from fixtrig_tools.device.board import BoardError
from tests_device import fast, qemu
from tests_host.command import files_in, write

EACH_CHIP = pytest.mark.parametrize("chip", ["m0", "rv32"])
UNITS = """from fixtrig.fast import const, fast

GAIN = const({gain})
{before}

@fast
def scale(a: int) -> int:
    return a * {gain} + GAIN


class Point:
    @fast
    def __init__(self, a):
        {stores}

    @fast
    def both(self):
        return self.x, self.y + {gain}
"""
MOTOR = """import units
from fixtrig.fast import fast
from units import GAIN, Point, scale


@fast
def step(a):
    point = Point(a)
    x, y = point.both()
    return [scale(a), units.scale(a + 1), GAIN, units.GAIN, x, y, point.x + {offset}]
"""
# In the second, `scale` is on the same line and `Point` stores its attributes in another order.
# In the third, another function has the line that `scale` had.
BUILDS = [
    {"gain": 3, "offset": 0, "before": "", "stores": "self.x = a; self.y = 2"},
    {"gain": 5, "offset": 1, "before": "", "stores": "self.y = 2; self.x = a"},
    {
        "gain": 7,
        "offset": 2,
        "before": "\n\n@fast\ndef decoy(a: int) -> int:\n    return 0",
        "stores": "self.x = a; self.y = 2",
    },
]


def built(chip, build):
    sources = {"units": UNITS.format(**build), "motor": MOTOR.format(**build)}
    return fast.mpys(sources, qemu.CHIPS[chip].architecture, "llvm")


def runtime_of(files):
    (name,) = (name for name in files if "_fast_" in name)
    return name


def step_of(a, units, motor):
    """What `step` gives, with the two modules from these builds."""
    gain = units["gain"]
    return [a * gain + gain, (a + 1) * gain + gain, gain, gain, a, 2 + gain, a + motor["offset"]]


@EACH_CHIP
def test_modules_from_two_builds_give_right_results(chip):
    for units, motor in itertools.product(BUILDS, repeat=2):
        first, second = built(chip, units), built(chip, motor)
        assert (runtime_of(first) == runtime_of(second)) == (units is motor)
        with qemu.loaded(chip, files=first | second | {"units.mpy": first["units.mpy"]}) as board:
            board.run("import motor")
            assert fast.ask(board, "[motor.step(a) for a in (10, -4)]") == [
                step_of(a, units, motor) for a in (10, -4)
            ]


@EACH_CHIP
@pytest.mark.parametrize("stray", ["units.mpy", "motor.mpy"])
def test_a_module_without_its_runtime_says_to_build_again(chip, stray):
    first, second = built(chip, BUILDS[0]), built(chip, BUILDS[1])
    missing = runtime_of(first).removesuffix(".mpy")
    with qemu.loaded(chip, files=second | {stray: first[stray]}) as board:
        for _ in range(2):  # a second try must not get through
            with pytest.raises(BoardError, match=f"ImportError: .*{missing}.*build again"):
                board.run("import motor")


@EACH_CHIP
@pytest.mark.parametrize("dropped", ["units", "motor", "units motor", "units motor {runtime}"])
def test_a_module_that_is_imported_again(chip, dropped):
    build = BUILDS[0]
    files, expected = built(chip, build), step_of(6, build, build)
    names = dropped.format(runtime=runtime_of(files).removesuffix(".mpy")).split()
    with qemu.loaded(chip, files=files) as board:
        board.run("import gc, motor, units\nold_step = motor.step")
        for _ in range(3):
            board.run(f"for name in {names}: del sys.modules[name]\ndel motor, units")
            # Whatever the collector wrongly frees is then written over.
            board.run("gc.collect()\n[b'\\xff' * size for size in range(20, 2000, 40)]")
            assert fast.ask(board, "old_step(6)") == expected
            board.run("import motor, units\ngc.collect()")
            assert fast.ask(board, "[motor.step(6), old_step(6)]") == [expected, expected]


@EACH_CHIP
def test_a_helper_reads_the_globals_of_its_own_import(chip):
    units = "from fixtrig.fast import fast\nlevel = 1\n@fast\ndef get():\n    return level"
    motor = "from units import fast, get\n@fast\ndef step():\n    return get()"
    with fast.holding(fast.Setup("llvm", chip), {"units": units, "motor": motor}) as board:
        board.run("import motor as old\ndel sys.modules['units'], sys.modules['motor']")
        board.run("import motor, units\nunits.level = 2")
        assert fast.ask(board, "[old.step(), motor.step()]") == [1, 2]


@EACH_CHIP
def test_importing_one_module_loads_none_of_anothers_code(chip):
    function = "@fast\ndef f{0}(a, b):\n    return [a.x * b + {0}, b.y // a]\n"
    heap = {}
    for count in (1, 40):
        other = "from fixtrig.fast import fast\n" + "".join(map(function.format, range(count)))
        sources = {"units": UNITS.format(**BUILDS[0]), "other": other}
        files = fast.mpys(sources, qemu.CHIPS[chip].architecture, "llvm")
        size = len(files["other.mpy"])
        with qemu.loaded(chip, files={**files, "other.mpy": b"not to be read"}) as board:
            board.run("import gc, units")
            # On its own, since a stale word on the import's stack can keep garbage alive.
            heap[count] = int(board.run("gc.collect()\nprint(gc.mem_alloc())"))
            assert board.value("units.scale(1), 'other' in sys.modules") == (6, False)
    assert heap[40] - heap[1] < size / 10  # the runtime has a word for each function


@EACH_CHIP
def test_a_project_whose_names_collide(chip, tmp_path):
    """Each module has a function on the same line, which only their names tell apart."""
    function = "from fixtrig.fast import fast\n@fast\ndef f():\n    return {}\n"
    main = """import a, b, lib.a
from fixtrig.fast import fast
@fast
def f():
    return a.f(), lib.a.f(), b.f()
import late
print(f(), late.g())
"""
    late = "from main import f, fast\n@fast\ndef g():\n    return f()[0] + 10\n"
    names = ["a.py", "lib/a.py", "b/__init__.py", "b.py", "lib/b.py", "b.__init__.py"]
    sources = {name: function.format(number) for number, name in enumerate(names)}
    write(tmp_path, sources | {"main.py": main, "late.py": late})
    arguments = ["--out", str(tmp_path / "build"), "--arch", qemu.CHIPS[chip].architecture]
    assert cli.main(["build", str(tmp_path), *arguments]) == 0
    with qemu.loaded(chip, files=files_in(tmp_path / "build")) as board:
        board.run("sys.path.append('/flash/lib')")
        assert board.run("exec(open('/flash/main.py').read())") == "(0, 1, 2) 10\n"
