"""Every bad buffer and argument. `faults` ends up listing those that were not refused cleanly."""

from array import array

from fixtrig.points import from_polar, rotate, to_polar
from fixtrig.wave import Oscillator

faults = []
a, b, c = array("h", range(8)), array("H", range(8)), array("h", range(16))
tone = Oscillator(440, 8000)
BAD_BUFFERS = [
    array("b", range(32)),
    array("B", range(32)),
    array("i", range(32)),
    memoryview(bytearray(32)),
    memoryview(bytes(32)),
    memoryview(array("I", range(32))),
    bytearray(33),
    bytes(32),
    "x" * 32,
    list(range(32)),
    None,
    0x20000000,
]


def state():
    buffers = [list(x) for x in BAD_BUFFERS if x is not None and not isinstance(x, int)]
    return [list(a), list(b), list(c), tone.phase, tone.amplitude, buffers]


UNTOUCHED = state()


def refuses(errors, function, *arguments):
    try:
        function(*arguments)
    except errors:
        return
    faults.append((function, arguments))


for bad in BAD_BUFFERS:
    for call in (
        (tone.fill, bad),
        (tone.mix, bad),
        (rotate, bad, a, 0),
        (rotate, c, bad, 0),
        (rotate, bad, bad, 0),
        (from_polar, bad, a, b),
        (from_polar, c, bad, b),
        (from_polar, c, a, bad),
        (to_polar, bad, b, c),
        (to_polar, a, bad, c),
        (to_polar, a, b, bad),
    ):
        refuses((TypeError, ValueError), *call)

refuses(TypeError, rotate, bytearray(32), a, 0)

view = memoryview(c)
odd = view[:7]
for call in (
    (Oscillator, 4001, 8000),
    (Oscillator, -4001, 8000),
    (Oscillator, 0, 0),
    (Oscillator, 1, 8000, -1),
    (Oscillator, 1, 8000, 32768),
    (Oscillator, 1, 8000, 100, 99),
    (Oscillator, 1, 8000, 100, 65436),
    (Oscillator, 1, 8000, 0, -1),
    (Oscillator, 1, 8000, 100, 0, 0),
    (tone.tune, 8001, 2),
    (tone.tune, 1, 0),
    (setattr, tone, "amplitude", 32768),
    (tone.fill, a, 0, 3),
    (tone.fill, a, 2, 2),
    (tone.fill, a, -1, 2),
    (tone.fill, a, 0, 0),
    (tone.mix, odd, 0, 2),
    (rotate, a, c, 1),
    (rotate, a, odd, 1),
    (rotate, c, a, 1, 1, 0, 0, 5),
    (rotate, c, a, 1, 1, 0, 0, -1),
    (rotate, c, a, 1, 1, 0, 0, 0x7FFFFFFF),
    (rotate, view[0:4], view[1:5], 1),
    (rotate, view[3:7], view[0:4], 1),
    (from_polar, c, view[1:2], b),
    (from_polar, view[:4], a[:2], view[3:5]),
    (to_polar, a, a, c),
    (to_polar, view[3:5], b, view[:4]),
    (to_polar, a, view[:2], view[1:5]),
    (from_polar, odd, a, b),
    (from_polar, c, a, odd),
    (from_polar, c, a, b, 0),
    (from_polar, c, a, b, 65537),
    (from_polar, c, a, b, 360, 9),
    (to_polar, a, b, odd),
    (to_polar, a, odd, c),
    (to_polar, odd, b, c),
    (to_polar, a, b, c, 0),
    (to_polar, a, b, c, 65537),
    (to_polar, a, b, c, 360, 9),
):
    refuses(ValueError, *call)

for good, first_int in (
    ((Oscillator, 440, 8000, 100, 200, 1), 1),
    ((tone.tune, 440, 1), 1),
    ((setattr, tone, "amplitude", 1), 3),
    ((setattr, tone, "phase", 1), 3),
    ((tone.fill, a, 0, 1), 2),
    ((tone.mix, a, 0, 1), 2),
    ((rotate, c, a, 1, 1, 1, 1, 1), 3),
    ((from_polar, c, a, b, 360, 1), 4),
    ((to_polar, a, b, c, 360, 1), 4),
):
    for at in range(first_int, len(good)):
        for bad in NOT_INTS:  # noqa: F821 - the test defines it, as some boards have no floats
            is_count = good[0] in (rotate, from_polar, to_polar) and at == len(good) - 1
            if not (is_count and bad is None):
                refuses(TypeError, *(good[:at] + (bad,) + good[at + 1 :]))


class OnlyIndex:
    def __index__(self):
        return 1


for call in (
    (Oscillator, OnlyIndex(), 8000),
    (tone.tune, OnlyIndex()),
    (setattr, tone, "amplitude", OnlyIndex()),
    (tone.fill, a, 0, OnlyIndex()),
    (rotate, c, a, OnlyIndex()),
):
    refuses(TypeError, *call)

if state() != UNTOUCHED:
    faults.append("something was written")

# What only looks wrong is accepted: bools, and buffers that touch, or overlap past `count`.
quiet = Oscillator(True, 4, True, False, True)
if [quiet.next() for _ in range(4)] != [0, 1, 0, -1]:
    faults.append("bools to Oscillator")
quiet.amplitude = False
quiet.tune(False, True)
if repr((quiet.amplitude, quiet.next())) != "(0, 0)":
    faults.append("bools to its methods")
rotate(view[:2], view[2:4], 0)
rotate(view[4:], view[6:], 0, count=1)
rotate(view[8:], view[8:], 0)
from_polar(view[8:10], view[10:11], view[10:11], 10)
if list(c[:10]) != [2, 3, 2, 3, 6, 7, 6, 7, 10, 0]:
    faults.append("buffers side by side")
