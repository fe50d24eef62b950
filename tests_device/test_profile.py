"""`fixtrig profile`, against programs whose split is known, on the emulator and through a port."""

import json
import re
import signal
from dataclasses import replace

import pytest

from fixtrig_tools.device.board import connect
from fixtrig_tools.firmware import build
from fixtrig_tools.firmware.choose import pico_firmware
from tests_device import qemu
from tests_device.command import fixtrig, plugged_in_pico, started
from tests_device.support import script
from tests_host.command import write

POINTS = 0.03  # how far a share may be out
STATEMENTS = {
    "interpreted": "interpreted()",
    "fibonacci": "fibonacci(7)",
    "squares": "sum(squares())",
    "built": "built()",
    "with_helper": "with_helper()",
    "without_helper": "without_helper()",
    "Filter.smooth": "low_pass.smooth()",
    "growing": "growing()",
    "(sleeping)": "time.sleep_us(500)",
}
TASKS = """
import asyncio, machine, time
from profiled import built, fibonacci, interpreted

async def every(milliseconds, work):
    for _ in range(10):
        work()
        await asyncio.sleep_ms(milliseconds)

def tick(_):
    global ticks
    ticks += 1
    fibonacci(7)

async def main():
    start = time.ticks_us()
    timer = machine.Timer(period=6, callback=tick)
    await asyncio.gather(every(3, interpreted), every(3, built))
    timer.deinit()
    print("ran", ticks, time.ticks_diff(time.ticks_us(), start))

ticks = 0
asyncio.run(main())
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    pico_firmware()
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"profiled.py": script("profiled")})
    return tmp_path


def profile(*arguments):
    done = fixtrig("profile", "--json", *arguments)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    report["shares"] = {row["name"]: row["share"] for row in report["functions"]}
    if "squares" in report["shares"]:  # the work of `sum` itself counts for its caller
        report["shares"]["squares"] += report["shares"]["frame"]
    assert sum(row["share"] for row in report["functions"]) == pytest.approx(1)
    return report, done.stderr


def assert_near(shares, cycles, whole):
    wanted = {name: pytest.approx(each / whole, abs=POINTS) for name, each in cycles.items()}
    assert {name: shares[name] for name in cycles} == wanted


def test_each_kind_of_function_has_the_share_that_its_time_gives(folder):
    timed = json.loads(fixtrig("time", "profiled.py", "--json", *STATEMENTS.values()).stdout)
    costs = dict(zip(STATEMENTS, (row["time"]["cycles"] for row in timed["rows"]), strict=True))
    loop = costs.pop("without_helper")
    whole = sum(costs.values())
    write(folder, {"main.py": "from profiled import *\nfor _ in range(12):\n    frame()\n"})
    write(folder, {"tasks.py": TASKS})

    report, _ = profile("main.py", "--flame", "flame.json")
    inlined = {"with_helper": loop, "helper": costs["with_helper"] - loop}
    assert_near(report["shares"], costs | inlined, whole)
    rows = {row["name"]: row for row in report["functions"]}
    assert [rows[name]["built"] for name in ("helper", "built", "squares")] == [True, True, False]
    assert all(rows[name]["code_bytes"] > 10 for name in STATEMENTS if name != "(sleeping)")
    assert rows["Filter.smooth"]["file"] == "profiled.py"
    source = script("profiled").splitlines()
    lines = {
        source[row["line"] - 1].strip(): row
        for row in report["lines"]
        if row["file"] == "profiled.py"
    }
    slow = {text: row["slow_path"] for text, row in lines.items() if row["slow_path"]}
    assert slow == {"self.level = self.level * 0.9 + i": "a float", "total *= 7": "a long int"}
    # Each of its 120 rounds makes two floats, and the first gives the instance its attribute.
    assert lines["self.level = self.level * 0.9 + i"]["bytes_allocated"] == (120 * 2 + 1) * 16
    assert lines["total += i * i"]["bytes_allocated"] == 0
    assert "@fast on unused takes" in report["advice"][-1]

    flame = json.loads((folder / "flame.json").read_text())
    names = [frame["name"] for frame in flame["shared"]["frames"]]
    stacks = {tuple(names[at] for at in stack) for stack in flame["profiles"][0]["samples"]}
    assert ("<module>", "frame", "with_helper", "helper") in stacks
    assert ("<module>", "frame", *["fibonacci"] * 5) in stacks

    report, output = profile("tasks.py")
    ticks, us = map(int, re.search(r"ran (\d+) (\d+)", output).groups())
    runs = {"interpreted": 10, "built": 10, "fibonacci": ticks}
    tasks = {name: count * costs[name] for name, count in runs.items()}
    assert_near(report["shares"], tasks, report["seconds"] * 125e6)
    assert report["seconds"] == pytest.approx(us / 1e6, rel=0.1)
    assert report["shares"]["(sleeping)"] > 0.3

    with plugged_in_pico({"/mine.txt": b"kept"}) as pico:
        report, _ = profile("main.py", "--port", pico.port)
        assert_near(report["shares"], costs, whole)
        assert not report["emulated"] and not report["lines"]
        with connect(pico.port) as board:
            assert board.value("__import__('os').listdir()") == ["lib", "mine.txt"]


ODD_PLACES = """
import time
from fixtrig.fast import fast
@fast
def first(data):
    return sum(data)
@fast
def cold(*values):  # LLVM puts a function with a star in a section of its own
    return first(bytes(values) * 50)
for i in range(30):
    cold(i, i)
    for _ in range(100):
        pass
time.sleep_ms(0.5)  # whose TypeError is allocated within a sleep
"""


def test_lines_in_odd_places(folder):
    write(folder, {"main.py": ODD_PLACES})
    done = fixtrig("profile", "main.py")
    assert "TypeError" in done.stderr and "IndexError" not in done.stderr
    allocating = done.stdout.partition("lines that allocate")[2].split("\n")
    assert "main.py:9 " in allocating[1]
    assert "Move the loop at the top level of main.py" in done.stdout


ALLOCATING = """
from time import ticks_diff, ticks_us
def churn():
    times = [0] * 250
    for i in range(250):
        start = ticks_us()
        junk = bytearray(5000)
        times[i] = ticks_diff(ticks_us(), start)
    return times
times = churn()
# An allocation that collects first searches the full heap, as the one before it did.
print("collecting", sum(us - before for before, us in zip(times, times[1:]) if us > 3000))
"""


def test_garbage_collection_has_its_own_share_with_the_interpreter_in_ram(folder):
    """The official firmware runs the interpreter and the collector from RAM, and Debian's not."""
    recipe = build.load_recipe("pico")
    in_ram = {"ports/rp2/memmap_mp_rp2040.ld": {r"(\*(gc|vm|parse)\.c\.o)bj": r"\1*"}}
    firmware = build.from_debian("pico", build.STOCK, replace(recipe, edits=recipe.edits | in_ram))
    write(folder, {"main.py": ALLOCATING})
    report, output = profile("main.py", "--as-typed", "--firmware", firmware)
    seconds = int(re.search(r"collecting (\d+)", output)[1]) / 1e6
    share = seconds / report["seconds"]
    assert share > 2 * POINTS
    assert report["shares"]["(garbage collection)"] == pytest.approx(share, abs=POINTS)
    worst = max(report["lines"], key=lambda row: row["bytes_allocated"])
    assert (worst["line"], worst["bytes_allocated"]) == (7, 250 * 5024)


STUBBORN = """
import time
def work():
    time.sleep_us(0)
    for _ in range(100):
        pass
while True:
    try:
        work()
        time.sleep_ms(40)
    except {caught}:
        pass
"""


def test_a_script_that_mostly_sleeps_and_ignores_ctrl_c(folder):
    write(folder, {"main.py": STUBBORN.format(caught="BaseException")})
    done = fixtrig("profile", "main.py", "--seconds", "2")
    assert re.search(r"Profile of 1\.9\d s", done.stdout)
    assert re.search(r"^9[7-9]\.\d%  \(sleeping\)\n +[0-2]\.\d%  work", done.stdout, re.M)
    assert done.returncode == 1 and "did not stop" in done.stderr


@pytest.mark.parametrize("command", ["profile", "ranges"])
def test_ctrl_c_ends_the_run_with_its_report(folder, command):
    write(folder, {"main.py": "level = 0.25\nprint('up')\n" + STUBBORN.format(caught="OSError")})
    with started(command, "main.py") as process:
        assert process.stdout.readline() == "up\n"
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=120)
    assert process.returncode == 0 and "Traceback" not in errors
    assert ("<module>" if command == "profile" else "write 16384") in output


RAISING = '''
def größe(
    n,
):
    """[bold]"""
    for _ in range(n):
        n = "[red]\\x1b[2J" and n
    return 1 // 0
größe(300)
'''


def test_a_script_that_raises_has_its_own_traceback_and_a_report(folder):
    name = "[my] 'file'.py"
    write(folder, {name: RAISING})
    profiled = fixtrig("profile", name)
    assert re.search(rf"%  größe +bytecode +\d+  {re.escape(name)}:2", profiled.stdout)
    with qemu.port("m3", qemu.firmware("m3", "manifest.py")) as port:  # which has no timer
        ranged = fixtrig("ranges", name, "--port", port, "--seconds", "100")
    assert "No variable or attribute held a float" in ranged.stdout
    for done in profiled, ranged:
        assert done.returncode == 1
        assert re.findall(r'File "(.*)", line (\d+)', done.stderr) == [(name, "9"), (name, "8")]
