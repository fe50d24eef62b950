"""`isinstance`, with each kind of value and of class, and with its names rebound."""

import sys
from collections import OrderedDict, namedtuple

from fast_expect import attempt, churn
from fast_meddling import FRACTION, deleting, meddled, note, nothing, setting, warmed

from fixtrig.fast import fast


class Shape:
    pass


class Circle(Shape):
    pass


class Ring(Circle):
    pass


class Named:
    pass


class Label(Named, Circle):
    pass


class Path(list, Shape):
    pass


class Count(int):
    pass


class Fault(KeyError):
    pass


Pair = namedtuple("Pair", ("x", "y"))
VALUES = [Shape(), Circle(), Ring(), Named(), Label(), Path(), Count(), Fault(), Pair(1, 2)]
VALUES += [0, -1, 1 << 30, 1 << 70, True, None, "a", "a" * 40, b"a", FRACTION, (), [], {}]
VALUES += [OrderedDict(), Shape, int, len, sys]


@fast
def is_a(value, kind):
    return isinstance(value, kind)


@fast
def by_name(value):
    return isinstance(value, Shape), isinstance(value, (Named, Ring)), isinstance(value, object)


@fast
def by_builtin_name(value):
    return isinstance(value, int), isinstance(value, (str, tuple)), isinstance(value, list)


@fast
def of_what_is_computed(n: int):
    return isinstance(n * n, int), isinstance(n < 3, bool), isinstance(n + 1, Shape)


@fast
def in_order(value, kind):
    return isinstance(note(value), note(kind))


@fast
def testing(shape, steps):
    total = drift = 0
    for step in steps:
        total *= 4
        if isinstance(shape, Shape):
            total += 1
        drift += step.size
        if not isinstance(total, int) or isinstance(shape, (Named, Ring)):
            total += 2
    return total, drift


def marks(results):
    return "".join([str(result)[0] for result in results])


def case_each_value_and_each_class():
    kinds = Shape, Circle, Ring, Named, Label, Path, Fault, LookupError, Pair, object, type
    kinds += int, bool, str, bytes, tuple, list, dict, type(None), type(FRACTION)
    for kind in kinds + ((), (Named, int), (Ring, object), (str, (Shape, list))):
        yield marks([attempt(is_a, value, kind) for value in VALUES for _ in range(2)])


def case_classes_that_are_named():
    for function in (by_name, by_builtin_name):
        yield [marks(function(value)) for value in VALUES + VALUES[::-1]]
    yield [of_what_is_computed(n) for n in (1, 1 << 20, 1 << 40, True, FRACTION)]


def case_what_is_no_class():
    for kind in (5, None, "Shape", [Shape], Shape(), len, (Shape, 5), (5, Shape), Pair(int, str)):
        is_a(Shape(), Shape)
        yield [attempt(is_a, value, kind) for value in (Shape(), 5, kind)]
    yield warmed(in_order, 1, 2), warmed(in_order, 1, int)


def case_a_name_that_is_rebound():
    module = sys.modules[__name__]
    meddlers = [setting(module, "Shape", kind) for kind in (Named, (int, Circle), object, 5)]
    meddlers += [nothing, deleting(module, "Shape"), setting(module, "Ring", Circle)]
    yield from meddled(testing, Circle, meddlers, module)


def case_a_new_class_in_the_memory_of_one_that_was_freed():
    for base in (Shape, Named, Ring, object) * 2:
        value = type("Fresh", (base,), {})()
        yield by_name(value), by_name(value), is_a(value, type(value))
        del value
        churn()
