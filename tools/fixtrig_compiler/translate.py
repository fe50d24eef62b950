"""The compiler's front door, and the only one of its modules that the command imports.

`analysed` reads a user's file, and `choose_backend` picks what compiles it. Then `build` makes the
.mpy files for a group of them, `portable_source` makes viper for any chip, and `emit` and
`ir_after` show the work.
A mistake in a file is a SyntaxError that names it.
A request that cannot be met is an `OptionError`.
"""

import ast
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from enum import Enum
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from fixtrig_compiler.analysis import spelling
from fixtrig_compiler.analysis.group import Group
from fixtrig_compiler.analysis.module import (
    Module as Module,
    Place as Place,
    StartAgain,
    class_names,
)
from fixtrig_compiler.analysis.rounding import spoilt_constants as spoilt_constants
from fixtrig_compiler.bytecode import Prelude as Prelude
from fixtrig_compiler.ir.ops import Function
from fixtrig_compiler.ir.printer import show
from fixtrig_compiler.llvm.targets import TARGETS
from fixtrig_compiler.mpy import Mpy as Mpy
from fixtrig_compiler.passes.pipeline import Pipeline, optimised
from fixtrig_compiler.products import (
    RUNTIME_PREFIX as RUNTIME_PREFIX,
    CodeMap as CodeMap,
    Product as Product,
    Span as Span,
)
from fixtrig_compiler.viper import wrappers
from fixtrig_compiler.viper.backend import Viper
from fixtrig_compiler.viper.pipeline import pipeline_for

if TYPE_CHECKING:
    from fixtrig_compiler.llvm.backend import Native

# With more constants than this, MicroPython's compiler writes native code that crashes.
_MOST_CONSTANTS = {"xtensa": 256, "xtensawin": 256, "rv32imc": 512}
TOO_MANY_CONSTANTS = (
    "too many constants for native code on this chip; move its tables to another module"
)
_TRIAL_ARCHITECTURE = "armv7m"  # for which portable source is compiled, to check it
_GENERATED_DEF = re.compile(r"^def _fast_\w+_line(\d+)", re.MULTILINE)

_T = TypeVar("_T")
# Runs mpy-cross on some source for an architecture, and gives the .mpy or raises RejectedError.
CrossCompiler = Callable[[str, str], bytes]


class Backend(Enum):
    """What turns the IR into code. The values are those of `--backend`."""

    LLVM = "llvm"
    VIPER = "viper"


class Stage(Enum):
    """A form in which a file's functions can be shown. The values are those of `--emit`."""

    IR = "ir"
    LLVM = "llvm"
    ASSEMBLY = "asm"
    VIPER = "viper"


class OptionError(Exception):
    """A back end or a pass cannot be had. The message gives the cause, then the next step."""


class RejectedError(Exception):
    """A `CrossCompiler` refused its source, at `line` if it named one, because of `cause`."""

    def __init__(self, line: int | None, cause: str) -> None:
        super().__init__(cause)
        self.line = line
        self.cause = cause

    def as_syntax_error(self, architecture: str | None, preamble_lines: int = 0) -> SyntaxError:
        """The same for the user, whose text came after so many lines."""
        error = SyntaxError(
            f"MicroPython cannot compile this for {architecture} ({self.cause}); "
            "write it another way"
        )
        if self.line is not None and self.line > preamble_lines:
            error.lineno = self.line - preamble_lines
        return error


class PortableSource(NamedTuple):
    """A file as viper, and the architectures on which it has too many constants to run."""

    text: str
    crashes_on: list[str]


class Member(NamedTuple):
    """One file of a group. `prologue` is lines of Python to run before its first."""

    module: Module
    cross_compile: CrossCompiler
    prologue: str = ""


def analysed(
    source: str,
    filename: str,
    chosen: Collection[str] = (),
    import_name: str = "",
    classes: Collection[str] = (),
) -> Module:
    """What the text of a file means to a board. The `chosen` names count as having `@fast`.

    Its `functions` are to be built, and its `unbuilt` stay bytecode. A build may move some over.
    `import_name` is such as "game.sprites", and `classes` has its project's `defined_classes`.
    """
    return Module(spelling.parse(source, filename), source, filename, chosen, import_name, classes)


def parse(source: str, filename: str) -> ast.Module:
    """The syntax tree of a file, with its names and its f-strings as MicroPython takes them."""
    return spelling.parse(source, filename)


def defined_classes(source: str, filename: str) -> set[str]:
    """The name of each class that some source defines."""
    return class_names(spelling.parse(source, filename))


def _until_done(build: Callable[[], _T]) -> _T:
    """Start a build again each time that it leaves a function as bytecode."""
    while True:
        with suppress(StartAgain):
            return build()


def keyword_calls(source: str, filename: str) -> set[str]:
    """The names of the functions and methods that some source calls with keywords.

    Viper takes no keywords, so the functions below need these names from a project's other files.
    """
    return wrappers.keyword_calls(spelling.parse(source, filename))


@cache
def has_llvm() -> bool:
    """Whether llvmlite is installed and loads, which it cannot on every computer."""
    try:
        import_module("llvmlite.binding")
    except (ImportError, OSError, RuntimeError):
        return False
    return True


def llvm_builds_for(architecture: str) -> bool:
    """Whether the LLVM back end knows this architecture, by mpy-cross's name for it."""
    return architecture in TARGETS


def choose_backend(architecture: str, requested: Backend | None) -> Backend:
    """The `requested` back end if it can be had, or with None the best one that can."""
    if requested is None:
        return Backend.LLVM if llvm_builds_for(architecture) and has_llvm() else Backend.VIPER
    if requested is Backend.LLVM:
        if not llvm_builds_for(architecture):
            raise OptionError(f"LLVM cannot build for {architecture}; leave out --backend")
        if not has_llvm():
            raise OptionError("--backend llvm needs llvmlite; install it, or leave out --backend")
    return requested


def with_llvm(
    modules: Sequence[Module], architecture: str, maps_code: bool = False
) -> "Native | None":
    """The LLVM back end's work on a group of files, or None if no function is left to build."""
    from fixtrig_compiler.llvm.backend import Native  # slow to import, and it needs llvmlite

    def build() -> Native | None:
        group = Group(modules)
        return Native(group, TARGETS[architecture], maps_code) if group.functions else None

    return _until_done(build)


def with_viper(module: Module, architecture: str | None, keywords: Collection[str] = ()) -> Viper:
    """The viper back end's work on a file, for one architecture, or with None for any."""
    return _until_done(partial(Viper, module, architecture, keywords))


def build(
    members: Sequence[Member],
    architecture: str,
    backend: Backend,
    keywords: Collection[str] = (),
    maps_code: bool = False,
) -> list[Product]:
    """The .mpy for each file of a group, in order, and then that of any runtime which they share.

    Tracebacks give each file's own line numbers. `keywords` has the project's `keyword_calls`.
    With `maps_code`, each product has its `code_maps`, for a profile. No instruction changes.
    """
    by_module = {member.module: member for member in members}

    def compile_python(module: Module | None, preamble: str, body: str) -> bytes:
        if module is None:  # the runtime, whose hash must not depend on that member's name
            mpy = members[0].cross_compile(preamble, architecture)
            return Mpy(mpy).with_source_name(RUNTIME_PREFIX)
        _, cross_compile, prologue = by_module[module]
        return _compiled(module, cross_compile, architecture, preamble + prologue, body)

    def through_llvm() -> dict[Module | None, Product]:
        native = with_llvm(list(by_module), architecture, maps_code)
        products = native.products(compile_python) if native else {}
        for module, product in products.items():
            if module is not None:
                _check_constants(module, product.mpy, architecture, llvm_blocks=1)
        return products

    def through_viper(module: Module) -> Product:
        viper = with_viper(module, architecture, keywords)
        mpy = compile_python(module, *viper.python())
        _check_constants(module, mpy, architecture, llvm_blocks=0)
        return viper.product(mpy)

    built = _until_done(through_llvm) if backend is Backend.LLVM else {}
    products = [built.get(each) or _until_done(partial(through_viper, each)) for each in by_module]
    if runtime := built.get(None):
        # A frozen module is imported by the name of its source.
        named = Mpy(runtime.mpy).with_source_name(f"{runtime.name}.py")
        products.append(runtime._replace(mpy=named))
    return products


def code_bytes(product: Product) -> int:
    """The size of all the machine code in a file that `build` made."""
    return sum(map(len, Mpy(product.mpy).machine_code))


def _check_constants(module: Module, mpy: bytes, architecture: str, llvm_blocks: int) -> None:
    """If a file's native code would crash, leave functions as bytecode and raise StartAgain."""
    if architecture not in _crashes_on(Mpy(mpy), llvm_blocks):
        return
    most = _MOST_CONSTANTS[architecture]
    cause = f"{TOO_MANY_CONSTANTS}, to leave at most {most} on {architecture}"
    # LLVM's own code takes any number, but a generator's driver is not that.
    affected = [each for each in module.functions if each.is_generator or not llvm_blocks]
    if not affected:
        raise SyntaxError(cause, (module.filename, None, None, None))
    for function in affected:
        module.leave(function, f"its file has {cause}")
    raise StartAgain


def portable_source(
    module: Module, cross_compile: CrossCompiler, keywords: Collection[str] = ()
) -> PortableSource:
    """A file as viper that suits every chip, and every compiler from MicroPython 1.23 on.

    It is compiled once, to find now what a board would refuse. `keywords` is as for `build`.
    """

    def build() -> PortableSource:
        preamble, body = with_viper(module, None, keywords).python()
        trial = _compiled(module, cross_compile, _TRIAL_ARCHITECTURE, preamble, body)
        return PortableSource(preamble + body, _crashes_on(Mpy(trial), llvm_blocks=0))

    return _until_done(build)


def portable(source: str, filename: str) -> str:
    """The text that `portable_source` gives for some source, with no trial by mpy-cross."""
    return "".join(with_viper(analysed(source, filename), None).python())


def backend_for_stage(stage: Stage, requested: Backend | None) -> Backend | None:
    """The back end to ask for in order to show a stage. Both have the IR, so there it is free."""
    if stage is Stage.IR:
        return requested
    return Backend.VIPER if stage is Stage.VIPER else Backend.LLVM


def emit(
    modules: Sequence[Module],
    architecture: str,
    backend: Backend,
    stage: Stage,
    keywords: Collection[str] = (),
) -> dict[Module | None, str]:
    """Each file's `@fast` functions at one stage, and under None any runtime that they share."""
    if backend is Backend.VIPER:
        vipers = {each: with_viper(each, architecture, keywords) for each in modules}
        if stage is Stage.IR:
            return {each: "\n".join(map(show, viper.functions)) for each, viper in vipers.items()}
        return {each: viper.python()[0] for each, viper in vipers.items()}

    native = with_llvm(modules, architecture)
    if native is None:
        return {}
    if stage is Stage.IR:
        return {m: "\n".join(show(native.functions[f]) for f in m.functions) for m in modules}
    return native.assembly() if stage is Stage.ASSEMBLY else native.llvm()


def ir_after(
    modules: Sequence[Module], backend: Backend, pass_name: str, keywords: Collection[str] = ()
) -> dict[Module | None, str]:
    """The IR of each file's `@fast` functions, after each run of one of a back end's passes."""
    pipeline = _pipeline(modules[0], backend)
    if pass_name not in pipeline.names:
        raise OptionError(
            f"the {backend.value} back end has no pass {pass_name}; "
            f"give --after one of {', '.join(pipeline.names)}"
        )
    runs: dict[tuple[str, int], list[str]] = {}  # by each function's module and line

    def observe(name: str, function: Function) -> None:
        if name == pass_name:
            runs.setdefault((function.module, function.line), []).append(show(function))

    def run_passes() -> None:
        runs.clear()
        if backend is Backend.LLVM:
            optimised(Group(modules), pipeline, observe=observe)
        else:
            for module in modules:
                Viper(module, None, keywords, observe)

    _until_done(run_passes)
    return {
        module: "\n".join(
            f"# after {pass_name}, run {number} of {len(texts)}\n{text}"
            for (import_name, _), texts in sorted(runs.items())
            if import_name == module.import_name
            for number, text in enumerate(texts, start=1)
        )
        for module in modules
    }


def _pipeline(module: Module, backend: Backend) -> Pipeline:
    if backend is Backend.VIPER:
        return pipeline_for(module)
    from fixtrig_compiler.llvm.pipeline import PIPELINE  # slow to import, and it needs llvmlite

    return PIPELINE


def _compiled(
    module: Module, cross_compile: CrossCompiler, architecture: str, preamble: str, body: str
) -> bytes:
    """The .mpy for a preamble and a body, whose tracebacks count only the lines of the body.

    If mpy-cross rejects what was generated for a function, that is left as bytecode.
    """
    preamble_lines = preamble.count("\n")
    try:
        mpy = cross_compile(preamble + body, architecture)
    except RejectedError as rejection:
        line = rejection.line
        if line is not None and line <= preamble_lines:
            _leave_function_at(module, preamble.split("\n")[:line], rejection.cause)
        error = rejection.as_syntax_error(architecture, preamble_lines)
        error.filename = module.filename
        raise error from None
    return Mpy(mpy).without_first_lines(preamble_lines)


def _leave_function_at(module: Module, lines_so_far: list[str], cause: str) -> None:
    """If the last of some lines of a preamble is a function's, leave that and raise StartAgain."""
    def_lines = _GENERATED_DEF.findall("\n".join(lines_so_far))
    for function in module.functions:
        if def_lines and function.node.lineno == int(def_lines[-1]):
            module.leave(function, f"MicroPython cannot compile its built form ({cause})")
            raise StartAgain


def _crashes_on(mpy: Mpy, llvm_blocks: int) -> list[str]:
    """The architectures on which the native code that mpy-cross wrote would crash.

    `llvm_blocks` of the file's native functions are LLVM's, which any number of constants suits.
    """
    if mpy.native_functions <= llvm_blocks:
        return []
    return [name for name, most in _MOST_CONSTANTS.items() if len(mpy.constants) > most]
