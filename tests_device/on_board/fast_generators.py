"""Cases for generators."""

# ruff: noqa: UP028

import gc
from array import array

from fast_expect import (
    Manager,
    attempt,
    churn,
    llvm_allocates_nothing,
    raises,
    refuses_unless_viper,
    same,
)

from fixtrig.fast import Int16Array, Int32, Uint8Array, fast


def step(function, *arguments):
    """What a generator's method gives, or how it ends."""
    try:
        return function(*arguments)
    except StopIteration as stop:
        return "stopped", stop.args
    except BaseException as error:
        return type(error).__name__


@fast
def counting(log, count, start=0):
    log.append("started")
    for i in range(start, count):
        yield i * i
    log.append("ended")
    return count


@fast
def guarded(log, manner):
    total = 0
    for i in range(3):
        try:
            with Manager(log, "m", manner):
                total += 10
                yield total + i
                total += 100
        except KeyError as error:
            log.append(error.args)
            yield -total
        finally:
            log.append(total)
    yield total


@fast
def stubborn(log, way):
    for i in range(2):
        try:
            yield i
        except GeneratorExit:
            log.append("asked to close")
            if way == "return":
                return
            if way == "raise":
                raise IndexError from None
            if way == "again":
                raise


@fast
def yielding_on_the_way_out(way):
    for i in range(3):
        try:
            if way == "break":
                break
            if way == "continue":
                continue
            if way == "return":
                return [i, "result"]
            raise KeyError([i])
        finally:
            yield i
            yield "twice"


def case_nothing_runs_until_the_first_item_and_nothing_after_the_last():
    log = []
    items = counting(log, 3, start=1)
    same(log, [])
    assert iter(items) is items
    yield [step(next, items) for _ in range(5)], log
    yield attempt(counting), attempt(counting, log, 1, 2, 3), attempt(counting, log, 1, stop=2)


def case_it_is_a_generator_to_the_firmware():
    def delegating():
        yield (yield from counting([], 2))

    assert type(counting([], 1)) is type(delegating())
    yield list(delegating()), sum(counting([], 4)), 4 in counting([], 4), bytes(counting([], 3))
    first, *rest = counting([], 3)
    yield first, rest, list(zip(counting([], 2), counting([], 9)))


def case_closed_thrown_into_or_sent_to_at_each_point():
    actions = (
        lambda items: items.close(),
        lambda items: items.throw(KeyError(7)),
        lambda items: items.throw(IndexError),
        lambda items: items.send(5),
        lambda items: items.send(None),
    )
    for manner in ("plain", "swallows"):
        for taken in range(6):
            for action in actions:
                log = []
                items = guarded(log, manner)
                before = [step(next, items) for _ in range(taken)]
                during = step(action, items)
                after = [step(next, items) for _ in range(5)]
                yield before, during, after, log


def case_a_generator_may_refuse_to_close():
    for way in ("on", "return", "raise", "again"):
        log = []
        items = stubborn(log, way)
        yield next(items), step(items.close), step(next, items), step(items.close), log


def case_a_yield_within_finally_keeps_what_is_pending():
    for way in ("break", "continue", "return", "raise"):
        items, seen = yielding_on_the_way_out(way), []
        for _ in range(7):
            seen.append(step(next, items))
            churn()
        yield seen


@fast
def failing(error):
    for i in range(2):
        yield i
        raise error


def case_an_exception_ends_it():
    for error in (KeyError, StopIteration, KeyboardInterrupt):
        items = failing(error)
        yield [step(next, items) for _ in range(3)]


def case_a_suspended_handler_catches_nothing_of_its_callers():
    log = []
    items = guarded(log, "swallows")
    next(items)
    raises(KeyError, lambda: {}[1])
    same(log, ["enter m"])
    yield list(items)


def case_one_that_is_dropped_halfway_is_freed_and_runs_no_more_on_a_board():
    gc.collect()
    before, log = gc.mem_alloc(), []
    for _ in range(300):
        log.clear()
        next(guarded(log, "plain"))
    churn()
    gc.collect()
    assert gc.mem_alloc() - before < 3000
    same(log, ["enter m"])


@fast
def holding(size):
    items, text, long = [size] * size, "ab" * size, size << 70
    for item in [[at] for at in range(size)]:
        yield item
    yield items, text, long


def case_only_the_generator_holds_its_locals():
    items, seen = holding(3), []
    for item in items:
        seen.append(repr(item))
        churn()
    yield seen


@fast
def fibonacci(a, b):
    while True:
        yield a
        a, b = b, a + b


@fast
def in_step(first, second, count):
    total = 0
    for _ in range(count):
        total = total * 3 + next(first) - next(second)
    return total


def case_two_at_once_and_past_64_bits():
    yield in_step(fibonacci(0, 1), fibonacci(2, 1), 120)
    shared = fibonacci("a", "b")
    yield [next(shared) for _ in range(5)]
    shared = fibonacci(1, 1)
    yield in_step(shared, shared, 60)


@fast
def calling_back(holder):
    for i in range(2):
        yield i, step(next, holder[0])


def case_one_that_is_running_cannot_be_resumed():
    holder = []
    holder.append(calling_back(holder))
    same(list(holder[0]), [(0, "ValueError"), (1, "ValueError")])


@fast
def walk(tree):
    if isinstance(tree, list):
        for branch in tree:
            for leaf in walk(branch):
                yield leaf
    else:
        yield tree


def case_recursion():
    same(list(walk([1, [2, [3, [], 4]], [[5]]])), [1, 2, 3, 4, 5])
    endless = []
    endless.append(endless)
    raises(RuntimeError, list, walk(endless))


@fast
def each_sample(samples: Int16Array):
    for sample in samples:
        yield sample


@fast
def each_index(buffer: Uint8Array):
    for i in range(len(buffer)):
        buffer[i] += 1
        yield buffer[i]
        buffer[i] += 1


def case_a_buffer_may_move_or_shrink_between_items():
    for function, make in (each_sample, lambda items: array("h", items)), (each_index, bytearray):
        for grows in (True, False):
            buffer = make([1, 2, 3, 4])
            items = function(buffer)
            seen = [next(items), next(items)]
            if grows:
                buffer.extend(make([9] * 60))
            else:
                buffer[2:] = make([])
            churn()
            buffer[-1] = 50
            yield seen + [step(next, items) for _ in range(4)], list(buffer)[:6]


@fast
def doubling(value: Int32):
    while True:
        yield value
        value *= 2


def case_a_promise_holds_across_a_yield():
    def take(count):
        items = doubling(1)
        return [next(items) for _ in range(count)][-1]

    same(take(31), 1 << 30)
    refuses_unless_viper(OverflowError, take, 32)
    refuses_unless_viper(TypeError, lambda: next(each_sample([1])))


@fast
def total_of(items):
    total = 0
    for item in items:
        total += item
    return total


def case_taking_items_allocates_nothing():
    same(llvm_allocates_nothing(total_of, each_sample(array("h", range(100)))), 4950)


class Ring:
    def __init__(self, *items):
        self.items = items

    @fast
    def __iter__(self):
        for at, item in enumerate(self.items):
            if item is None:
                return
            yield at + item


@fast
def echoing():
    received = None
    for _ in range(3):
        received = yield received


@fast
def chained(*sources):
    for source in sources:
        yield from source


def case_methods_and_those_that_stay_bytecode():
    same(total_of(Ring(5, 6, None, 7)), 12)
    same(list(chained(Ring(1), (2, 3))), [1, 2, 3])
    echo = echoing()
    same([next(echo), echo.send(1), echo.send("two")], [None, 1, "two"])
