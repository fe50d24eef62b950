"""Small methods and properties, of this module and of another, which a build may inline."""

import sys

import fast_neighbour
from fast_meddling import (
    FRACTION,
    crowd,
    deleting,
    meddled,
    note,
    nothing,
    setting,
    warmed,
)
from fast_neighbour import Gauge

from fixtrig.fast import fast

GAIN = 1000


class Inheriting(Gauge):
    pass


class Overriding(Inheriting):
    @fast
    def read(self, value):
        return super().read(value) + GAIN


class Mixin:
    @fast
    def read(self, value):
        return value - GAIN


class Mixed(Mixin, Gauge):
    pass


class Meter(Gauge):
    @fast
    def twice(self, value):
        return self.read(value) + self.read(1)

    @fast
    def run(self, steps):
        total = drift = 0
        for step in steps:
            drift += step.size
            total = total * 3 + self.twice(2)
        return total, drift


class Sabotaging(Gauge):
    """Each call changes the class of the others."""

    def read(self, value):
        Gauge.read = Mixin.read if Gauge.read is READ else READ
        return note(0)


READ = Gauge.read


@fast
def reading(gauge, steps):
    total = drift = 0
    for step in steps:
        total += gauge.read(2) + gauge.peak
        drift += step.size
        total = total * 3 + gauge.read(1) + gauge.peak
    return total, drift


@fast
def reading_what_may_meddle(gauge, steps):
    """The method is looked up before its argument is."""
    total = 0
    for step in steps:
        total = total * 3 + gauge.read(0 + step.size)
    return total


@fast
def read_all(gauges):
    total = 0
    for gauge in gauges:
        total = (total * 3 + gauge.read(total & 3) + gauge.peak) & 0xFFFFF
    return total


@fast
def read_by_class(gauge):
    return Gauge.read(gauge, 2)


def typed_read(self, value):
    return note(value)


def changes_to(kind):
    methods = Mixin.read, typed_read, staticmethod(fast_neighbour.scale), fast_neighbour.offset
    return [setting(kind, "read", method) for method in methods] + [setting(kind, "peak", 4)]


def case_a_method_replaced_in_its_class():
    meddlers = [nothing, deleting(Gauge, "read"), lambda _: crowd(Gauge)] + changes_to(Gauge)
    yield from meddled(reading, Gauge, meddlers, Gauge)
    yield from meddled(reading_what_may_meddle, Gauge, meddlers[:4], Gauge)


def case_a_method_replaced_in_a_base_or_overridden():
    meddlers = changes_to(Gauge) + changes_to(Inheriting)
    yield from meddled(reading, Inheriting, meddlers, Gauge, Inheriting)
    meddlers = deleting(Mixin, "read"), setting(Gauge, "read", typed_read)
    yield from meddled(reading, Mixed, meddlers, Mixin, Gauge)


def swap_a_member_for_the_method(gauge):
    """The instance has as many members as before."""
    del gauge.spare
    gauge.read = note


def with_a_spare_member():
    gauge = Meter()
    gauge.spare = 0
    return gauge


def case_a_method_shadowed_by_the_instance():
    meddlers = [setting(None, "read", other) for other in (note, Mixed().read, None)]
    meddlers += [swap_a_member_for_the_method, setting(None, "level", FRACTION)]
    for loop in (reading, Meter.run):
        yield from meddled(loop, with_a_spare_member, meddlers + [deleting(None, "level")])


def case_a_method_that_calls_another():
    meddlers = changes_to(Gauge)[:2] + changes_to(Meter)[:2] + [setting(Meter, "twice", READ)]
    yield from meddled(Meter.run, Meter, meddlers, Gauge, Meter)


def case_super():
    here = sys.modules[__name__]
    meddlers = changes_to(Gauge)[:3] + changes_to(Inheriting)[:2] + [deleting(Gauge, "read")]
    meddlers += [deleting(Overriding, "read"), setting(here, "Overriding", Mixed)]
    make = Overriding
    yield from meddled(reading, make, meddlers, Gauge, Inheriting, Overriding, here)


def case_each_method_has_its_own_modules_globals():
    here = sys.modules[__name__]
    meddlers = [setting(module, "GAIN", 7) for module in (here, fast_neighbour)]
    meddlers.append(deleting(fast_neighbour, "GAIN"))
    for kind in (Gauge, Overriding):
        yield from meddled(reading, kind, meddlers, here, fast_neighbour)


def case_a_list_of_mixed_classes():
    shadowed = Gauge()
    shadowed.read = note
    gauges = [Gauge(), Gauge(), shadowed, Gauge(), Inheriting(), Overriding(), Mixed(), Meter()]
    yield warmed(read_all, gauges + gauges[::-1]), warmed(read_all, gauges + [None])
    yield warmed(read_all, [Gauge(), Gauge(), Sabotaging(), Gauge(), Inheriting()] * 2)
    yield [warmed(read_by_class, gauge) for gauge in gauges + [Mixin(), None]]
