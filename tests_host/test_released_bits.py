"""Results that are not correctly rounded could change within their promise. They must not.

Each checksum is of what the first release gave.
"""

import random
from array import array
from binascii import crc32

import pytest

import fixtrig
from fixtrig import ONE, TURN, points
from fixtrig.wave import Oscillator
from tests_host.inputs import rows, word

ARITIES = {"atan2": 2, "hypot": 2, "polar_x": 2, "polar_y": 2}
CHECKSUMS = {
    "sin": 0x66EFB070,
    "cos": 0x8A7EE01A,
    "tan": 0xD68D42E5,
    "atan2": 0x690D8A17,
    "atan": 0x44099D9D,
    "asin": 0x3AA5A036,
    "acos": 0x5D05C6A5,
    "hypot": 0x7E1F2441,
    "polar_x": 0x3757E439,
    "polar_y": 0x2B0CEDF5,
    "from_radians": 0x6416E071,
    "to_radians": 0x85BB29E3,
    "rotate": 0x34D003FD,
    "from_polar": 0xCD1BC9C1,
    "to_polar": 0xB20FAC97,
    "fill": 0xD3E3EC2D,
}


def results(name):
    if hasattr(fixtrig, name):
        yield from (getattr(fixtrig, name)(*row) for row in rows(ARITIES.get(name, 1), 10_000))
        return
    rng = random.Random(name)
    for _ in range(300):
        shrink, per_turn = rng.randrange(16), rng.choice([360, 65536, rng.randint(1, 65536)])
        xy = array("h", [rng.randint(-32768, 32767) >> shrink for _ in range(32)])
        radii, angles = (array("H", rng.randbytes(32)) for _ in range(2))
        if name == "rotate":
            scale = rng.choice([ONE, word(rng), rng.randrange(4 * ONE)])
            points.rotate(xy, xy, rng.randrange(TURN), scale, word(rng) >> 12, word(rng) >> 12)
        elif name == "from_polar":
            points.from_polar(xy, radii, angles, per_turn)
        elif name == "to_polar":
            points.to_polar(radii, angles, xy, per_turn)
        else:
            tone = Oscillator(rng.randint(-4000, 4000), 8000, 32767 >> shrink, per=per_turn)
            tone.phase = rng.randrange(TURN)
            tone.fill(xy)
            yield tone.next()
        yield from xy + array("h", radii.tobytes() + angles.tobytes())


@pytest.mark.parametrize("name", CHECKSUMS)
def test_the_bits_are_those_that_were_released(name):
    assert crc32(repr(list(results(name))).encode()) == CHECKSUMS[name]
