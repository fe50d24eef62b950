"""Built special methods for arithmetic, comparison, length and truth."""

import fast_expect
from fast_expect import attempt, refuses, same
from fast_meddling import FRACTION, deleting, logged, meddled, note, nothing, setting

from fixtrig.fast import fast


@fast
class Amount:
    def __init__(self, n=3):
        self.n = n

    def __add__(self, other):
        return Amount(self.n + other.n) if isinstance(other, Amount) else NotImplemented

    def __mul__(self, other):
        return self.n * other

    def __rsub__(self, other):
        return other - self.n

    def __neg__(self):
        return -self.n

    def __lt__(self, other):
        return self.n < other.n

    def __eq__(self, other):
        return self.n == other.n if isinstance(other, Amount) else NotImplemented

    def __len__(self):
        return self.n


class Heir(Amount):
    pass


@fast
def answer(self, other=None):
    """It stands for any special method."""
    note(self.tag)
    return self.reply


@fast
def operate(which, a, b):
    if which == 0:
        return a + b
    if which == 1:
        a += b
        return a
    if which == 2:
        return a - b
    if which == 3:
        a *= b
        return a
    if which == 4:
        return a // b
    return a & b if which == 5 else a << b


@fast
def compare(which, a, b):
    if which == 0:
        return a == b
    if which == 1:
        return a != b
    if which == 2:
        return a < b
    if which == 3:
        return a >= b
    if which == 4:
        return "yes" if a == b else "no"
    return a in b if which == 5 else "yes" if a < b else "no"


@fast
def examine(which, a):
    if which < 2:
        return ~a if which else -a
    if which < 4:
        return abs(a) if which == 2 else not a
    return len(a) if which == 5 else "yes" if a else "no"


@fast
def summing(amount, steps):
    total, drift, running = 0, 0, amount
    for step in steps:
        drift += step.size
        running += amount
        total = total * 3 + amount * 2 + (9 - amount) + -amount
    return total, drift, getattr(running, "n", running)


@fast
def comparing(amount, steps):
    total, drift, other = 0, 0, Amount(5)
    for step in steps:
        drift += step.size
        total = total * 3 + (amount < other) + 2 * (amount == other) + 4 * (amount != amount)
        if amount:
            total += len(amount)
    return total, drift


def answering(names, reply, tag="a", base=object, method=answer):
    """An object with these special methods, each of which logs the tag and gives the reply."""
    attributes = {"__%s__" % name: method for name in names.split()}
    attributes.update(reply=reply, tag=tag)
    return type("Answering", (base,), attributes)()


def each(function, count, *operands):
    """The outcome of each operator, when warm. An instance's repr would have its address."""
    outcomes = []
    for which in range(count):
        attempt(function, which, *operands)
        result, notes = logged(function, which, *operands)
        is_object = isinstance(result, Amount) or type(result).__name__ == "Answering"
        outcomes.append("%s %s" % ("object" if is_object else result, "".join(notes)))
    return ",".join(outcomes)


FORWARD = "add sub mul floordiv and lshift"
REFLECTED = "radd rsub rmul rfloordiv rand rlshift"


def case_forward_in_place_and_reflected():
    lefts = [
        answering(names, reply)
        for names in (FORWARD, "iadd imul", FORWARD + " iadd imul " + REFLECTED)
        for reply in (1, NotImplemented)
    ]
    rights = answering(REFLECTED, 2, "b"), answering(REFLECTED, NotImplemented, "b"), 4
    for a in lefts + [7, True, 1 << 70, FRACTION, None]:
        yield [each(operate, 7, a, b) for b in rights]
    yield [each(operate, 7, a, a) for a in lefts]


def case_an_heir_on_the_right():
    a = answering(FORWARD + " eq lt", 1)
    b = answering(REFLECTED + " eq gt", 2, "b", type(a))
    yield each(operate, 7, a, b), each(compare, 7, a, b)


def case_comparisons():
    for names in ("", "eq", "ne", "eq ne lt ge contains"):
        for reply in (True, 0, "text", NotImplemented):
            a = answering(names, reply)
            other = answering("eq gt le", 5, "b")
            yield [each(compare, 7, *pair) for pair in ((a, a), (a, other), (1, a), ("s", a))]
    yield each(compare, 7, Amount(), Heir()), each(compare, 7, Amount(), None)


def case_a_comparison_whose_result_has_a_truth_of_its_own():
    a = answering("eq lt contains", answering("bool", False, "t"))
    yield each(compare, 7, a, a)


def case_unary_operators_length_and_truth():
    for names in ("", "len", "bool", "neg invert abs len bool"):
        for reply in (0, 2, True, False, -1, None, 1 << 70):
            yield each(examine, 6 if reply in (2, -1) else 5, answering(names, reply))
    yield each(examine, 6, answering("len", 0))


def case_a_length_that_is_no_small_int():
    """MicroPython's `len` gives whatever `__len__` does. Built, it needs an int, as on CPython."""
    yield examine(5, answering("len", 1 << 30))
    if fast_expect.backend != "typed" and fast_expect.ON_BOARD:
        same(examine(5, answering("len", True)), 1)
        refuses(TypeError, examine, 5, answering("len", None))
        refuses(OverflowError, examine, 5, answering("len", 1 << 70))


def case_a_special_method_that_is_no_plain_function():
    def count(*arguments):
        return len(arguments)

    names = FORWARD + " rsub eq lt neg len bool"
    callable_object = answering("call", 6, "c")
    methods = staticmethod(count), classmethod(count), staticmethod(answer), callable_object
    for method in methods + (count, property(count), Amount, Amount.__neg__, None, 5):
        a = answering(names, 1, method=method)
        yield each(operate, 3, a, 2), each(operate, 3, 2, a), each(compare, 3, a, 2)
        yield each(examine, 5 if method is Amount else 6, a)


def case_native_bases():
    for base in (list, int, tuple):
        for names in ("", "add eq len neg"):
            a = answering(names, 1, base=base)
            yield each(operate, 4, a, base()), each(compare, 3, a, base()), each(examine, 6, a)


def replacements(owner, names):
    return [setting(owner, "__%s__" % name, lambda *_: note(1)) for name in names.split()]


def case_arithmetic_that_changes():
    meddlers = [nothing, deleting(Amount, "__add__"), deleting(Amount, "__neg__")]
    meddlers += replacements(Amount, "iadd mul rsub neg") + replacements(None, "mul")
    meddlers += [setting(Amount, "__mul__", Amount.__rsub__), setting(None, "n", FRACTION)]
    yield from meddled(summing, Amount, meddlers, Amount)
    meddlers = replacements(Amount, "mul") + replacements(Heir, "mul neg")
    yield from meddled(summing, Heir, meddlers, Amount, Heir)


def case_comparisons_that_change():
    meddlers = [nothing, deleting(Amount, "__eq__"), deleting(Amount, "__len__")]
    meddlers += replacements(Amount, "lt eq ne len") + [setting(None, "n", 0)]
    meddlers.append(setting(Amount, "__bool__", lambda self: note(False)))
    yield from meddled(comparing, Amount, meddlers, Amount)
    yield from meddled(comparing, Heir, replacements(Heir, "lt ne"), Heir)
