import math

import numpy as np
import pytest

from fixtrig import MAX, hypot
from tests_host.exact import worst
from tests_host.inputs import rows
from tests_host.lanes import sweep


@pytest.mark.parametrize("bits", [3, 8, 12, 15, 16])
def test_nearest_when_both_fit_16_bits(bits):
    x, y = np.random.default_rng(bits).integers(1 - (1 << bits), 1 << bits, (2, 200_000))
    root = sweep(hypot, x, y)
    # Nearest means that the true root is between root - 1/2 and root + 1/2.
    assert np.all(4 * (x * x + y * y) < (2 * root + 1) ** 2)
    assert np.all(4 * (x * x + y * y) >= np.maximum(2 * root - 1, 0) ** 2)


@pytest.mark.parametrize("bits", range(17, 32))
def test_within_1_beyond(bits):
    x, y = np.random.default_rng(bits).integers(-(1 << bits), 1 << bits, (2, 100_000))
    assert worst("hypot", sweep(hypot, x, y) - np.minimum(np.hypot(x, y), MAX)) <= 1


def test_sides_of_unlike_size():
    for x, y in rows(2):
        assert abs(hypot(x, y) - min(math.hypot(x, y), MAX)) <= 1


def test_all_round_the_edge_of_saturation():
    turn = np.linspace(0, np.pi / 2, 20_000)
    for radius in (MAX - 40_000, MAX - 2, MAX, MAX + 2, MAX + 40_000):
        x, y = np.round([radius * np.cos(turn), radius * np.sin(turn)]).astype(int)
        got = sweep(hypot, x, y)
        assert np.abs(got - np.minimum(np.hypot(x, y), MAX)).max() <= 1
        assert got.max() <= MAX
