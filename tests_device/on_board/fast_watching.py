"""What a program from watched_programs.py calls as it runs. It is put in front of that program."""

MOST_BITS = 400
LONGEST = 100  # items or characters
RANGES = {
    "Int8Array": (-(1 << 7), 1 << 7),
    "Uint8Array": (0, 1 << 8),
    "Int16Array": (-(1 << 15), 1 << 15),
    "Uint16Array": (0, 1 << 16),
    "Int32Array": (-(1 << 31), 1 << 31),
    "Uint32Array": (0, 1 << 32),
    "Int32": (-(1 << 31), 1 << 31),
    "Int64": (-(1 << 63), 1 << 63),
}
SEQUENCES = (str, bytes, list, tuple)

seen = set()  # "promise" once one has changed what the program does, and "too large"


def kept(value, annotation):
    """The plain int that a variable or an item with this annotation is given."""
    if type(value) is not int:
        seen.add("promise")
        if not isinstance(value, (int, bool)):  # a board's bool is no int
            raise TypeError
        value = int(value)
    least, limit = RANGES[annotation]
    if not least <= value < limit:
        seen.add("promise")
        raise OverflowError
    return value


class PromisedLocals:
    """A call's variables that are annotated Int32 or Int64."""

    def __init__(self, annotations):
        self.annotations, self.values = annotations, {}

    def __getitem__(self, name):
        return self.values[name]

    def __setitem__(self, name, value):
        self.values[name] = kept(value, self.annotations[name])

    def assign(self, name, value):
        self[name] = value
        return self[name]


class PromisedItems:
    """An annotated buffer, as the target of a store."""

    def __init__(self, buffer, annotation):
        self.buffer, self.annotation = buffer, annotation

    def __getitem__(self, at):
        return self.buffer[at]

    def __setitem__(self, at, value):
        self.buffer[at] = kept(value, self.annotation)


def give_up():
    seen.add("too large")
    raise MemoryError


def bounded(value):
    if type(value) is int and abs(value) >> MOST_BITS:
        give_up()
    if type(value) in SEQUENCES and len(value) > LONGEST:
        give_up()
    return value


def multiplier(left, right):
    """The right operand of a product, unless that would be a long sequence."""
    for sequence, count in (left, right), (right, left):
        if type(sequence) in SEQUENCES and type(count) is int and abs(count) > LONGEST:
            give_up()
    return right


def product(left, right):
    return bounded(left * multiplier(left, right))
