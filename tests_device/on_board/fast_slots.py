"""Attributes whose place in their table is found once, and shared by several uses."""

from array import array

from fast_expect import attempt
from fast_meddling import (
    FRACTION,
    BuiltTrap,
    Step,
    Trap,
    crowd,
    deleting,
    meddled,
    members,
    note,
    nothing,
    setting,
)

from fixtrig.fast import fast


@fast
class Body:
    def __init__(self):
        self.x = 1
        self.y = 2
        self.buf = bytearray(b"\1\2\3\4")

    def add(self, other):
        self.x += other
        self.y += self.x
        return self.x, self.y

    def add_in_a_loop(self, steps):
        for step in steps:
            self.x += step.size
            self.y += self.x
        return self.x, self.y

    def add_around_a_call(self, steps):
        for step in steps:
            self.x += size_of(step)
            self.y = self.x + self.y
        return self.x, self.y

    def only_read(self, steps):
        total = drift = 0
        for step in steps:
            total += self.x * self.y
            drift += step.size
            total = total * 3 + self.x - self.y
        return total, drift

    def only_store(self, steps):
        drift = 0
        for step in steps:
            self.x = 7
            drift += step.size
            self.y = 8
        return drift, self.x, self.y

    def index(self, steps):
        total = i = 0
        for step in steps:
            total = total * 3 + self.buf[i]
            self.buf[i] = (self.buf[3] + i) & 63
            self.x += step.size
            total += self.buf[i] + len(self.buf)
            i = i + 1 & 3
        return total, list(self.buf)

    def add_to_an_item(self, steps):
        """The container is the one that was there before the sum."""
        first = self.buf
        for step in steps:
            self.buf[3] += step.size
        return list(first), list(self.buf)

    def alias(self, other):
        self.x = 5
        other.x = 6
        self.y = self.x
        del other.x
        return self.y, self.x

    def walk(self):
        total = 0
        while self is not None:
            self.x += 1
            total = total * 3 + self.x
            self = self.y
        return total


@fast
def size_of(step):
    return 0 + step.size


class Shared(Body):
    x, y = 30, 40


def move_x(body):
    """Delete it, let another name take its place, and store it again."""
    del body.x
    body.p = body.q = body.r = -1
    body.x = 9


def swap_x_for_another(body):
    del body.x
    body.p = -1


def empty_and_refill(body):
    for name in ("x", "y", "buf"):
        delattr(body, name)
    body.y, body.x = 5, 6


MEDDLERS = nothing, crowd, move_x, swap_x_for_another, empty_and_refill, deleting(None, "y")
MEDDLERS += setting(None, "x", 50), setting(None, "y", FRACTION), setting(None, "y", 1 << 30)


def case_a_table_that_changes_between_a_read_and_a_store():
    for loop in (Body.add_in_a_loop, Body.add_around_a_call):
        yield from meddled(loop, Body, MEDDLERS)


def case_a_table_that_changes_between_reads():
    yield from meddled(Body.only_read, Body, MEDDLERS)


def case_a_table_that_changes_between_stores():
    yield from meddled(Body.only_store, Body, MEDDLERS)


def case_a_deleted_member_uncovers_the_classs():
    for loop in (Body.add_in_a_loop, Body.only_read):
        yield from meddled(loop, Shared, (swap_x_for_another, deleting(None, "y")))
    yield Shared.x, Shared.y


def case_a_straight_run():
    for kind in (Trap, BuiltTrap):
        for meddle in MEDDLERS:
            body = Body()
            body.add(1), body.add(1)
            trap = kind(lambda body=body, meddle=meddle: meddle(body))
            yield attempt(body.add, trap), [item for item in members(body) if len(item[0]) == 1]


def case_a_meddler_sees_each_store_that_came_before_it():
    for loop in (Body.add_in_a_loop, Body.only_store):
        yield from meddled(loop, Body, [lambda body: note((body.x, body.y))])
    body = Body()
    yield attempt(body.add_in_a_loop, [Step(), Step(), Step(None)]), body.x, body.y


def shorten(body):
    body.buf[2:] = body.buf[:0]


def lengthen(body):
    body.buf.extend(bytes(200))
    body.buf[4:] = body.buf[:0]
    body.buf[3] = 33
    crowd(body)


def swaps():
    class Contrary(list):
        def __getitem__(self, at):
            return note(at)

    for kind in (bytearray, list, tuple, bytes, Contrary, lambda items: array("h", items)):
        yield lambda body, kind=kind: setattr(body, "buf", kind([9, 8, 7, 6]))
    yield lambda body: setattr(body, "buf", memoryview(bytearray(b"123456"))[2:])
    yield from (setting(None, "buf", None), deleting(None, "buf"), shorten, lengthen)


def holding(items):
    body = Body()
    body.buf = items
    return body


def case_a_bytearray_swapped_or_resized():
    yield from meddled(Body.index, Body, swaps())


def case_a_list_swapped_or_resized():
    yield from meddled(Body.index, lambda: holding([1, 2, 3, 4]), swaps())


def case_a_container_swapped_between_a_read_and_a_store():
    yield from meddled(Body.add_to_an_item, lambda: holding([1, 2, 3, 4]), swaps())


def case_two_names_for_one_object():
    for kind in (Body, Shared):
        for is_same in (False, False, True):
            body = kind()
            yield attempt(body.alias, body if is_same else kind()), members(body)


def case_an_owner_that_is_rebound_in_each_round():
    bodies = [Body(), Body(), Shared(), Body(), Body()]
    for body, following in zip(bodies, bodies[1:] + [None]):
        body.y = following
    crowd(bodies[1])
    move_x(bodies[3])
    del bodies[2].x
    yield [bodies[0].walk() for _ in range(3)], [body.x for body in bodies]
