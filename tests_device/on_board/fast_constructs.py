"""The statements, expressions and calls of everyday Python."""

from array import array

from fast_expect import attempt, raises, same, without_allocating

from fixtrig.fast import Int16Array, Uint8Array, fast

log = []
item = "the global"
doomed = 1


def note(value):
    log.append(value)
    return value


def taken():
    notes = log[:]
    log.clear()
    return notes


@fast
def asserts(a: int):
    assert a
    assert a > 1, note("too small")
    assert a < 9, (a, a * a)
    return a


def case_assert():
    raises(AssertionError, asserts, 0)
    same(raises(AssertionError, asserts, 1).args, ("too small",))
    same(raises(AssertionError, asserts, 9).args, ((9, 81),))
    same((asserts(5), taken()), (5, ["too small"]))


class Thing:
    def __init__(self):
        self.x = 1


@fast
def deletes(thing, items, table):
    spare = items[0]
    del items[note(0)], table[note("key")]
    del items[1:3]
    del thing.x
    del spare
    spare = 4
    return spare


@fast
def deletes_a_global():
    global doomed
    del doomed


def case_del():
    thing, items, table = Thing(), list(range(9)), {"key": 1}
    yield deletes(thing, items, table), hasattr(thing, "x"), items, table, taken()
    raises(KeyError, deletes, thing, items, table)
    raises(AttributeError, deletes, thing, items, {"key": 1})
    raises(TypeError, deletes, thing, (1, 2), table)
    taken()
    deletes_a_global()
    assert "doomed" not in globals()


class Child(Thing):
    @fast
    def __init__(self, y: int):
        super().__init__()
        self.y = self.x + y

    @fast
    def __getitem__(self, at: int):
        return self.y * at

    @fast
    def __len__(self):
        return self.y

    @fast
    def __eq__(self, other):
        return self.y == other.y

    @fast
    def __call__(self, a, b=2):
        return a, b


class Grandchild(Child):
    @fast
    def __init__(self):
        super().__init__(y=5)
        self.z = super().__getitem__(2)


def case_super_and_special_methods():
    one = Grandchild()
    same((one.x, one.y, one.z, one[3], len(one), one == Child(5)), (1, 6, 12, 18, 6, True))
    same((one(1), one(1, b=3)), ((1, 2), (1, 3)))


@fast
def literals(a: int, key):
    table = {a: note(1), "b": note(a * a), key: [a], a + 0: "again"}
    return table, {a, a + 1, key, 3}, {}, a in {1, 2}, {1: 10, 2: 20}.get(a)


def case_dict_and_set_literals():
    table, members, empty, is_in, found = literals(2, None)
    assert table == {2: "again", "b": 4, None: [2]} and members == {2, 3, None}
    same((empty, is_in, found, taken()), ({}, True, 20, [1, 4]))
    assert literals(2, None)[2] is not empty
    raises(TypeError, literals, 2, [])
    taken()


@fast
def formats(a: int, b, width: int):
    return (
        f"{a} and {b}",
        f"{a * a:>14}|{a & 255:02x}|{b!r}|{a > 0}",
        f"{{{a}}} 100% {note(a)}\n'\"\\",
        f"{a:{width}d}",
        "%d %s" % (a << 20, b),
    )


def case_f_strings():
    yield formats(100000, "text", 9), formats(-1, (1, None), 3), taken()


@fast
def comprehensions(items, n: int):
    i = 77
    squares = [i * i for i in range(n)]
    pairs = [(i, j) for i in range(n) if i & 1 for j in items if j > i if note(j)]
    nested = [[i + j for j in range(i)] for i in range(n)]
    shadowing = [items for items in items]
    return i, squares, pairs, nested, shadowing, [a - b for a, b in pairs], [n for _ in items]


@fast
def leaves_the_global(items):
    return [item for item in items], item


def case_list_comprehensions():
    for items in ([], [1, 5, 2], b"\x02\x09"):
        yield comprehensions(items, 4), comprehensions(items, 0), taken()
    same(leaves_the_global([None, 1 << 70]), ([None, 1 << 70], "the global"))


@fast
def sums(items):
    return sum(x * x for x in items), sum((x for x in items if x & 1), 100)


@fast
def searches(items):
    return any(note(x) > 2 for x in items), all(note(x) for x in items)


@fast
def extremes(items):
    return min(abs(x) for x in items), max(x * y for x in items for y in range(3))


@fast
def extremes_of_objects(items):
    return min(x for x in items), max((x for x in items), default=None), max(items), sum([1, 2])


@fast
def reduces(items):
    return sum(x for x in items) + max(x for x in items) + any(x < 0 for x in items)


def case_generators_in_reductions():
    for items in ([], [0], [1, 0, 3, 4], (-7, 2), array("i", [1 << 30, -1 << 30, 1 << 30])):
        yield sums(items), searches(items), attempt(extremes, items), taken()
    for items in (["b", "a", "c"], [(1, 2), (1, 1)], [True, 1], [1, True], [1 << 70, 5]):
        yield extremes_of_objects(items)
    same(without_allocating(reduces, [1, -2, 3]), 6)


@fast
def last_of_range(n: int):
    for i in range(n):  # noqa: B007
        pass
    return i


@fast
def last_of(items):
    for at, value in enumerate(items):  # noqa: B007
        if value is None:
            break
    else:
        note("no break")
    return at, value


@fast
def meddles_with_the_counter(n: int):
    i = -1
    for i in range(n):
        note(i)
        i += 10
        n = 0
    return i


def case_a_loops_variable_after_its_loop():
    same((last_of_range(3), last_of("ab"), last_of([1, None, 2])), (2, (1, "b"), (1, None)))
    raises(NameError, last_of_range, 0)
    raises(NameError, last_of, [])
    same(taken(), ["no break"] * 2)
    same((meddles_with_the_counter(0), meddles_with_the_counter(2), taken()), (-1, 11, [0, 1]))


@fast
def over_objects(first, second):
    total = 0
    for at, value in enumerate(first):
        total += at * value
    for at, value in enumerate(second, 5):
        total += at * value
    for a, b in zip(first, second):
        total += a * b
    for value in reversed(first):
        total = 2 * total + value
    for at, (a, b, c) in enumerate(zip(reversed(second), first, range(9, 0, -2))):
        total += at * a - b * c
    return total


@fast
def over_buffers(first: Int16Array, second: Uint8Array):
    total = 0
    for at, value in enumerate(first):
        first[at] = value + 1
    for a, b in zip(first, reversed(second)):
        total = 3 * total + a * b
    for at, value in enumerate(reversed(range(1, len(second), 2))):
        total += at * second[value]
    return total


def case_enumerate_zip_and_reversed_allocate_nothing():
    kinds = [1, -2, 3], (4, 5), bytearray(b"abcd"), b"xyz", array("h", [-5, 6, 7]), range(2, 9, 3)
    for first in kinds + ([],):
        yield [without_allocating(over_objects, first, second) for second in kinds]
    yield without_allocating(over_buffers, kinds[4], kinds[2]), list(kinds[4])


def counted(name, count):
    for at in range(count):
        yield note((name, at))[1]


@fast
def over_anything(first, second):
    for pair in enumerate(first, start=-1):
        note(pair)
        break
    for a, b in zip(first, second):
        note((a, b))
    for pair in zip(second, second):
        note(pair)


def case_enumerate_and_zip_take_no_item_too_soon():
    for first, second in (3, 9), (9, 3), (0, 0):
        over_anything(counted("first", first), counted("second", second))
        yield taken()
    over_anything({1: 2}, "text")
    yield taken(), attempt(over_anything, None, ()), attempt(over_anything, (), 5)
    yield attempt(over_objects, iter([1]), [1])


@fast
def by_name(a: int, b, c: int):
    return a, b, c


@fast
def with_defaults(a: int, b=log, *, c: int = 3, d):
    return a, b is log, c, d


@fast
def calls_by_name():
    return by_name(c=note(1), a=note(2), b=note(3)), with_defaults(4, d=5), by_name(6, 7, c=8)


class Keyed:
    @fast
    def method(self, a: int, b: int):
        return a - b

    @fast
    def calls(self):
        return self.method(b=1, a=5), sorted([1, 3, 2], reverse=True)


def case_keywords():
    same(calls_by_name(), ((2, 3, 1), (4, True, 3, 5), (6, 7, 8)))
    same(taken(), [1, 2, 3])
    same((by_name(1, c=3, b=2), by_name(*[1], **{"b": 2, "c": 3})), ((1, 2, 3), (1, 2, 3)))
    same(with_defaults(b=0, a=1, d=None, c=-2), (1, False, -2, None))
    same((Keyed().method(b=2, a=1), Keyed().calls()), (-1, (4, [3, 2, 1])))


def case_wrong_arguments():
    for arguments, keywords in (
        ((), {}),
        ((1, 2), {}),
        ((1, 2, 3, 4), {}),
        ((1, 2, 3), {"a": 1}),
        ((1, 2), {"e": 1}),
        ((), {"b": 1, "c": 1}),
    ):
        for function in (by_name, with_defaults, last_of_range):
            raises(TypeError, function, *arguments, **keywords)


@fast
def many(a: int, b, c: int, d, e: int, f, g: int, h, i: int, j):
    return a + c + e + g + i, b, d, f, h, j


@fast
def calls_many(a: int):
    return many(a, 1, a, 2, a, 3, a, 4, a * a, many(0, 1, 2, 3, 4, 5, 6, 7, 8, 9))


@fast
def slices(items, a: int):
    items[a : a + 1] = items[:2]
    return items[a:], items[:-a], items[::2], items[a::-1], items[:]


def case_many_arguments_and_slices():
    yield calls_many(9), slices([1, 2, 3, 4], 1), slices([], 3)
