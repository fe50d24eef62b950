"""Calls a function from random_programs.py, and tells all that it did. CPython runs this too."""

import gc
import sys
from array import array
from binascii import crc32

ON_BOARD = sys.implementation.name == "micropython"
if ON_BOARD:
    import machine
    import micropython

LONGEST_LOG = 30  # past that it is summed up, or an M0 could run out of memory


class World:
    """What a function is given as `o`. It keeps a log, and resizes and rebinds behind its back."""

    def __init__(self, module, seed):
        self.module = module
        self.log = []
        self.p, self.q = seed, "q"
        self.items = [seed >> 17, 5, -6]
        self.fixed = [3, seed >> 20]
        self.shrinking = [1, 2, 3, 4, 5]
        self.pair = (seed >> 12, -2)
        self.rows = [(1, None), (seed, True)]
        self.spare = array("H", (9, 65535, 7, 0, 1, 2))
        self.s16 = array("h", (-32768, 32767, -1, seed & 255, 4, 5))
        self.subject = self.litter = None

    def __repr__(self):
        return "o"

    def __bool__(self):
        self.log.append("asked")
        return bool(len(self.log) & 1)

    def note(self, value, *rest, more=None):
        if len(self.log) > LONGEST_LOG:
            self.log[:] = [crc32(repr(self.log).encode())]
        self.log.append(repr((value, rest, more)))
        return value

    def resize(self, buffer, value):
        if value & 1:
            buffer.extend(array("h", range(len(buffer) < 40 and 20)))
        else:
            buffer[3:] = array("h")
        return value

    @property
    def watched(self):
        self.log.append("read")
        return self.resize(self.s16, len(self.log) & 255)

    def tune(self, value):
        self.module.GAIN = value & 15
        return value

    def collect(self, value):
        """Free what nothing holds, and write over it."""
        gc.collect(*YOUNGEST)
        self.litter = [bytearray(b"\xee" * size) for size in (4, 4, 4, 12, 20, 20, 40)]
        return value

    def meddle(self, value):
        """Break one of the assumptions that built code might have made."""
        subject, module, way = self.subject, self.module, value % 9
        if way == 0:
            for at in range(12):  # its table moves, and so does the module's
                setattr(subject, "more%d" % at, at)
                setattr(module, "more%d" % at, at)
        elif way == 1:
            subject.scale = lambda v: self.note(v >> 2)
        elif way == 2:
            module.Part.scale = lambda _, v: v & 63
        elif way == 3:
            module.Base.k = value % 7
        elif way == 4:
            module.clamp = lambda v, limit: self.note(limit)
        elif way == 5:
            subject.buf = sequence(len(self.log))
        elif way == 6:
            self.items[3:] = []
        elif way == 7:
            self.items.extend(range(len(self.items) < 9 and 9))
        else:
            subject.v = 0
            del subject.v
        return value


# CPython's full collection is slow, and a board has no other.
YOUNGEST = (0,) if hasattr(gc, "get_count") else ()


class Disturbance:
    """Soft callbacks that move buffers and collect garbage, but change no value.

    They come from a timer if the board has one, and otherwise one is always pending.
    """

    MOVES = 24  # as typed there is a callback at every jump, so most must do nothing
    EAGER = 12  # built code serves few, so each of the first does something
    PERIOD = 37

    def __init__(self, world, buffers):
        self.world, self.buffers = world, buffers
        self.calls = self.moves = 0
        self.is_on, self.timer = ON_BOARD, None

    def __enter__(self):
        if ON_BOARD and hasattr(machine, "Timer"):
            self.timer = machine.Timer(freq=1000, callback=self.tick)
        elif ON_BOARD:
            micropython.schedule(self.tick, None)

    def __exit__(self, *_):
        self.is_on = False
        if self.timer:
            self.timer.deinit()

    def tick(self, _):
        if not self.is_on or self.moves == self.MOVES:
            return
        self.calls += 1
        if self.calls <= self.EAGER or self.calls % self.PERIOD == 0:
            self.move()
        if not self.timer:
            micropython.schedule(self.tick, None)

    def move(self):
        """Each buffer outgrows its memory and shrinks again. Its old memory is written over."""
        self.moves += 1
        for buffer in self.buffers:
            length, nothing = len(buffer), buffer[:0]
            buffer.extend(bytes(16 * self.moves))
            buffer[length:] = nothing
        if self.moves % 8 == 2:
            gc.collect()
        self.world.litter = [bytearray(b"\xee" * size) for size in (4, 12, 16 * self.moves)]


class Contrary(list):
    def __getitem__(self, at):
        return 100 - at

    def __reversed__(self):
        return iter((1, 2))


def sequence(kind):
    """Five small numbers."""
    values = [3, 127, 0, 64, 9]
    view = memoryview(bytearray([1] + values))[1:]
    return (bytearray(values), values, array("h", values), view, Contrary(values))[kind % 5]


def subject(part, kind, log):
    """What a function is given as `self`: a `part`, or one of several kinds of heir."""

    class Heir(part):
        pass

    class Overriding(part):
        def scale(self, v):
            log.append("scale")
            return v >> 3

    class Watched(part):
        hidden = 2

        @property
        def v(self):
            log.append("v")
            return self.hidden

        @v.setter
        def v(self, value):
            self.hidden = value >> 1

        @v.deleter
        def v(self):
            self.hidden = 1

    class Lazy(part):
        def __getattr__(self, name):
            log.append(name)
            return len(log)

    class Native(list, part):
        pass

    return (part, Heir, Overriding, Watched, Lazy, Native)[kind]()


def outcome(module, names, a, b, w, g, c, seed, kind):
    """What `f` returned or raised, and the state that it left."""
    module.GAIN, module.counter, module.Base.k, clamp = 7, 1, 3, module.clamp
    o = World(module, seed)
    o.subject = self = subject(module.Part, kind, o.log)
    self.v, self.long, self.buf = seed >> 1, w, sequence(seed)
    wholes = {
        "u8": bytearray(range(245, 255)),
        "s8": array("b", range(-128, 127, 26)),
        "u16": array("H", range(65520, 65530)),
        "s32": array("i", range(-5, 5)),
        "u32": array("I", [at * 0x1C71C71C for at in range(10)]),
    }
    given = {name: memoryview(whole)[2:8] for name, whole in wholes.items()}  # between guards
    given["s32"][1] = seed
    given.update(a=a, b=b, w=w, g=g, c=c, o=o, s16=o.s16, data=sequence(a))
    arguments = [given[name] for name in names.split()]
    buffers = o.s16, o.spare, o.items, given["data"], self.buf
    movable = [buffer for buffer in buffers if type(buffer) in (array, bytearray, list)]
    try:
        with Disturbance(o, movable):
            returned = module.f(self, *arguments) if hasattr(module, "f") else self.f(*arguments)
        result = repr(returned)
    except Exception as error:
        result = "raised " + type(error).__name__
    module.clamp = clamp
    module.Part.scale = None
    del module.Part.scale
    buffers = [wholes[name] for name in sorted(wholes)] + [o.s16, o.spare, given["data"], self.buf]
    state = o.log, o.p, o.q, o.items, o.shrinking, self.v, self.long, module.GAIN, module.counter
    return result, repr(([list(buffer) for buffer in buffers], state))
