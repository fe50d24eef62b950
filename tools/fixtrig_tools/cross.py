"""Running mpy-cross, MicroPython's compiler, on the library and on the user's modules."""

import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from fixtrig_tools import project
from fixtrig_tools.board_files import has_thumb
from fixtrig_tools.errors import ToolError

try:
    import mpy_cross
except ModuleNotFoundError:  # it has no wheel for some computers, which must bring their own
    mpy_cross = None

# The fields of a board's sys.implementation._mpy.
_VERSION_MASK = 0xFF
_SUB_VERSION_SHIFT = 8
_SUB_VERSION_MASK = 0b11
_ARCHITECTURE_SHIFT = 10
_ARCHITECTURE_MASK = 0xF
# The names that -march takes, by their number there.
ARCHITECTURES = {
    1: "x86",
    2: "x64",
    3: "armv6",
    4: "armv6m",
    5: "armv7m",
    6: "armv7em",
    7: "armv7emsp",
    8: "armv7emdp",
    9: "xtensa",
    10: "xtensawin",
    11: "rv32imc",
}
COMPILER = Path(mpy_cross.mpy_cross if mpy_cross else shutil.which("mpy-cross") or "mpy-cross")
_OLDEST_COMPILER = (1, 26)  # earlier ones write RV32 code that crashes, and no long ARMv6-M branch
# mpy-cross holds a whole module's parse tree in its heap, which by default is 1 or 2 MB.
_LEAST_HEAP_BYTES = 16 << 20
_HEAP_PER_SOURCE_BYTE = 64  # the viper back end's output needs under 8
_MOST_HEAP_BYTES = 1 << 30  # which a 32-bit mpy-cross can still count


class CompileError(ToolError):
    """mpy-cross refused. `output` is what it said, which names the file and the line."""

    def __init__(self, output: str) -> None:
        self.output = output
        super().__init__(f"mpy-cross failed ({' '.join(output.split())}); reinstall fixtrig")


@cache
def release() -> tuple[int, int] | None:
    """The MicroPython that our mpy-cross is from, such as (1, 29); None if it does not run."""
    try:
        done = subprocess.run([COMPILER, "--version"], capture_output=True, errors="replace")
    except OSError:
        return None
    found = re.search(r"MicroPython v?(\d+)\.(\d+)", done.stdout)
    return (int(found[1]), int(found[2])) if found else None


def _run(compiler: Path, *arguments: str | Path) -> str:
    if mpy_cross:
        mpy_cross.fix_perms()  # some installers drop the bit that lets it run
    elif (release() or (0, 0)) < _OLDEST_COMPILER:
        raise ToolError(
            "this needs mpy-cross {}.{} or later; run `pip install mpy-cross`. Where that has no "
            "wheel, build it from MicroPython's source and put it on the PATH, or on Windows on "
            "ARM, install fixtrig in an x64 Python".format(*_OLDEST_COMPILER)
        )
    done = subprocess.run([compiler, *arguments], capture_output=True, errors="replace")
    # Up to 1.25, it reports a branch that Xtensa cannot make, writes it wrongly, and exits with 0.
    if done.returncode or "ERROR" in done.stdout + done.stderr:
        raise CompileError(done.stdout + done.stderr)
    return done.stdout


@cache
def mpy_version() -> tuple[int, int]:
    """That of the .mpy files that our mpy-cross writes, such as (6, 3)."""
    found = re.search(r"mpy v(\d+)\.(\d+)", _run(COMPILER, "--version"))
    return (int(found[1]), int(found[2])) if found else (0, 0)


def matching_architecture(mpy: int) -> str | None:
    """The -march for a board's sys.implementation._mpy, or None if we cannot compile for it."""
    if mpy_version() != (mpy & _VERSION_MASK, (mpy >> _SUB_VERSION_SHIFT) & _SUB_VERSION_MASK):
        return None
    return ARCHITECTURES.get((mpy >> _ARCHITECTURE_SHIFT) & _ARCHITECTURE_MASK)


def compile_source(
    source: bytes, name: str, architecture: str, compiler: Path = COMPILER
) -> bytes:
    """The .mpy for a module, whose tracebacks will give `name` as its file."""
    with tempfile.TemporaryDirectory() as scratch:
        module, output = Path(scratch, "module.py"), Path(scratch, "module.mpy")
        module.write_bytes(source)
        heap = min(_LEAST_HEAP_BYTES + _HEAP_PER_SOURCE_BYTE * len(source), _MOST_HEAP_BYTES)
        options = ["-X", f"heapsize={heap}", f"-march={architecture}"]
        _run(compiler, *options, "-s", name, "-o", output, module)
        return output.read_bytes()


def library_files(architecture: str | None, compiler: Path = COMPILER) -> dict[str, bytes]:
    """The package's files for a board, by path: compiled for an architecture, or else source."""
    if architecture is None:
        return {f"{name}.py": path.read_bytes() for name, path in project.board_modules().items()}
    return {
        f"{name}.mpy": compile_source(
            path.read_bytes(), f"fixtrig/{name}.py", architecture, compiler
        )
        for name, path in project.board_modules(has_thumb(architecture)).items()
    }
