"""Text at other scales than ONE, which the comparison of declared calls does not reach."""

import random

import pytest

from tests_device.targets import CPython, on_both
from tests_host.inputs import INT_MAX, INT_MIN, word

SCALES = [1, 7, 10_000, 1 << 16, INT_MAX // 10, INT_MAX // 10 + 1, 1 << 30, INT_MAX]


@pytest.mark.parametrize("where", ["m0_loaded", "rv32_loaded", "unix"])
def test_any_scale_gives_the_hosts_text_values_and_errors(target):
    rng, host = random.Random(0), CPython()
    words = [INT_MIN, INT_MAX, 0, -1] + [word(rng) for _ in range(12)]
    source = f"""
from fixtrig.text import from_str, to_str
def both_ways(a, digits, scale):
    text = to_str(a, digits, scale)
    try:
        return text, from_str(text, scale=scale), from_str(text.encode(), scale // 2 * 2)
    except ValueError as error:
        return text, str(error).split(" ", 1)[1]
def results(scale):
    return [both_ways(a, digits, scale) for a in {words} for digits in (0, 11)]
"""
    on_both(target, host, source)
    for scale in SCALES:
        assert target.value(f"results({scale})") == host.value(f"results({scale})")
