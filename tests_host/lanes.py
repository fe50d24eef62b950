"""Runs a viper function's own source on millions of inputs at once, with numpy.

Each int becomes an array with a lane for every input. Where the lanes disagree about a branch,
they are split in two, and each half starts again.
"""

import operator
import types

import numpy as np

_BATCH = 1 << 15  # small enough to stay in the CPU's cache


class _Diverged(Exception):
    pass


class _Lanes:
    def __init__(self, values):
        self.values = values

    def __bool__(self):
        count = np.count_nonzero(self.values)
        if 0 < count < len(self.values):
            raise _Diverged(self.values != 0)
        return bool(count)

    def __neg__(self):
        return _Lanes(-self.values)


def _plain(value):
    return value.values if isinstance(value, _Lanes) else value


for _name in ["add", "sub", "mul", "floordiv", "lshift", "rshift", "and", "or", "xor"]:
    _op = getattr(operator, f"__{_name}__")
    setattr(_Lanes, f"__{_name}__", lambda a, b, op=_op: _Lanes(op(a.values, _plain(b))))
    setattr(_Lanes, f"__r{_name}__", lambda a, b, op=_op: _Lanes(op(b, a.values)))
for _name in ["lt", "le", "eq", "ne", "ge", "gt"]:
    _op = getattr(operator, _name)
    setattr(_Lanes, f"__{_name}__", lambda a, b, op=_op: _Lanes(op(a.values, _plain(b))))


def sweep(function, *columns):
    """function(*row) for each row of these columns of arguments. It may read one table."""
    tables = []

    class Pointer:
        def __init__(self, address):
            if isinstance(address, bytes):
                tables[:] = [np.frombuffer(address, np.uint8).astype(np.int64)]
                address = 0
            self.address = address

        def __getitem__(self, index):
            at = _plain(self.address) + index
            assert np.min(at) >= 0
            return _Lanes(tables[0][at])

    def cast(value):
        return value.address if isinstance(value, Pointer) else value

    source = function.__wrapped__
    names = source.__globals__ | {"ptr8": Pointer, "uint": cast, "int": cast}
    body = types.FunctionType(source.__code__, names)

    def run(arguments):
        results = np.empty(len(arguments[0]), np.int64)
        try:
            results[:] = _plain(body(*map(_Lanes, arguments)))
            return results
        except _Diverged as split:
            (taken,) = split.args
        for half in (taken, ~taken):
            results[half] = run([column[half] for column in arguments])
        return results

    columns = [np.asarray(column, np.int64) for column in np.broadcast_arrays(*columns)]
    starts = range(0, len(columns[0]), _BATCH)
    results = np.concatenate([run([c[at : at + _BATCH] for c in columns]) for at in starts])
    for at in range(0, len(results), len(results) // 500 + 1):  # so this module is checked too
        assert results[at] == function(*(int(column[at]) for column in columns))
    return results
