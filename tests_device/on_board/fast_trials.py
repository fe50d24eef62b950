"""Calls a function from random_programs.py, and tells all that it did. CPython runs this too."""

from array import array


class World:
    """What a function is given as `o`. It keeps a log, and resizes and rebinds behind its back."""

    def __init__(self, module, seed):
        self.module = module
        self.log = []
        self.p, self.q = seed, "q"
        self.items = [seed >> 3, 5]
        self.pair = (seed >> 12, -2)
        self.rows = [(1, None), (seed, True)]
        self.spare = array("H", (9, 65535, 7, 0))
        self.s16 = array("h", (-32768, 32767, -1, seed & 255, 4, 5))

    def __repr__(self):
        return "o"

    def __bool__(self):
        self.log.append("asked")
        return bool(len(self.log) & 1)

    def note(self, value, *rest, more=None):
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
        return self.resize(self.s16, len(self.log))

    def tune(self, value):
        self.module.GAIN = value & 15
        return value


def outcome(module, name, order, a, b, c, seed):
    module.GAIN, module.counter = 7, 1
    o = World(module, seed)
    wholes = [
        bytearray(range(245, 255)),
        array("H", range(65520, 65530)),
        array("i", range(-5, 5)),
    ]
    u8, u16, s32 = [memoryview(whole)[2:8] for whole in wholes]  # with guards on both sides
    s32[1] = seed
    given = [a, b, c, o, u8, o.s16, u16, s32]
    try:
        result = repr(getattr(module, name)(*[given[at] for at in order]))
    except Exception as error:
        result = type(error).__name__
    buffers = [list(buffer) for buffer in wholes + [o.s16, o.spare]]
    return result, repr((buffers, o.log, o.p, o.q, o.items, module.GAIN, module.counter))
