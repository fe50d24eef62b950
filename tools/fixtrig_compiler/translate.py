"""The compiler's front door, and the only one of its modules that the command imports.

`analysed` reads a user's file, and `choose_backend` picks what compiles it. Then `build_mpy` makes
a .mpy, `portable_source` makes viper for any chip, and `emit` and `ir_after` show the work.
A mistake in the file is a SyntaxError, and a request that cannot be met is an `OptionError`.
"""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from enum import Enum
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from fixtrig_compiler.analysis import spelling
from fixtrig_compiler.analysis.module import Module as Module, StartAgain
from fixtrig_compiler.ir.ops import Function
from fixtrig_compiler.ir.printer import show
from fixtrig_compiler.llvm.targets import TARGETS
from fixtrig_compiler.mpy import Mpy
from fixtrig_compiler.passes.pipeline import Pipeline, optimised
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


class PortableSource(NamedTuple):
    """A file as viper, and the architectures on which it has too many constants to run."""

    text: str
    crashes_on: list[str]


def analysed(source: str, filename: str, chosen: Collection[str] = ()) -> Module:
    """What the text of a file means to a board. The `chosen` names count as having `@fast`.

    Its `functions` are to be built, and its `unbuilt` stay bytecode. A build may move some over.
    """
    return Module(spelling.parse(source, filename), source, filename, chosen)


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


def with_llvm(module: Module, architecture: str) -> "Native":
    """The LLVM back end's work on a file, for an architecture that it builds for."""
    from fixtrig_compiler.llvm.backend import Native  # slow to import, and it needs llvmlite

    return _until_done(partial(Native, module, TARGETS[architecture]))


def with_viper(module: Module, architecture: str | None, keywords: Collection[str] = ()) -> Viper:
    """The viper back end's work on a file, for one architecture, or with None for any."""
    return _until_done(partial(Viper, module, architecture, keywords))


def build_mpy(
    module: Module,
    architecture: str,
    backend: Backend,
    cross_compile: CrossCompiler,
    keywords: Collection[str] = (),
    prologue: str = "",
) -> bytes:
    """The .mpy for a file, whose tracebacks give the file's own line numbers.

    `keywords` has the `keyword_calls` of the project's other files. `prologue` is lines of Python
    to run before the file's first.
    """
    compile_parts = partial(_compiled, module, cross_compile, architecture)

    def build() -> bytes:
        native = (
            with_llvm(module, architecture)
            if module.functions and backend is Backend.LLVM
            else None
        )
        if native and module.functions:
            mpy = native.mpy(lambda preamble, body: compile_parts(preamble + prologue, body))
            llvm_blocks = 1
        else:
            preamble, body = with_viper(module, architecture, keywords).python()
            mpy = compile_parts(preamble + prologue, body)
            llvm_blocks = 0
        if architecture not in _crashes_on(Mpy(mpy), llvm_blocks):
            return mpy
        most = _MOST_CONSTANTS[architecture]
        cause = f"{TOO_MANY_CONSTANTS}, to leave at most {most} on {architecture}"
        # LLVM's own code takes any number, but a generator's driver is not that.
        affected = [each for each in module.functions if each.is_generator or not llvm_blocks]
        if not affected:
            raise SyntaxError(cause)
        for function in affected:
            module.leave(function, f"its file has {cause}")
        raise StartAgain

    return _until_done(build)


def portable_source(
    module: Module, cross_compile: CrossCompiler, keywords: Collection[str] = ()
) -> PortableSource:
    """A file as viper that suits every chip, and every compiler from MicroPython 1.23 on.

    It is compiled once, to find now what a board would refuse. `keywords` is as for `build_mpy`.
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
    module: Module,
    architecture: str,
    backend: Backend,
    stage: Stage,
    keywords: Collection[str] = (),
) -> str:
    """A file's `@fast` functions at one stage. `backend` matters only to the IR."""
    match stage:
        case Stage.IR if backend is Backend.LLVM:
            return "\n".join(map(show, with_llvm(module, architecture).functions))
        case Stage.IR:
            return "\n".join(map(show, with_viper(module, architecture, keywords).functions))
        case Stage.LLVM:
            return with_llvm(module, architecture).llvm()
        case Stage.ASSEMBLY:
            return with_llvm(module, architecture).assembly()
        case Stage.VIPER:
            preamble, _ = with_viper(module, architecture, keywords).python()
            return preamble


def ir_after(
    module: Module, backend: Backend, pass_name: str, keywords: Collection[str] = ()
) -> str:
    """The IR of each `@fast` function of a file, after each run of one of a back end's passes."""
    pipeline = _pipeline(module, backend)
    if pass_name not in pipeline.names:
        raise OptionError(
            f"the {backend.value} back end has no pass {pass_name}; "
            f"give --after one of {', '.join(pipeline.names)}"
        )
    runs_by_line: dict[int, list[str]] = {}

    def observe(name: str, function: Function) -> None:
        if name == pass_name:
            runs_by_line.setdefault(function.line, []).append(show(function))

    def run_passes() -> None:
        runs_by_line.clear()
        if backend is Backend.VIPER:
            Viper(module, None, keywords, observe)
        else:
            optimised(module, pipeline, observe=observe)

    _until_done(run_passes)
    return "\n".join(
        f"# after {pass_name}, run {number} of {len(runs)}\n{text}"
        for _, runs in sorted(runs_by_line.items())
        for number, text in enumerate(runs, start=1)
    )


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
        error = SyntaxError(
            f"MicroPython cannot compile this for {architecture} ({rejection.cause}); "
            "write it another way"
        )
        if line is not None and line > preamble_lines:
            error.lineno = line - preamble_lines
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
