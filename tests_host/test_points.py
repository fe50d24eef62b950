import random
from array import array

import numpy as np
import pytest

from fixtrig import ONE, QUARTER_TURN, TURN
from fixtrig.points import from_polar, rotate, to_polar
from tests_host.inputs import word


def as_complex(xy):
    return np.array(xy[::2]) + 1j * np.array(xy[1::2])


def distance_from_saturated(xy, true):
    """For each point, how far its worse coordinate is out."""
    got = as_complex(xy)
    parts = [(got.real, true.real), (got.imag, true.imag)]
    return np.maximum(*(np.abs(have - np.clip(want, -32768, 32767)) for have, want in parts))


def check_rotate(src, angle, scale, dx, dy):
    dst = array("h", bytes(2 * len(src)))
    rotate(dst, src, angle, scale, dx, dy)
    turned = as_complex(src) * np.exp(2j * np.pi * (angle % TURN) / TURN) * scale / ONE
    allowed = np.maximum(1, np.abs(turned) / 4096)
    assert np.all(distance_from_saturated(dst, turned + complex(dx, dy)) <= allowed)
    rotate(src, src, angle, scale, dx, dy)
    assert src == dst


def test_rotate_at_a_scaled_radius_just_under_4096():
    rng = random.Random(0)
    for _ in range(1500):
        scale = round(2 ** rng.uniform(12.5, 28))
        reach = min(4095 * ONE / scale, 46340)
        corners = [reach * np.exp(1j * rng.uniform(0, 7)) for _ in range(10)]
        src = array(
            "h", [int(np.clip(p, -32768, 32767)) for c in corners for p in (c.real, c.imag)]
        )
        check_rotate(src, rng.randrange(TURN), scale, rng.randint(-99, 99), rng.randint(-99, 99))


def test_rotate_at_every_magnitude():
    rng = random.Random(1)
    for _ in range(3000):
        src = array("h", [max(-32768, min(32767, word(rng) >> 8)) for _ in range(8)])
        check_rotate(src, word(rng), word(rng), word(rng), word(rng))


def test_quarter_turns_move_a_screen_sized_shape_exactly():
    shape = array("h", [1, 2, -4000, 300])
    rotate(shape, shape, QUARTER_TURN, dx=10, dy=20)
    assert list(shape) == [8, 21, -290, -3980]


@pytest.mark.parametrize("per_turn", [1, 7, 360, 4096, 36000, 65535, 65536])
def test_from_polar(per_turn):
    rng = np.random.default_rng(per_turn)
    radii = array("H", [0, 32767, 65535, *rng.integers(0, 65536, 3000)])
    angles = array("H", [65535, 0, per_turn // 2, *rng.integers(0, 65536, 3000)])
    xy = array("h", bytes(4 * len(radii)))
    from_polar(xy, radii, angles, per_turn)
    true = np.array(radii) * np.exp(2j * np.pi * np.array(angles) / per_turn)
    assert np.all(distance_from_saturated(xy, true) <= np.where(np.array(radii) > 32767, 2, 1))


@pytest.mark.parametrize("per_turn", [1, 7, 360, 4096, 36000, 65535, 65536])
def test_to_polar(per_turn):
    rng = np.random.default_rng(per_turn)
    edges = (-32768, -1, 0, 1, 32767)
    xy = array("h", [part for x in edges for y in edges for part in (x, y)])
    xy.extend(rng.integers(-32768, 32768, 6000) >> rng.integers(0, 16, 6000))
    radii, angles = array("H", bytes(len(xy))), array("H", bytes(len(xy)))
    to_polar(radii, angles, xy, per_turn)
    points = as_complex(xy)
    assert np.abs(np.abs(points) - radii).max() <= 1
    steps_out = np.angle(points) / (2 * np.pi) * per_turn - angles
    assert np.abs((steps_out + per_turn / 2) % per_turn - per_turn / 2).max() <= 1
    assert max(angles) < per_turn


def test_count_and_a_longer_destination_leave_the_rest_alone():
    src = array("h", [3, 4, 0, -2])
    for count, expected in ((None, [6, 8, 0, -4, 9, 9]), (1, [6, 8, 9, 9, 9, 9]), (0, [9] * 6)):
        dst = array("h", [9] * 6)
        rotate(dst, src, 0, 2 * ONE, count=count)
        assert list(dst) == expected
    radii, angles, xy = array("H", [9] * 3), array("H", [9] * 3), array("h", [9] * 6)
    to_polar(radii, angles, src, 360, count=1)
    assert (list(radii), list(angles)) == ([5, 9, 9], [53, 9, 9])
    from_polar(xy, radii, angles, 360, count=1)
    assert list(xy) == [3, 4, 9, 9, 9, 9]
