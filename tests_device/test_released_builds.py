"""Files that the released `fixtrig build` wrote still run, against today's library."""

import sys

import pytest

from tests_device import fast, qemu, releases
from tests_host.command import write
from tests_host.fast_support import plain

FIRST, SECOND = "80ea9a3", "f41da67"
SOURCE = """
from array import array

import fixtrig, fixtrig.doom, fixtrig.fixed, fixtrig.powers
from fixtrig import polar_y, wrap
from fixtrig.fast import Int16Array, Int32Array, const, fast
from fixtrig.fixed import div, mul, mulq

STEP = const(1 << 20)


class Tone:
    phase = 0

    @fast
    def render(self, samples: Int16Array, volume: int = 1000):
        for i in range(len(samples)):
            samples[i] = polar_y(volume, self.phase)
            self.phase = wrap(self.phase + STEP)


@fast
def products(a: int, b: int):
    # Built code has these for everyday sizes, and leaves the others to the library.
    return [mul(a, b), mul(a, 3000), mulq(a, b, 26), div(a, b), div(a, 3 << 16)]


@fast
def others(out: Int32Array, a: int, b: int):
    out[0] = fixtrig.atan2(a, b)
    out[1] = fixtrig.hypot(a, b)
    out[2] = fixtrig.from_steps(a, 360)
    out[3] = fixtrig.fixed.sqrt(abs(a))
    out[4] = fixtrig.powers.log(abs(b))
    out[5] = fixtrig.doom.fixed_mul(a, b)


def results():
    samples, out, found = array("h", bytes(32)), array("i", bytes(24)), []
    Tone().render(samples)
    for a, b in (3, 4), (-70000, 12345), (1000000000, -999999999):
        others(out, a, b)
        found.append(products(a, b) + list(out))
    return list(samples), found
"""
CALLER = """
import helper, users
from fixtrig.fast import fast


@fast
def mixed(samples):
    users.Tone().render(samples, volume=helper.twice(300))
    first, _, _, _, last = users.products(-70000, helper.twice(12345))
    return list(samples), first, last
"""
HELPER = "from fixtrig.fast import fast\n@fast\ndef twice(a):\n    return a + a\n"
# Two modules have this text, and each is given the other as `peer`.
PEER = """
from fixtrig.fast import fast


class Counter:
    def __init__(self):
        self.total = 0

    @fast
    def add(self, amount, times=1):
        self.total += amount * times
        return self.total

    @fast
    def both(self):
        return self.total, 0 - self.total


@fast
def leaf(a: int) -> int:
    return a * 3 + 1


@fast
def pair(a, b=10):
    return a + b, a - b


@fast
def quotient(a, b):
    if b < 0:
        raise ValueError(b)
    return a // b


@fast
def calls(peer, a):
    counter = peer.Counter()
    counter.add(peer.leaf(a))
    counter.add(times=3, amount=a)
    total, negated = counter.both()
    high, low = peer.pair(a, 4)
    other_high, other_low = peer.pair(b=7, a=a)
    kept = peer.pair(a)
    peer.pair(0, 0)
    return [total, negated, high, low, other_high, other_low, kept]


@fast
def unpacks_too_many(peer):
    a, b, c = peer.pair(1)
    return a + b + c


@fast
def gives_too_many(peer):
    return peer.leaf(1, 2)


@fast
def divides(peer, a, b):
    return peer.quotient(a, b)


@fast
def descend(peer, own, levels):
    if levels == 0:
        return 0, 0
    count, total = peer.descend(own, peer, levels - 1)
    return count + 1, total + levels


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except RuntimeError:  # CPython's is a subclass
        return "RuntimeError"
    except Exception as error:
        return type(error).__name__


def results(own, peer):
    return [
        [calls(peer, a) for a in (5, -70000, 5)],
        outcome(unpacks_too_many, peer),
        outcome(gives_too_many, peer),
        [outcome(divides, peer, 7, b) for b in (2, 0, -1, 3)],
        [outcome(descend, peer, own, levels) for levels in (12, 1000000, 13)],
    ]
"""


def built_by(release, folder, name, source, *how):
    """The one file that a release builds of a module."""
    write(folder, {f"{name}.py": source})
    releases.run(release, "build", f"{name}.py", *how, cwd=folder)
    (path,) = (folder / "build").glob(f"{name}.*")
    assert b"_fast_" in path.read_bytes()
    return {path.name: path.read_bytes()}


@pytest.mark.parametrize("name", ["users.mpy", "users.py"])
@pytest.mark.parametrize("chip", qemu.CHIPS)
def test_what_the_release_built_gives_the_same_results(tmp_path, chip, name):
    how = ["--source"] if name == "users.py" else ["--arch", qemu.CHIPS[chip].architecture]
    files = built_by(FIRST, tmp_path, "users", SOURCE, *how)
    assert list(files) == [name]
    with qemu.loaded(chip, files=files) as board:
        board.run("import users")
        assert board.value("users.results()") == plain(SOURCE).results()


@pytest.mark.parametrize("chip", ["m0", "rv32"])
def test_the_first_releases_file_beside_a_project_of_todays(tmp_path, monkeypatch, chip):
    architecture = qemu.CHIPS[chip].architecture
    files = built_by(FIRST, tmp_path, "users", SOURCE, "--arch", architecture)
    files |= fast.mpys({"caller": CALLER, "helper": HELPER}, architecture, "llvm")
    monkeypatch.setitem(sys.modules, "users", users := plain(SOURCE))
    monkeypatch.setitem(sys.modules, "helper", plain(HELPER))
    with qemu.loaded(chip, files=files) as board:
        board.run("import caller, users")
        expected = plain(CALLER).mixed(users.array("h", bytes(16)))
        assert board.value("caller.mixed(users.array('h', bytes(16)))") == expected
        assert board.value("users.results()") == users.results()


@pytest.mark.parametrize("chip", ["m0", "rv32"])
def test_the_second_releases_file_and_todays_call_each_other(tmp_path, chip):
    architecture = qemu.CHIPS[chip].architecture
    files = built_by(SECOND, tmp_path, "old", PEER, "--arch", architecture)
    files |= fast.mpys({"lone": PEER}, architecture, "llvm")
    files |= fast.mpys({"shared": PEER, "sibling": PEER}, architecture, "llvm")
    own, peer = plain(PEER), plain(PEER)
    expected = own.results(own, peer)
    assert expected[-1] == [(12, 78), "RuntimeError", (13, 91)]
    pairs = [("old", "lone"), ("old", "shared"), ("lone", "shared"), ("shared", "sibling")]
    with qemu.loaded(chip, files=files) as board:
        for pair in pairs:
            for one, other in (pair, reversed(pair)):
                board.run(f"import {one}, {other}")
                assert fast.ask(board, f"{one}.results({one}, {other})") == expected, (one, other)
