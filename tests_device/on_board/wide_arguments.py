"""Every integer argument, at and past the ends of 32 bits. CPython runs this too."""

from array import array

import fixtrig.doom
import fixtrig.fixed
import fixtrig.powers  # noqa: F401 - eval() finds these
from fixtrig import points, text
from fixtrig.fixed import muldiv
from fixtrig.spectrum import Spectrum
from fixtrig.wave import Oscillator

try:
    from micropython import heap_lock, heap_unlock
except ImportError:
    heap_lock = heap_unlock = int

FITTING = (-1 << 31, (1 << 31) - 1)
# Cut to a word, the last three would be 1, which every argument takes.
TOO_WIDE = (1 << 31, (-1 << 31) - 1, (1 << 32) + 1, (-1 << 61) + 1, (1 << 64) + 1)


class OnlyInt:
    """It passes for an int, though it cannot be compared with one."""

    def __init__(self, value):
        self.value = value

    def __int__(self):
        return self.value


def complaint(f, arguments):
    try:
        f(*arguments)
    except OverflowError as error:
        return str(error).split(" bits")[0]
    except (ValueError, IndexError):
        pass


def faults(wrapping):
    """Each call that raised OverflowError when it should not, or did not, or named no culprit."""
    a, b, c = (array("h", bytes(32)) for _ in range(3))
    tone = Oscillator(1, 4)
    calls = [(eval("fixtrig." + name), [], wraps) for name, wraps in wrapping.items()]
    calls += [
        (text.from_str, ["1"], [False]),
        (text.to_str, [], [False] * 3),
        (tone.fill, [a], [False] * 2),
        (tone.mix, [a], [False] * 2),
        (points.rotate, [a, b], [True] + [False] * 4),
        (points.from_polar, [a, b, c], [False] * 2),
        (points.to_polar, [a, b, c], [False] * 2),
        (Spectrum(16).magnitudes, [a, b], [False] * 2),
    ]
    found = []
    for nth, (f, first, wraps) in enumerate(calls):
        for at in range(len(wraps)):
            is_a_length = f is text.to_str and at == 1
            for value in TOO_WIDE + (() if is_a_length else FITTING):
                said = complaint(f, first + [value if i == at else 1 for i in range(len(wraps))])
                if said != (None if wraps[at] or value in FITTING else "%d is past 32" % value):
                    found.append((nth, at, value, said))

    low, high = FITTING
    wrapped = OnlyInt(high)
    if complaint(muldiv, [1, 1, OnlyInt((1 << 32) + 1)]) is None:
        found.append("a wide __int__")
    heap_lock()  # these are no small ints, so they take the slow way
    try:
        of_ints = muldiv(low, True, high)
        of_an_object = muldiv(low, True, wrapped)
    finally:
        heap_unlock()
    return found if of_ints == of_an_object == -1 else [of_ints, of_an_object]
