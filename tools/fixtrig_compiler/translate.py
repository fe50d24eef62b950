"""The compiler's front door: a user's file in, and what a back end makes of it out."""

from collections.abc import Collection
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from fixtrig_compiler.analysis import spelling
from fixtrig_compiler.analysis.module import Module
from fixtrig_compiler.llvm.targets import TARGETS
from fixtrig_compiler.viper.backend import Viper

if TYPE_CHECKING:
    from fixtrig_compiler.llvm.backend import Native


@cache
def has_llvm() -> bool:
    """Whether llvmlite is installed and loads, which it cannot on every computer."""
    try:
        import_module("llvmlite.binding")
    except (ImportError, OSError, RuntimeError):
        return False
    return True


def analysed(source: str, filename: str) -> Module:
    """What a file means to a board. SyntaxError for what is refused."""
    return Module(spelling.parse(source, filename), source, filename)


def with_llvm(module: Module, architecture: str) -> "Native":
    """The file for one of the `TARGETS`."""
    from fixtrig_compiler.llvm.backend import Native  # slow to import, and it needs llvmlite

    return Native(module, TARGETS[architecture])


def with_viper(module: Module, architecture: str | None, keywords: Collection[str] = ()) -> Viper:
    """For one architecture, or None for any. Other files call those names with `keywords`."""
    return Viper(module, architecture, keywords)


def portable(source: str, filename: str) -> str:
    """A file as viper that suits every chip, and every compiler from MicroPython 1.23 on."""
    module = analysed(source, filename)
    return "".join(with_viper(module, None).python()) if module.functions else source
