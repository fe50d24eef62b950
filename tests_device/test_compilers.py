"""The whole library, as each release's compiler writes it, gives the host's bits on each chip.

The calls are those declared in bench/calls, so a new module needs nothing here.
"""

import functools
import json
import random

import pytest

from fixtrig_tools import board_files, cross, project
from fixtrig_tools.bench.calls import SCALARS
from fixtrig_tools.bench.kinds import word
from fixtrig_tools.bench.measure_calls import import_as_f
from tests_device import blocks, qemu
from tests_device.compilers import RELEASES, compiler
from tests_device.targets import IMPORT_ALL, CPython, script
from tests_device.wide_arguments import WRAPPING

ROWS = 40  # for each function
TRIALS = 12
# None is the board's own compiler, as with mip or Thonny. It keeps one more local in a register.
COMPILERS = [
    (name, release) for name, chip in qemu.CHIPS.items() for release in [*chip.releases, None]
]


class Transcript(CPython):
    """The host, noting each exchange, so that it works them out once for all of the boards."""

    def __init__(self):
        super().__init__()
        self.exchanges = []

    def run(self, source):
        super().run(source)
        self.exchanges.append((source, None))

    def value(self, expression):
        answer = super().value(expression)
        self.exchanges.append((expression, [answer]))
        return answer

    def check(self, board):
        setup = ""
        for code, answer in self.exchanges:
            if answer is None:
                board.run(setup := code)
            else:
                assert [board.value(code)] == answer, setup


def rows_for(case):
    """Everyday arguments, and as many again of every width."""
    rng = random.Random(case.name)
    rows = case.everyday(ROWS // 2)
    while len(rows) < ROWS:
        drawn = [(kind, word(rng)) for kind in case.kinds]
        rows.append([value if kind.allows(value) else kind.draw(rng) for kind, value in drawn])
    return [list(map(case.encode, row)) for row in rows]


@functools.cache
def scalar_calls():
    host = Transcript()
    host.run(f"{IMPORT_ALL}, json\nfrom binascii import crc32")
    for case in SCALARS:
        host.run(import_as_f(case.name))
        rows = f"json.loads('{json.dumps(rows_for(case), separators=',:')}')"
        host.value(f"crc32(repr([f(*row) for row in {rows}]).encode())")
    host.run(script("wide_arguments"))
    assert host.value(f"faults({WRAPPING})") == []
    return host


@functools.cache
def block_calls():
    host = Transcript()
    blocks.compare_with_the_host(host, TRIALS)
    return host


@pytest.mark.parametrize(("chip", "release"), COMPILERS)
def test_same_bits_as_the_host(chip, release):
    for thumb in (
        [True, False] if board_files.has_thumb(qemu.CHIPS[chip].architecture) else [False]
    ):
        with qemu.loaded(chip, release, thumb) as board:
            if not thumb:  # once will do, as they have no Thumb kernels
                scalar_calls().check(board)
            assert set(blocks.thumb_kernels_in_use(board)) == {thumb}
            block_calls().check(board)


@pytest.mark.parametrize("release", RELEASES)
def test_it_compiles_for_the_chips_that_we_cannot_run(release):
    for architecture in ("armv7emsp", "xtensawin"):
        assert cross.library_files(architecture, compiler(release))


@pytest.mark.parametrize("release", [RELEASES[0], RELEASES[-1]])
def test_even_the_hosts_modules_compile(release):
    """A port that finds the package in its modules/ folder compiles every file, or stops."""
    for_the_host = set(project.LIBRARY.rglob("*.py")) - set(project.board_modules().values())
    assert for_the_host
    for path in sorted(for_the_host):
        cross.compile_source(path.read_bytes(), str(path), "armv6m", compiler(release))
