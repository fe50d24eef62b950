"""Names, the order of evaluation, and objects that are only passed along."""

from fast_expect import attempt, raises, same, without_allocating

from fixtrig import cos, sin
from fixtrig.fast import Final, const, fast
from fixtrig.fixed import div, mul

GAIN: Final = div(3, 10)
TWICE: Final[int] = 2 * GAIN
LARGE: Final = 1 << 40
TITLE: Final = "title"
log = []
level = 1


def note(value):
    log.append(value)
    return value


def taken():
    notes = log[:]
    log.clear()
    return notes


class Spy:
    """It logs all that is done to it."""

    def __getattr__(self, name):
        note("get " + name)
        return 5 if name == "number" else note

    def __getitem__(self, key):
        return note(("get", key))[1]

    def __setitem__(self, key, value):
        note(("set", key, value))

    def __bool__(self):
        return note("bool") and False

    def __repr__(self):
        return "spy"


class Switch:
    def old(self, value):
        return "old", value

    def swap(self):
        self.old = lambda value: ("new", value)
        return 1

    @fast
    def built(self, value: int):
        return "built", value

    def swap_built(self):
        self.built = lambda value: ("new", value)
        return 1


@fast
def fetch_then_call(switch, spy):
    spy.method(note(1))
    return switch.old(switch.swap()), switch.old(2), switch.built(switch.swap_built())


@fast
def fetch_missing(owner):
    owner.missing(note("argument"))


def case_a_method_is_fetched_before_its_arguments():
    same(fetch_then_call(Switch(), Spy()), (("old", 1), ("new", 2), ("built", 1)))
    same(taken(), ["get method", 1, 1])
    raises(AttributeError, fetch_missing, Switch())
    same(taken(), [])


@fast
def helper(value: int) -> int:
    return value + 1


def replace_helper():
    global helper
    helper = lambda value: -value  # noqa: E731
    return 10


@fast
def call_while_replacing():
    return helper(replace_helper()), helper(10)


def case_a_function_is_fetched_before_its_arguments():
    same(call_while_replacing(), (11, -10))


def bump():
    global level
    level += 10
    return 0


@fast
def in_order(spy, items):
    global level
    spy[note(1)] = note(2)
    spy[note(3)] += note(4)
    note(spy)[note(5)], spy[note(6)] = note(7), note(8)
    note(note(9) < note(10) < note(0) < note(11))
    note(spy.number * note(12) + spy[note(13)])
    note(spy or note(14))
    note(max(note(15), spy.number, note(16)))
    note(mul(note(17), note(18)))
    note(level + bump() + level)
    level += bump() + 1
    note((level, items[0], items.pop(0), items[0]))
    items[0] += items.pop(0)


def case_operands_and_targets_go_in_order():
    items = [1, 2, 3, 4]
    in_order(Spy(), items)
    yield taken(), items


@fast
def fail_midway(items, divisor: int, at: int):
    items[0] = 1
    unused = items[at]  # noqa: F841
    items[1] = 2
    10 // divisor
    items[2] = 3
    return note(0) * (10 % (divisor - 1))


def case_an_unused_result_still_raises_in_its_turn():
    for divisor, at in (2, 0), (2, 9), (0, 0), (1, 0):
        items = [0, 0, 0]
        yield attempt(fail_midway, items, divisor, at), items, taken()


@fast
def truths(value):
    count = 0
    while value:
        count += 1
        break
    return count, not value, 1 if value else 0, value and 7, value or 7, bool(value)


@fast
def truth_of_a_product(a: int, b: int):
    return 1 if a * b else 0, not a << 32


def case_the_truth_of_anything():
    for bits in (0, 30, 31, 32, 63, 64, 128):
        yield truths(1 << bits), truths(-1 << bits)
    for value in (0, (1 << 70) - (1 << 70), None, False, True, "", "a", (), [0], b"", {}, Spy()):
        yield truths(value), taken()
    same(truth_of_a_product(1 << 16, 1 << 16), (1, False))


class Holder:
    value = None


@fast
def pass_along(value, holder, items):
    kept = value
    holder.value = kept
    items[0] = holder.value
    first, second = items[0], value
    if value is None:
        first = 0
    return identity(first if second else kept)


@fast
def identity(value):
    return value


@fast
def pass_along_an_int(value: int, holder):
    holder.value = value
    return value


@fast
def use_and_pass_along(value, holder):
    if value & 1:
        holder.value = value
    return value


def case_what_is_passed_along_stays_the_same_object():
    holder, items = Holder(), [0]
    holder.value = 0
    for value in (1 << 30, (1 << 31) - 1, -1 << 31, 1 << 31, 1 << 64, -1 << 200, True, "text"):
        assert without_allocating(pass_along, value, holder, items) is value
        assert holder.value is value and items[0] is value
    for value in ((1 << 30) + 1, (1 << 31) - 1, (-1 << 31) + 1):
        for function in (pass_along_an_int, use_and_pass_along):
            assert without_allocating(function, value, holder) is value
            assert holder.value is value


def set_level(value):
    globals()["level"] = value


@fast
def read_around(action):
    before = level + 0
    action()
    return before, level + 0


@fast
def wave(angle: int):
    return cos(angle), sin(angle)


def case_a_global_rebound_through_globals():
    set_level(3)
    same(read_around(lambda: set_level(4)), (3, 4))
    same(wave(0), (65536, 0))
    globals()["cos"] = lambda angle: "rebound"
    same(wave(0), ("rebound", 0))


class Tuned:
    STEP = const(3)
    _HIDDEN = const(4)
    WIDE: Final = 5

    @fast
    def through_self(self, value: int):
        return value * self.STEP, Tuned.STEP, self.WIDE

    @fast
    def bare(self, value: int):
        return value * STEP + _HIDDEN  # noqa: F821 - to MicroPython, a const has no scope


class Retuned(Tuned):
    WIDE = 6


def case_a_const_in_a_class():
    same(Tuned().through_self(2), (6, 3, 5))
    same(Retuned().through_self(2), (6, 3, 6))


def case_a_const_in_a_class_by_its_bare_name_on_a_board():
    same(Tuned().bare(2), 10)


@fast
def finals(value: int):
    return mul(value, GAIN), TWICE, LARGE >> 38, LARGE, TITLE


def case_final():
    same(finals(1000), (300, 39322, 4, 1 << 40, "title"))
    same((GAIN, TWICE), (19661, 39322))


commands = {}


def command(function):
    commands[function.__name__] = function
    return function


@command
@fast
def start(value: int):
    return value + 1


@command
@fast
def stop(value: int = 3):
    return value - 1


@fast
def named(value: int):
    return value


class Named:
    @fast
    def method(self):
        return named.__name__


def case_a_function_keeps_its_name():
    same(sorted(commands), ["start", "stop"])
    same((commands["start"](1), commands["stop"]()), (2, 2))
    same((Named().method(), Named.method.__name__), ("named", "method"))


@fast
def defined_twice():
    return 1


@fast
def call_defined_twice():
    return defined_twice()


EARLY = call_defined_twice()


@fast
def defined_twice():  # noqa: F811
    return 2


@fast
def shadows(sin, len, reversed):
    for value in reversed(2):
        note(value)
    return sin(0), len(0)


def case_the_latest_binding_of_a_name_counts():
    same((EARLY, call_defined_twice()), (1, 2))
    same(shadows(str, bool, lambda stop: "ab"), ("0", False))
    same(taken(), ["a", "b"])


@fast
def constant_tuples(at: int):
    rows = ((1, (2, 3)), (None, True), (False, 1 << 40), (-5, "text", b"bytes"), (), (GAIN,))
    if at in (None, True, 1 << 40):
        return (None, (0x7FFFFFFF, -0x80000000))
    for row in ((0, None), (1, None)):
        at += row[0]
    return rows[at - 1]


def case_constant_tuples_are_made_once():
    for at in range(6):
        yield without_allocating(constant_tuples, at)
