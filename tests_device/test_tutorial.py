"""The tutorial, followed as a reader would: save each file, and run each command."""

import re
import shlex
import sys
from contextlib import ExitStack

from fixtrig_tools import project
from fixtrig_tools.device.board import connect
from tests_device.command import FIXTRIG, fixtrig, plugged_in_pico

PAGE = (project.CHECKOUT / "docs/tutorial.md").read_text("utf-8")
PROGRAMS = {"fixtrig": FIXTRIG, "python": sys.executable}


def test_the_tutorial(tmp_path):
    for name, text in re.findall(r"^```python file=(\S+)\n(.*?)^```", PAGE, re.M | re.S):
        (tmp_path / name).write_text(text, encoding="utf-8")
    printed = {}
    with ExitStack() as stack:
        for line in "".join(re.findall(r"^```sh\n(.*?)^```", PAGE, re.M | re.S)).splitlines():
            program, *words = shlex.split(line, comments=True)
            if "auto" in words:
                port = words[words.index("auto")] = stack.enter_context(plugged_in_pico()).port
            done = fixtrig(*words, program=PROGRAMS[program], cwd=tmp_path)
            output = printed[line] = done.stdout + done.stderr
            verb, _, claim = line.partition("# ")[2].partition(" ")
            assert (done.returncode != 0) == (verb == "fails"), output
            assert claim.removeprefix("at ") in output
            if verb == "fails":
                assert re.search(r"OverflowError: .*mean_square.*Int64", output)
            if words[0] == "deploy":
                with connect(port) as board:
                    deployed = board.run("exec(open('main.py').read())")
                stack.close()

    assert "Ran 1 test" in printed["python -W error -m unittest"]
    times = [output for line, output in printed.items() if line.startswith("fixtrig time")]
    allocated = [re.search(r"^swing.* (\S+) *$", output, re.M)[1] for output in times]
    assert [size == "0" for size in allocated] == [False, True, True]
    assert len(deployed.splitlines()) == 10
    assert deployed in printed["fixtrig run main.py"]
