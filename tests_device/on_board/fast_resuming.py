"""A built `for` over a built generator, which it may resume without the firmware."""

import sys

import fast_sibling
from fast_expect import attempt, churn
from fast_meddling import FRACTION, Step, Trap, log, logged, meddled, note, setting

from fixtrig.fast import fast

WHOSE = "the loop's"


@fast
def counting(count):
    try:
        for at in range(count):
            yield note(at)
    except KeyError:
        yield note("caught")
    finally:
        note("finally")
    return "result"


@fast
def plain(count):
    at = 0
    while at < count:
        yield at
        at += 1


@fast
def sizes(steps):
    for step in steps:
        yield step.size


@fast
def holding(count):
    """Only the generator holds its list."""
    items = [[at] for at in range(count)]
    for item in items:
        churn()
        yield item[0] << 40


@fast
def doubled(items):
    for item in items:
        yield 2 * item


@fast
def drain(items):
    result = []
    for item in items:
        result.append(item)
    else:
        result.append("else")
    return result


@fast
def first(items):
    for item in items:
        if item is not None:
            break
    else:
        return "none"
    return item


@fast
def nested(items):
    result = []
    for outer in items:
        for inner in items:
            result.append((outer, inner))
            if inner & 1:
                break
    return result


@fast
def with_a_hook(items, hook):
    result = []
    for item in items:
        result.append(item)
        if item == 1:
            result.append(hook(items))
    return result


@fast
def guarded(items):
    try:
        for item in items:
            note(item)
    except ValueError:
        note("handled")
    return WHOSE


@fast
def summing(_, steps):
    total = drift = 0
    for step in steps:
        drift += step.size
        for item in plain(3):
            total = total * 3 + item
    return total, drift


@fast
def sum_of_a_temporary(count):
    total = 0
    for item in holding(count):
        churn()
        total += item
    return total


def typed(count):
    yield from range(count)


def stop_value(generator):
    try:
        return next(generator)
    except StopIteration as stop:
        return "stopped", stop.args


def warm():
    for _ in range(2):
        drain(plain(2)), first(plain(2)), with_a_hook(plain(2), bool), guarded(plain(2))


def raising(error):
    def act():
        raise error

    return Trap(act)


def case_exhausted():
    warm()
    for count in (0, 1, 3):
        items = counting(count)
        yield logged(drain, items), logged(drain, items), stop_value(items), first(items)


def case_left_by_break_and_resumed():
    warm()
    items = counting(5)
    yield logged(first, items), next(items), logged(first, items), logged(drain, items)
    items = counting(2)
    yield first(items), first(items), stop_value(items), stop_value(items), drain(items)


def case_shared_by_two_loops():
    for count in (0, 1, 4, 7):
        yield logged(nested, counting(count)), nested(plain(count))


def case_mixed_with_the_generators_methods():
    warm()
    hooks = [next, list, drain, first, lambda items: items.close(), lambda items: 1 // 0]
    hooks += [lambda items: items.send("sent"), lambda items: items.throw(KeyError())]
    hooks += [lambda items: items.throw(OSError()), lambda items: len(churn() or "") > 99]
    for hook in hooks:
        for make in (counting, plain):
            for count in (2, 4):
                items = make(count)
                yield logged(with_a_hook, items, hook), logged(drain, items)


def case_closed_or_thrown_into_before_the_loop():
    warm()
    for act in (lambda g: g.close(), lambda g: g.throw(KeyError()), lambda g: g.send(1)):
        items = counting(2)
        yield logged(act, items), logged(drain, items)


def case_a_pending_exception_on_a_board():
    warm()
    for make in (counting, plain):
        yield logged(with_a_hook, make(4), lambda items: items.pend_throw(KeyError()))
        items = make(4)
        items.pend_throw(OSError())
        yield logged(drain, items), logged(drain, items)


def case_entered_again_while_it_runs():
    warm()
    for enter in (drain, next, guarded, lambda items: items.close()):
        steps = [Step(), None, Step(3)]
        items = sizes(steps)
        steps[1] = Trap(lambda items=items, enter=enter: note(attempt(enter, items)))
        yield logged(drain, items)
    steps[1] = Trap(lambda: drain(items))
    items = sizes(steps)
    yield logged(drain, items), logged(drain, items)


def case_one_that_raises_is_finished():
    class Stop(StopIteration):
        pass

    warm()
    for error in (ValueError, KeyError, StopIteration, StopIteration(5), Stop()):
        for loop in (drain, guarded):
            items = sizes([Step(), raising(error), Step()])
            yield logged(loop, items), drain(items), stop_value(items)
        inner = sizes([Step(), raising(error), Step()])
        outer = doubled(inner)
        yield logged(guarded, outer), drain(outer), drain(inner)


def case_items_of_every_kind():
    values = None, False, 0, 1 << 30, 1 << 70, FRACTION, (), StopIteration, "text"
    yield drain(sizes([Step(value) for value in values]))


def case_one_loop_meets_every_kind_of_iterator():
    for _ in range(2):
        kinds = plain(2), counting(2), typed(2), doubled(doubled(plain(3))), doubled(typed(2))
        yield [drain(items) for items in kinds + (iter([1]), (at for at in "ab"), plain(1))]
    yield attempt(drain, plain), attempt(drain, plain(None))


def case_dropped_or_collected_on_a_board():
    warm()
    log.clear()
    yield first(counting(3)), len(churn()), log
    yield [sum_of_a_temporary(3) for _ in range(2)], drain(doubled(holding(3)))


def case_the_globals_are_put_back():
    steps = [Trap(lambda: note(fast_sibling.whose())), Trap(lambda: fast_sibling.call(int, "x"))]
    yield logged(guarded, sizes(steps)), logged(fast_sibling.call, drain, sizes(steps[:1]))


def case_the_generators_function_rebound():
    here = sys.modules[__name__]
    meddlers = [setting(here, "plain", other) for other in (counting, typed, bytes, None)]
    yield from meddled(summing, tuple, meddlers, here)


def case_a_chain_too_deep_for_the_stack_on_a_board():
    @fast
    def deeper():
        for item in deeper():
            yield item + 1

    yield attempt(drain, deeper()) in ("RuntimeError", "MemoryError"), drain(plain(2))
