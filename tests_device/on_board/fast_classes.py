"""Making an instance of a class that changes, or that has unusual bases, or on a hostile heap."""

import gc
import sys

import micropython
from fast_expect import attempt, churn, same
from fast_meddling import deleting, meddled, members, note, nothing, setting, warmed

from fixtrig.fast import fast

MODULE = sys.modules[__name__]


@fast
class Point:
    def __init__(self, a, b):
        self.x = a
        self.y = b


@fast
class Base:
    def __init__(self, a, b):
        self.x = a
        self.y = b


class Heir(Base):
    pass


@fast
def swapped_init(self, a, b):
    self.y = a
    self.x = b
    self.z = 0


def typed_init(self, a, b):
    self.x, self.y = note(b), 7


def logging_new(kind, a, b):
    note("n")
    made = object.__new__(kind)
    made.z = 5
    return made


def foreign_new(kind, a, b):
    made = Descriptor()  # of a class that no case changes
    made.x, made.y = note(b), 50
    return made


def doubling_setattr(self, name, value):
    object.__setattr__(self, note(name), 2 * value)


class Descriptor:
    def __get__(self, owner, kind):
        return 40

    def __set__(self, owner, value):
        note(value)


WATCHED = property(lambda self: 30, lambda self, value: note(value))
CHANGES = (
    ("__init__", swapped_init),
    ("__init__", typed_init),
    ("__init__", staticmethod(lambda a, b: note(None))),
    ("__init__", classmethod(lambda kind, a, b: note(None))),
    ("__init__", None),
    ("__new__", logging_new),
    ("__new__", staticmethod(foreign_new)),
    ("y", 99),
    ("y", WATCHED),
    ("y", property(lambda self: 30)),
    ("x", Descriptor()),
    ("__setattr__", doubling_setattr),
)


@fast
def make(kind, a, b):
    return kind(a, b)


@fast
def making(kind, steps):
    total = drift = 0
    for step in steps:
        drift += step.size
        made = kind(total & 3, 2)
        total = total * 3 + made.x - made.y
    return total, drift, len(made.__dict__)


@fast
def making_points(_, steps):
    total = drift = 0
    for step in steps:
        drift += step.size
        made = Point(total & 3, 2)
        total = total * 3 + made.x - made.y
    return total, drift, len(made.__dict__)


def a_class(*bases, **names):
    """A new one each time, since a class never forgets that it once had a property."""
    return type("Fresh", bases, names)


def a_point():
    return a_class(__init__=Point.__init__)


def changes_to(owner):
    return [setting(owner, name, value) for name, value in CHANGES] + [deleting(owner, "__init__")]


def case_a_class_that_changes():
    yield from meddled(making, a_point, changes_to(None))


def case_a_class_that_is_called_by_name_and_changes():
    rebindings = [setting(MODULE, "Point", other) for other in (Heir, divmod, None)]
    meddlers = [nothing, deleting(MODULE, "Point")] + rebindings + changes_to(Point)
    yield from meddled(making_points, tuple, meddlers, Point, MODULE)


def case_a_base_that_changes():
    yield from meddled(making, lambda: Heir, changes_to(Base), Base)


def case_an_heir_that_changes():
    yield from meddled(making, lambda: a_class(Base), changes_to(None))


def case_a_base_that_already_has_a_property_gains_another():
    def change(name, value):
        return lambda kind: setattr(kind.__bases__[0], name, value)

    def make():
        return a_class(a_class(__init__=Point.__init__, other=WATCHED))

    yield from meddled(making, make, [change(name, value) for name, value in CHANGES[-4:]])


def case_a_class_that_changes_through_its_dict():
    """`type` keeps the very dict that it is given."""
    names = {}

    def make():
        names.clear()
        names.update(__init__=Point.__init__, other=WATCHED)
        return type("Fresh", (), names)

    meddlers = [lambda _, change=change: names.update([change]) for change in CHANGES]
    yield from meddled(making, make, meddlers)


def contents(kind, a=1, b=2):
    made = make(kind, a, b)
    return type(made).__name__, members(made)


def case_a_class_that_is_unusual_from_the_start():
    for name, value in CHANGES:
        odd = a_point()
        setattr(odd, name, value)
        mixin = type("Mixin", (), {name: value})
        kinds = odd, a_class(odd), a_class(mixin, Base), a_class(Base, mixin)
        yield [warmed(contents, kind) for kind in kinds]


def case_a_new_that_gives_the_same_instance_each_time():
    single = a_point()
    only = make(single, 1, 2)
    only.z = 3
    single.__new__ = lambda kind, a, b: only
    yield make(single, 4, 5) is only, make(single, 6, 7) is only, members(only)


@fast
class Stack(list):
    def __init__(self, a, b):
        self.x = a
        super().__init__((a, b))
        self.y = len(self)


@fast
class Fault(ValueError):
    def __init__(self, a, b):
        super().__init__(a)
        self.x = b


@fast
def fail(kind):
    raise kind(1, 2)


def case_native_bases():
    for _ in range(3):
        stack = make(Stack, 1, 2)
        yield list(stack), members(stack)
        for base in (object, list, dict, Exception):
            yield attempt(contents, a_class(base, __init__=Point.__init__))
        yield attempt(contents, a_class(Base, list)), attempt(contents, a_class(Exception, Base))
        yield make(range, 1, 3), make(int, "11", 2), attempt(make, list, 1, 2)


def case_exceptions():
    for kind in (Fault, Fault, a_class(Fault), a_class(KeyError), OSError, Base):
        try:
            fail(kind)
        except TypeError:
            yield "no exception"
        except Exception as error:
            yield type(error).__name__, error.args, getattr(error, "x", None)


def make_with_the_heap_locked(kind):
    micropython.heap_lock()
    try:
        return make(kind, 1, 2)
    finally:
        micropython.heap_unlock()


def case_a_locked_heap():
    for kind in (a_point(), Heir, Stack):
        for _ in range(3):
            same(attempt(make_with_the_heap_locked, kind), "MemoryError")
            yield contents(kind)


@fast
def chain(kind, length):
    last = None
    for at in range(length):
        last = kind([at], kind((at, at), last))
    return last


def case_a_collection_between_any_two_allocations():
    for threshold in (0, 16, 32, 48, 80):
        kind = a_point()
        gc.threshold(threshold)
        try:
            link = chain(kind, 6)
        finally:
            gc.threshold(-1)
        churn()
        for at in range(5, -1, -1):
            same((link.x, link.y.x), ([at], (at, at)))
            link = link.y.y
        yield link


def case_a_new_class_in_the_memory_of_one_that_was_freed():
    for init in (Point.__init__, swapped_init, typed_init) * 3:
        yield warmed(contents, a_class(__init__=init))
        gc.collect()
