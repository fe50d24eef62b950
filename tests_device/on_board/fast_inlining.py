"""Small functions of another module, which a build may bind or inline."""

import gc
import sys

import fast_neighbour
import fast_neighbour as near
from fast_expect import attempt
from fast_meddling import FRACTION, Step, crowd, deleting, meddled, note, nothing, setting, warmed
from fast_neighbour import Gauge, count, scale, share

from fixtrig.fast import fast

GAIN = 1000
calls = 500
only_in_the_caller = 1


@fast
def offset(value):
    return value - 50


@fast
def by_name(_, steps):
    total = drift = 0
    for step in steps:
        total += scale(2) + GAIN
        drift += step.size
        total = total * 3 + scale(offset(1))
    return total, drift


@fast
def by_module(_, steps):
    total = drift = 0
    for step in steps:
        total += fast_neighbour.scale(2) + fast_neighbour.GAIN
        drift += step.size
        total = total * 3 + near.scale(1) + near.GAIN
    return total, drift


@fast
def counting(_, steps):
    global calls
    total = drift = 0
    for step in steps:
        calls += 1
        total += count() + near.calls
        drift += step.size
        total = total * 3 + near.count() + near.calls + calls
    return total, drift


@fast
def sharing(way, value, parts):
    if way == 0:
        return share(note(value), note(parts))
    if way == 1:
        return near.share(parts=note(parts), value=note(value))
    return share(value) if way == 2 else share(value, parts, note(3))


@fast
def recovering(parts):
    try:
        return share(GAIN, parts)
    except (NameError, ZeroDivisionError):
        return offset(GAIN)


@fast
def rebound_by_its_own_argument(step):
    return scale(step.size), near.scale(step.size)


@fast
def side_by_side(modules, gauges):
    total = 0
    for module in modules:
        total = total * 3 + module.scale(1) + module.count() + module.GAIN
    for gauge in gauges:
        total = total * 3 + gauge.read(1) + gauge.peak + isinstance(gauge, Gauge)
    return total


def this_module():
    return sys.modules[__name__]


def changes_to_the_neighbour():
    yield from (nothing, setting(near, "GAIN", 7), setting(near, "GAIN", FRACTION))
    yield from (deleting(near, "GAIN"), deleting(near, "offset"), deleting(near, "scale"))
    yield from (setting(near, "offset", offset), setting(near, "offset", note))
    yield from (setting(near, "scale", share), setting(near, "scale", Gauge().read))
    yield lambda _: (crowd(near), setattr(near, "GAIN", 9))


def case_a_function_imported_by_name():
    yield from meddled(by_name, tuple, changes_to_the_neighbour(), near)


def case_a_function_reached_through_its_module():
    yield from meddled(by_module, tuple, changes_to_the_neighbour(), near)


def case_a_name_rebound_in_the_caller():
    here = this_module()
    meddlers = [setting(here, "scale", other) for other in (offset, near.offset, note, count)]
    meddlers += [setting(here, "GAIN", 5), setting(here, "offset", near.offset)]
    yield from meddled(by_name, tuple, meddlers + [deleting(here, "scale")], here)


def case_a_module_rebound_in_the_caller():
    here, stand_in = this_module(), Step()
    stand_in.scale, stand_in.GAIN = offset, 11
    meddlers = [setting(here, "near", other) for other in (stand_in, here, None)]
    yield from meddled(by_module, tuple, meddlers + [deleting(here, "fast_neighbour")], here)


def case_a_callee_stores_to_its_own_globals():
    here = this_module()
    meddlers = [nothing, lambda _: crowd(near), lambda _: count(), deleting(near, "calls")]
    meddlers += [setting(module, "calls", 1 << 30) for module in (near, here)]
    yield from meddled(counting, tuple, meddlers, near, here)


def case_a_callees_arguments_and_errors():
    for value, parts in ((7, 2), (7, 0), (7, -1), (None, 1), (1 << 70, 3), (FRACTION, True)):
        yield [warmed(sharing, way, value, parts) for way in range(4)]
    yield [recovering(parts) for parts in (1, 1, 0, -1, 1)], GAIN, scale(1)


def case_a_function_is_looked_up_before_its_arguments():
    here, original = this_module(), scale

    class Rebinding:
        @property
        def size(self):
            here.scale = near.scale = offset if scale is original else original
            return 1

    yield [rebound_by_its_own_argument(step) for step in (Step(), Step(), Rebinding())]
    here.scale = near.scale = original


def case_a_module_imported_again_on_a_board():
    here, old = this_module(), near
    yield warmed(side_by_side, [old], [Gauge()])
    del sys.modules["fast_neighbour"]
    gc.collect()
    try:
        new = __import__("fast_neighbour")
    finally:
        sys.modules["fast_neighbour"] = old
    new.GAIN = 40
    gauges = [Gauge(), new.Gauge(), new.Gauge(), Gauge()]
    yield warmed(side_by_side, [old, new, new, old], gauges), old.calls, new.calls
    meddlers = [setting(here, "scale", new.scale), setting(old, "offset", new.scale)]
    yield from meddled(by_name, tuple, meddlers, here, old)
    meddlers = [setting(here, "near", new), setting(old, "scale", new.scale)]
    yield from meddled(by_module, tuple, meddlers, here, old)
    yield from meddled(counting, tuple, [setting(here, "count", new.count)], here, old, new)
    yield attempt(scale, 1), attempt(new.scale, 1)
