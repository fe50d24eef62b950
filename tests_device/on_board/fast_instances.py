"""Making an instance, with each kind of `__init__` that a presized table might get wrong."""

from fast_expect import attempt
from fast_meddling import FRACTION, crowd, log, logged, members, note

from fixtrig.fast import fast

leaked = []


@fast
class Point:
    def __init__(self, a, b):
        self.x = a
        self.y = b
        self.z = 0


@fast
class Backwards:
    def __init__(self, a, b):
        self.z = 0
        self.y = b
        self.x = a


@fast
class Branching:
    def __init__(self, a, b):
        if a:
            self.x = a
            self.y = b
        else:
            self.y = a
            self.w = b
        if b is None:
            return
        self.z = 0


@fast
class Repeating:
    def __init__(self, a, b):
        self.x = a
        self.y = self.x
        self.x = b


@fast
class Deleting:
    def __init__(self, a, b):
        self.x = a
        self.y = b
        del self.x
        self.z = self.y if a else self.x


@fast
class Early:
    """It reads names that it has yet to store."""

    y = "shared"

    def __init__(self, a, b):
        self.x = self.y
        self.y = a if a else self.z
        self.z = b


@fast
class Leaking:
    def __init__(self, a, b):
        self.x = a
        leaked.append(self)
        note((hasattr(self, "y"), len(self.__dict__)))
        self.y = 12 // a
        self.z = b


@fast
class Crowding:
    def __init__(self, a, b):
        self.x = a
        self.y = len(crowd(self))
        self.z = b


@fast
class Returning:
    def __init__(self, a, b):
        self.x = note(a)
        return b


@fast
class Rebinding:
    def __init__(self, a, b):
        self.x = a
        self = Point(b, b) if a else self
        self.y = b


@fast
class Heir(Point):
    def __init__(self, a, b):
        self.w = self.y = 9
        super().__init__(b, a)
        self.v = self.y


class Inheriting(Point):
    pass


class AsTyped(Point):
    def __init__(self, a, b):
        self.w = a
        Point.__init__(self, a, b)


@fast
class Defaults:
    def __init__(self, a=5, b=6, *rest, last=7, **others):
        self.x = a, b
        self.y = rest, last
        self.z = others


class Empty:
    pass


@fast
def make(kind, a, b):
    return kind(a, b)


@fast
def make_by_name(a, b):
    return Point(a, b), Point(b=a, a=b), Backwards(a, b), Heir(a, b), Inheriting(a, b)


@fast
def make_in_other_ways(kind, way):
    if way == 0:
        return kind()
    if way == 1:
        return kind(note(1))
    if way == 2:
        return kind(b=note(1), a=note(2))
    if way == 3:
        return kind(1, a=2)
    if way == 4:
        return kind(1, 2, note(3))
    return kind(*(1,), **{"b": 2}) if way == 5 else kind(1, 2, last=3, other=4)


@fast
def start_again(owner, a, b):
    return owner.__init__(a, b)


@fast
def read(owner):
    return owner.x, owner.y, owner.z


ORDINARY = Point, Backwards, Repeating, Heir, Inheriting, AsTyped, Defaults
IRREGULAR = Branching, Deleting, Early, Leaking, Crowding, Returning, Rebinding, Empty
ARGUMENTS = (1, 2), (1, 2), (0, FRACTION), (3, None), (0, None), (1, 2)


def contents(function, *arguments):
    return members(function(*arguments))


def order(function, *arguments):
    return list(function(*arguments).__dict__)


def case_each_kind_of_init():
    for kind in ORDINARY + IRREGULAR:
        yield [logged(contents, make, kind, a, b) for a, b in ARGUMENTS]


def case_a_class_that_is_called_by_name():
    for a, b in ARGUMENTS[:3]:
        yield [list(made.__dict__.items()) for made in make_by_name(a, b)]


def case_the_order_of_an_ordinary_instances_attributes():
    for kind in ORDINARY:
        yield [order(make, kind, 1, 2) for _ in range(3)]
        made = make(kind, 1, 2)
        crowd(made)
        yield list(made.__dict__)


def case_the_order_of_an_irregular_instances_attributes():
    for kind in IRREGULAR:
        yield [attempt(order, make, kind, a, b) for a, b in ARGUMENTS]


def case_defaults_keywords_and_stars():
    for kind in (Point, Defaults, Inheriting, Empty):
        make_in_other_ways(Point, 2)
        for way in range(7):
            yield [logged(contents, make_in_other_ways, kind, way) for _ in range(2)]


def case_an_init_that_raises_halfway_leaves_only_what_it_stored():
    for a in (1, 1, 0, None, 1):
        yield logged(contents, make, Leaking, a, 2)
        half = leaked.pop()
        yield members(half), hasattr(half, "y"), attempt(read, half), attempt(delattr, half, "z")
        half.z, half.other, half.y = 7, 8, 9
        yield members(half), read(half)


def case_init_again_on_an_instance_that_exists():
    for kind in (Point, Heir, Branching, Early):
        for gone in ("", "", "y", "xyzwv"):
            made = make(kind, 1, 2)
            for name in gone:
                attempt(delattr, made, name)
            yield attempt(start_again, made, 3, 4), members(made)
        made.extra = 5
        yield attempt(start_again, made, 0, 6), members(made)


def case_init_on_what_is_not_its_instance():
    for owner in (Empty(), Backwards(1, 2), type("Fresh", (), {}), None, 5, []):
        yield attempt(Point.__init__, owner, 3, 4), attempt(read, owner)


def case_instances_share_nothing():
    log.clear()
    first, second, third = [make(Point, at, -at) for at in range(3)]
    second.x, third.extra = 50, 60
    del third.y
    yield [members(made) for made in (first, second, third, make(Point, 8, 9))]
