"""Compiling the library with mpy-cross."""

import re
import subprocess
import tempfile
from pathlib import Path

import mpy_cross

from fixtrig_tools import project
from fixtrig_tools.errors import ToolError

# By their number in sys.implementation._mpy, which has the .mpy version in its low 10 bits.
_ARCHITECTURES = {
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


def _mpy_cross(*arguments: str) -> str:
    process = mpy_cross.run(*arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    output: str = process.communicate()[0].decode()
    if process.returncode:
        raise ToolError(f"mpy-cross failed ({' '.join(output.split())}); reinstall fixtrig")
    return output


def matching_architecture(mpy: int) -> str | None:
    """The -march for a board's sys.implementation._mpy, or None if we cannot compile for it."""
    ours = re.search(r"mpy v(\d+)\.(\d+)", _mpy_cross("--version"))
    if not ours or (int(ours[1]), int(ours[2])) != (mpy & 0xFF, mpy >> 8 & 3):
        return None
    return _ARCHITECTURES.get(mpy >> 10 & 0xF)


def library_files(architecture: str | None) -> dict[str, bytes]:
    """The package's files for a board, by path: compiled for an architecture, or else source."""
    if architecture is None:
        return {f"{name}.py": path.read_bytes() for name, path in project.board_modules().items()}
    thumb = architecture.startswith(("armv6m", "armv7"))
    files = {}
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "module.mpy")
        for name, path in project.board_modules(thumb).items():
            flags = [f"-march={architecture}", "-s", f"fixtrig/{name}.py", "-o", str(output)]
            _mpy_cross(*flags, str(path))
            files[f"{name}.mpy"] = output.read_bytes()
    return files
