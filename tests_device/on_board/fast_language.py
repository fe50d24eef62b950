"""What test_fast_language.py appends to fast_expect.py, whose names it uses."""

# ruff: noqa: F821

import gc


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
