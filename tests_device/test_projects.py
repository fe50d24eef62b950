"""`fixtrig build`, `run` and `time` on programs of several files."""

import json
import re
import subprocess
import sys

import pytest

from fixtrig_compiler.mpy import Mpy
from fixtrig_tools import cli, cross
from fixtrig_tools.device import flash
from fixtrig_tools.device.board import connect
from tests_device import qemu
from tests_device.command import fixtrig, plugged_in_pico
from tests_host.command import files_in, write

SCRIPT = """import sys
from fixtrig.fast import fast
from parts import leg

@fast
def double(a: int) -> int:
    return a + a

if __name__ == "__main__":
    print(__file__.endswith("script.py"), double(21), open("my table.txt").read())
    leg.step(double)
"""
LEG = """from fixtrig.fast import fast

@fast
def half(a: int) -> int:
    return a >> 1

def step(then):
    raise ValueError(then(half(10)))
"""
PROJECT = {
    "my robot/script.py": "\ufeff" + SCRIPT.replace("\n", "\r\n"),
    "my robot/parts/__init__.py": "",
    "my robot/parts/leg.py": LEG.replace("    ", "\t"),
    "data/my table.txt": "brought",
}
ARGUMENTS = ["run", "my robot/script.py", "data/my table.txt"]
FRAMES = [("my robot/script.py", "11"), ("my robot/parts/leg.py", "8")]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def m0():
    """The port of a board with no file system, which answers far sooner than the emulated Pico."""
    with qemu.port("m0", qemu.firmware("m0", "manifest.py")) as port:
        yield port


def frames(text):
    return re.findall(r'File "(.*)", line (\d+)', text)


@pytest.mark.parametrize("matches", [True, False])
def test_a_project_built_or_as_typed(folder, m0, capfd, monkeypatch, matches):
    write(folder, PROJECT)
    if not matches:
        monkeypatch.setattr(cross, "matching_architecture", lambda mpy: None)
    assert cli.main([*ARGUMENTS, "--port", m0]) == 1
    output, errors = capfd.readouterr()
    assert output == "True 42 brought\n"
    assert frames(errors) == FRAMES
    assert errors.endswith("ValueError: 10\n")
    assert ("as typed" in errors) != matches


@pytest.mark.parametrize("backend", ["llvm", "viper"])
def test_a_call_with_keywords_from_another_module(folder, m0, capfd, backend):
    write(folder, PROJECT | {"my robot/script.py": "from parts import leg\nprint(leg.half(a=8))"})
    assert cli.main([*ARGUMENTS, "--backend", backend, "--port", m0]) == 0
    assert capfd.readouterr().out == "4\n"


def test_run_finds_the_runtime_of_each_module(folder, m0, capfd):
    """Two modules are ready-made, from another build, and two are the same file."""
    write(folder, {"vendor/ready.py": f"import made\n{LEG}", "vendor/made.py": LEG})
    assert cli.main(["build", "vendor/ready.py", "--out", "lib"]) == 0
    script = """import lib.leg, sys, ready, made
from parts import half
sys.path.append(sys.path.pop(0))
import leg
print(lib.leg.half(2), leg.half(4), ready.half(6), made.half(8), half(10))
"""
    write(folder, {"script.py": script, "lib/leg.py": LEG, "parts.py": LEG})
    capfd.readouterr()
    assert cli.main(["run", "script.py", "--port", m0]) == 0
    assert capfd.readouterr().out == "1 2 3 4 5\n"


def test_a_script_that_its_own_module_imports(folder, m0, capfd):
    script = f"{LEG}\nif __name__ == '__main__':\n    import other\n    print(other.f(half(16)))"
    other = "from main import fast, half\n@fast\ndef f(a):\n    return half(a)"
    write(folder, {"main.py": script, "other.py": other})
    assert cli.main(["run", "main.py", "--port", m0]) == 0
    assert capfd.readouterr().out == "4\n"


def test_a_traceback_through_built_code_has_only_the_users_frames(folder, m0, capfd):
    script = """from fixtrig.fast import fast
from parts import leg
@fast
def steps():
    yield leg.step(abs)
list(steps())
"""
    write(folder, PROJECT | {"my robot/script.py": script})
    assert cli.main([*ARGUMENTS, "--port", m0]) == 1
    assert frames(capfd.readouterr().err) == [("my robot/script.py", "6"), FRAMES[1]]


def test_as_typed_gives_the_line_inside_a_fast_function(folder, m0, capfd):
    write(folder, PROJECT | {"my robot/script.py": "from parts import leg\nleg.half(None)"})
    assert cli.main([*ARGUMENTS, "--as-typed", "--port", m0]) == 1
    errors = capfd.readouterr().err
    assert frames(errors) == [("my robot/script.py", "2"), ("my robot/parts/leg.py", "5")]
    assert "does not match" not in errors


@pytest.mark.parametrize("backend", ["llvm", "viper"])
def test_run_builds_what_is_named_and_says_what_stays_bytecode(folder, m0, capfd, backend):
    script = """import driver
def relay(items):
    yield from items
print(*relay([driver.double(21), driver.double("ab")]))
driver.double(None)
"""
    write(folder, {"a.py": script, "lib/driver.py": "def double(a):\n    return a + a"})
    arguments = ["run", "a.py", "--port", m0, "--fast", "driver", "--fast", "relay"]
    assert cli.main([*arguments, "--backend", backend]) == 1
    output, errors = capfd.readouterr()
    assert output == "42 abab\n"
    assert errors.count("a.py, line 2: relay stays bytecode, since ") == 1
    assert ("lib/driver.py", "2") not in frames(errors)  # machine code has no frame

    write(folder, {"pyproject.toml": "not TOML"})
    assert cli.main([*arguments, "--fast", "absent", "--as-typed"]) == 1
    output, errors = capfd.readouterr()
    assert output == "42 abab\n"
    assert "stays bytecode" not in errors
    assert ("lib/driver.py", "2") in frames(errors)


@pytest.mark.parametrize("how", [[], ["--as-typed"]], ids=["built", "as typed"])
def test_whose_memory_error_it_is(folder, m0, capfd, how):
    scripts = {
        "fills": "kept = None\nwhile True: kept = [kept]",
        "locks": "import micropython\nmicropython.heap_lock(); [1]",
        "asks": "\nbytearray(1 << 20)",
    }
    for name, script in scripts.items():
        write(folder, {"a.py": script})
        assert cli.main(["run", "a.py", *how, "--port", m0]) == 1
        errors = capfd.readouterr().err
        assert frames(errors) == [("a.py", "2")], (name, errors)
        assert errors.splitlines()[-1].startswith("MemoryError")


def test_a_script_that_is_too_large_to_load(folder, capsys):
    write(folder, {"a.py": f"TABLE = {b'x' * 300_000!r}"})
    assert cli.main(["run", "a.py"]) == 1
    assert "a.py does not fit in the RAM" in capsys.readouterr().err


def test_exit_statuses_and_line_ends_are_cpythons(folder, m0, capfdbinary):
    for code in ["", "None", "0", "3", "-1", "256", "True", "'3'", "''", "(1, 2)"]:
        write(folder, {"a.py": f"import sys\nprint('a\\4>\\x1e<b\\r\\n\\rc')\nsys.exit({code})"})
        host = subprocess.run([sys.executable, "a.py"], capture_output=True, timeout=60)
        assert cli.main(["run", "a.py", "--port", m0]) == host.returncode, code
        output, errors = capfdbinary.readouterr()
        assert output == host.stdout
        assert errors.partition(b"firmware\n")[2] == host.stderr


def test_a_project_on_the_emulator(folder):
    script = """import _thread, machine, os, time
from parts import leg
open("made.bin", "wb").write(bytes(range(256)) * 2)  # and never closed
os.mkdir("frames")
with open("frames/1.txt", "w") as file:
    file.write(open("my table.txt").read())
machine.Timer(mode=machine.Timer.ONE_SHOT, period=1, callback=lambda timer: leg.step(abs))
time.sleep_ms(5)
from _thread import *; allocate_lock(); start_new_thread(print, ())
import neopixel
"""
    write(folder, PROJECT | {"my robot/script.py": script})
    done = fixtrig(*ARGUMENTS, "--out", "my results")
    assert frames(done.stdout) == [("my robot/script.py", "7"), FRAMES[1]]
    assert (done.returncode, frames(done.stderr)) == (1, [("my robot/script.py", "9")])
    notices = done.stderr.partition("Traceback")[0]
    assert "_thread cannot" in notices
    assert "OSError: the emulator has one core" in done.stderr
    assert "lacks the stock driver neopixel" in notices
    made = {"made.bin": bytes(range(256)) * 2, "frames/1.txt": b"brought"}
    assert files_in(folder / "my results") == made
    assert all(f"Brought back my results/{name}" in done.stderr for name in made)


def test_a_real_board_keeps_its_own_files_and_none_of_ours(folder):
    own = {
        "my table.txt": b"the board's",
        "parts/leg.py": b"raise SystemError",
        "settings.py": b"LEVEL = 7",
        "log.txt": b"old",
    }
    left_by_a_power_cut = {"/.fixtrig-run/settings.py": b"LEVEL = 0"}
    script = """import settings
from fixtrig.fast import fast
from parts import leg
@fast
def quarter(a):  # so that two modules are built, and have a runtime to share
    return leg.half(leg.half(a))
with open("log.txt", "w") as log:
    log.write("new")
print(settings.LEVEL, quarter(16), open("my table.txt").read())
"""
    write(folder, PROJECT | {"my robot/script.py": script})
    with plugged_in_pico({f"/{name}": own[name] for name in own} | left_by_a_power_cut) as pico:
        before = flash.files(pico.read_flash())
        done = fixtrig(*ARGUMENTS, "--out", "out", "--port", pico.port)
        after = flash.files(pico.read_flash())
    assert (done.returncode, done.stdout) == (0, "7 4 brought\n"), done.stderr
    assert "Copying the program" in done.stderr
    assert files_in(folder / "out") == {"log.txt": b"new"}
    del before[".fixtrig-run/settings.py"]
    assert after == before | {"log.txt": b"new"}


def test_a_project_that_cannot_fit_on_the_emulator(folder, capsys):
    write(folder, {"a.py": "", "song.wav": bytes(flash.CAPACITY)})
    assert cli.main(["run", "a.py", "song.wav"]) == 1
    assert "too little space" in capsys.readouterr().err


def test_a_board_starts_a_built_main(folder):
    main = "from parts.leg import half\nopen('said', 'wb').write(__name__ + str(half(4)))"
    write(folder, PROJECT | {"my robot/main.py": main})
    assert cli.main(["build", "my robot"]) == 0
    built = {f"/{name}": data for name, data in files_in(folder / "build").items()}
    with plugged_in_pico(built) as pico, connect(pico.port, clock=pico.clock) as board:
        board.run("import main")  # as the board does, but for the raw REPL that interrupted it
        board.reset()
        assert board.read_file("said") == b"__main__2"


def test_a_main_that_changes_folder_before_it_imports_what_is_built(folder):
    main = "import os\nos.chdir('game')\nimport level\nprint(level.half(level.sprite.half(8)))"
    sources = {"main.py": main, "game/level.py": f"import sprite\n{LEG}", "game/sprite.py": LEG}
    write(folder / "my game", sources)
    assert cli.main(["build", "my game"]) == 0
    built = {f"/{name}": data for name, data in files_in(folder / "build").items()}
    with plugged_in_pico(built) as pico, connect(pico.port, clock=pico.clock) as board:
        assert board.run("import os\nos.chdir('/')\nimport main") == "2\n"


@pytest.mark.parametrize("generated", [1, 7, 2048, 9000])
def test_line_tables_lose_the_generated_lines(generated):
    body = f"""def few(): raise ValueError
def many(a, b, c, d, e, f=1, *g, h=2, i=3, j=4):
    def closure(): return [few() for _ in (a, b"b", "text that is no name", 1 << 40, (None, 1))]
{chr(10) * 3000}
    return (lambda: closure())()
@micropython.native
def native():
    def inner():
        yield many(*range(5))
    return list(inner())
@micropython.asm_thumb
def assembler(r0): nop()
@micropython.viper
def viper(): native()
class Last:
    viper()
"""
    shifted = cross.compile_source(("x = 0\n" * generated + body).encode(), "a.py", "armv6m")
    files = {"a.mpy": Mpy(shifted).without_first_lines(generated)}
    with qemu.loaded("m0", modules={"clean": body}, files=files) as board:
        said = [
            board.run(f"try: import {name}\nexcept ValueError as e: sys.print_exception(e)")
            for name in ("a", "clean")
        ]
    ours, clean = ([line for _, line in frames(text)] for text in said)
    assert ours == clean
    assert len(ours) >= 7


def test_time(folder):
    script = """from parts.leg import half
import time
print("imported as", __name__)
def read(inputs): return bytearray(inputs)
"""
    write(folder, PROJECT | {"my robot/script.py": script})
    statements = ["half(a=8)", "inputs = 160; read(inputs)", "time.sleep_us(5000)"]
    done = fixtrig("time", "my robot/script.py", *statements, "--backend", "viper", "--json")
    assert done.returncode == 0, done.stderr
    assert "imported as script" in done.stderr
    report = json.loads(done.stdout)
    assert (report["clock_hz"], report["emulated"]) == (125_000_000, True)
    assert not report["as_typed"]
    assert [row["statement"] for row in report["rows"]] == statements
    assert [row["bytes_allocated"] for row in report["rows"]] == [0, 160 + 16, 0]
    assert report["rows"][2]["time"]["us"] == pytest.approx(5000, rel=0.01)
    assert report["rows"][2]["time"]["cycles"] == pytest.approx(5000 * 125, rel=0.01)


def test_time_shows_the_gain_from_a_name(folder):
    loop = "(n):\n    total = 0\n    for i in range(n):\n        total += i\n    return total\n"
    write(folder, {"a.py": f"def named{loop}def other{loop}"})
    done = fixtrig("time", "a.py", "named(100)", "other(100)", "--fast", "a.named", "--json")
    assert done.returncode == 0, done.stderr
    named, other = (row["time"]["cycles"] for row in json.loads(done.stdout)["rows"])
    assert named * 3 < other


def test_time_as_typed_of_statements_that_take_much_of_the_heap(folder):
    write(folder, {"a.py": "kept = []"})
    statements = ["for _ in range(15): bytearray(20000)", "kept.append(bytearray(4000))"]
    done = fixtrig("time", "a.py", *statements, "--as-typed", "--json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert report["as_typed"]
    allocated = [row["bytes_allocated"] for row in report["rows"]]
    assert allocated == [None, pytest.approx(4016, abs=16)]


def test_time_on_a_board_with_no_clock(folder, m0, capsys):
    write(folder, {"a.py": ""})
    assert cli.main(["time", "a.py", "pass", "--port", m0]) == 1
    assert "timing needs firmware with time" in capsys.readouterr().err
