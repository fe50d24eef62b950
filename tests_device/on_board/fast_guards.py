"""Each assumption that a quick path might make, broken before a loop and in the middle of one."""

import sys
from array import array
from collections import OrderedDict, namedtuple

import fast_sibling
from fast_expect import attempt, same
from fast_sibling import clamp

from fixtrig.fast import fast

ROUNDS = 4
OFFSET = 1
log = []


def at_each_round(function, make, *meddlers):
    """What `function(subject, hook)` does, as each meddler acts in each call of the hook."""
    for meddle in meddlers:
        for when in range(ROUNDS):
            subject = make()
            log.clear()

            def hook(now, when=when, meddle=meddle, subject=subject):
                if now == when:
                    meddle(subject)

            yield attempt(function, subject, hook), log


# Attributes


class Plain:
    def __init__(self):
        self.x, self.y = 1, 2


class Crowded(Plain):
    def __init__(self):
        for at in range(9):
            setattr(self, "other%d" % at, -at)
        super().__init__()


class Shared:
    x, y = 30, 40


class Watched:
    y = 0

    def __init__(self):
        self.hidden = 5

    @property
    def x(self):
        log.append("get")
        self.y += 1
        return self.hidden

    @x.setter
    def x(self, value):
        log.append(value)
        self.hidden = value // 2


class Heir(Watched):
    pass


class Lazy:
    def __getattr__(self, name):
        log.append(name)
        return len(log)


class Intercepting(Plain):
    def __setattr__(self, name, value):
        log.append((name, value))
        object.__setattr__(self, name, value + 100)


class Descriptor:
    def __get__(self, owner, kind):
        return len(log)

    def __set__(self, owner, value):
        log.append(value)


class Described:
    x, y = Descriptor(), 3


class Listed(list):
    def __init__(self):
        super().__init__((7, 8))
        self.x, self.y = 1, 2


def a_class():
    class Fresh:
        x, y = 1, 2

    return Fresh


def a_module():
    fast_sibling.x, fast_sibling.y = 1, 2
    return fast_sibling


@fast
def use_attributes(owner, hook):
    total = 0
    for i in range(ROUNDS):
        total += owner.x + owner.y
        hook(i)
        owner.x += owner.y
        total += owner.x
    return total, owner.x


@fast
def use_attributes_with_no_call(owner, alias):
    total = 0
    for i in range(ROUNDS):
        total += owner.x + owner.y
        alias.x = i
        total += owner.x * owner.y
    return total


OWNERS = Plain, Crowded, Shared, Watched, Heir, Lazy, Intercepting, Described, Listed, a_class


def crowd(owner):
    """So many attributes that their table moves. A decoy takes its place."""
    for at in range(20):
        setattr(owner, "more%d" % at, at)
    owner.y = len([[0] * 4 for _ in range(9)])


def case_attributes_of_every_kind_of_owner():
    pair = namedtuple("Pair", ("x", "y"))(1, 2)
    for make in OWNERS + (a_module, lambda: pair, lambda: None, lambda: 5, lambda: "text", list):
        yield from at_each_round(use_attributes, make, lambda owner: None)
        owner = make()
        yield attempt(use_attributes_with_no_call, owner, owner), log
        yield attempt(use_attributes_with_no_call, owner, Plain()), log


def case_attributes_that_change_in_mid_loop():
    for make in (Plain, Crowded, Lazy, Listed, Shared, a_class, a_module):
        yield from at_each_round(
            use_attributes,
            make,
            crowd,
            lambda owner: delattr(owner, "x"),
            lambda owner: (delattr(owner, "y"), setattr(owner, "z", 0), setattr(owner, "y", 9)),
            lambda owner: setattr(owner, "y", True),
        )


def an_heir_of_a_fresh_class():
    class Child(a_class()):
        pass

    return Child()


def case_a_class_that_changes_in_mid_loop():
    yield from at_each_round(
        use_attributes,
        an_heir_of_a_fresh_class,
        lambda owner: setattr(type(owner), "y", 50),
        lambda owner: setattr(type(owner).__bases__[0], "y", 60),
        lambda owner: setattr(type(owner), "y", property(lambda self: len(log))),
        lambda owner: delattr(type(owner).__bases__[0], "y"),
    )


@fast
def sum_of_x(owners):
    total = 0
    for owner in owners:
        owner.y = total
        total += owner.x
    return total


def case_one_line_meets_many_classes():
    log.clear()
    yield sum_of_x([make() for make in OWNERS * 2]), log


# Methods


def a_stepper():
    class Stepper:
        def __init__(self):
            self.gain = 3

        def step(self, value):
            return value + self.gain

    return Stepper()


class Machine:
    def __init__(self):
        self.gain = 3

    @fast
    def step(self, value: int) -> int:
        return value * self.gain

    @fast
    def run(self, hook):
        total = 0
        for i in range(ROUNDS):
            total += self.step(i + 1)
            hook(i)
            total += self.step(10)
        return total


class Inheriting(Machine):
    pass


class Overriding(Machine):
    @fast
    def step(self, value: int) -> int:
        return super().step(value) + 1000


class OverridingAsTyped(Machine):
    def step(self, value, more=7):
        return value + more


class WithTooFew(Machine):
    @fast
    def step(self):
        return 0


class Static(Machine):
    @staticmethod
    @fast
    def step(value: int) -> int:
        return -value


class OfTheClass(Machine):
    gain = 11

    @classmethod
    @fast
    def step(cls, value: int) -> int:
        return value * cls.gain


class Giving(Machine):
    @property
    def step(self):
        log.append("step")
        return abs


class Mixin:
    def step(self, value):
        return 5


class Mixed(Mixin, Machine):
    pass


class Native(list, Machine):
    gain = 4


class Forwarding:
    def __getattr__(self, name):
        log.append(name)
        return getattr(Machine(), name)


MACHINES = Machine, Inheriting, Overriding, OverridingAsTyped, WithTooFew, Static, OfTheClass


def case_methods_of_every_kind_of_owner():
    for make in MACHINES + (Giving, Mixed, Native, Forwarding, a_stepper, Plain, lambda: Static):
        yield from at_each_round(Machine.run, make, lambda owner: None)


def case_a_method_replaced_on_the_instance():
    for make in (Machine, Overriding, a_stepper):
        yield from at_each_round(
            Machine.run,
            make,
            lambda owner: setattr(owner, "step", abs),
            lambda owner: setattr(owner, "step", Overriding().step),
            lambda owner: setattr(owner, "step", Machine.step),
            lambda owner: setattr(owner, "step", clamp),
            lambda owner: setattr(owner, "step", None),
            lambda owner: setattr(owner, "gain", 9),
        )


def case_a_method_replaced_in_its_class():
    original = Machine.step

    def restored():
        Machine.step = Inheriting.step = original
        del Inheriting.step
        return Inheriting()

    yield from at_each_round(
        Machine.run,
        restored,
        lambda owner: setattr(Machine, "step", OverridingAsTyped.step),
        lambda owner: setattr(Machine, "step", fast_sibling.Base.scale),
        lambda owner: setattr(Inheriting, "step", Mixin.step),
        lambda owner: delattr(Machine, "step"),
    )
    restored()


class Louder(fast_sibling.Base):
    @fast
    def scale(self, value: int) -> int:
        return 2 * super().scale(value)


def case_a_base_class_in_another_module():
    same([Louder().scale(value) for value in (3, 900)], [12, 200])


# Items


class Doubling(list):
    def __getitem__(self, at):
        log.append(at)
        return 2 * at

    def __len__(self):
        return 3


class Recording(bytearray):
    def __setitem__(self, at, value):
        log.append((at, value))


class Pair(tuple):
    pass


@fast
def use_items(items, hook):
    total = 0
    for i in range(ROUNDS):
        total += items[i] + items[-1] + len(items)
        hook(i)
        log.append(items[i])
        items[i] = total & 63
    return total, items[0]


@fast
def read_items(items, at):
    return items[at], items[0], items[-2]


@fast
def store_item(items, at: int, value):
    items[at] = value
    return items[at]


@fast
def loop_over(items, hook):
    rounds = 0
    for item in items:
        log.append(item)
        hook(rounds)
        rounds += 1
    return rounds


@fast
def loop_in_other_ways(items, hook):
    for at, (first, second) in enumerate(zip(items, reversed(items))):
        log.append((first, second))
        hook(at)


@fast
def unpack(items):
    first, second = items
    return second, first


def sequences():
    values = [1, 120, 3, 4, 5]
    yield from (values[:], tuple(values), bytes(values), bytearray(values), range(5, 10), Listed())
    yield from (Doubling(values), Recording(bytes(values)), Pair(values))
    yield from (memoryview(bytearray(values * 2))[3:], memoryview(bytes(values)))
    yield OrderedDict((at, at * at) for at in range(-2, 5))
    for code in "bBhHiIlLqQ":
        yield array(code, values)
    yield memoryview(array("h", [-9] + values))[1:]


def case_items_of_every_kind_of_sequence():
    for items in sequences():
        log.clear()
        yield attempt(use_items, items, bool), attempt(loop_over, items, bool), log
        yield [attempt(read_items, items, at) for at in (-6, -5, 4, 5, True, 1 << 29, None)]
    for items in ("text", None, 7, Plain(), [], ()):
        yield attempt(read_items, items, 1), attempt(loop_over, items, bool)
    for items in ([1, 2], (1, 2), "ab", b"ab", range(2), [1], (1, 2, 3), iter([1, 2]), None):
        yield attempt(unpack, items)
    yield attempt(unpack, Listed()), attempt(unpack, Pair((1, 2)))


def case_an_arrays_items_keep_their_sign_and_size():
    for code, bits in zip("bhiq", (8, 16, 32, 64)):
        top = 1 << bits - 1
        for value in (-top, -top >> 1, (-top >> 1) - 1, -1, top >> 1, top - 1):
            same(store_item(array(code, [0, 0]), 1, value), value)
            same(store_item(array(code.upper(), [0, 0]), -1, value + top), value + top)


def case_what_an_array_with_no_annotation_makes_of_a_misfit_on_a_board():
    for items in (bytearray(2), array("b", [0, 0]), array("H", [0, 0]), array("i", [0, 0])):
        yield [attempt(store_item, items, 1, value) for value in (-1, 70000, True, None, "1")]


def case_an_array_of_floats():
    if attempt(eval, "0.5") != "SyntaxError":
        items = array("f", [1, 2])
        yield store_item(items, 1, 3), read_items(items, 1)


def shrink(items):
    items[2:] = items[:0]


def grow(items):
    items.extend(items[:1] * 200 if type(items) is list else items[:1] + items)
    items[1] = 99
    log.append(len([bytearray(16) for _ in range(9)]))  # these take any memory that it left


def empty(items):
    items[:] = items[:0]


def case_a_sequence_that_changes_in_mid_loop():
    for kind in (list, bytearray, lambda values: array("h", values)):
        for function in (use_items, loop_over, loop_in_other_ways):
            for result, notes in at_each_round(
                function, lambda kind=kind: kind([1, 2, 3, 4, 5]), shrink, grow, empty
            ):
                yield result, len(notes), notes[:12]


class Framed:
    def __init__(self):
        self.buf = bytearray(b"1234")

    @fast
    def total(self, hook):
        total = 0
        for i in range(ROUNDS):
            total += self.buf[i]
            hook(i)
            self.buf[i] = i
        return total, list(self.buf)


def case_an_attribute_that_holds_another_sequence_in_mid_loop():
    others = [9, 8, 7, 6], array("h", [-1, -2, -3, -4]), b"abcd", bytearray(2), None
    meddlers = [lambda owner, new=new: setattr(owner, "buf", new) for new in others]
    yield from at_each_round(Framed.total, Framed, *meddlers)


# Globals


@fast
def twice(value: int) -> int:
    return 2 * value


@fast
def use_globals(_, hook):
    total = 0
    for i in range(ROUNDS):
        total += OFFSET + twice(i) + clamp(70 * i) + fast_sibling.LIMIT
        hook(i)
        total += OFFSET + twice(i) + fast_sibling.clamp(70 * i) + divmod(i, 2)[0]
    return total


def case_a_global_rebound_in_mid_loop():
    module = sys.modules[__name__]  # with globals(), the build would see it coming
    names = {"OFFSET": OFFSET, "twice": twice, "clamp": clamp, "divmod": divmod}

    def restored():
        for name, value in names.items():
            setattr(module, name, value)
        del module.divmod
        fast_sibling.LIMIT, fast_sibling.clamp = 100, names["clamp"]

    yield from at_each_round(
        use_globals,
        restored,
        lambda _: setattr(module, "OFFSET", 1000),
        lambda _: delattr(module, "OFFSET"),
        lambda _: setattr(module, "twice", lambda value: -value),
        lambda _: setattr(module, "twice", names["clamp"]),
        lambda _: setattr(module, "twice", Machine().step),
        lambda _: setattr(module, "twice", use_globals),
        lambda _: delattr(module, "twice"),
        lambda _: setattr(module, "clamp", twice),
        lambda _: setattr(module, "divmod", lambda a, b: [500]),
        lambda _: setattr(fast_sibling, "LIMIT", 5),
        lambda _: setattr(fast_sibling, "clamp", abs),
        lambda _: (crowd(module), crowd(fast_sibling), setattr(module, "OFFSET", 77)),
    )
    restored()


# Annotations that only hint


@fast
def hinted(data: bytearray, text: bytes, values: list[int], flag: bool):
    total = 0
    for i in range(2):
        total += data[i] + text[i] + values[i]
    for value in values:
        total += value
    return total, len(data), flag, 1 if flag else 0, not flag


@fast
def store_hinted(data: bytearray, values: list[int]) -> bool:
    data[0] = 200
    values[1] = None
    return values[1], data[0]


def case_an_everyday_annotation_takes_any_type():
    for items in sequences():
        log.clear()
        yield attempt(hinted, items, items, items, True), log
    for flag in (False, 0, 2, None, "", "text", 1 << 32):
        yield hinted(bytearray(2), b"ab", [1, 1 << 20], flag)
    for data in (bytearray(1), b"a", [0], {}, array("h", [0]), None):
        yield attempt(store_hinted, data, [1, 2]), attempt(store_hinted, data, {})
