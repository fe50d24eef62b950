"""Users' modules with @fast in them, on CPython."""

import itertools
import linecache
import types

from fixtrig_compiler.ir.printer import show
from fixtrig_compiler.translate import analysed, portable, with_llvm

_numbers = itertools.count()
# On one line, so that what follows it starts on line 2.
IMPORTS = "from fixtrig import *; from fixtrig.fixed import *; from fixtrig.fast import *\n"


def checked(source):
    """The module, as if it had been imported from a file."""
    filename = f"<module {next(_numbers)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    module = types.ModuleType("users")
    exec(compile(source, filename, "exec"), vars(module))
    return module


def plain(source):
    """The module as ordinary Python: with no source to read, @fast does nothing."""
    module = types.ModuleType("users")
    exec(source, vars(module))
    return module


def built(source):
    """The viper that `fixtrig build --source` writes, less its header."""
    return portable(source, "users.py")


def function(body, parameters="a: int, b", before=""):
    """A module whose f has its first statement on line 4, if nothing comes before it."""
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return f"{IMPORTS}{before}@fast\ndef f({parameters}):\n{lines}"


def optimised_ir(source):
    """The last function's IR, as the LLVM back end gets it."""
    module = analysed(source, "users.py")
    return show(with_llvm([module], "armv6m").functions[module.functions[-1]])
