"""A soft callback breaks an assumption, in a long loop that calls only tiny built helpers.

The callback comes at no fixed round. So it raises a signal, and each loop returns what it works
out in the first round that starts after that.
"""

import sys

import fast_neighbour
import micropython
from fast_expect import attempt
from fast_meddling import Snapshot, crowd, deleting, nothing, setting
from fast_neighbour import Gauge, scale

from fixtrig.fast import Final, Uint8Array, fast

IS_WARM: Final = 0  # the places of the signals
HAS_MEDDLED: Final = 1
ROUNDS: Final = 20_000_000  # far more than any board gets through between two polls
MODULE = sys.modules[__name__]


@fast
class Cell:
    def __init__(self, x=1):
        self.x = x
        self.y = 2

    @property
    def level(self):
        return self.x + 10

    def __getitem__(self, key):
        row, column = key
        return row + column

    def __mul__(self, other):
        return self.x * other

    def __call__(self):
        return self.y


class Heir(Cell):
    pass


@fast
def making(_, signals: Uint8Array):
    for i in range(ROUNDS):
        is_last = signals[HAS_MEDDLED]
        value = Cell(5).x
        if is_last:
            return value
        signals[IS_WARM] = i > 1


@fast
def operating(cell, signals: Uint8Array):
    for i in range(ROUNDS):
        is_last = signals[HAS_MEDDLED]
        a, b, c, d = cell.level, cell[1, 2], cell * 4, cell()
        is_cell = isinstance(cell, Cell)
        if is_last:
            return a, b, c, d, is_cell
        signals[IS_WARM] = i > 1


@fast
def calling(gauge, signals: Uint8Array):
    for i in range(ROUNDS):
        is_last = signals[HAS_MEDDLED]
        a, b, c = scale(1), fast_neighbour.offset(2), fast_neighbour.GAIN
        d, e = gauge.read(3), gauge.peak
        if is_last:
            return a, b, c, d, e
        signals[IS_WARM] = i > 1


@fast
def storing(cell, signals: Uint8Array):
    """No count may be lost."""
    start = cell.x
    for i in range(ROUNDS):
        is_last = signals[HAS_MEDDLED]
        cell.x += 1
        cell.y = 7
        item = cell.buf[3]
        if is_last:
            return cell.x - start - i, cell.y, item
        signals[IS_WARM] = i > 1


@fast
def dividing(_, signals: Uint8Array):
    for i in range(ROUNDS):
        is_last = signals[HAS_MEDDLED]
        quotient, remainder = divmod(17, i & 1 | 5)
        if is_last:
            return quotient, remainder, round(quotient)
        signals[IS_WARM] = i > 1


@fast
def ticks():
    count = 0
    while count < ROUNDS:
        yield count
        count += 1


@fast
def resuming(items, signals: Uint8Array):
    rounds_after = 0
    for item in items:
        rounds_after += signals[HAS_MEDDLED]
        if rounds_after > 2:
            return "went on"
        signals[IS_WARM] = item > 1
        if item & 15 == 15:
            id(item)  # this loop then polls. Otherwise only the generator's might, every time.
    return "ended"


def interrupted(loop, subject, meddle):
    """What the loop gives. A meddler that raises `ValueError` is tried again later."""
    signals, is_on = bytearray(2), True

    def tick(_):
        if signals[IS_WARM] and attempt(meddle, subject) != "ValueError":
            signals[HAS_MEDDLED] = 1
        elif is_on:
            micropython.schedule(tick, None)

    micropython.schedule(tick, None)
    result = attempt(loop, subject, signals)
    is_on = False
    assert signals[HAS_MEDDLED] and result is not None, "the loop missed the callback"
    return result


def meddled(loop, make, meddlers):
    snapshot = Snapshot(Cell, Heir, Gauge, fast_neighbour, MODULE)
    for meddle in meddlers:
        try:
            yield interrupted(loop, make(), meddle)
        finally:
            snapshot.restore()


def other_init(self, x):
    self.y = self.x = -x


def fifty(*_):
    return 50


def case_making_instances():
    meddlers = [nothing, setting(Cell, "__init__", other_init), deleting(Cell, "__init__")]
    meddlers.append(setting(Cell, "__new__", lambda kind, x: Gauge()))
    meddlers.append(setting(MODULE, "Cell", lambda x, kind=Cell: kind(x + 1)))
    yield from meddled(making, tuple, meddlers)


def case_properties_and_special_methods():
    for kind in (Cell, Heir):
        meddlers = [setting(kind, name, fifty) for name in ("__getitem__", "__mul__", "__call__")]
        meddlers += [setting(kind, "level", property(fifty)), deleting(Cell, "level")]
        meddlers += [setting(MODULE, "Cell", Gauge)]
        meddlers += [setting(None, "x", 1 << 40), deleting(None, "y")]
        yield from meddled(operating, kind, meddlers)


def case_functions_and_methods_of_another_module():
    meddlers = [setting(fast_neighbour, "GAIN", 8), deleting(fast_neighbour, "GAIN")]
    meddlers += [setting(fast_neighbour, "offset", fifty), setting(MODULE, "scale", fifty)]
    meddlers += [setting(Gauge, "read", fifty), setting(None, "read", fifty)]
    meddlers += [setting(Gauge, "peak", 6), setting(MODULE, "fast_neighbour", None)]
    meddlers.append(lambda _: (crowd(fast_neighbour), setattr(fast_neighbour, "GAIN", 9)))
    yield from meddled(calling, Gauge, meddlers)


def with_a_buffer():
    cell = Cell()
    cell.buf = bytearray(b"1234")
    return cell


def shorten(cell):
    cell.buf[2:] = b""


def case_slots():
    meddlers = [crowd, shorten, deleting(None, "y"), deleting(None, "x"), deleting(None, "buf")]
    meddlers += [setting(None, "buf", other) for other in ([5, 6, 7, 8], "abcd", b"")]
    meddlers.append(lambda cell: (delattr(cell, "y"), setattr(Cell, "y", property(fifty, fifty))))
    yield from meddled(storing, with_a_buffer, meddlers)


def case_builtins():
    meddlers = setting(MODULE, "divmod", lambda a, b: [8, 9]), setting(MODULE, "round", fifty)
    yield from meddled(dividing, tuple, meddlers)


def case_a_generator():
    yield from meddled(resuming, ticks, (nothing, next, lambda items: items.close()))
