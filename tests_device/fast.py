"""Comparing built functions from random_programs.py with the same source as plain Python."""

import functools
import json
from binascii import crc32

from tests_device.support import script
from tests_host import random_programs
from tests_host.fast_support import built, checked, plain

_TRIALS = {}
exec(script("fast_trials"), _TRIALS)


@functools.cache
def trials(seed, functions=4, calls=12, depth=2, blocks=2):
    """A module's source, and for each row of arguments within the promise, what it must do."""
    source, rows = random_programs.program(seed, functions, calls, depth, blocks)
    with_checks, as_typed, expected = checked(source), plain(source), []
    for row in rows:
        outcome = _TRIALS["outcome"](with_checks, *row)
        if outcome[0] == "OverflowError":
            continue
        # Python would go on with an operand that is no int, as in `None or "q" * 2`.
        if outcome[0] != "TypeError":
            assert outcome == _TRIALS["outcome"](as_typed, *row), f"{source}\n{row}"
        expected.append((row, outcome))
    return source, expected


def compare(board, module, source, expected):
    """Import the built module on a board, and try each row there."""
    board.run(f"{script('fast_trials')}\nimport json, {module}\nfrom binascii import crc32")
    rows = f"json.loads({json.dumps([row for row, _ in expected])!r})"
    sums = board.value(f"[crc32(' '.join(outcome({module}, *row)).encode()) for row in {rows}]")
    for (row, outcome), got in zip(expected, sums, strict=True):
        if got != crc32(" ".join(outcome).encode()):
            assert board.value(f"outcome({module}, *{row})") == outcome, f"{source}\n{row}"
    board.run(f"import sys\ndel {module}, sys.modules[{module!r}]\n__import__('gc').collect()")


@functools.cache
def portable(source):
    """The text that `fixtrig build --source` writes, less its header."""
    return built(source, wide=True)
