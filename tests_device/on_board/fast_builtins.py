"""Builtins and methods of lists that built code may do itself, or look up only once."""

import sys

from fast_expect import attempt, churn
from fast_meddling import FRACTION, log, logged, meddled, note, nothing, setting

from fixtrig.fast import fast


class Loud:
    """Its operators log, and may change the list that it is in."""

    def __init__(self, n, act=None):
        self.n, self.act = n, act

    def __repr__(self):
        return "L%d" % self.n

    def _meet(self, sign, other):
        note("%d%s" % (self.n, sign))
        if self.act:
            self.act()
        return getattr(other, "n", other)

    def __lt__(self, other):
        return self.n < self._meet("<", other)

    def __gt__(self, other):
        return self.n > self._meet(">", other)

    def __eq__(self, other):
        return self.n == self._meet("=", other)

    def __radd__(self, other):
        return self.n + self._meet("+", other)


class Stack(list):
    def append(self, item):
        note("append")

    def pop(self, at=None):
        return note(at)

    def __len__(self):
        return 7


class Heir(list):
    pass


SMALL = (1 << 30) - 1  # the largest small int of a 32-bit board


def contents():
    yield from ([3, 1, 2], [3, 1, 2], [], [5], [2, -7, 2, -7], [SMALL] * 5, [-SMALL - 1, -1])
    yield from ([1, 1 << 70, -(1 << 31)], [1, True, 0, False], [True], [3, FRACTION, 1])
    yield from (
        [Loud(2), Loud(1), Loud(2)],
        [4, Loud(3), 5],
        [1, None],
        ["b", "a"],
        [(1, 2), (1,)],
    )
    yield from ((3, 1, 2), b"cab", range(3), {4: 0}, Heir([2, 1]), Stack([2, 1]), None, 5)


@fast
def reduce(which, items):
    if which < 2:
        return max(items) if which else min(items)
    if which < 4:
        return sum(items) if which == 2 else sum(items, SMALL)
    if which < 6:
        return len(items) if which == 4 else sorted(items)
    return sorted(items, reverse=True) if which == 6 else min(items, default=9)


@fast
def push(items, count):
    for at in range(count):
        result = items.append([at])
    return result


@fast
def pop(items):
    return items.pop()


@fast
def pop_at(items, at):
    return items.pop(at)


@fast
def rounded(value, digits):
    return round(value) if digits is None else round(value, digits)


@fast
def divided(a, b):
    quotient, remainder = divmod(a, b)
    return quotient, remainder, divmod(a, 7)


@fast
def equal(a, b):
    return a == b, a != b


@fast
def equal_to_literals(a, n):
    return a == [n, 2], (n, 2) == a, (n, 2) != (1, n)


@fast
def using(items, steps):
    total = drift = 0
    for step in steps:
        drift += step.size
        items.append(total & 7)
        total += sum(items) + sorted(items)[0] + round(items[0]) + divmod(total, 5)[1]
        total += items.pop()
    return total, drift, len(items)


def case_each_builtin_with_odd_contents():
    for items in contents():
        yield [logged(reduce, which, items) for which in range(8)], items


def case_sorted_gives_a_new_list():
    for items in ([], [1], [1, 2], [2, 1], list(range(40, 0, -3)) * 2):
        yield reduce(5, items), reduce(5, items) is items, items


def case_a_list_that_changes_as_it_is_read():
    for which in range(4):
        for tail in ([], [9] * 30):
            items = [Loud(1), 2, 3, 4]

            def change(items=items, tail=tail):
                items[1].act = None
                items[2:] = tail
                churn()

            items[1] = Loud(2, change)
            yield attempt(reduce, which, items), len(items)
    log.clear()


def case_append_and_pop():
    items = []
    for count in (1, 3, 1, 40):
        yield push(items, count), len(items)
        churn()
    yield [attempt(pop, items) for _ in range(47)], items, push(items, 5), items
    for at in (0, -1, True, 3, -4, 1 << 70, None):
        items = [1, 2, 3]
        yield attempt(pop_at, items, at), items


def case_append_and_pop_of_what_is_no_plain_list():
    for items in (Stack([1]), Heir([1]), bytearray(1), {0: 1}, {1}, (1,), None):
        push([], 2), pop([1]), pop_at([1], 0)
        yield logged(push, items, 2), logged(pop, items), logged(pop_at, items, 0), items


def case_round_and_divmod():
    numbers = 7, -7, 0, -1, SMALL, -SMALL - 1, -(1 << 31), -(1 << 63), True, FRACTION, None
    for a in numbers + (-FRACTION, FRACTION + 1, FRACTION * SMALL):
        yield [attempt(rounded, a, digits) for digits in (None, 0, 1, -1)]
        yield [attempt(divided, a, b) for b in (2, -2, 0, -1, 1 << 40, True, FRACTION)]


def case_lists_and_tuples_that_may_be_equal():
    loud = Loud(1)
    rows = [1, 2], [1, 3], [1], [], [True, 2], [1 << 70, 2], [FRACTION, 2], [loud, 2], [[1], 2]
    for a in rows:
        yield [logged(equal, a, b[:]) for b in rows], logged(equal, a, a)
        yield [logged(equal, tuple(a), b) for b in (tuple(a), (1, 2), a, Heir(a), None)]
        yield [logged(equal_to_literals, kind(a), 1) for kind in (list, tuple, Heir)]
    yield equal([1 << 70], [int("1" + "0" * 70, 2)]), equal(["a" * 40], ["a" * 20 + "a" * 20])
    if not isinstance(FRACTION, int):  # the firmware has floats
        nan = float("nan")
        yield equal([nan], [nan]), equal((2, 1), (float(2), 1))


def case_a_builtin_shadowed_from_outside():
    """Not `len`, `min`, `max`, `sum` or `sorted`, which are folded."""
    module = sys.modules[__name__]
    meddlers = [setting(module, "round", lambda _: note(1))]
    meddlers += [setting(module, "divmod", lambda *_: note([8, 9]))]
    meddlers += [nothing, setting(module, "divmod", None), lambda items: items.clear()]
    meddlers += [lambda items: items.extend([1] * 40), lambda items: items.insert(0, 1 << 70)]
    yield from meddled(using, lambda: [4, 2], meddlers, module)
