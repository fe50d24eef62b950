"""Runs a viper function's own source on millions of inputs at once, with numpy.

Each int becomes an array with a lane for every input. Where the lanes disagree about a branch,
they are split in two, and each half starts again. Values wrap at 32 bits, as a board's do.
"""

import operator
import types

import numpy as np

from fixtrig._host.words import in_32_bits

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


class _Pointer:
    """A ptr8 to a table, or through `uint` its address."""

    def __init__(self, table, offset):
        self.table, self.offset = table, offset

    def __add__(self, offset):
        return _Pointer(self.table, self.offset + _plain(offset))

    __radd__ = __add__

    def __getitem__(self, index):
        at = self.offset + _plain(index)
        assert np.min(at) >= 0
        return _Lanes(self.table[at]) if np.ndim(at) else int(self.table[at])


def _ptr8(source):
    if isinstance(source, _Pointer):
        return source
    return _Pointer(np.frombuffer(source, np.uint8).astype(np.int64), 0)


def _forward(op):
    return lambda a, b: (
        NotImplemented if isinstance(b, _Pointer) else _Lanes(op(a.values, _plain(b)))
    )


for _name in ["add", "sub", "mul", "floordiv", "mod", "lshift", "rshift", "and", "or", "xor"]:
    _op = getattr(operator, f"__{_name}__")
    setattr(_Lanes, f"__{_name}__", _forward(_op))
    setattr(_Lanes, f"__r{_name}__", lambda a, b, op=_op: _Lanes(op(b, a.values)))
for _name in ["lt", "le", "eq", "ne", "ge", "gt"]:
    setattr(_Lanes, f"__{_name}__", _forward(getattr(operator, _name)))


def sweep(function, *columns):
    """function(*row) for each row of these columns of arguments."""
    source = in_32_bits(function.__wrapped__)
    casts = {"ptr8": _ptr8, "uint": lambda address: address, "int": lambda truth: truth}
    casts["_CHECK"] = lambda *lanes: None  # every lane is a word
    body = types.FunctionType(source.__code__, source.__globals__ | casts)
    body.__kwdefaults__ = source.__kwdefaults__ | {"as_word": lambda lanes, name: lanes}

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
