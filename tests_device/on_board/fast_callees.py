"""One call that meets objects with `__call__`, bound methods, closures and classes."""

from fast_expect import attempt, churn
from fast_meddling import deleting, logged, meddled, note, nothing, setting, warmed

from fixtrig.fast import fast


@fast
class Ease:
    def __init__(self, gain=3):
        self.gain = gain

    def __call__(self, value):
        return value * self.gain

    def shifted(self, value, by=1):
        return value + by + self.gain

    def __radd__(self, other):
        return other + self.gain


class Heir(Ease):
    pass


@fast
class Gathering:
    def __call__(self, *values, by=0):
        return len(values) + by


@fast
class Endless:
    def __call__(self, value):
        return self(value) + 1


@fast
def double(value=0):  # through viper, the default lets it take a keyword
    return 2 * value


def adder(amount):
    @fast
    def add(value):
        nonlocal amount
        amount += 1
        return value + amount

    return add


@fast
def call(callee):
    return 0 + callee(note(5))


@fast
def call_in_other_ways(callee, way):
    if way < 2:
        return 0 + (callee(1, 2) if way else callee())
    return 0 + (callee(value=4) if way == 2 else callee(*[4], by=2))


@fast
def call_all(callees):
    total = 0
    for callee in callees:
        total = (total * 3 + callee(total & 7)) & 0xFFFF
    return total


@fast
def easing(ease, steps):
    total = drift = 0
    for step in steps:
        total += ease(2)
        drift += step.size
        total = total * 3 + ease(1)
    return total, drift


@fast
def easing_by_a_bound_method(ease, steps):
    total, drift, shifted = 0, 0, ease.shifted
    for step in steps:
        drift += step.size
        total = total * 3 + shifted(1)
    return total, drift


# As a `__call__`, what is not bound gets a null pointer from the firmware, so it must only count.
COUNTING = staticmethod(lambda *values: len(values))


def calling(method, base=object):
    return type("Fresh", (base,), {"__call__": method, "gain": 8})()


def callees():
    yield from (Ease(), Ease(4), Heir(5), Gathering(), Ease().shifted, Heir(6).shifted)
    yield from (Ease(7).__call__, adder(10), adder(20), double, lambda value: value, abs, Ease)
    yield from (Heir, int, [5, 5].count, calling(Ease.shifted), calling(Ease.shifted, list))
    yield from (calling(COUNTING), calling(classmethod(Ease.shifted)), calling(Gathering()))


def case_each_kind_of_callee():
    for callee in list(callees()) + [calling(None), calling(double), Ease.shifted, None, 5, "f"]:
        yield warmed(call, callee), [attempt(call_in_other_ways, callee, way) for way in range(4)]


def case_one_line_meets_them_all():
    yield warmed(call_all, [callee for callee in callees() for _ in range(3)])


def case_call_replaced():
    methods = Ease.shifted, lambda self, value: note(value), COUNTING, double, None
    meddlers = [setting(Ease, "__call__", method) for method in methods]
    meddlers += [nothing, deleting(Ease, "__call__"), setting(None, "__call__", abs)]
    yield from meddled(easing, Ease, meddlers + [setting(None, "gain", 9)], Ease)
    meddlers = [setting(kind, "__call__", Ease.shifted) for kind in (Ease, Heir)]
    yield from meddled(easing, Heir, meddlers, Ease, Heir)


def case_a_bound_method_keeps_its_function():
    meddlers = setting(Ease, "shifted", Ease.__call__), setting(None, "gain", 9)
    yield from meddled(easing_by_a_bound_method, Ease, meddlers, Ease)


def case_a_new_callee_in_the_memory_of_one_that_was_freed():
    for at in range(6):
        yield logged(call, Ease(at).shifted if at & 1 else adder(at))
        churn()


def case_endless_recursion_on_a_board():
    yield warmed(call, Endless()), logged(call, Ease())
