"""What the modules of cases for @fast share. CPython runs this too.

A case is a function named `case_...`. It fails if it raises, or if what it yields is not what it
yields as typed.
"""

import gc
import sys

ON_BOARD = sys.implementation.name == "micropython"
backend = None  # or "typed", which promises nothing that plain Python does not


def same(got, expected):
    """Equal, and of the same types throughout."""
    assert repr(got) == repr(expected), "%r is not %r" % (got, expected)


def _caught(function, arguments, keywords):
    try:
        return function(*arguments, **keywords), None
    except Exception as error:
        return None, error


def attempt(function, *arguments, **keywords):
    """The result, or the name of the exception. A board has no UnboundLocalError."""
    result, error = _caught(function, arguments, keywords)
    if error is None:
        return result
    return "NameError" if isinstance(error, NameError) else type(error).__name__


def raises(kind, function, *arguments, **keywords):
    """The exception, which must be of this kind."""
    result, error = _caught(function, arguments, keywords)
    assert isinstance(error, kind), "%r gave %r" % (arguments, error or result)
    return error


def refuses(kind, function, *arguments):
    """Where plain Python goes on, or fails in its own way, @fast raises and gives the line."""
    if backend != "typed":
        message = str(raises(kind, function, *arguments))
        assert "line " in message, message


def without_allocating(function, *arguments):
    """The result of a call that must leave the heap alone, even if it is the first."""
    if backend == "typed" or not ON_BOARD:
        return function(*arguments)
    a, b, c = (arguments + (None, None, None))[:3]  # since a call with a star allocates
    count = len(arguments)
    gc.collect()
    before = gc.mem_alloc()
    if count < 2:
        result = function(a) if count else function()
    else:
        result = function(a, b) if count == 2 else function(a, b, c)
    taken = gc.mem_alloc() - before
    assert not taken, "%d bytes were allocated" % taken
    return result


def cases(module):
    """The names of those that can run here: one that ends in `_on_a_board` needs MicroPython."""
    names = [name for name in sorted(dir(module)) if name.startswith("case_")]
    return [name for name in names if ON_BOARD or not name.endswith("_on_a_board")]


def observed(module, name):
    return [repr(observation) for observation in getattr(module, name)() or ()]


class Manager:
    """For `with`. It logs its calls."""

    def __init__(self, log, name, manner="plain"):
        self.log, self.name, self.manner = log, name, manner

    def __enter__(self):
        self.log.append("enter " + self.name)
        if self.manner == "fails to enter":
            raise OSError(1)
        return self.name

    def __exit__(self, kind, error, traceback):
        self.log.append(("exit " + self.name, kind and kind.__name__, type(error).__name__))
        if self.manner == "fails to exit":
            raise ValueError
        return self.manner == "swallows"


def churn():
    """Free what nothing holds, and write over it."""
    if ON_BOARD:
        gc.collect()
        return [bytearray(b"\xee" * size) for size in (4, 12, 20, 40, 70, 130) * 6]


def refuses_unless_viper(kind, function, *arguments):
    """For a function that viper leaves as bytecode, which checks no promise."""
    if backend != "viper":
        refuses(kind, function, *arguments)


def llvm_allocates_nothing(function, *arguments):
    """The result of a call that must leave the heap alone if LLVM built it."""
    if backend == "llvm":
        return without_allocating(function, *arguments)
    return function(*arguments)
