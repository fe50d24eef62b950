"""The tutorial, followed as a reader would: save each file, and run each command."""

import re

from fixtrig_dev import tutorial
from fixtrig_tools.device.board import connect
from tests_device.command import plugged_in_pico

_SHARE = re.compile(r" *([\d.]+)% (.*)")
_FIGURES = re.compile(r"[\d,.]*\d")


def words(line):
    return " ".join(line.split())


def assert_shows_the_same_profile(shown, printed):
    """Samples fall differently each time, so small rows may come and go."""
    shares = {
        words(row[2]): float(row[1]) for row in map(_SHARE.match, printed.splitlines()) if row
    }
    masked = {words(_FIGURES.sub("N", line)) for line in printed.splitlines()}
    for line in shown.splitlines():
        if row := _SHARE.match(line):
            assert abs(shares.get(words(row[2]), 0) - float(row[1])) <= 5, line
        elif not re.match(r" *[\d,]+  ", line):
            assert words(_FIGURES.sub("N", line)) in masked, line


def assert_shows_the_same_time(shown, printed):
    assert _FIGURES.sub("N", words(shown)) == _FIGURES.sub("N", words(printed))
    for old, new in zip(_FIGURES.findall(shown), _FIGURES.findall(printed), strict=True):
        if old != new:
            old, new = (float(figure.replace(",", "")) for figure in (old, new))
            assert abs(old - new) <= 0.03 * new


def test_the_tutorial(tmp_path):
    """If this finds its output stale, run `make tutorial`."""
    printed = {}
    for command in tutorial.commands(tmp_path):
        if "deploy" in command.line:
            with plugged_in_pico() as pico:
                done = command.run(tmp_path, pico.port)
                with connect(pico.port) as board:
                    deployed = board.run("exec(open('main.py').read())")
        else:
            done = command.run(tmp_path)
        output = printed[command.line] = done.stdout + done.stderr
        verb, _, claim = command.line.partition("# ")[2].partition(" ")
        assert (done.returncode != 0) == (verb == "fails"), output
        assert claim.removeprefix("at ") in output
        if verb == "fails":
            assert re.search(r"OverflowError: .*mean_square.*Int64", output)
        if command.line.startswith("fixtrig profile"):
            assert_shows_the_same_profile(command.shown, done.stdout)
        elif command.line.startswith("fixtrig time"):
            assert_shows_the_same_time(command.shown, tutorial.as_shown(done.stdout))
        elif command.shown is not None:
            assert command.shown == done.stdout

    assert "Ran 1 test" in printed["python -W error -m unittest"]
    assert len(deployed.splitlines()) == 10
    assert deployed in printed["fixtrig run main.py"]


def test_the_readme_shows_the_tutorials_profile():
    assert tutorial.README.read_text(encoding="utf-8") == tutorial.readme_with_profile()
