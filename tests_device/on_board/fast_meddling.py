"""Ways to break an assumption behind a built loop's back. CPython runs this too.

A loop under test is `loop(subject, steps)`, and has `drift += step.size` in each round. That is a
plain read and a plain sum, with no call in sight, until one step runs a meddler.
"""

import builtins

from fast_expect import attempt

from fixtrig.fast import fast

ROUNDS = 4
FRACTION = float("2.5") if hasattr(builtins, "float") else 1 << 40  # what no word can hold
log = []


def note(value):
    log.append(value)
    return value


def logged(function, *arguments):
    """The result or the name of the exception, and what the call logged."""
    log.clear()
    return attempt(function, *arguments), log[:]


def warmed(function, *arguments):
    """`logged`, for a first call and for a third, whose caches are warm."""
    first = logged(function, *arguments)
    attempt(function, *arguments)
    return first, logged(function, *arguments)


def members(owner):
    return sorted(owner.__dict__.items())


def crowd(owner):
    """Add so many attributes that their table moves. Decoys take the memory that it left."""
    for at in range(10):
        setattr(owner, "more%d" % at, at)
    return [[-1] * size for size in (4, 8, 12, 16)]


def setting(owner, name, value):
    """A meddler. With None for an owner, it acts on the subject."""
    return lambda subject: setattr(subject if owner is None else owner, name, value)


def deleting(owner, name):
    return lambda subject: delattr(subject if owner is None else owner, name)


def nothing(subject):
    pass


class Snapshot:
    """The attributes of some classes and modules, which `restore` puts back."""

    def __init__(self, *owners):
        self.saved = [(owner, dict(owner.__dict__)) for owner in owners]

    def restore(self):
        for owner, saved in self.saved:
            now = dict(owner.__dict__)
            for name in now:
                if name not in saved:
                    delattr(owner, name)
            for name, value in saved.items():
                if name not in now or now[name] is not value:
                    setattr(owner, name, value)


class Step:
    def __init__(self, size=1):
        self.size = size


class Trap:
    """It acts when its size is read, or when it is added to a number."""

    def __init__(self, act):
        self.act = act

    @property
    def size(self):
        self.act()
        return 1

    def __radd__(self, other):
        self.act()
        return other + 1


class BuiltTrap(Trap):
    @property
    @fast
    def size(self):
        self.act()
        return 1

    @fast
    def __radd__(self, other):
        self.act()
        return other + 1


def _ways(act):
    """Each way to meddle: the round, and the steps that end with it."""
    yield 0, [Trap(act)]
    yield 2, [Trap(act)]
    yield 2, [BuiltTrap(act)]
    yield 2, [Step(Trap(act))]
    yield 2, [Step(BuiltTrap(act))]
    yield 2, [Step(FRACTION), Step(Trap(act))]
    yield None, []  # between two calls


def _outcomes(loop, make, meddle, snapshot):
    calm, subject = [Step() for _ in range(ROUNDS)], None

    def act():
        log.append("!")
        meddle(subject)

    for when, traps in _ways(act):
        subject, steps = make(), calm[:]
        attempt(loop, subject, calm)
        attempt(loop, subject, calm)
        log.clear()
        try:
            if when is None:
                attempt(act)
            else:
                steps[when + 1 - len(traps) : when + 1] = traps
            results = attempt(loop, subject, steps), attempt(loop, subject, calm)
        finally:
            snapshot.restore()
        yield "%r %s" % (results, "".join([str(entry) for entry in log]))


def meddled(loop, make, meddlers, *owners):
    """For each meddler and each way, what a warm loop gives and logs, then and in its next call.

    `make()` gives a subject. The owners are put back each time. To spare an M0's heap, an outcome
    that repeats the one before it is an empty string.
    """
    snapshot = Snapshot(*owners)
    for meddle in meddlers:
        outcomes, last = [], None
        for outcome in _outcomes(loop, make, meddle, snapshot):
            outcomes.append("" if outcome == last else outcome)
            last = outcome
        yield outcomes
