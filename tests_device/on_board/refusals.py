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

odd = memoryview(c)[:7]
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

if state() != UNTOUCHED:
    faults.append("something was written")
