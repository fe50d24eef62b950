"""Building one module: this reads the file, runs mpy-cross and reports for the compiler."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from fixtrig_compiler import translate
from fixtrig_compiler.translate import Backend, Stage
from fixtrig_tools import cross
from fixtrig_tools.building import source
from fixtrig_tools.building.marks import MARK
from fixtrig_tools.building.notices import Notices
from fixtrig_tools.console import say
from fixtrig_tools.errors import ToolError

_SOURCE_HEADER = f"""{MARK} with --source. Edit the original, not this.
# For ARMv6-M (RP2040, SAMD21), a function with a branch of over 2 KB needs the compiler of
# MicroPython 1.26 or later, which is mpy-cross 1.26 or the board's own. Otherwise 1.23 will do.
# To freeze it, include fixtrig's manifest.py, which aligns frozen native code.
"""
# A .mpy can only be imported, so it makes itself the main module, with boot.py's names.
_AS_MAIN = "from __main__ import *\n__import__('sys').modules['__main__'] = __import__(__name__)\n"
# It tests the number of the board's architecture, as in `cross.ARCHITECTURES`.
_ARCHITECTURE_GUARD = """\
if getattr(__import__("sys").implementation, "_mpy", 0) >> 10 & 15 in {numbers}:
    raise ImportError({message!r})
"""
WHOLE_FILE = ""  # the compiler's name for every function of a file


class Choice(NamedTuple):
    """Code to treat as decorated: a resolved path, and a qualified name there or `WHOLE_FILE`."""

    file: Path
    name: str


@dataclass(frozen=True)
class Options:
    """How `@fast` functions are built.

    `backend` is "llvm", "viper", or None for the best that there is.
    `keyword_calls` has the names that the project's other files call with keywords.
    `chosen` is built as if it had `@fast`. With `notices`, what stays bytecode is named.
    """

    backend: str | None = None
    keyword_calls: frozenset[str] = frozenset()
    chosen: frozenset[Choice] = frozenset()
    notices: Notices | None = None

    @property
    def requested_backend(self) -> Backend | None:
        """`backend`, as the compiler takes it."""
        return Backend(self.backend) if self.backend else None


DEFAULTS = Options()


def keyword_calls(paths: Iterable[Path]) -> frozenset[str]:
    """The names of the functions and methods that these sources call with keywords."""
    names = set()
    for path in paths:
        with source.parsing(path):
            names |= translate.keyword_calls(source.read(path), str(path))
    return frozenset(names)


def defined_names(path: Path) -> frozenset[str]:
    """The qualified name of each function and class in a source file, such as "Leg.step"."""
    with _analysed(path, DEFAULTS) as module:
        return frozenset(module.defined_names)


@contextmanager
def _analysed(path: Path, options: Options) -> Iterator[translate.Module]:
    """Yield a file's analysis, and turn whatever the compiler then refuses into a ToolError."""
    chosen = sorted(choice.name for choice in options.chosen if choice.file == path.resolve())
    try:
        with source.parsing(path):
            module = translate.analysed(source.read(path), str(path), chosen)
            yield module
    except translate.OptionError as error:
        raise ToolError(str(error)) from None
    if options.notices:  # only now, since a back end may leave more functions as it builds
        options.notices.name_unbuilt(path, module)


@cache
def _say_once_that_llvm_is_missing() -> None:
    say("llvmlite is not installed, or cannot load, so @fast code is built as slower viper")


def _backend(module: translate.Module, architecture: str, requested: Backend | None) -> Backend:
    if not module.functions:  # there is nothing for LLVM to do, so it need not be there
        return Backend.VIPER
    if requested is None and translate.llvm_builds_for(architecture) and not translate.has_llvm():
        _say_once_that_llvm_is_missing()
    return translate.choose_backend(architecture, requested)


def _cross_compile(name: str, text: str, architecture: str) -> bytes:
    """Run mpy-cross for the compiler. Tracebacks will give `name` as the file."""
    try:
        return cross.compile_source(text.encode(), name, architecture)
    except cross.CompileError as error:
        line = re.search(r'", line (\d+)', error.output)
        cause = error.output.strip().rpartition("\n")[2] or "mpy-cross crashed"
        raise translate.RejectedError(int(line[1]) if line else None, cause) from None


def _prologue(path: Path, run_as: str) -> str:
    if not run_as:
        return ""
    names = f"__name__ = {run_as!r}\n__file__ = {path.name!r}\n"
    return _AS_MAIN + names if run_as == "__main__" else names


def build(
    path: Path,
    architecture: str,
    name: str | None = None,
    run_as: str = "",
    options: Options = DEFAULTS,
) -> bytes:
    """The .mpy for a source file; ToolError, with the file and the line, if it cannot be built.

    Tracebacks call it `name`, by default the file's own. `run_as` is its `__name__`, if that is
    not to be the name under which the board imports it.
    """
    with _analysed(path, options) as module:
        return translate.build_mpy(
            module,
            architecture,
            _backend(module, architecture, options.requested_backend),
            partial(_cross_compile, name or path.name),
            options.keyword_calls,
            _prologue(path, run_as),
        )


def for_board(
    path: Path,
    architecture: str | None,
    name: str,
    shown: str | None = None,
    options: Options = DEFAULTS,
) -> dict[str, bytes]:
    """The one file that gives a board the module at `name`, such as "steps/leg.py".

    It is as typed if `architecture` is None. Otherwise tracebacks call it `shown`, or `name`.
    """
    if architecture is None:
        return {name: source.read(path).encode()}
    mpy = build(path, architecture, shown or name, options=options)
    return {name.removesuffix(".py") + ".mpy": mpy}


def portable(path: Path, options: Options = DEFAULTS) -> str:
    """What `--source` writes: viper that suits any chip, and any compiler from 1.23 on."""
    with _analysed(path, options) as module:
        cross_compile = partial(_cross_compile, path.name)
        text, crashes_on = translate.portable_source(module, cross_compile, options.keyword_calls)
    if not crashes_on:
        return _SOURCE_HEADER + text
    numbers = tuple(number for number, name in cross.ARCHITECTURES.items() if name in crashes_on)
    guard = _ARCHITECTURE_GUARD.format(numbers=numbers, message=translate.TOO_MANY_CONSTANTS)
    return _SOURCE_HEADER + guard + text


def emitted(
    path: Path,
    architecture: str,
    stage: Stage,
    options: Options = DEFAULTS,
    after: str | None = None,
) -> str:
    """A file's `@fast` functions at one stage of the build, or "" if it has none.

    With `after`, it is their IR after each run of the pass of that name.
    """
    with _analysed(path, options) as module:
        if not module.functions:
            return ""
        requested = translate.backend_for_stage(stage, options.requested_backend)
        backend = _backend(module, architecture, requested)
        if after is not None:
            return translate.ir_after(module, backend, after, options.keyword_calls)
        return translate.emit(module, architecture, backend, stage, options.keyword_calls)
