"""Cases for inner functions, comprehensions, stars, `:=`, `import` and unset locals.

Most functions have a loop, since one that only makes functions stays bytecode.
"""

# ruff: noqa: B023, E731

from fast_expect import attempt, churn, raises, refuses_unless_viper, same

from fixtrig.fast import Int32, Uint8Array, fast

shadowed = "global"


@fast
def late_and_early(count):
    late, early = [], []
    for i in range(count):
        late.append(lambda: i)
        early.append(lambda i=i: i)
    i *= 10
    return late, early


def case_a_closure_shares_the_variable_and_a_default_keeps_the_value():
    late, early = late_and_early(3)
    churn()
    same([each() for each in late + early], [20, 20, 20, 0, 1, 2])
    raises(NameError, late_and_early, 0)


@fast
def changed_behind_its_back(total, step):
    def bump():
        nonlocal total
        total += step
        return 1

    seen = []
    for i in range(4):
        seen.append((total, bump(), total))
        total += bump()  # the old total is read first
        step *= 1000 + i
    return seen, total


def case_an_inner_function_changes_a_local_in_mid_expression():
    yield changed_behind_its_back(1, 2)
    yield changed_behind_its_back(1 << 30, -(1 << 62))


def accumulator(total):
    @fast
    def add(items):
        nonlocal total
        for item in items:
            total = total + item
        return total

    def read():
        return total

    def forget():
        nonlocal total
        del total

    return add, read, forget


def case_each_closure_of_a_built_inner_function_has_its_own_variables():
    (add, read, forget), (join, _, _) = accumulator(0), accumulator("")
    churn()
    same([add([1, 2]), join("ab"), add([1 << 31]), join("c")], [3, "ab", 3 + (1 << 31), "abc"])
    raises(TypeError, add, [-(1 << 31), None])
    same(read(), 3)
    forget()
    raises(NameError, add, [1])


@fast
def three_deep(a):
    def middle(b):
        def inner(c):
            nonlocal a
            for _ in range(c):
                a += b
            return a

        return inner

    results = []
    for b in range(3):
        results.append(middle(b)(2) + a)
    return results


def case_a_variable_passes_through_a_function_that_does_not_use_it():
    same(three_deep(1), [2, 6, 14])


@fast
def recursive_and_decorated(count, decorator):
    @decorator
    def factorial(n, *, unit=count // count):
        return n * factorial(n - 1) if n else unit

    total = 0
    for n in range(count):
        total += factorial(n)
    return total


def case_an_inner_function_may_be_decorated_and_call_itself():
    log = []

    def logged(function):
        return lambda n: log.append(n) or function(n)

    yield recursive_and_decorated(3, logged), log, recursive_and_decorated(23, lambda same: same)


@fast
def swapping_a_shared_buffer(buffer: Uint8Array, other):
    def swap():
        nonlocal buffer, other
        buffer, other = other, buffer

    for i in range(4):
        buffer[i & 1] += i + 1
        swap()


@fast
def counting_within(count: Int32, step):
    read = lambda: count
    for _ in range(2):
        count += step
    return read()


def case_an_inner_function_may_rebind_an_annotated_buffer():
    one, other = bytearray(2), bytearray(2)
    swapping_a_shared_buffer(one, other)
    same((list(one), list(other)), ([4, 0], [0, 6]))
    other = [0, 300]
    swapping_a_shared_buffer(one, other)
    same(other, [0, 306])


def case_a_promise_holds_for_a_variable_that_an_inner_function_reads():
    same(counting_within(1, 2), 5)
    refuses_unless_viper(OverflowError, counting_within, 1, 1 << 30)


@fast
def with_a_class(size):
    class Local:
        width = size

        def area(self):
            return self.width * size

    for _ in range(2):
        size += 1
    return Local().area()


class Parent:
    def scaled(self, value):
        return value * 2


class Child(Parent):
    @fast
    def scaled(self, value):
        get = lambda: (self.__class__.__name__, value)
        for _ in range(2):
            value = super().scaled(value)
        return get()


def case_classes_and_super():
    same((with_a_class(3), Child().scaled(5)), (15, ("Child", 20)))


@fast
def comprehensions(items, k):
    pairs = {k: k * item for item in items for k in range(item) if k != 1}
    lazy = (item + k for item in items)
    getters = [lambda: item for item in items]
    odd = {item & 1 for item in items}
    peaks = [peak := item for item in items if item > k]
    for _ in range(2):
        k += 50
    items = None  # the generator has its iterable already
    return sorted(pairs.items()), list(lazy), [get() for get in getters], sorted(odd), peaks, peak


def case_each_comprehension_has_its_own_scope():
    yield comprehensions([3, 1, 4], 2)
    raises(NameError, comprehensions, [1], 2)


@fast
def taking_anything(first, second=2, *rest, third=3, **others):
    for item in rest:
        first += item
    return first, second, rest, third, sorted(others.items())


@fast
def spreading(note, items, names):
    results = []
    for _ in range(2):
        head, *middle, last = items
        results.append(taking_anything(note(head), *note(middle), note(last), **note(names)))
    return results


def case_stars():
    yield taking_anything(1), taking_anything(1, 5, 6, 7, third=8, more=9)
    yield attempt(taking_anything), attempt(taking_anything, 1, first=2)
    for items in ([1, 2, 3, 4], range(2), "abc", [1], None):
        for names in ({}, {"third": 0, "z": 1}, {"first": 1}):
            log = []
            yield attempt(spreading, lambda value: log.append(value) or value, items, names), log


@fast
def importing(count):
    for _ in range(count):
        import sys as shadowed

        import fixtrig.fixed
        from fixtrig import cos as sin
    return shadowed.__name__, sin(0), fixtrig.fixed.from_int(2)


@fast
def importing_nothing(count):
    for _ in range(count):
        from fixtrig import nothing_of_the_kind
    return nothing_of_the_kind


def case_an_import_binds_a_local():
    same((importing(2), shadowed), (("sys", 65536, 131072), "global"))
    raises(NameError, importing, 0)
    raises(ImportError, importing_nothing, 1)


@fast
def set_and_unset(steps):
    seen = []
    for step in steps:
        if step == "s":
            shadowed = len(seen)
        elif step == "d":
            del shadowed
        elif step == "a":
            shadowed += 1
        else:
            seen.append(shadowed)
    return seen


def case_a_local_may_be_unset():
    for steps in ("r", "d", "a", "sr", "sar", "sdr", "sdd", "srdsar"):
        yield attempt(set_and_unset, steps)
