"""A built `__getitem__` and `__setitem__`, and keys of two parts that may not be on the heap."""

from fast_expect import attempt, churn, same
from fast_meddling import FRACTION, deleting, logged, meddled, note, nothing, setting, warmed

from fixtrig.fast import fast

kept = []


@fast
class Grid:
    def __init__(self):
        self.cells = list(range(9))

    def __getitem__(self, key):
        x, y = key
        return self.cells[y * 3 + x]

    def __setitem__(self, key, value):
        x, y = key
        self.cells[y * 3 + x] = value


class Heir(Grid):
    pass


@fast
class Keeping(Grid):
    def __getitem__(self, key):
        x, y = key
        kept.append(key)
        return x + y

    def __setitem__(self, key, value):
        self.last = key


@fast
class Returning(Grid):
    def __getitem__(self, key):
        return key


@fast
class Raising(Grid):
    def __getitem__(self, key):
        x, y = key
        if x > y:
            raise KeyError(key)
        return x


@fast
class Forwarding(Keeping):
    def __getitem__(self, key):
        return super().__getitem__(key)


@fast
class Yielding(Grid):
    def __getitem__(self, key):
        x, y = key
        yield y, x


@fast
class Gathering(Grid):
    def __getitem__(self, *keys):
        return keys


@fast
class Indexing(Grid):
    def __getitem__(self, key):
        return key[-1] + len(key) if isinstance(key, tuple) else self.cells[key]


class Capturing(Grid):
    @fast
    def __getitem__(self, key):
        x, y = key
        self.cells[x] = self.cells[x] * 3 + y % 7
        return lambda: key


@fast
def get(grid, x, y):
    return grid[x, y]


@fast
def put(grid, x, y):
    grid[note(x), note(y)] = note(7)


@fast
def get_by_key(grid, key):
    return grid[key]


@fast
def get_three(grid):
    return grid[0, 1, 2]


@fast
def sweeping(grid, steps):
    total = 0
    for step in steps:
        total += grid[total % 3, 1]
        grid[1, total & 1] += step.size
        grid[2, 1] = total & 15
    return total, grid.cells


def a_grid(*bases, **names):
    return type("Fresh", bases or (Grid,), names)()


def typed_get(self, key):
    return note(key)[0]


METHODS = (
    typed_get,
    Keeping.__getitem__,
    Grid.__setitem__,
    staticmethod(lambda key, value=0: note(key)[1]),
    classmethod(lambda kind, key, value=0: len(note(kind.__name__))),
    len,
    None,
)


def case_getitem_replaced():
    meddlers = [setting(Grid, "__getitem__", method) for method in METHODS]
    yield from meddled(sweeping, Grid, [nothing, deleting(Grid, "__getitem__")] + meddlers, Grid)
    kept.clear()


def case_setitem_replaced():
    meddlers = [setting(Grid, "__setitem__", method) for method in METHODS[2:]]
    yield from meddled(sweeping, Grid, [deleting(Grid, "__setitem__")] + meddlers, Grid)


def case_an_heir_or_an_instance_changes():
    meddlers = [setting(owner, "__getitem__", typed_get) for owner in (Grid, Heir, None)]
    meddlers += [setting(None, "cells", cells) for cells in ([1], bytes(9))]
    yield from meddled(sweeping, Heir, meddlers, Grid, Heir)


def overwrite_the_stack():
    for at in range(3):
        get(Grid(), at, 2 - at)
    churn()


def case_a_key_that_outlives_the_call_is_a_tuple_of_its_own():
    kept.clear()
    overwrite_the_stack()
    kinds = Keeping, Forwarding, Returning, Gathering, Yielding, Capturing
    results = [[get(kind(), at, 1 << 40) for at in range(3)] for kind in kinds]
    keeping, table = Keeping(), {}
    for at in range(3):
        put(keeping, at, "y")
        put(table, at, "y")
    overwrite_the_stack()
    yield kept, keeping.last, sorted(table), results[:4]
    yield [list(items) for items in results[4]], [key() for key in results[5]]
    same([type(key) for key in kept], [tuple] * 6)


def case_a_key_within_an_exception():
    errors = []
    for x in (0, 0, 5, 6):
        try:
            get(Raising(), x, 1)
        except KeyError as error:
            errors.append(error)
    overwrite_the_stack()
    yield [error.args for error in errors]


def case_keys_of_every_shape():
    for grid in (Grid(), Heir(), Indexing(), Returning()):
        keys = (1, 2), [2, 1], b"\1\1", (1,), (), (1, 2, 3), 4, -1, None, (9, 9), (True, -1)
        yield [attempt(get_by_key, grid, key) for key in keys], warmed(get_three, grid)
        yield [attempt(get, grid, x, 1) for x in (0, 1, -9, FRACTION, None)]
        yield warmed(put, grid, 1, 2), logged(put, grid, 9, 9), grid.cells


def case_native_bases_and_other_owners():
    owners = [a_grid(Grid, dict), a_grid(dict, Grid, cells=[0] * 9), a_grid(list), a_grid(object)]
    owners += [a_grid(list, __getitem__=Returning.__getitem__), {(1, 2): 3}, [1], None, 5]
    for owner in owners:
        overwrite_the_stack()
        yield warmed(get, owner, 1, 2), warmed(put, owner, 1, 2), logged(get, owner, 1, 2)
