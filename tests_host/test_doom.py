import hashlib
import math
import struct

import pytest
from hypothesis import given, strategies

from fixtrig import TURN, doom
from tests_host.inputs import INT_MAX, INT_MIN, rows, words

# SHA-256 of what id Software's linuxdoom-1.10 gives, as little-endian 32-bit words.
TABLES = {
    "finesine": (10240, "a2a1181edd988c7f3f8220c8ffa82801d7c3bbf7ca9564551e90d877728a2ebb"),
    "finetangent": (4096, "8988638b066ed2b19a42c6ea1f7d451744e8337845bba4cbb08ac400e521a031"),
    "tantoangle": (2049, "ba4346ce3ac3dcb24c460bcf0ed98d3f8351203ca3bcc1dec1cb822f9dee7e11"),
}
FUNCTIONS = {
    "slope_div": "2b9c770a021c627b5a09e1b7b81deae1c95af83977dac587206ef377e6ac5221",
    "point_to_angle": "c227633a8219a1afc1c4a2a0bbaea52ec8b3df0b1972e27b650046e838456c22",
    "point_to_dist": "2ff0ef69ec814aee6b80c728ee7ccf346fe3ba0c7ee5904d1a9fd57c92f9319d",
    "fixed_mul": "026963f523e46d67d528f63385d3b5626fe16d52f66b6962b45cac6b81d37f04",
    "fixed_div": "31dfbd1f1d2d7c6dd8e98c4ddd2a6fdb4f2a3bf95490f5f70c6e971fb9c49dbb",
    "approx_distance": "2bc71935ec27115eee5b143c53a93a1d123ebd0710860cf991fd773efcecb309",
}


def digest(values, code):
    """Packing also checks that each value is signed ("i") or unsigned ("I"), as promised."""
    return hashlib.sha256(struct.pack(f"<{len(values)}{code}", *values)).hexdigest()


def reference_pairs():
    """The inputs for which the original's results were taken."""
    state = 1993

    def step():
        nonlocal state
        state = (state * 1664525 + 1013904223) % 2**32
        return state

    def value():
        return (step() - 2**31) >> (step() >> 27)

    return [(value(), value()) for _ in range(20_000)]


def signed(value):
    return (value - INT_MIN) % 2**32 + INT_MIN


@pytest.mark.parametrize("name", TABLES)
def test_table_digest(name):
    count, expected = TABLES[name]
    assert digest([getattr(doom, name)(i) for i in range(count)], "i") == expected


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function_digest(name):
    pairs = reference_pairs()
    if name == "slope_div":
        pairs = [(abs(a), abs(b)) for a, b in pairs]
    results = [getattr(doom, name)(*pair) for pair in pairs]
    assert digest(results, "I" if name == "point_to_angle" else "i") == FUNCTIONS[name]


@pytest.mark.parametrize(
    ("lookup", "count"),
    [("finesine", 10240), ("finecosine", 8192), ("finetangent", 4096), ("tantoangle", 2049)],
)
def test_an_index_out_of_range(lookup, count):
    for index in (-1, count, INT_MIN, INT_MAX):
        with pytest.raises(IndexError, match=lookup):
            getattr(doom, lookup)(index)


def test_every_way_into_the_sine_table():
    for i in range(doom.FINEANGLES):
        assert doom.finecosine(i) == doom.finesine(i + 2048)
        for angle in (i << 19, (i + 1 << 19) - 1, (i << 19) - (5 << 32)):
            assert (doom.sin(angle), doom.cos(angle)) == (doom.finesine(i), doom.finecosine(i))


def test_the_other_forms_of_point_to_angle():
    for x, y in rows(2):
        angle = doom.point_to_angle(x, y)
        assert doom.point_to_fine(x, y) == angle >> 19
        assert doom.point_to_angle2(y, x, signed(x + y), signed(y + x)) == angle


def test_slope_div_takes_all_32_bits():
    for pair in rows(2):
        num, den = (value % 2**32 for value in pair)
        expected = 2048 if den < 512 else min(2048, num * 8 % 2**32 // (den >> 8))
        assert doom.slope_div(num, den) == expected


def test_arithmetic_at_the_extremes():
    for a, b in rows(2, 5000):
        assert doom.fixed_mul(a, b) == signed(a * b >> 16)
        assert doom.approx_distance(a, b) == signed(abs(a) + abs(b) - min(abs(a), abs(b)) // 2)
        if abs(a) >> 14 >= abs(b):
            assert doom.fixed_div(a, b) == (INT_MIN if (a < 0) != (b < 0) else INT_MAX)
        else:
            assert doom.fixed_div(a, b) == (abs(a) << 16) // abs(b) * math.copysign(1, a * b)


@given(words)
def test_the_most_negative_value_stays_inside_the_tables(other):
    for pair in ((INT_MIN, other), (other, INT_MIN)):
        assert 0 <= doom.point_to_angle(*pair) < 2**32
        assert 0 <= doom.point_to_dist(*pair) <= INT_MAX


def test_the_quirks():
    assert doom.finesine(0) == 25
    assert max(map(doom.finesine, range(10240))) == 65535
    assert doom.point_to_angle(400, 0) == doom.point_to_angle(511, 0) == doom.ANG45
    assert doom.point_to_angle(512, 0) == doom.point_to_angle(16384 << 16, 8192 << 16) == 0
    assert doom.point_to_angle(0, 0) == doom.point_to_dist(0, 0) == 0


@given(strategies.integers())
def test_conversions(angle):
    assert doom.from_angle(angle) == angle % TURN * 256
    assert doom.to_angle(angle) == angle % 2**32 // 256


def test_constants():
    assert (doom.ANG45, doom.ANG90, doom.ANG180, doom.ANG270) == (2**29, 2**30, 2**31, 3 * 2**30)
    assert (doom.FRACBITS, doom.FRACUNIT, doom.DBITS) == (16, 65536, 5)
    assert (doom.FINEANGLES, doom.FINEMASK, doom.ANGLETOFINESHIFT) == (8192, 8191, 19)
    assert (doom.SLOPEBITS, doom.SLOPERANGE) == (11, 2048)
