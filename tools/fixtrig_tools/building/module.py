"""Building modules: this reads the files, runs mpy-cross and reports for the compiler."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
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
from fixtrig_tools.search_path import importable

_SOURCE_HEADER = f"""{MARK} with --source. Edit the original, not this.
# For ARMv6-M (RP2040, SAMD21), a function with a branch of over 2 KB needs the compiler of
# MicroPython 1.26 or later, which is mpy-cross 1.26 or the board's own. Otherwise 1.23 will do.
# To freeze it, include fixtrig's manifest.py, which aligns frozen native code.
"""
# A .mpy can only be imported, so it makes itself the main module, with boot.py's names.
_AS_MAIN = """\
_fast_main = __import__(__name__)
globals().update(__import__('__main__').__dict__, _fast_main=_fast_main)
__import__('sys').modules['__main__'] = _fast_main
del _fast_main
"""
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


class Member(NamedTuple):
    """One source of a build, and where a board is to have its .mpy, such as "lib/leg.mpy".

    Tracebacks call it `shown`. `run_as` is its `__name__`, if that is not to be the name under
    which the board imports it. Any `rewritten` source is built in place of the file's own.
    """

    path: Path
    target: str
    shown: str
    run_as: str = ""
    rewritten: str | None = None

    def text(self) -> str:
        """The source to build."""
        return source.read(self.path) if self.rewritten is None else self.rewritten


class Size(NamedTuple):
    """A built function's qualified name, the line of its `def`, and its machine code's size."""

    name: str
    line: int
    code_bytes: int


class Built(NamedTuple):
    """A .mpy, the size of all its machine code, and that of each built function in it.

    `unbuilt` has the line of each function that stayed bytecode though it was to be built.
    `inlined` and `code_maps` are those of a `translate.Product`.
    """

    data: bytes
    code_bytes: int
    sizes: list[Size]
    unbuilt: frozenset[int]
    inlined: frozenset[translate.Place]
    code_maps: tuple[translate.CodeMap, ...]


@dataclass(frozen=True)
class Options:
    """How `@fast` functions are built.

    `backend` is "llvm", "viper", or None for the best that there is.
    `keyword_calls` has the names that the project's other files call with keywords.
    `chosen` is built as if it had `@fast`. Any `notices` are given.
    `maps_code` is for a profile.
    """

    backend: str | None = None
    keyword_calls: frozenset[str] = frozenset()
    chosen: frozenset[Choice] = frozenset()
    notices: Notices | None = None
    maps_code: bool = False

    @property
    def requested_backend(self) -> Backend | None:
        """`backend`, as the compiler takes it."""
        return Backend(self.backend) if self.backend else None


DEFAULTS = Options()


def keyword_calls(paths: Iterable[Path], optional: Collection[Path] = ()) -> frozenset[str]:
    """The names of the functions and methods that these sources call with keywords.

    The `optional` sources count too, unless they have a mistake.
    """
    names = set()
    for path in (*paths, *optional):
        with (
            suppress(source.SourceError) if path in optional else nullcontext(),
            source.parsing(path),
        ):
            names |= translate.keyword_calls(source.read(path), str(path))
    return frozenset(names)


def defined_names(path: Path) -> frozenset[str]:
    """The qualified name of each function and class in a source file, such as "Leg.step"."""
    return frozenset(_analysis(path, source.read(path), DEFAULTS).defined_names)


def _analysis(
    path: Path, text: str, options: Options, import_name: str = "", classes: Collection[str] = ()
) -> translate.Module:
    chosen = sorted(choice.name for choice in options.chosen if choice.file == path.resolve())
    with source.parsing(path):
        return translate.analysed(text, str(path), chosen, import_name, classes)


def _import_names(members: Iterable[Member]) -> dict[Member, str]:
    """Each member's dotted name, such as "steps.leg" or "steps.__init__". No two are the same.

    Where a.py hides lib/a.py, the second is "lib.a", which is how a board can still import it.
    """
    names: dict[Member, str] = {}
    for member in sorted(members, key=lambda member: member.target.count("/")):
        name = importable(member.target).removesuffix(".mpy").replace("/", ".")
        while name in names.values():
            name = f"lib.{name}"
        names[member] = name
    return names


@contextmanager
def _analysed(
    members: Iterable[Member], options: Options
) -> Iterator[dict[Member, translate.Module]]:
    """Yield each file's analysis, and turn whatever the compiler then refuses into a ToolError.

    They come in order of their targets, so that the order of a command's paths changes no byte.
    """
    members = sorted(members, key=lambda member: member.target)
    classes = set()
    for member in members:
        with source.parsing(member.path):
            classes |= translate.defined_classes(member.text(), str(member.path))
    names = _import_names(members)
    modules = {
        each: _analysis(each.path, each.text(), options, names[each], classes) for each in members
    }
    try:
        with source.translating({each.path: module.tree for each, module in modules.items()}):
            yield modules
    except translate.OptionError as error:
        raise ToolError(str(error)) from None
    if options.notices:  # only now, since a back end may leave more functions as it builds
        for member, module in modules.items():
            options.notices.give(member.path, module)


@cache
def _say_once_that_llvm_is_missing() -> None:
    say("llvmlite is not installed, or cannot load, so @fast code is built as slower viper")


def _backend(
    modules: Iterable[translate.Module], architecture: str, requested: Backend | None
) -> Backend:
    if not any(module.functions for module in modules):  # so LLVM need not be there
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


def _built(product: translate.Product, module: translate.Module | None) -> Built:
    return Built(
        product.mpy,
        translate.code_bytes(product),
        [Size(each.name, each.node.lineno, size) for each, size in product.sizes.items()],
        frozenset(each.line for each in module.unbuilt) if module else frozenset(),
        product.inlined,
        product.code_maps,
    )


def build_group(
    members: Sequence[Member], architecture: str, options: Options = DEFAULTS
) -> dict[str, Built]:
    """The .mpy for each member by its `target`, and any runtime that they share by its file name.

    No two members may have the same target. It raises ToolError, with the file and the line, if
    one cannot be built.
    """
    with _analysed(members, options) as modules:
        parts = [
            translate.Member(
                module, partial(_cross_compile, each.shown), _prologue(each.path, each.run_as)
            )
            for each, module in modules.items()
        ]
        backend = _backend(modules.values(), architecture, options.requested_backend)
        products = translate.build(
            parts, architecture, backend, options.keyword_calls, options.maps_code
        )
    pairs = zip(modules.items(), products, strict=False)
    built = {member.target: _built(product, module) for (member, module), product in pairs}
    return built | {f"{each.name}.mpy": _built(each, None) for each in products[len(modules) :]}


def build(path: Path, architecture: str, options: Options = DEFAULTS) -> bytes:
    """The .mpy for a source file that is built alone, and so needs no other."""
    member = Member(path, f"{path.stem}.mpy", path.name)
    return build_group([member], architecture, options)[member.target].data


def check(path: Path, architecture: str | None) -> None:
    """SourceError for a mistake in a file. With an `architecture`, mpy-cross must take it too."""
    text = source.read(path)
    _analysis(path, text, DEFAULTS)
    try:
        if architecture:
            _cross_compile(path.name, text, architecture)
    except translate.RejectedError as rejection:
        with source.parsing(path):
            raise rejection.as_syntax_error(architecture) from None


def mpy_name(name: str) -> str:
    """Where the .mpy goes for the source at a path such as "steps/leg.py"."""
    return name.removesuffix(".py") + ".mpy"


def portable(path: Path, options: Options = DEFAULTS) -> str:
    """What `--source` writes: viper that suits any chip, and any compiler from 1.23 on."""
    with _analysed([Member(path, mpy_name(path.name), path.name)], options) as modules:
        (module,) = modules.values()
        cross_compile = partial(_cross_compile, path.name)
        text, crashes_on = translate.portable_source(module, cross_compile, options.keyword_calls)
    if not crashes_on:
        return _SOURCE_HEADER + text
    numbers = tuple(number for number, name in cross.ARCHITECTURES.items() if name in crashes_on)
    guard = _ARCHITECTURE_GUARD.format(numbers=numbers, message=translate.TOO_MANY_CONSTANTS)
    return _SOURCE_HEADER + guard + text


def emitted(
    members: Sequence[Member],
    architecture: str,
    stage: Stage,
    options: Options = DEFAULTS,
    after: str | None = None,
) -> dict[Path | None, str]:
    """Each file's `@fast` functions at one stage of the build; under None, any shared runtime.

    With `after`, it is their IR after each run of the pass of that name.
    """
    with _analysed(members, options) as analyses:
        modules = list(analyses.values())
        if not any(module.functions for module in modules):
            return {}
        requested = translate.backend_for_stage(stage, options.requested_backend)
        backend = _backend(modules, architecture, requested)
        if after is None:
            texts = translate.emit(modules, architecture, backend, stage, options.keyword_calls)
        else:
            texts = translate.ir_after(modules, backend, after, options.keyword_calls)
    paths = {module: member.path for member, module in analyses.items()}
    return {paths[module] if module else None: text for module, text in texts.items() if text}
