"""Running the declared block calls on a target, and comparing its bits with the host's."""

import json
import math
import random
import struct
from textwrap import indent

from fixtrig_tools.bench.calls import BLOCKS, TRIALS
from tests_device.targets import CPython, on_both, script

THUMB_MODULES = sorted({f"fixtrig.{case.thumb_module}" for case in BLOCKS if case.thumb_module})
_BATCH = 60


def thumb_kernels_in_use(target):
    """For each module that has a Thumb kernel, whether the target runs it."""
    target.run(f"import sys, {', '.join(THUMB_MODULES)}")
    return target.value(f"[bool(sys.modules[name]._thumb_kernel) for name in {THUMB_MODULES}]")


def use_viper_kernels(target):
    for name in THUMB_MODULES:
        target.run(f"import sys, {name}\nsys.modules[{name!r}]._thumb_kernel = None")


def harness():
    """The source of on_board/blocks.py, with its noise, which often reaches full scale."""
    rng = random.Random(1)
    items = [
        rng.choice([-32768, 32767, 0, *rng.choices(range(-32768, 32768), k=9)]) for _ in range(127)
    ]
    return f"{script('blocks')}\nimport json\nNOISE = {struct.pack('<127h', *items)}"


def prepare(trial, count):
    """The source of `trial` as a function for the harness, and `count` rows to call it with."""
    rng = random.Random(0)
    draws = [trial.draw(rng) for _ in range(math.ceil(count * trial.share))]
    source = f"""
def trial(guarded, start, stop, {", ".join(draws[0])}):
{indent(trial.setup, "    ")}
    before = start()
    try:
{indent(trial.calls, "        ")}
    finally:
        after = stop()
    return before, after, {trial.result}
"""
    return source, [[rng.getrandbits(16), *draw.values()] for draw in draws]


def compare_with_the_host(target, count, modules=TRIALS):
    """Run each trial of these modules `count` times, between guards and with the heap locked."""
    host = CPython()
    on_both(target, host, harness())
    for trial in (trial for module in modules for trial in TRIALS[module]):
        source, rows = prepare(trial, count)
        on_both(target, host, source)
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            results = f"[locked(trial, row) for row in json.loads('{json.dumps(batch)}')]"
            pairs = zip(target.value(results), host.value(results), strict=True)
            for row, (got, expected) in zip(batch, pairs, strict=True):
                assert got == expected, f"{source}\nwith {row[1:]}"
