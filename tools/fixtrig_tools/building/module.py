"""Building one module."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from fixtrig_compiler import translate
from fixtrig_compiler.analysis import spelling
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.ir.printer import show
from fixtrig_compiler.llvm.targets import TARGETS
from fixtrig_compiler.mpy import Mpy
from fixtrig_compiler.viper import backend as viper
from fixtrig_tools import cross
from fixtrig_tools.building import source
from fixtrig_tools.console import say
from fixtrig_tools.errors import ToolError

MARK = "# Made by `fixtrig build`"
_SOURCE_HEADER = f"""{MARK} with --source. Edit the original, not this.
# For ARMv6-M (RP2040, SAMD21), a function with a branch of over 2 KB needs the compiler of
# MicroPython 1.26 or later, which is mpy-cross 1.26 or the board's own. Otherwise 1.23 will do.
# To freeze it, include fixtrig's manifest.py, which aligns frozen native code.
"""
# A .mpy can only be imported, so it takes a script's place itself, with boot.py's names.
_AS_MAIN = "from __main__ import *\n__import__('sys').modules['__main__'] = __import__(__name__)\n"
# With more constants than this, MicroPython's compiler writes native code that crashes.
_MOST_CONSTANTS = {"xtensa": 256, "xtensawin": 256, "rv32imc": 512}
_TOO_MANY = "too many constants for native code on this chip; move its tables to another module"
_GUARD = """if getattr(__import__("sys").implementation, "_mpy", 0) >> 10 & 15 in {numbers}:
    raise ImportError({message!r})
"""


@dataclass(frozen=True)
class Options:
    """`backend` is "llvm", "viper", or None for the best that there is.

    `keyword_calls` has the names that the project's other files call with keywords.
    """

    backend: str | None = None
    keyword_calls: frozenset[str] = frozenset()


DEFAULTS = Options()


def keyword_calls(paths: Iterable[Path]) -> frozenset[str]:
    """The names of the functions and methods that these sources call with keywords."""
    names = set()
    for path in paths:
        with source.parsing(path):
            names |= viper.keyword_calls(spelling.parse(source.read(path), str(path)))
    return frozenset(names)


@cache
def _say_once_that_llvm_is_missing() -> None:
    say("llvmlite is not installed, or cannot load, so @fast code is built as slower viper")


def _uses_llvm(architecture: str, options: Options) -> bool:
    if options.backend == "llvm" and architecture not in TARGETS:
        raise ToolError(f"LLVM cannot build for {architecture}; leave out --backend")
    if options.backend == "viper" or architecture not in TARGETS:
        return False
    if not translate.has_llvm():
        if options.backend:
            raise ToolError("--backend llvm needs llvmlite; install it, or leave out --backend")
        _say_once_that_llvm_is_missing()
    return translate.has_llvm()


def _analysed(path: Path) -> Module:
    return translate.analysed(source.read(path), str(path))


def _users_line(preamble: str, line: int) -> int | None:
    """The user's line for a line of a built file. In generated code, it is that of the `def`."""
    generated = preamble.split("\n")[:-1]
    if line > len(generated):
        return line - len(generated)
    defs = re.findall(r"^def _fast_\w+_line(\d+)", "\n".join(generated[:line]), re.MULTILINE)
    return int(defs[-1]) if defs else None


def _compiled(path: Path, architecture: str, name: str, preamble: str, body: str) -> bytes:
    """The .mpy for a translation of `path`. Its tracebacks give `name` and the lines of `body`."""
    try:
        mpy = cross.compile_source((preamble + body).encode(), name, architecture)
    except cross.CompileError as error:
        place = re.search(r'", line (\d+)', error.output)
        cause = error.output.strip().rpartition("\n")[2] or "mpy-cross crashed"
        raise source.mistake(
            path,
            _users_line(preamble, int(place[1])) if place else None,
            f"MicroPython cannot compile this for {architecture} ({cause}); write it another way",
        ) from None
    return Mpy(mpy).without_first_lines(preamble.count("\n"))


def _too_many_constants(mpy: Mpy, own_functions: int = 0) -> list[str]:
    """The architectures on which the native code that mpy-cross wrote would crash."""
    count = len(mpy.constants) * (mpy.native_functions > own_functions)
    return [architecture for architecture, most in _MOST_CONSTANTS.items() if count > most]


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
    names = f"__name__ = {run_as!r}\n__file__ = {path.name!r}\n" if run_as else ""
    names = _AS_MAIN * (run_as == "__main__") + names
    compile_ = partial(_compiled, path, architecture, name or path.name)
    with source.parsing(path):
        module = _analysed(path)
        is_llvm = bool(module.functions) and _uses_llvm(architecture, options)
        if is_llvm:
            native = translate.with_llvm(module, architecture)
            mpy = native.mpy(lambda preamble, body: compile_(preamble + names, body))
        elif module.functions:
            preamble, body = translate.with_viper(
                module, architecture, options.keyword_calls
            ).python()
            mpy = compile_(preamble + names, body)
        else:
            mpy = compile_(names, "\n".join(module.lines))
    if architecture in _too_many_constants(Mpy(mpy), own_functions=is_llvm):
        most = _MOST_CONSTANTS[architecture]
        raise source.mistake(path, None, f"{_TOO_MANY}, to leave at most {most} on {architecture}")
    return mpy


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
    with source.parsing(path):
        module = _analysed(path)
        preamble, body = "", "\n".join(module.lines)
        if module.functions:
            preamble, body = translate.with_viper(module, None, options.keyword_calls).python()
    crashing = _too_many_constants(Mpy(_compiled(path, "armv7m", path.name, preamble, body)))
    numbers = tuple(number for number, name in cross.ARCHITECTURES.items() if name in crashing)
    guard = _GUARD.format(numbers=numbers, message=_TOO_MANY) if numbers else ""
    return _SOURCE_HEADER + guard + preamble + body


def emitted(path: Path, architecture: str, stage: str, options: Options = DEFAULTS) -> str:
    """A file's `@fast` functions at one stage of the build: "ir", "llvm", "asm" or "viper"."""
    backend = {"ir": options.backend, "viper": "viper"}.get(stage, "llvm")
    with source.parsing(path):
        module = _analysed(path)
        if not module.functions:
            return ""
        if not _uses_llvm(architecture, Options(backend)):
            built = translate.with_viper(module, architecture, options.keyword_calls)
            return "\n".join(map(show, built.functions)) if stage == "ir" else built.python()[0]
        native = translate.with_llvm(module, architecture)
        if stage == "ir":
            return "\n".join(map(show, native.functions))
        return native.llvm() if stage == "llvm" else native.assembly()
