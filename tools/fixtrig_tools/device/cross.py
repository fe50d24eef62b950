"""Compiling the library with mpy-cross."""

import re
import subprocess
import tempfile
from pathlib import Path

import mpy_cross

from fixtrig_tools import project
from fixtrig_tools.board_files import has_thumb
from fixtrig_tools.errors import ToolError

# By their number in sys.implementation._mpy, which has the .mpy version in its low 10 bits.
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
COMPILER = Path(mpy_cross.mpy_cross)


class CompileError(ToolError):
    """mpy-cross refused. `output` is what it said, which names the file and the line."""

    def __init__(self, output: str) -> None:
        self.output = output
        super().__init__(f"mpy-cross failed ({' '.join(output.split())}); reinstall fixtrig")


def _run(compiler: Path, *arguments: str | Path) -> str:
    mpy_cross.fix_perms()  # some installers drop the bit that lets it run
    done = subprocess.run([compiler, *arguments], capture_output=True, errors="replace")
    # Up to 1.25, it reports a branch that Xtensa cannot make, writes it wrongly, and exits with 0.
    if done.returncode or "ERROR" in done.stdout + done.stderr:
        raise CompileError(done.stdout + done.stderr)
    return done.stdout


def matching_architecture(mpy: int) -> str | None:
    """The -march for a board's sys.implementation._mpy, or None if we cannot compile for it."""
    ours = re.search(r"mpy v(\d+)\.(\d+)", _run(COMPILER, "--version"))
    if not ours or (int(ours[1]), int(ours[2])) != (mpy & 0xFF, mpy >> 8 & 3):
        return None
    return ARCHITECTURES.get(mpy >> 10 & 0xF)


def compile_source(
    source: bytes, name: str, architecture: str, compiler: Path = COMPILER
) -> bytes:
    """The .mpy for a module, whose tracebacks will give `name` as its file."""
    with tempfile.TemporaryDirectory() as scratch:
        module, output = Path(scratch, "module.py"), Path(scratch, "module.mpy")
        module.write_bytes(source)
        _run(compiler, f"-march={architecture}", "-s", name, "-o", output, module)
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
