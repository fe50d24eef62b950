"""The preamble of a built file: its viper functions, and all that they share."""

from fixtrig_compiler import program
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.errors import Failure
from fixtrig_compiler.ir.values import Table
from fixtrig_compiler.viper import support

COUNTER_BYTES = 4


def built_name(line: int, prefix: str = "$") -> str:
    """The name of the global that holds the viper for the `def` on a line."""
    return f"{prefix}line{line}"


def _import_alias(path: str) -> str:
    return path.replace(".", "_")


class Preamble:
    """Collects what a file's functions ask for as they are written, and then defines it.

    Each global's name is returned with a `$` for the module's prefix.
    """

    def __init__(self) -> None:
        self._failures = list(support.FAILURES)
        self._constants: dict[str, str] = {}  # the name of each, by its source
        self._imports: set[str] = set()
        self._tables: dict[str, bytes] = {}
        self._counter_count = support.FIXED_COUNTERS

    def failure_number(self, failure: Failure) -> int:
        """The number by which `$raise` knows one of our own errors."""
        if failure not in self._failures:
            self._failures.append(failure)
        return self._failures.index(failure)

    def constant(self, source: str) -> str:
        """The global that holds what a Python expression gives at import."""
        return self._constants.setdefault(source, f"$constant{len(self._constants)}")

    def table(self, table: Table) -> str:
        """The global that holds a table's bytes."""
        self._tables[table.name] = table.data
        return f"${table.name}"

    def library_function(self, path: str) -> str:
        """The global that holds the library's function with a path such as "fixtrig.sin"."""
        self._imports.add(path)
        return f"${_import_alias(path)}"

    def new_counter(self) -> int:
        """Add a word to `$counters`, and return its index."""
        self._counter_count += 1
        return self._counter_count - 1

    def text(self, module: Module, outlines: str, functions: str) -> str:
        """The whole preamble, which ends with the text of the viper `functions`.

        It has only those definitions of `support` that they name. It has all of the `outlines`.
        """
        prefix = module.prefix
        helpers = support.definitions_for(functions, prefix)
        parts = [support.PROBE.replace("$", prefix)]
        if f"{prefix}raise" in helpers:
            parts.append(program.error_maker(prefix, self._failures, program.places(module)))
        if f"{prefix}counters" in functions:  # a view, which no program can resize
            size = COUNTER_BYTES * self._counter_count
            parts.append(f"{prefix}counters = memoryview(bytearray({size}))\n")
        parts += [helpers, outlines]
        for name, data in self._tables.items():
            parts.append(f"{prefix}{name} = const({data!r})\n")
        for source, name in self._constants.items():
            parts.append(f"{name.replace('$', prefix)} = {source}\n")
        for path in sorted(self._imports):
            package, _, name = path.rpartition(".")
            parts.append(f"from {package} import {name} as {prefix}{_import_alias(path)}\n")
        return "".join([*parts, functions, "\n"])
