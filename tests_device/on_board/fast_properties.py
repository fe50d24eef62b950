"""Built getters and setters, and the plain attributes of a class that has them."""

from fast_expect import attempt
from fast_meddling import (
    FRACTION,
    crowd,
    deleting,
    logged,
    meddled,
    members,
    note,
    nothing,
    setting,
    warmed,
)

from fixtrig.fast import fast


class Dial:
    spare = 0

    def __init__(self):
        self.raw, self.plain = 5, 1

    @property
    @fast
    def level(self):
        return self.raw + 1

    @level.setter
    @fast
    def level(self, value):
        self.raw = value & 63


class Heir(Dial):
    pass


@fast
def loud_getter(self):
    return note("g") and 100 // self.raw


@fast
def loud_setter(self, value):
    self.raw = note(value)
    return "ignored"


@fast
def getter_with_a_default(self, more=7):
    return self.raw + more


@fast
def yielding_getter(self):
    yield self.raw


def logging_setattr(self, name, value):
    object.__setattr__(self, note(name[0]) and name, value + 1)


class Descriptor:
    def __get__(self, owner, kind):
        return note(4)

    def __set__(self, owner, value):
        note(value)


LOUD = property(loud_getter, loud_setter)
LEVELS = (
    LOUD,
    property(lambda self: note(3), lambda self, value: note(value)),
    property(loud_getter),
    property(None, loud_setter),
    property(loud_setter, loud_getter),  # each has the wrong number of parameters
    property(getter_with_a_default, getter_with_a_default),
    property(yielding_getter),
    property(5, 6),
    Descriptor(),
    loud_getter,
    9,
)


@fast
def turning(dial, steps):
    total = drift = 0
    for step in steps:
        total += dial.level
        drift += step.size
        dial.level += 2
        total = total * 3 + dial.level
    return total, drift, dial.raw


@fast
def storing(dial, steps):
    drift = 0
    for step in steps:
        dial.plain = 3
        drift += step.size
        dial.plain += dial.raw
    return drift, dial.plain, len(dial.__dict__)


@fast
def read(dial):
    return dial.level


@fast
def write(dial, value):
    dial.level = value


@fast
def remove(dial):
    del dial.level


@fast
def read_all(dials):
    total = 0
    for dial in dials:
        dial.level = total & 7 | 1
        total = total * 3 + dial.level
    return total


def an_heir(*bases, **names):
    return type("Fresh", bases or (Dial,), names)()


def with_no_property():
    return an_heir(object, __init__=Dial.__init__, level=2, spare=0)


def in_its_class(name, value):
    return lambda dial: setattr(type(dial), name, value)


def case_a_property_replaced_or_deleted():
    meddlers = [setting(Dial, "level", level) for level in LEVELS]
    yield from meddled(turning, Dial, [nothing, deleting(Dial, "level")] + meddlers, Dial)


def case_a_property_replaced_in_a_base_or_shadowed_in_an_heir():
    meddlers = [setting(kind, "level", level) for kind in (Dial, Heir) for level in (LOUD, 9)]
    yield from meddled(turning, Heir, [deleting(Dial, "level")] + meddlers, Dial, Heir)


def shadow(dial):
    """Give the instance a member with the property's name."""
    level = Dial.__dict__["level"]
    del Dial.level
    dial.level = 20
    Dial.level = level


def case_what_the_instance_holds_changes():
    meddlers = shadow, crowd, deleting(None, "raw"), setting(None, "raw", FRACTION)
    yield from meddled(turning, Dial, meddlers, Dial)


def swap_a_name_for_a_property(dial):
    """The class has as many names as before."""
    del type(dial).spare
    type(dial).plain = LOUD


def case_a_plain_attribute_becomes_special():
    meddlers = (
        nothing,
        swap_a_name_for_a_property,
        in_its_class("plain", LOUD),
        in_its_class("plain", property(loud_getter)),
        in_its_class("plain", Descriptor()),
        in_its_class("__setattr__", logging_setattr),
        deleting(None, "plain"),
    )
    yield from meddled(storing, Dial, meddlers, Dial)
    yield from meddled(storing, with_no_property, meddlers)


def case_an_instance_gains_setattr():
    """MicroPython heeds it, but only if the class has a property or the like."""
    for make in (Dial, with_no_property):
        yield from meddled(storing, make, [setting(None, "__setattr__", lambda _, v: note(v))])


def case_a_base_gains_a_property_or_setattr():
    meddlers = setting(Dial, "plain", LOUD), setting(Dial, "__setattr__", logging_setattr)
    for loop in (storing, turning):
        yield from meddled(loop, Heir, meddlers, Dial)


def case_a_class_gains_its_first_property():
    yield from meddled(turning, with_no_property, [in_its_class("level", LOUD)])


def case_getattr():
    def forget(name):
        def meddle(dial):
            Dial.__getattr__ = lambda self, name: len(note(name))
            delattr(Dial if name == "level" else dial, name)

        return meddle

    yield from meddled(turning, Dial, [forget("raw"), forget("level")], Dial)
    hollow = an_heir(__init__=nothing, __getattr__=lambda self, name: len(note(name)))
    yield warmed(read, hollow)
    failing = an_heir(level=property(lambda self: self.gone), __getattr__=lambda self, name: {}[0])
    yield warmed(read, failing)


def case_each_kind_of_property():
    for level in LEVELS[:6] + LEVELS[7:9]:
        for dial in (an_heir(level=level), an_heir(type(an_heir(object, level=level)), Dial)):
            read(Dial()), write(Dial(), 1)
            yield warmed(read, dial), warmed(write, dial, 0), logged(read, dial)
            yield attempt(remove, dial), members(dial)
    yield list(read(an_heir(level=LEVELS[6]))), type(read(Dial)).__name__


def case_a_setter_that_raises_stores_nothing():
    dial = Dial()
    for value in (1, 2, None, 1 << 70 | 3, True, FRACTION):
        yield attempt(write, dial, value), members(dial)


def case_one_line_meets_many_classes():
    native = an_heir(Dial, list)
    dials = [Dial(), Heir(), an_heir(level=LOUD), with_no_property(), native, an_heir(level=1)]
    yield warmed(read_all, dials + dials[::-1])
