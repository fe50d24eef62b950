"""Calls a function from random_programs.py, and tells all that it did. CPython runs this too."""

import builtins
import gc
import sys
from array import array
from binascii import crc32

ON_BOARD = sys.implementation.name == "micropython"
if ON_BOARD:
    import machine
    import micropython

LONGEST_LOG = 30  # past that it is summed up, or an M0 could run out of memory
HAS_FLOATS = hasattr(builtins, "float")


class Logged:
    """A number whose operators log their calls. Sums and products are of this class too."""

    def __init__(self, world, value):
        self.world, self.value = world, value % 1000

    def __repr__(self):
        return "Logged(%d)" % self.value

    def __hash__(self):
        return self.value

    def __iadd__(self, other):
        self.world.note("iadd", self, other)
        self.value = (self.value + _as_int(other)) % 1000
        return self


def _as_int(operand):
    if isinstance(operand, Logged):
        return operand.value
    return operand if type(operand) is int else 1


def _add_operator(name, function, stays_logged=False):
    def method(self, *others):
        self.world.note(name, self, *others)
        result = function(self.value, *[_as_int(other) for other in others])
        return Logged(self.world, result) if stays_logged else result

    setattr(Logged, "__%s__" % name, method)


def _add_operators():
    for name, function, stays_logged in (
        ("add", lambda a, b: a + b, True),
        ("sub", lambda a, b: a - b, True),
        ("mul", lambda a, b: a * b, True),
        ("truediv", lambda a, b: a // b, True),
        ("floordiv", lambda a, b: a // b, False),
        ("mod", lambda a, b: a % b, False),
        ("and", lambda a, b: a & b, False),
        ("or", lambda a, b: a | b, False),
        ("xor", lambda a, b: a ^ b, False),
        ("lshift", lambda a, b: a << (b & 15), False),
        ("rshift", lambda a, b: a >> (b & 15), False),
        ("pow", lambda a, b: a ** (b & 3), False),
    ):
        _add_operator(name, function, stays_logged)
        _add_operator("r" + name, lambda a, b, function=function: function(b, a), stays_logged)
    _add_operator("neg", lambda a: -a, True)
    _add_operator("pos", lambda a: a + 1)
    _add_operator("abs", lambda a: a + 2)
    _add_operator("invert", lambda a: ~a)
    _add_operator("bool", lambda a: bool(a & 1))
    _add_operator("lt", lambda a, b: a < b)
    _add_operator("le", lambda a, b: a <= b)
    _add_operator("gt", lambda a, b: 7 if a > b else 0)  # a comparison may give anything
    _add_operator("ge", lambda a, b: a >= b)
    _add_operator("eq", lambda a, b: a == b)
    _add_operator("ne", lambda a, b: a != b)


_add_operators()


class IntHeir(int):
    pass


class LoudInt(int):
    """An int with two operators of its own."""

    def __add__(self, other):
        return self.world.note(77, "add", other)

    def __and__(self, other):
        return self.world.note(1, "and", other)


class Manager:
    """For `with`. It swallows an exception if its value is odd."""

    def __init__(self, world, value):
        self.world, self.value = world, value

    def __enter__(self):
        return self.world.note(self.value, "enter")

    def __exit__(self, kind, error, traceback):
        self.world.note(self.value, "exit", kind and name_of(error))
        return _as_int(self.value) & 1


def name_of(error):
    """Its text is not compared. A board has no UnboundLocalError."""
    return "NameError" if isinstance(error, NameError) else type(error).__name__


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
        self.options = {"last": seed >> 9, "other": None}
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

    def odd(self, name):
        """The value that a string names. Anything else stands for itself."""
        if name == "logged":
            return Logged(self, len(self.log) + 5)
        if name == "float":
            return float("2.5") if HAS_FLOATS else 1 << 40
        if name == "heir":
            return IntHeir(6)
        if name == "loud":
            loud = LoudInt(9)
            loud.world = self
            return loud
        return {"true": True, "false": False}.get(name, name)

    def fail(self, value):
        """Raise one of three exceptions, for three values in eight."""
        way = _as_int(self.note(value, "fail")) % 8
        if 1 <= way <= 3:
            raise (KeyError, ZeroDivisionError, ValueError)[way - 1](value)
        return value

    def caught(self, error, *values):
        self.note(name_of(error), *values)

    def cause(self, error):
        """For `raise ... from`. A board prints a warning for any cause but None."""
        self.caught(error, "cause")

    def manager(self, value):
        return Manager(self, value)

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


GENERATOR = type((lambda: (yield))())


def consume(generator, world, way):
    """Log each item. After the first few, send a value, throw, or close. Returns its result."""
    count, action = 0, way % 5
    try:
        while True:
            if count != 1 + way // 5 % 3 or action < 2:
                item = next(generator)
            elif action == 2:
                item = generator.send("sent")
            elif action == 3:
                item = generator.throw(KeyError("thrown"))
            else:
                item = _close(generator)
            world.note(item, "yielded")
            if count % 8 == 1:
                world.collect(0)
            count += 1
    except StopIteration as stop:
        return stop.args or None


def _close(generator):
    try:
        generator.close()
    except RuntimeError:
        return "it went on"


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
    given.update(a=o.odd(a), b=o.odd(b), c=o.odd(c), w=w, g=g, n=seed >> 2, o=o, s16=o.s16)
    given.update(data=sequence(w), mixed=[1, -2, 3, 400, 5, 6])
    given["mixed"][g % 6] = o.odd(c)
    given["*"] = seed
    arguments = [given[name] for name in names.split() if name != "**"]
    keywords = {"more": kind} if "**" in names else {}
    buffers = o.s16, o.spare, o.items, given["data"], self.buf
    movable = [buffer for buffer in buffers if type(buffer) in (array, bytearray, list)]
    try:
        with Disturbance(o, movable):
            if hasattr(module, "f"):
                returned = module.f(self, *arguments, **keywords)
            else:
                returned = self.f(*arguments, **keywords)
            if type(returned) is GENERATOR:
                returned = consume(returned, o, seed)
        result = repr(returned)
    except Exception as error:
        result = "raised " + name_of(error)
    module.clamp = clamp
    module.Part.scale = None
    del module.Part.scale
    buffers = [wholes[name] for name in sorted(wholes)] + [o.s16, o.spare, given["data"], self.buf]
    state = o.log, o.p, o.q, o.items, o.shrinking, self.v, self.long, module.GAIN, module.counter
    return result, repr(([list(buffer) for buffer in buffers], state))
