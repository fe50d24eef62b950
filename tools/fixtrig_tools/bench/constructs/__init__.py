"""One small function for each construct that costs.py times. It is built, and runs on the board.

What a compiler could lift out of a loop, such as an attribute, is timed with no loop around it.
calls.py, instances.py and flow.py have those that are timed against a twin loop without them.
"""

from fixtrig.fast import Int16Array, Uint8Array, const, fast

from . import calls, flow, instances, sibling  # noqa: F401, since costs.py uses them
from .sibling import plus_one

GAIN = const(300)
BRIGHTEST = const(255)
SPIKE = const(1000)
north = south = east = west = 0


def move(distance: int) -> None:
    """Rebinds the globals, so that they are not constants."""
    global north, south, east, west
    north = south = east = west = distance


@fast
def nothing(unused: object) -> int:
    return 0


@fast
def four_globals(unused: object) -> int:
    return north + south + east + west


@fast
def one_buffer(items: Int16Array) -> int:
    return items[0]


@fast
def call_function(count: int) -> int:
    total = 0
    for _ in range(count):
        total = plus_one(total)
    return total


@fast
def over_range(first: Int16Array, second: Int16Array) -> int:
    total = 0
    for i in range(len(first)):
        total += first[i] ^ second[i]
    return total


@fast
def over_enumerate(first: Int16Array, second: Int16Array) -> int:
    total = 0
    for i, item in enumerate(first):
        total += item ^ second[i]
    return total


@fast
def over_zip(first: Int16Array, second: Int16Array) -> int:
    total = 0
    for item, other in zip(first, second):
        total += item ^ other
    return total


@fast
def over_reversed(first: Int16Array, second: Int16Array) -> int:
    total = 0
    for i in reversed(range(len(first))):
        total += first[i] ^ second[i]
    return total


@fast
def shuffle_bounded(items: Int16Array, count: int) -> int:
    """A xorshift generator, in a loop that a buffer's length bounds."""
    state = count
    for _ in range(len(items)):
        state ^= state << 7 & 0xFFFF
        state ^= state >> 9
        state ^= state << 8 & 0xFFFF
    return state


@fast
def shuffle_polling(items: Int16Array, count: int) -> int:
    """The same generator, in a loop that could run for minutes."""
    state = count
    for _ in range(count):
        state ^= state << 7 & 0xFFFF
        state ^= state >> 9
        state ^= state << 8 & 0xFFFF
    return state


@fast
def roughness(readings: Int16Array) -> int:
    """How far the readings stray from their moving average, with each spike damped."""
    level = total = 0
    for reading in readings:
        if reading > SPIKE:
            reading = reading * 3 // 4
        level += (reading - level) >> 3
        total += abs(reading - level)
    return total


@fast
def roughness_in_try(readings: Int16Array) -> int:
    level = total = 0
    try:
        for reading in readings:
            if reading > SPIKE:
                reading = reading * 3 // 4
            level += (reading - level) >> 3
            total += abs(reading - level)
    except KeyboardInterrupt:
        print("stopped at", level)
    return total


@fast
def roughness_by_float(readings: Int16Array) -> int:
    level = total = 0
    for reading in readings:
        if reading > SPIKE:
            reading = int(reading * 0.75)
        level += (reading - level) >> 3
        total += abs(reading - level)
    return total


@fast
def clamp(level: int) -> int:
    return min(level, BRIGHTEST)


@fast
def brighten(pixels: Uint8Array) -> None:
    for i in range(len(pixels)):
        pixels[i] = clamp(pixels[i] * GAIN >> 8)


@fast
def brighten_bytearray(pixels: bytearray) -> None:
    for i in range(len(pixels)):
        pixels[i] = clamp(pixels[i] * GAIN >> 8)


@fast
def brighten_by_sibling(pixels: Uint8Array) -> None:
    for i in range(len(pixels)):
        pixels[i] = sibling.clamp(pixels[i] * sibling.GAIN >> 8)


class Holder:
    def __init__(self, buf: "list[int] | bytearray") -> None:
        self.buf = buf
        self.w = self.x = self.y = self.z = 1

    @fast
    def nothing(self, value: int) -> int:
        return value

    @fast
    def read_four(self, value: int) -> int:
        return self.w + self.x + self.y + self.z

    @fast
    def store_four(self, value: int) -> int:
        self.w = self.x = self.y = self.z = value
        return value

    @fast
    def total(self) -> int:
        total = 0
        for i in range(len(self.buf)):
            total += self.buf[i]
        return total

    @fast
    def plus_one(self, value: int) -> int:
        return value + 1

    @fast
    def call_method(self, count: int) -> int:
        total = 0
        for _ in range(count):
            total = self.plus_one(total)
        return total

    @fast
    def clamp(self, level: int) -> int:
        return min(level, BRIGHTEST)

    @fast
    def brighten(self) -> None:
        for i in range(len(self.buf)):
            self.buf[i] = clamp(self.buf[i] * GAIN >> 8)

    @fast
    def brighten_by_method(self, pixels: Uint8Array) -> None:
        for i in range(len(pixels)):
            pixels[i] = self.clamp(pixels[i] * GAIN >> 8)
