"""Building steps.c as a native module for the Pico, with gcc and MicroPython's own makefile."""

import shutil
import struct
import sys
import tempfile
from pathlib import Path

from fixtrig import SINE_BULGE
from fixtrig_tools import cache
from fixtrig_tools.firmware import debian
from fixtrig_tools.firmware.job import job

MODULE = "steps_in_c"
STEPS = ("led_wave", "plasma", "fm_voice", "goertzel")  # whose names the module has
_SOURCES = [Path(__file__).with_name(name) for name in ("Makefile", "kernels.h", "steps.c")]


def _table() -> str:
    knots = ", ".join(str(knot) for (knot,) in struct.iter_unpack("<H", SINE_BULGE))
    return f"static const uint16_t sine_bulge[] = {{{knots}}};\n"


def _build(into: Path) -> None:
    debian.require(["gcc-arm-none-eabi", "libnewlib-arm-none-eabi", "make", "xz-utils"])
    downloads = debian.archives()
    with job(MODULE, "Building the steps in C") as work, tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        debian.unpack(work, downloads, scratch / "micropython")
        for source in _SOURCES:
            shutil.copy(source, scratch)
        (scratch / "sine_bulge.h").write_text(_table(), encoding="utf-8")
        work.run("make", "MPY_DIR=micropython", f"PYTHON='{sys.executable}'", cwd=scratch)
        shutil.copy(scratch / f"{MODULE}.mpy", into)


def files() -> dict[str, bytes]:
    """What a Pico needs to import MODULE."""
    inputs = cache.fingerprint(_table().encode(), *map(Path.read_bytes, _SOURCES))
    mpy = cache.entry(f"{MODULE}-{inputs}", _build) / f"{MODULE}.mpy"
    return {mpy.name: mpy.read_bytes()}
