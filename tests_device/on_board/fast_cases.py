"""Built functions at their edges. `faults()` lists what went wrong, and CPython runs it too."""

from array import array

from fixtrig import atan2, polar_y
from fixtrig.fast import Int16Array, Int32Array, Uint8Array, Uint16Array, fast
from fixtrig.fixed import mul, mulq

GUARD = 77


@fast
def poke(buf: Int16Array, at: int) -> int:
    buf[at] = -5
    return buf[at]


@fast
def poke_three(buf: Int32Array, at: int) -> None:
    buf[at - 1], buf[at], buf[at + 1] = 1, 2, 3


@fast
def first_byte(buf: Uint8Array) -> int:
    return buf[0]


@fast
def clear_byte(buf: Uint8Array) -> None:
    buf[0] = 0


@fast
def fill(buf: Uint16Array, source) -> None:
    """Each use of `source` may resize the buffer."""
    value = source.value
    for i in range(len(buf)):
        buf[i] = value & 0xFF
        buf[i] = source.value + 0


@fast
def scaled(a: int, factor: int = 3, *, shift: int = 0) -> int:
    return (a * factor) >> shift


@fast
def is_odd(a: int):
    return a & 1 == 1


class Filter:
    def __init__(self):
        self.level = self.angle = 0
        self.history = array("h", range(40))

    @fast
    def step(self, x: int, gain: int = 50000) -> int:
        history: Int16Array = self.history
        level = self.level
        for i in range(len(history)):
            level += mul(history[i] - level, gain) + polar_y(x, i * 0x3FFFFFF)
        self.level = level
        self.angle = atan2(level, x)
        return mulq(x << 20, x << 20, 20) & 0xFFFF  # it saturates, which is left to a call

    @property
    @fast
    def double(self) -> int:
        return 2 * self.angle

    @staticmethod
    @fast
    def half(a: int) -> int:
        return a // 2


class Meddler:
    """On its nth use, it moves a buffer, and leaves a decoy in the memory that it had."""

    def __init__(self, buf, nth, new_length):
        self.buf, self.uses_left, self.new_length = buf, nth, new_length
        self.decoys = []

    @property
    def value(self):
        self.uses_left -= 1
        if self.uses_left == 0:
            self.buf.extend(array("H", [9] * 500))
            self.buf[self.new_length :] = array("H")
            self.decoys = [array("H", [GUARD] * 8) for _ in range(20)]
        return 5


def raised(function, *arguments):
    try:
        function(*arguments)
    except Exception as error:
        return type(error)


def index_faults():
    def as_typed(items, at):
        items[at - 1], items[at], items[at + 1] = 1, 2, 3

    for at in (-0x7FFFFFFF, -7, -5, -4, -1, 0, 2, 3, 4, 0x4000, 0x40000000, 0x7FFFFFFF):
        shorts = array("h", [GUARD] * 8)
        inside = -4 <= at < 4
        if raised(poke, memoryview(shorts)[2:6], at) != (None if inside else IndexError):
            yield "poke", at
        if list(shorts) != [-5 if inside and i == at % 4 + 2 else GUARD for i in range(8)]:
            yield "what poke wrote", at
    for at in (-0x7FFFFFFF, -5, -4, -3, -1, 0, 1, 2, 3, 4, 0x7FFFFFFE):
        words, expected = array("i", [GUARD] * 8), [GUARD] * 4
        right = raised(as_typed, expected, max(at, -99))  # a board's list cannot take -2^31
        if raised(poke_three, memoryview(words)[2:6], at) != right:
            yield "poke_three", at
        if list(words) != [GUARD] * 2 + expected + [GUARD] * 2:
            yield "what poke_three wrote", at


def buffer_faults():
    class Longer(bytearray):
        def __len__(self):
            return 1000

    for bad in (None, 0x20000000, "text", [0, 0], {0: 0}, Longer(2), array("i", [0, 0])):
        for call in ((poke, bad, 0), (first_byte, bad), (clear_byte, bad)):
            if raised(*call) is not TypeError:
                yield call
    for call in (
        (poke, bytearray(4), 0),
        (poke, b"1234", 0),
        (poke_three, array("h", [0] * 9), 1),
        (clear_byte, b"1"),
        (clear_byte, memoryview(b"1")),
        (poke, array("h", [0]), "0"),
    ):
        if raised(*call) is not TypeError:
            yield call
    for good in (b"\xfe", bytearray(b"\xfe"), array("B", [254]), memoryview(bytearray(b"\xfe"))):
        if first_byte(good) != 254:
            yield good


def resize_faults():
    for nth in range(2, 7):
        for new_length in (0, 3, 8, 400):
            buf = array("H", [0] * 8)
            meddler = Meddler(buf, nth, new_length)
            if raised(fill, buf, meddler) != (IndexError if new_length < 8 else None):
                yield "resize", nth, new_length
            if any(list(decoy) != [GUARD] * 8 for decoy in meddler.decoys):
                yield "a decoy was written", nth, new_length
            if new_length >= 8 and list(buf[:8]) != [5] * 8:
                yield "a write was lost", nth, new_length


def call_faults():
    results = scaled(4), scaled(4, 5), scaled(shift=1, a=4), Filter.half(-3), Filter().double
    if results != (12, 20, 6, -2, 0) or repr((is_odd(3), is_odd(True))) != "(True, True)":
        yield results
    if is_odd(a=3) is not True or raised(is_odd) is not TypeError:
        yield "arguments"


def faults():
    kinds = index_faults, buffer_faults, resize_faults, call_faults
    return [repr(fault) for kind in kinds for fault in kind()]
